"""The other calls on changes: lists of every kind, decisions and diffs."""

from functools import partial

from bench.inputs import DISTINCT_FILINGS
from bench.load import UNIQUE, Expected, Load, Sample, Sides, http_request, one_at_a_time
from bench.stage import Stage

DECIDING_WORKSPACES = 10
DIFF_BYTES = 1_000_000


def listing(path: str, marker: str, stage: Stage) -> Sides:
    requests = (http_request("GET", path, key) for key in stage.keys)
    return {
        "Slipway": Load(stage.home.path, stage.slipway.url, requests, Expected(200, marker, 50))
    }


def filters(stage: Stage) -> Sides:
    """Every filter that finds a full page, in turn."""
    queries = ["", "waiting_for=yes", "lane=own_site", "kind=page_fix"]
    queries.append("lifecycle=drafted&waiting_for=yes&lane=own_site&kind=page_fix")
    requests = (http_request("GET", f"/v1/changes?{q}", key) for key in stage.keys for q in queries)
    expected = Expected(200, '"kind":"page_fix"', 50)
    return {"Slipway": Load(stage.home.path, stage.slipway.url, requests, expected)}


def empty_filters(stage: Stage) -> Sides:
    """Filters that find nothing, which a scan would make the slowest of all."""
    queries = ["lifecycle=failed", "waiting_for=merge", "lane=social", "kind=post", "bundle=x"]
    queries += ["run_id=x", "lifecycle=drafted&kind=post", "waiting_for=yes&lane=social"]
    requests = (http_request("GET", f"/v1/changes?{q}", key) for key in stage.keys for q in queries)
    return {
        "Slipway": Load(stage.home.path, stage.slipway.url, requests, Expected(200, '"data":[]'))
    }


def last_page(stage: Stage) -> Sides:
    requests = []
    for key in stage.keys[:DECIDING_WORKSPACES]:
        client, cursors = stage.slipway.client(key), [""]
        while cursor := client.get("/v1/changes", cursor=cursors[-1], limit=50)["next_cursor"]:
            cursors.append(cursor)
        requests.append(http_request("GET", f"/v1/changes?cursor={cursors[-2]}", key))
    expected = Expected(200, '"kind":"page_fix"', 50)
    return {"Slipway": Load(stage.home.path, stage.slipway.url, requests, expected)}


def decision(action: dict[str, object], level: str, outcome: str, stage: Stage) -> Sides:
    """Each request decides another change, so each round first files more than it can use."""
    first = 0 if level == "L2" else DECIDING_WORKSPACES
    numbers = range(first, first + DECIDING_WORKSPACES)
    tokens = {str(number + 1): stage.owner_token(number) for number in numbers}
    for token in tokens.values():
        stage.slipway.client(token).put("/v1/autonomy/own_site", {"level": level})
    filings = (
        http_request("POST", "/v1/changes", stage.keys[numbers[i % len(numbers)]], body)
        for i, body in enumerate(
            stage.inputs.change(f"to-decide-{UNIQUE}") for _ in range(DISTINCT_FILINGS)
        )
    )
    filing = Load(stage.home.path, stage.slipway.url, filings, Expected(201, '"id":'))

    def run(seconds: int) -> Sample:
        ((since,),) = stage.slipway.sql("SELECT UNIX_TIMESTAMP()")
        filing(2 * seconds + 1)
        waiting = stage.slipway.sql(
            "SELECT workspace_id, id FROM slipway_changes WHERE history_length = 1"
            f" AND created_at >= {since} AND workspace_id IN ({', '.join(tokens)}) ORDER BY id"
        )
        requests = (
            http_request("POST", f"/v1/changes/{id_}/actions", tokens[workspace], action)
            for workspace, id_ in waiting
        )
        return Load(stage.home.path, stage.slipway.url, requests, Expected(200, outcome))(seconds)

    return {"Slipway": run}


approve = partial(decision, {"action": "approve", "version": 1}, "L2", '"waiting_for":"paste"')
stop = partial(decision, {"action": "stop", "reason": "not_now"}, "L3", '"lifecycle":"stopped"')


def diff(is_similar: bool, stage: Stage) -> Sides:
    inputs, client = stage.inputs, stage.slipway.client(stage.keys[-1])
    vocabulary = inputs.vocabularies[0]
    before = inputs.prose(DIFF_BYTES, vocabulary)
    words = before.split(" ")
    for place in inputs.random.sample(range(len(words)), len(words) // 100):
        words[place] = inputs.random.choice(vocabulary)
    draft = " ".join(words) if is_similar else inputs.prose(DIFF_BYTES, vocabulary)
    body = {**inputs.change(f"diff-{is_similar}"), "before": before, "draft": draft}
    path = f"/v1/changes/{client.post('/v1/changes', body)['id']}/diff"
    return {"Slipway": partial(one_at_a_time, partial(client.get, path))}
