"""A small HTTP client for JSON APIs, whose failures show the whole exchange."""

import http.client
import json
from collections.abc import Mapping
from dataclasses import dataclass
from email.message import Message
from typing import Any
from urllib.parse import urlencode, urlsplit

from sandbox.home import SandboxError

TIMEOUT_SECONDS = 60


@dataclass(repr=False)
class Response:
    request: str
    status: int
    headers: Message
    body: bytes

    def __repr__(self) -> str:
        return f"{self.request} answered {self.status}: {self.text[:2000]}"

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @property
    def json(self) -> Any:
        try:
            return json.loads(self.body) if self.body else None
        except ValueError:
            raise SandboxError(f"Expected JSON, but {self}") from None

    def expect(self, status: int | None = None) -> Any:
        """The JSON of an answer with this status, by default any 2xx."""
        if not (self.status == status if status else 200 <= self.status < 300):
            raise SandboxError(f"Expected {status or 'success'}, but {self}")
        return self.json

    def error(self, status: int, code: str) -> Any:
        """The `error` object of an answer with this status and code."""
        error = self.expect(status)["error"]
        if error["code"] != code:
            raise SandboxError(f"Expected {code}, but {self}")
        return error


class Client:
    """`get`, `post` and their like return a success's JSON; `request` returns any Response."""

    def __init__(self, url: str, authorization: str | None = None) -> None:
        self.url = url
        self.authorization = authorization

    def request(
        self,
        method: str,
        path: str,
        body: object = None,
        headers: Mapping[str, str | None] | None = None,
        query: Mapping[str, object] | None = None,
    ) -> Response:
        """Bytes are sent as they are, and any other body as JSON. A header of None is left out."""
        if query:
            path += ("&" if "?" in path else "?") + urlencode(query)
        if not (body is None or isinstance(body, bytes)):
            body = json.dumps(body, ensure_ascii=False).encode()
        wanted = {
            "Authorization": self.authorization,
            "Content-Type": None if body is None else "application/json",
            **(headers or {}),
        }
        sent = {name: value for name, value in wanted.items() if value is not None}
        base = urlsplit(self.url)
        kind = http.client.HTTPSConnection if base.scheme == "https" else http.client.HTTPConnection
        connection = kind(base.netloc, timeout=TIMEOUT_SECONDS)
        try:
            connection.request(method, base.path + path, body, sent)
            answer = connection.getresponse()
            return Response(f"{method} {path[:200]}", answer.status, answer.headers, answer.read())
        finally:
            connection.close()

    def get(self, path: str, **query: object) -> Any:
        return self.request("GET", path, query=query).expect()

    def post(self, path: str, body: object = None) -> Any:
        return self.request("POST", path, body).expect()

    def put(self, path: str, body: object = None) -> Any:
        return self.request("PUT", path, body).expect()

    def patch(self, path: str, body: object = None) -> Any:
        return self.request("PATCH", path, body).expect()

    def delete(self, path: str) -> Any:
        return self.request("DELETE", path).expect()
