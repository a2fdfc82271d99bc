"""Load through wrk, with every answer checked."""

import itertools
import json
import subprocess
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from sandbox.home import SandboxError, find_program

SCRIPT = Path(__file__).with_name("load.lua")
CONNECTIONS = 16
# In a request, this becomes digits that differ each time that it is sent.
UNIQUE = "@" * 16
_numbers = itertools.count(1)


@dataclass
class Sample:
    per_second: float
    p99_ms: float
    note: str = ""


Sides = dict[str, Callable[[int], Sample]]


@dataclass
class Expected:
    """Every answer has this status, and holds `marker` at least `count` times."""

    status: int
    marker: str
    count: int = 1


def http_request(method: str, path: str, key: str, body: object = None) -> bytes:
    head = f"{method} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer {key}\r\n"
    if body is None:
        return f"{head}\r\n".encode()
    payload = json.dumps(body, ensure_ascii=False).encode()
    head += f"Content-Type: application/json\r\nContent-Length: {len(payload)}\r\n\r\n"
    return head.encode() + payload


class Load:
    """Calling it sends the requests in turn, over and over, for so many seconds."""

    def __init__(self, folder: Path, url: str, requests: Iterable[bytes], expected: Expected):
        self._url = url
        self._expected = expected
        self._file = folder / f"requests-{next(_numbers)}"
        self._file.write_bytes(b"\0".join(requests))

    def __call__(self, seconds: int) -> Sample:
        expected = self._expected
        options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout=10s", f"-s{SCRIPT}"]
        arguments = [self._file, expected.status, expected.marker, expected.count, next(_numbers)]
        command = [str(find_program("wrk")), *options, self._url, "--", *map(str, arguments)]
        output = subprocess.check_output(command, text=True, errors="replace")
        *numbers, example = output.split("\nresult ")[1].split(" ", 5)
        answered, microseconds, p99, lost, unexpected = map(int, numbers)
        if lost or unexpected or not answered:
            counts = f"{answered} answers, {unexpected} unexpected, {lost} requests lost"
            raise SandboxError(f"{self._url}: {counts}. {example}")
        return Sample(answered / microseconds * 1e6, p99 / 1000)


@dataclass
class Once:
    """A side that is one piece of work, such as a pass, and is timed a single time. `prepare` and
    `check` are not timed, and `check` may return something else worth knowing."""

    work: Callable[[], object]
    prepare: Callable[[], object] = lambda: None
    check: Callable[[], str | None] = lambda: None

    def __call__(self, _seconds: int) -> Sample:
        self.prepare()
        began = time.perf_counter()
        self.work()
        took = time.perf_counter() - began
        return Sample(1 / took, took * 1000, self.check() or "")


def one_at_a_time(
    work: Callable[[], object], seconds: int, prepare: Callable[[], object] = lambda: None
) -> Sample:
    """For work that one caller waits on. Only `work` is timed."""
    times: list[float] = []
    ends = time.perf_counter() + seconds
    while time.perf_counter() < ends:
        prepare()
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return Sample(len(times) / sum(times), sorted(times)[len(times) * 99 // 100] * 1000)
