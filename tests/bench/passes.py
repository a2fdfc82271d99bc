"""What one `slipway tick` takes."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from functools import partial

from bench.load import Once, Sides, one_at_a_time
from bench.stage import FILING_THREADS, PASSWORD, Stage
from sandbox.client import Client
from sandbox.home import SandboxError
from sandbox.slipway import Slipway

MANY_WORKSPACES = 1000
WINDOWS = 10_000
WINDOW_WORKSPACES = 10
CHANGES_PER_SET = 3
A_TUESDAY = datetime(2030, 1, 1, 10, tzinfo=UTC)


class Clocked:
    """An installation of its own, whose time the benchmark sets."""

    def __init__(self, stage: Stage, name: str) -> None:
        self.stage = stage
        self.clock = stage.home.path / f"{name}.clock"
        self.set_clock(timedelta())
        self.slipway = stage.new_slipway(name, CLOCK_FILE=self.clock)
        self.slipway.install()
        self.slipway.start()

    def set_clock(self, after: timedelta) -> None:
        self.clock.write_text(f"{int((A_TUESDAY + after).timestamp())}\n")

    def file(self, keys: list[str], count: int) -> None:
        bodies = [self.stage.inputs.change(f"page-{number}") for number in range(count)]
        clients = [self.slipway.client(keys[number % len(keys)]) for number in range(count)]
        with ThreadPoolExecutor(FILING_THREADS) as threads:
            list(threads.map(Client.post, clients, ["/v1/changes"] * count, bodies))
        while self.slipway.sql("SELECT 1 FROM slipway_changes WHERE due_at = 1 LIMIT 1"):
            self.slipway.command("tick")

    def expect(self, keys: list[str], count: int, **query: str) -> None:
        found = 0
        for key in keys:
            cursor: str | None = ""
            while cursor is not None:
                page = self.slipway.client(key).get(
                    "/v1/changes", limit=200, cursor=cursor, **query
                )
                found, cursor = found + len(page["data"]), page["next_cursor"]
        if found != count:
            raise SandboxError(f"One pass left {found} changes with {query}, not {count}.")


def add_workspaces(slipway: Slipway, count: int, with_keys: bool = True) -> list[str]:
    def add(number: int) -> str:
        slipway.add_workspace(f"many-{number}")
        return slipway.add_key(f"many-{number}", "writer", "write") if with_keys else ""

    with ThreadPoolExecutor(FILING_THREADS) as threads:
        return list(threads.map(add, range(count)))


def idle(stage: Stage) -> Sides:
    slipway = stage.slipway
    add_workspaces(slipway, MANY_WORKSPACES - len(stage.keys), with_keys=False)
    # As after the passes that would have looked at each draft when it was filed.
    slipway.sql("UPDATE slipway_changes SET due_at = NULL WHERE due_at = 1")
    slipway.command("tick")
    return {"Slipway": partial(one_at_a_time, partial(slipway.command, "tick"))}


def windows(stage: Stage) -> Sides:
    clocked = Clocked(stage, "windows")
    slipway = clocked.slipway
    keys = add_workspaces(slipway, WINDOW_WORKSPACES)
    for number in range(WINDOW_WORKSPACES):
        slipway.add_person(f"many-{number}", "owner@example.com", PASSWORD, "owner")
        token = slipway.sign_in(f"many-{number}", "owner@example.com", PASSWORD)["token"]
        slipway.client(token).put("/v1/autonomy/own_site", {"level": "L3", "daily_cap": WINDOWS})
    clocked.file(keys, WINDOWS)
    clocked.set_clock(timedelta(hours=48))
    check = partial(clocked.expect, keys, WINDOWS, waiting_for="paste")
    return {"Slipway": Once(partial(slipway.command, "tick"), check=check)}


def monday(stage: Stage) -> Sides:
    clocked = Clocked(stage, "monday")
    keys = add_workspaces(clocked.slipway, MANY_WORKSPACES)
    clocked.file(keys, CHANGES_PER_SET * MANY_WORKSPACES)
    clocked.set_clock(timedelta(days=6))
    tick = partial(clocked.slipway.command, "tick")
    check = partial(clocked.expect, keys, MANY_WORKSPACES, kind="bundle")
    return {"Slipway": Once(tick, check=check), "Next pass": Once(tick)}
