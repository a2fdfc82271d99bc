"""An HTTP proxy that records calls and spoils chosen ones."""

import contextlib
import json
import math
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote

from sandbox.client import Client

FRAMING_HEADERS = {"connection", "content-length", "transfer-encoding", "expect"}


@dataclass
class Call:
    method: str
    path: str  # with its query, percent-decoded
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    def matches(self, method, path):
        return method in (None, self.method) and re.search(path, self.path) is not None


@dataclass
class Rule:
    """What happens to a matching call, in this order. By default it is only forwarded."""

    method: str | None = None
    path: str = ""  # a regular expression, searched for in Call.path
    when: Callable[[Call], object] | None = None  # a further condition
    times: float = math.inf  # how many calls the rule takes
    before: Callable[[Call], object] | None = None
    delay: float = 0  # seconds
    hang: bool = False  # until release(), or the end of the test
    status: int | None = None  # answer this, with `headers` and `body`, instead of forwarding
    headers: dict = field(default_factory=dict)
    body: object = b""  # bytes, or a value to send as JSON
    after: Callable[[Call], object] | None = None  # WordPress has answered; the caller waits
    drop: bool = False  # close the connection instead of passing the answer on

    calls: list = field(default_factory=list, init=False)
    _released: threading.Event = field(default_factory=threading.Event, init=False)

    def takes(self, call):
        wanted = call.matches(self.method, self.path) and (not self.when or self.when(call))
        return wanted and len(self.calls) < self.times

    def release(self):
        self._released.set()

    def wait(self):
        self._released.wait(None if self.hang else self.delay)


class Proxy:
    """Forwards to `upstream` with the Host header unchanged. Without one, it answers 404."""

    def __init__(self, upstream=None):
        self.calls = []
        self._upstream = upstream
        self._rules = []
        self._errors = []
        self._before = self._after = lambda _call: None
        self._closed = False
        self._lock = threading.Lock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.socket.listen(128)
        self._server.daemon_threads = False
        self._server.proxy = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def on(self, method=None, path="", **effects):
        """Adds a Rule. The oldest rule that takes a call decides it."""
        rule = Rule(method, path, **effects)
        self._rules.append(rule)
        return rule

    @contextlib.contextmanager
    def watched(self, before, after):
        """Calls these around every call that is forwarded, whichever rule takes it."""
        unwatched = self._before, self._after
        self._before, self._after = before, after
        yield
        self.drain()
        self._before, self._after = unwatched

    def clear(self):
        """Drops the rules, letting held calls go on."""
        rules, self._rules = self._rules, []
        for rule in rules:
            rule.release()

    def drain(self):
        """Waits for the calls that a killed caller left on their way."""
        with contextlib.suppress(ConnectionError):
            Client(self.url).request("OPTIONS", "/")  # accepted after them, and refused
        for thread in list(self._server._threads):
            thread.join()

    def count(self, method=None, path=""):
        return sum(call.matches(method, path) for call in self.calls)

    def close(self):
        """Refuses connections from now on. Raises what a callback raised."""
        self._closed = True
        self._server.shutdown()
        self.clear()
        self._server.server_close()
        if self._errors:
            raise self._errors.pop(0)

    def answer(self, call, raw_path):
        """The status, headers and body to send, or None to drop the connection."""
        try:
            with self._lock:
                self.calls.append(call)
                rule = next((rule for rule in self._rules if rule.takes(call)), Rule())
                rule.calls.append(call)
            return self._apply(rule, call, raw_path)
        except Exception as error:
            self._errors.append(error)
            return None

    def _apply(self, rule, call, raw_path):
        if rule.before:
            rule.before(call)
        rule.wait()
        if self._closed:
            return None
        if rule.status or not self._upstream:
            answer = _made_up_answer(rule)
        else:
            headers = {"Content-Type": None, **dict(_unframed(call.headers.items()))}
            self._before(call)
            got = Client(self._upstream).request(call.method, raw_path, call.body or None, headers)
            self._after(call)
            answer = got.status, _unframed(got.headers.items()), got.body
        if rule.after:
            rule.after(call)
        return None if rule.drop else answer


def _unframed(headers):
    return [(name, value) for name, value in headers if name.lower() not in FRAMING_HEADERS]


def _made_up_answer(rule):
    headers, body = rule.headers, rule.body
    if not isinstance(body, bytes):
        headers, body = {"Content-Type": "application/json", **headers}, json.dumps(body).encode()
    return rule.status or 404, headers.items(), body


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    timeout = 10

    def serve(self):
        self.close_connection = True
        length = int(self.headers.get("Content-Length", 0))
        if len(body := self.rfile.read(length)) < length:
            return  # the caller was killed
        call = Call(self.command, unquote(self.path), self.headers, body)
        if answer := self.server.proxy.answer(call, self.path):
            status, headers, body = answer
            self.send_response_only(status)
            for name, value in [*headers, ("Content-Length", len(body)), ("Connection", "close")]:
                self.send_header(name, value)
            # The caller may have given up.
            with contextlib.suppress(ConnectionError):
                self.end_headers()
                self.wfile.write(body)

    def log_error(self, *_):
        """`drain` is refused on purpose."""

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = serve
