"""The busiest reads go straight to their rows, by the database server's own counters."""

from harness import in_parallel

SORTING = ["Sort_range", "Sort_scan", "Created_tmp_tables"]
HISTORY = 120
MOST_ROWS_READ = 40


def counters(slipway):
    rows = slipway.sql("SHOW GLOBAL STATUS WHERE Variable_name REGEXP '^(Sort|Created|Handler)_'")
    return {name: int(n) for name, n in rows if name in SORTING or name.startswith("Handler_read")}


def cost(slipway, work):
    before = counters(slipway)
    work()
    return {name: count - before[name] for name, count in counters(slipway).items()}


def test_reads_neither_sort_nor_walk_through_history(slipway, agent):
    oldest = agent.file(kind="post", before=None)
    in_parallel(*[lambda: [agent.act(agent.file(), "withdraw") for _ in range(HISTORY // 4)]] * 4)
    cursor = agent.get("/v1/changes", limit=HISTORY - 10)["next_cursor"]
    filters = ["lifecycle=drafted", "lifecycle=stopped", "waiting_for=yes", "kind=post"]
    filters += ["lane=social", "lane=own_site", "bundle=x", "run_id=x", f"cursor={cursor}", ""]
    of_counting = cost(slipway, lambda: None)
    for path in [
        f"/v1/changes/{oldest['id']}",
        *(f"/v1/changes?limit=5&{query}" for query in filters),
        "/v1/inbox?limit=5",
        "/v1/events?limit=5",
        f"/v1/events?limit=5&after={2 * HISTORY}",
    ]:
        agent.get(path)  # A table's first use reads its definition.
        spent = cost(slipway, lambda path=path: agent.get(path))
        spent = {name: count - of_counting[name] for name, count in spent.items()}
        assert not any(spent[name] for name in SORTING), (path, spent)
        assert 0 < sum(spent.values()) <= MOST_ROWS_READ, (path, spent)
