"""A private, offline Gitea on SQLite."""

import base64
import os
import pwd
import secrets
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sandbox.client import Client
from sandbox.home import Home, Process, find_program, free_port, run

USER = "bot"
# Gitea's in-memory queue would be quicker, but can leave a pull request "checking" for good.
SETTINGS = """WORK_PATH={root}
[server]
HTTP_ADDR=127.0.0.1
HTTP_PORT={port}
ROOT_URL=http://127.0.0.1:{port}/
DISABLE_SSH=true
OFFLINE_MODE=true
[database]
DB_TYPE=sqlite3
SQLITE_JOURNAL_MODE=WAL
SQLITE_TIMEOUT=20000
[security]
INSTALL_LOCK=true
[log]
LEVEL=Warn
ROOT_PATH={root}
logger.access.MODE=calls
ACCESS_LOG_TEMPLATE={{{{.Ctx.Req.UserAgent}}}}
[log.calls]
MODE=file
LEVEL=Info
FILE_NAME=calls.log
[cron.update_checker]
ENABLED=false
[actions]
ENABLED=false
"""


class Gitea:
    """Has one user, who owns every repository."""

    def __init__(self, home: Home, program: Path) -> None:
        self._home = home
        self._program = program
        # Gitea does not run as root, and another user cannot enter the sandbox's own folder.
        self._root = Path(home.enter_context(tempfile.TemporaryDirectory(prefix="slipway-gitea-")))
        self._port = free_port()
        self._password = secrets.token_urlsafe()
        self.url = f"http://127.0.0.1:{self._port}"
        self.token = ""

    def start(self) -> None:
        root = self._root
        (root / "app.ini").write_text(SETTINGS.format(root=root, port=self._port))
        user = pwd.getpwuid(os.getuid())
        gitea: list[str | Path] = [self._program]
        if user.pw_uid == 0:
            user = pwd.getpwnam("nobody")
            gitea = [find_program("setpriv"), f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}"]
            gitea += ["--clear-groups", "--pdeathsig=keep", shutil.copy(self._program, root)]
            for path in (root, *root.iterdir()):
                os.chown(path, user.pw_uid, user.pw_gid)
        gitea = ["env", "-C", root, *gitea, "-c", root / "app.ini", "-w", root]
        environment = {"PATH": "/usr/bin:/bin", "HOME": str(root), "USER": user.pw_name}
        run([*gitea, "migrate"], environment=environment)
        account = ["--username", USER, "--email", f"{USER}@example.invalid"]
        account += ["--password", self._password, "--must-change-password=false"]
        run([*gitea, "admin", "user", "create", *account], environment=environment)
        Process(self._home, "gitea", [*gitea, "web"], self._port, environment).start()
        self.token = self.new_token("write:repository", "write:user")["sha1"]

    def api(self, path: str = "") -> Client:
        return Client(f"{self.url}/api/v1{path}", f"Bearer {self.token}")

    def count_calls(self) -> int:
        """How many of Slipway's it has logged."""
        return (self._root / "calls.log").read_text().lower().count("slipway/")

    def _tokens(self) -> Client:
        basic = base64.b64encode(f"{USER}:{self._password}".encode()).decode()
        return Client(f"{self.url}/api/v1/users/{USER}/tokens", f"Basic {basic}")

    def new_token(self, *scopes: str) -> Any:
        return self._tokens().post("", {"name": secrets.token_hex(), "scopes": scopes})

    def revoke(self, token: Any) -> None:
        self._tokens().delete(f"/{token['id']}")

    def new_repository(self, name: str, files: Mapping[str, bytes]) -> str:
        """Its full name. The files are on `main`."""
        self.api().post("/user/repos", {"name": name, "default_branch": "main", "private": True})
        created = [
            {"operation": "create", "path": path, "content": base64.b64encode(data).decode()}
            for path, data in files.items()
        ]
        self.api().post(f"/repos/{USER}/{name}/contents", {"files": created, "branch": "main"})
        return f"{USER}/{name}"
