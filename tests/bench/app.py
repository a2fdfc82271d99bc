"""Rows for the app's pages, each beside the JSON that holds the same changes."""

import re
from functools import cache
from urllib.parse import urlencode

from bench.load import Expected, Load, Sides, http_request
from bench.stage import PASSWORD, Stage
from sandbox.client import Response

PEOPLE = 20
SHARE_OF_WORDS_EDITED = 0.05
# In a shorter round, large drafts may still be queued behind those of the round before.
SHORTEST_ROUND = 3


def _cookies(response: Response) -> str:
    return "; ".join(line.split(";")[0] for line in response.headers.get_all("Set-Cookie", []))


@cache
def _sign_in(stage: Stage, number: int) -> str:
    """The cookies of a reviewer in that workspace."""
    email = f"reviewer-{number}@example.com"
    stage.slipway.add_person(f"bench-{number}", email, PASSWORD, "reviewer")
    client = stage.slipway.client()
    form = client.request("GET", "/sign-in")
    csrf = re.findall(r'name="_csrf" value="(\w+)"', form.text)[0]
    body = urlencode({"_csrf": csrf, "email": email, "password": PASSWORD}).encode()
    signed_in = client.request("POST", "/sign-in", body, {"Cookie": _cookies(form)})
    return f"{_cookies(form)}; {_cookies(signed_in)}"


def _visit(stage: Stage, number: int, path: str) -> bytes:
    cookies = _sign_in(stage, number)
    return f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {cookies}\r\n\r\n".encode()


def inbox(stage: Stage) -> Sides:
    keys = stage.keys[:PEOPLE]
    pages = (_visit(stage, number, "/") for number, _ in enumerate(keys, 1))
    lists = (http_request("GET", "/v1/changes?lifecycle=drafted&limit=50", key) for key in keys)
    folder, url = stage.home.path, stage.slipway.url
    return {
        "Page": Load(folder, url, pages, Expected(200, 'class="pick"', 50)),
        "JSON": Load(folder, url, lists, Expected(200, '"lifecycle":"drafted"', 50)),
    }


def _file_rewrite(stage: Stage, size: int, number: int) -> str:
    inputs = stage.inputs
    before = inputs.prose(size)
    words = before.split(" ")
    for position in inputs.random.sample(
        range(len(words)), int(len(words) * SHARE_OF_WORDS_EDITED) + 1
    ):
        words[position] = f"new {inputs.random.choice(words)}"
    change = {**inputs.change(f"read-{size}"), "before": before, "draft": " ".join(words)}
    return str(stage.slipway.client(stage.keys[number - 1]).post("/v1/changes", change)["id"])


def change_page(size: int, stage: Stage) -> Sides:
    filed = [
        (n, key, _file_rewrite(stage, size, n)) for n, key in enumerate(stage.keys[:PEOPLE], 1)
    ]
    pages = (_visit(stage, n, f"/w/bench-{n}/changes/{change}") for n, _, change in filed)
    diffs = (http_request("GET", f"/v1/changes/{change}/diff", key) for _, key, change in filed)
    folder, url = stage.home.path, stage.slipway.url
    page = Load(folder, url, pages, Expected(200, "<ins>"))
    diff = Load(folder, url, diffs, Expected(200, '"op":"add"'))
    return {
        "Page": lambda seconds: page(max(seconds, SHORTEST_ROUND)),
        "JSON": lambda seconds: diff(max(seconds, SHORTEST_ROUND)),
    }
