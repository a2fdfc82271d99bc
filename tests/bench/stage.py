"""Slipway and the PHP baseline on one durable database server, holding the same changes."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench.inputs import Inputs
from sandbox.client import Client
from sandbox.database import Database
from sandbox.home import Home, SandboxError, free_port
from sandbox.slipway import Slipway
from sandbox.web import PhpSite

BASELINE = Path(__file__).with_name("baseline")
WORKERS = 4
# Both sides' data fits in memory.
DATABASE_OPTIONS = ["--innodb-buffer-pool-size=2G", "--innodb-log-file-size=512M"]
# The limiter does its work, but refuses nothing.
WRITES_PER_MINUTE = 1_000_000
BATCH = 500
FILING_THREADS = 8
SUMMARY = "The page does not answer the question that buyers ask most often; add a direct answer."


@dataclass
class Stored:
    """A change that both sides hold. A workspace's key is the same on both."""

    key: str
    id: str
    baseline_id: int


def _sql_text(text: str) -> str:
    return f"x'{text.encode().hex()}'"


class Stage:
    def __init__(self, home: Home, programs: Path, inputs: Inputs) -> None:
        self.home = home
        self.inputs = inputs
        self.keys: list[str] = []
        self.changes: list[Stored] = []
        self.database = Database(home, options=DATABASE_OPTIONS)
        self.database.start()
        settings = {"WORKERS": WORKERS, "WRITES_PER_MINUTE": WRITES_PER_MINUTE}
        self.slipway = Slipway(home, self.database, programs, settings=settings)
        self.slipway.install()
        self.slipway.start()

        self.database.sql((BASELINE / "schema.sql").read_text())
        root = home.path / "baseline"
        root.symlink_to(BASELINE)
        parameters = {"DB_SOCKET": str(self.database.socket)}
        self.baseline = PhpSite(home, "baseline", root, free_port(), WORKERS, parameters)
        self.baseline.start()

    def fill(self, workspaces: int, changes: int) -> None:
        for number in range(1, workspaces + 1):
            self.slipway.add_workspace(f"bench-{number}")
            key = self.slipway.add_key(f"bench-{number}", "writer", "write")
            self.keys.append(key)
            self.database.sql(
                f"INSERT INTO api_keys VALUES (SHA2({_sql_text(key)}, 256), {number})", "baseline"
            )
        with ThreadPoolExecutor(FILING_THREADS) as threads:
            for first in range(1, changes + 1, BATCH):
                numbers = range(first, min(first + BATCH, changes + 1))
                bodies = [self.inputs.change(f"page-{number}") for number in numbers]
                self.changes += threads.map(self._file, numbers, bodies)
                self._copy_to_baseline(numbers, bodies)
                self._compare(self.changes[-1], bodies[-1])
        self._finish_baseline()

    def _workspace_of(self, number: int) -> int:
        return (number - 1) % len(self.keys) + 1

    def _file(self, number: int, body: dict[str, Any]) -> Stored:
        key = self.keys[self._workspace_of(number) - 1]
        answer = self.slipway.client(key).request("POST", "/v1/changes", body)
        return Stored(key, answer.expect(201)["id"], number)

    def _copy_to_baseline(self, numbers: range, bodies: list[dict[str, Any]]) -> None:
        rows = ",".join(
            f"({number}, {self._workspace_of(number)}, {_sql_text(body['title'])},"
            f" {_sql_text(body['target']['url'])}, {_sql_text(body['draft'])}, MD5({number}),"
            f" 'page_fix', 'own_site', 'safe', 'drafted', '{SUMMARY}', 'answer-page', 'writer',"
            " 'owner', 'pass', 'available', NOW(), NOW())"
            for number, body in zip(numbers, bodies, strict=True)
        )
        self.database.sql(
            "INSERT INTO changes (id, workspace_id, title, target_url, draft, run_id, kind, lane,"
            " class, lifecycle, summary, playbook, filed_by, approved_by, check_state, undo_state,"
            f" ships_at, undo_until) VALUES {rows}",
            "baseline",
        )

    def _finish_baseline(self) -> None:
        """Adds the history that filing those changes would have left."""
        self.database.sql(
            """INSERT INTO timeline (change_id, what) SELECT id, 'Filed' FROM changes;
            INSERT INTO events (workspace_id, seq, type, change_id)
                SELECT workspace_id, id, 'change.filed', id FROM changes;
            INSERT INTO workspaces SELECT workspace_id, MAX(id) FROM changes GROUP BY workspace_id
            """,
            "baseline",
        )

    def _compare(self, stored: Stored, body: dict[str, Any]) -> None:
        ours = self.slipway.client(stored.key).get(f"/v1/changes/{stored.id}")
        baseline = Client(self.baseline.url, f"Bearer {stored.key}")
        theirs = baseline.get("/index.php", call="get", id=stored.baseline_id)["data"]
        for change, field in itertools.product((ours, theirs), ("title", "draft")):
            if change[field] != body[field]:
                raise SandboxError(f"Change {change['id']} came back with another {field}.")
