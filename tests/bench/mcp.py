"""MCP's tools beside the REST calls that do the same."""

from collections.abc import Iterable
from typing import Any

from bench.inputs import DISTINCT_FILINGS
from bench.load import UNIQUE, Expected, Load, Sides, http_request
from bench.stage import Stage


def tool_call(key: str, name: str, arguments: dict[str, Any]) -> bytes:
    params = {"name": name, "arguments": arguments}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return http_request("POST", "/mcp", key, message)


def beside_rest(
    stage: Stage, mcp: Iterable[bytes], rest: Iterable[bytes], expected: Expected
) -> Sides:
    as_result = Expected(200, expected.marker, expected.count)
    return {
        "MCP": Load(stage.home.path, stage.slipway.url, mcp, as_result),
        "REST": Load(stage.home.path, stage.slipway.url, rest, expected),
    }


def get_one(stage: Stage) -> Sides:
    changes = stage.inputs.random.sample(stage.changes, len(stage.changes))
    roots = {key: f"slipway://bench-{number}" for number, key in enumerate(stage.keys, 1)}
    return beside_rest(
        stage,
        (tool_call(c.key, "get", {"address": f"{roots[c.key]}/change/{c.id}"}) for c in changes),
        (http_request("GET", f"/v1/changes/{c.id}", c.key) for c in changes),
        Expected(200, '"draft":"'),
    )


def list_fifty(stage: Stage) -> Sides:
    arguments = {"type": "change", "lifecycle": "drafted", "limit": 50}
    return beside_rest(
        stage,
        (tool_call(key, "list", arguments) for key in stage.keys),
        (http_request("GET", "/v1/changes?lifecycle=drafted&limit=50", key) for key in stage.keys),
        Expected(200, '"lifecycle":"drafted"', 50),
    )


def file_one(stage: Stage) -> Sides:
    inputs = stage.inputs
    filings = [
        (inputs.random.choice(stage.keys), inputs.change(f"new-{UNIQUE}"))
        for _ in range(DISTINCT_FILINGS)
    ]
    return beside_rest(
        stage,
        (tool_call(key, "file_change", body) for key, body in filings),
        (http_request("POST", "/v1/changes", key, body) for key, body in filings),
        Expected(201, '"id":"chg_'),
    )
