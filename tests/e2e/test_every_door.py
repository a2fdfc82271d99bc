"""The same decision, taken through each door, has the same result."""

from harness.mcp import Mcp
from harness.visitor import Visitor

OWN_TO_A_CHANGE = ["id", "target", "timeline"]


def test_an_approval_is_the_same_through_every_door(slipway, workspace, owner, agent):
    approver = workspace.key("approve:*:*")
    app = Visitor(slipway.url).sign_in(owner)
    doors = {
        "rest": approver.approve,
        "mcp": lambda change: Mcp(approver).tool(
            "act_on_change", id=change["id"], action="approve", payload={"version": 1}
        ),
        "app": lambda change: app.open(f"/changes/{change['id']}").press("Approve"),
    }
    results = []
    for door, approve in doors.items():
        change = agent.file()
        approve(change)
        after = owner.read(change)
        assert [entry["door"] for entry in after["timeline"]] == ["rest", door]
        shared = {name: value for name, value in after.items() if name not in OWN_TO_A_CHANGE}
        results.append((shared, [entry["text"] for entry in after["timeline"]]))
    assert results[0][0]["waiting_for"] == "paste"
    assert results == [results[0]] * len(doors)
