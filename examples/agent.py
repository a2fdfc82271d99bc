#!/usr/bin/env python3
"""A small agent for Slipway. It reads SLIPWAY_URL and SLIPWAY_KEY.

    agent.py fix URL PASSAGE TASK    files a fix for one passage of a page
    agent.py revise                  writes again whatever was sent back

WRITER is a command that reads a prompt and prints a draft. Without it, you type the draft.
"""

import json
import os
import subprocess
import sys
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

TRIES = 3


def call(method: str, path: str, body: object = None) -> Any:
    request = Request(
        f"{os.environ['SLIPWAY_URL'].rstrip('/')}/v1{path}",
        None if body is None else json.dumps(body).encode(),
        {
            "Authorization": f"Bearer {os.environ['SLIPWAY_KEY']}",
            "Content-Type": "application/json",
        },
        method=method,
    )
    try:
        with urlopen(request, timeout=60) as answer:
            return json.load(answer)
    except HTTPError as refusal:
        sys.exit(json.load(refusal)["error"]["message"])
    except URLError as failure:
        sys.exit(f"Slipway cannot be reached: {failure.reason}")


def ask(prompt: str) -> str:
    if writer := os.environ.get("WRITER"):
        return subprocess.check_output(writer, shell=True, input=prompt, text=True).strip()
    return input(f"{prompt}\n> ").strip()


def write(passage: str, text_format: str, task: str) -> str:
    """A new passage that the brand book's never-say phrases let through."""
    rules = [rule["text"] for rule in call("GET", "/brand-book")["voice"] if rule["enabled"]]
    lines = [f"Rewrite this {text_format}, and give only the result: {passage}", task, *rules]
    for _ in range(TRIES):
        draft = ask("\n".join(lines))
        check = call("POST", "/draft-checks", {"draft": draft, "format": text_format})
        if check["result"] != "blocked":
            return draft
        lines += [f"Do not say: {finding['phrase']}" for finding in check["findings"]]
    sys.exit(f"After {TRIES} tries, the draft still breaks the brand book.")


def fix(url: str, passage: str, task: str) -> None:
    page = call("GET", f"/pages?{urlencode({'url': url})}")
    content = page["fields"]["content"]
    if content["value"].count(passage) != 1:
        sys.exit("The passage must stand on the page exactly once.")
    filing = {
        "kind": "page_fix",
        "title": task,
        "target": {"url": url},
        "snapshot_id": page["snapshot_id"],
        "before": passage,
        "draft": write(passage, content["format"], task),
        "format": content["format"],
    }
    change = call("POST", "/changes", filing)
    print(change["id"], change["sentence"])


def revise() -> None:
    for row in call("GET", "/changes?waiting_for=draft&limit=200")["data"]:
        change = call("GET", f"/changes/{row['id']}")
        if change["regenerate_note"] and change["draft"]:
            draft = write(change["draft"], change["format"], change["regenerate_note"])
            revision = {"version": change["version"], "draft": draft}
            print(change["id"], call("PUT", f"/changes/{change['id']}/draft", revision)["sentence"])


if __name__ == "__main__":
    match sys.argv[1:] if {"SLIPWAY_URL", "SLIPWAY_KEY"} <= os.environ.keys() else []:
        case ["fix", url, passage, task]:
            fix(url, passage, task)
        case ["revise"]:
            revise()
        case _:
            sys.exit(__doc__)
