"""The three busiest calls, beside WordPress's REST API with as many posts."""

from collections.abc import Callable, Iterable

from bench.load import UNIQUE, Expected, Load, Sample, Sides, http_request
from bench.stage import Stage

API = "/wp-json/wp/v2/posts"
DISTINCT_REQUESTS = 500


def side(
    stage: Stage, calls: Iterable[tuple[str, str, object]], expected: Expected, url: str = ""
) -> Sides:
    """`url` is that of another web server for the same WordPress."""
    url = url or stage.wordpress.url
    api = stage.wordpress.api()
    api.url = api.url.replace(stage.wordpress.url, url)
    host = url.removeprefix("http://").encode()
    requests = (
        http_request(method, path, "", body)
        .replace(b"Bearer ", str(api.authorization).encode(), 1)
        .replace(b"127.0.0.1", host, 1)
        for method, path, body in calls
    )
    load = Load(stage.home.path, url, requests, expected)

    def run(seconds: int) -> Sample:
        sample = load(seconds)
        api.get("/users/me")  # Waits out the requests that it still has queued.
        return sample

    return {"WordPress": run}


def get_one(stage: Stage, url: str = "") -> Sides:
    changes = stage.inputs.random.sample(stage.changes, DISTINCT_REQUESTS)
    calls = (("GET", f"{API}/{change.baseline_id + 100}", None) for change in changes)
    return side(stage, calls, Expected(200, '"content":'), url)


def list_fifty(stage: Stage) -> Sides:
    calls = [("GET", f"{API}?per_page=50&_fields=id,title,link,status,date,modified", None)]
    return side(stage, calls, Expected(200, '"status":"publish"', 50))


def file_one(stage: Stage) -> Sides:
    changes = [stage.inputs.change(UNIQUE) for _ in range(DISTINCT_REQUESTS)]
    calls = (("POST", API, {"title": c["title"], "content": c["draft"]}) for c in changes)
    return side(stage, calls, Expected(201, '"id":'))


def beside(ours: Callable[[Stage], Sides], theirs: Callable[[Stage], Sides], stage: Stage) -> Sides:
    return {"Slipway": ours(stage)["Slipway"], **theirs(stage)}
