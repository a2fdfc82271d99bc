"""The rows that need a brand book with many never-say phrases."""

import itertools
import json
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import tools
from bench.inputs import DISTINCT_FILINGS
from bench.load import UNIQUE, Expected, Load, Sides, http_request, one_at_a_time
from bench.stage import PASSWORD, Stage
from sandbox.home import SandboxError

PHRASES = 2000
RULES = 20
PLANTED = 10
VALE = "vale=3.13"
_numbers = itertools.count(1)


class Workspace:
    """A new one, so that no row sees what another wrote."""

    def __init__(self, stage: Stage, phrases: list[str]) -> None:
        slipway = stage.slipway
        slug = self.slug = f"book-{next(_numbers)}"
        email = f"{slug}@example.com"
        slipway.add_workspace(slug)
        slipway.add_person(slug, email, PASSWORD, "owner")
        self.key = slipway.add_key(slug, "writer", "write")
        self.owner_token: str = slipway.sign_in(slug, email, PASSWORD)["token"]
        if phrases:
            voice = [
                {"op": "add", "text": f"Rule {number}.", "avoid": phrases[number::RULES]}
                for number in range(RULES)
            ]
            slipway.client(self.owner_token).patch("/v1/brand-book", {"voice": voice})


def make_phrases(stage: Stage, vocabularies: list[list[str]], lengths: list[int]) -> list[str]:
    random = stage.inputs.random
    phrases: set[str] = set()
    while len(phrases) < PHRASES:
        phrases.add(" ".join(random.choices(random.choice(vocabularies), k=random.choice(lengths))))
    return sorted(phrases)


def rare_phrases(stage: Stage) -> list[str]:
    """Of the drafts' own words, but too long to turn up by chance."""
    return make_phrases(stage, stage.inputs.vocabularies, [4])


def expect_findings(find: Callable[[], set[str]], expected: set[str]) -> None:
    if (found := find()) != expected:
        raise SandboxError(f"The findings differ in {sorted(found ^ expected)}.")


def vale_finder(folder: Path, phrases: list[str], draft: str) -> Callable[[], set[str]]:
    program = tools.conda(VALE) / "bin" / "vale"
    style = folder / "styles" / "Brand"
    style.mkdir(parents=True)
    rule = {"extends": "existence", "message": "%s", "ignorecase": True, "tokens": phrases}
    (style / "Never.yml").write_text(json.dumps(rule))
    (folder / ".vale.ini").write_text("StylesPath = styles\n[*.md]\nBasedOnStyles = Brand\n")
    (folder / "draft.md").write_text(draft)

    def find() -> set[str]:
        command = [str(program), "--no-global", "--no-exit", "--output=JSON", "draft.md"]
        alerts = json.loads(subprocess.check_output(command, cwd=folder))
        return {alert["Match"].lower() for alert in alerts.get("draft.md", [])}

    return find


def check_draft(size: int, stage: Stage) -> Sides:
    inputs = stage.inputs
    vocabulary = inputs.vocabularies[0]
    phrases = make_phrases(stage, [vocabulary], [2, 3])
    planted = inputs.random.sample(phrases, PLANTED)
    draft = "".join(
        f"{inputs.prose(size // PLANTED, vocabulary)}\n\n{phrase.capitalize()}.\n\n"
        for phrase in planted
    )
    workspace = Workspace(stage, phrases)
    client = stage.slipway.client(workspace.key)
    body = json.dumps({"draft": draft}, ensure_ascii=False).encode()

    def ours() -> set[str]:
        return {finding["phrase"] for finding in client.post("/v1/draft-checks", body)["findings"]}

    expected = ours() | set(planted)
    vale = vale_finder(stage.home.path / f"vale-{size}", phrases, draft)

    def change_book() -> None:
        rule = {"op": "add", "path": f"/page-{next(_numbers)}"}
        owner = stage.slipway.client(workspace.owner_token)
        owner.patch("/v1/brand-book", {"never_touch": [rule]})
        owner.patch("/v1/brand-book", {"never_touch": [{**rule, "op": "remove"}]})

    check = partial(expect_findings, ours, expected)
    return {
        "Slipway": partial(one_at_a_time, check),
        "Cold": partial(one_at_a_time, check, prepare=change_book),
        "Vale": partial(one_at_a_time, partial(expect_findings, vale, expected)),
    }


def get_book(stage: Stage) -> Sides:
    request = http_request("GET", "/v1/brand-book", Workspace(stage, rare_phrases(stage)).key)
    expected = Expected(200, '"avoid":', RULES)
    return {"Slipway": Load(stage.home.path, stage.slipway.url, [request], expected)}


def patch_book(stage: Stage) -> Sides:
    token = Workspace(stage, rare_phrases(stage)).owner_token
    request = http_request("PATCH", "/v1/brand-book", token, {"profile": {"name": UNIQUE}})
    expected = Expected(200, '"avoid":', RULES)
    return {"Slipway": Load(stage.home.path, stage.slipway.url, [request], expected)}


def file_with_book(stage: Stage) -> Sides:
    bodies = [stage.inputs.change(f"new-{UNIQUE}") for _ in range(DISTINCT_FILINGS)]

    def filing(phrases: list[str]) -> Load:
        key = Workspace(stage, phrases).key
        requests = (http_request("POST", "/v1/changes", key, body) for body in bodies)
        return Load(stage.home.path, stage.slipway.url, requests, Expected(201, '"result":"pass"'))

    return {"Slipway": filing(rare_phrases(stage)), "No book": filing([])}
