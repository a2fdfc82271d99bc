"""A full Weekly Ship to a real Gitea."""

from datetime import timedelta

import tools
from bench.load import Once, Sides
from bench.passes import Clocked, add_workspaces
from bench.stage import PASSWORD, Stage
from sandbox.gitea import Gitea
from sandbox.home import SandboxError

MEMBERS = 40
MOST_PASSES = 10
SITE = "https://example.com"
PASSAGE = "Come and see us."


def weekly_ship(stage: Stage) -> Sides:
    gitea = Gitea(stage.home, tools.conda("gitea") / "bin" / "gitea")
    gitea.start()
    paths = {f"content/page-{number}.md": f"{SITE}/page-{number}" for number in range(MEMBERS)}
    files = {
        path: f"{stage.inputs.change(path)['draft']}\n\n{PASSAGE}\n".encode() for path in paths
    }
    repository = gitea.new_repository("site", files)

    clocked = Clocked(stage, "set")
    slipway = clocked.slipway
    agent = slipway.client(add_workspaces(slipway, 1)[0])
    slipway.add_person("many-0", "owner@example.com", PASSWORD, "owner")
    clocked.set_clock(timedelta(days=5))
    owner = slipway.client(slipway.sign_in("many-0", "owner@example.com", PASSWORD)["token"])
    connection = {"type": "gitea", "site_url": SITE, "api_url": gitea.api().url}
    connection |= {"secret": gitea.token, "repository": repository, "base_branch": "main"}
    owner.post("/v1/connections", connection)
    for path, url in paths.items():
        fix = {"kind": "page_fix", "title": "Name the day", "class": "safe", "before": PASSAGE}
        target = {"url": url, "path": path}
        agent.post("/v1/changes", {**fix, "draft": "Come on Monday.", "target": target})
    clocked.set_clock(timedelta(days=6))
    slipway.command("tick")
    (weekly,) = owner.get("/v1/changes", kind="bundle")["data"]
    route = f"/v1/changes/{weekly['id']}"
    owner.post(f"{route}/actions", {"action": "approve", "version": weekly["version"]})
    calls_before = gitea.count_calls()

    def ship() -> None:
        for _ in range(MOST_PASSES):
            slipway.command("tick")
            if owner.get(route)["waiting_for"] == "merge":
                return

    def check() -> str:
        pulls = gitea.api().get(f"/repos/{repository}/pulls")
        if [pull["title"] for pull in pulls] != [f"Weekly Ship: {MEMBERS} changes"]:
            raise SandboxError(f"The set did not become one pull request of {MEMBERS} changes.")
        return f"{gitea.count_calls() - calls_before} calls"

    return {"Slipway": Once(ship, check=check)}
