"""A pass is killed before and after each call to each kind of site. All ends as if it were not."""

import itertools

import pytest

from harness.destinations import on_every_site
from harness.git import merge
from harness.killing import kill_pass, nth_call
from harness.shipping import standing

pytestmark = pytest.mark.promises

OLD, ADDRESS = "Come and see us.", "We are at 12 Quay Street."
# It contains what it replaces, so a second write would show.
NEW = f"{OLD} Bring a friend."


class Voyage:
    """The first pass of every leg is killed at the same call. `log` is what each leg left."""

    def __init__(self, site, number, arrives):
        self.site, self.desk, self.owner = site, site.desk, site.desk.owner
        self.number, self.arrives = number, arrives
        self.kills = 0
        self.log = []

    def leg(self):
        proxy = self.site.proxy
        when = nth_call(proxy, self.number)
        self.kills += kill_pass(self.desk.workspace.slipway, proxy, when, self.arrives)
        self.desk.settle()
        changes = self.owner.get("/v1/changes")["data"]
        facts = {
            "changes": [(*standing(c), c["undo"]["state"], self.desk.events(c)) for c in changes],
            "inbox": len(self.desk.inbox()),
            "writes": self.site.writes(),
        }
        if repository := self.site.repository:
            facts["pulls"] = [pull["state"] for pull in repository.pulls()]
            facts["branches"] = len(repository.our_branches())
        self.log.append(facts)

    def carry_out(self, change, action, end):
        """With the second yes that a repository needs."""
        version = {"version": self.owner.read(change)["version"]} if action == "approve" else {}
        self.owner.act(change, action, **version)
        self.leg()
        if "merge" in self.owner.read(change)["actions"]:
            merge(self.owner, change).expect(200)
            self.leg()
        assert self.owner.read(change)["lifecycle"] == end


def a_fix(voyage, site):
    page = site.page(site.markup(OLD, ADDRESS))
    change = site.fix(page, OLD, NEW)
    voyage.leg()
    voyage.carry_out(change, "approve", "live")
    assert page.stored() == site.markup(NEW, ADDRESS)
    voyage.carry_out(change, "undo", "reverted")
    assert (page.stored(), site.writes()) == (site.markup(OLD, ADDRESS), 2)


def an_article(voyage, site):
    change = site.article()
    voyage.leg()
    voyage.carry_out(change, "approve", "live")
    assert site.articles() == [True]
    voyage.carry_out(change, "undo", "reverted")
    assert site.articles() == ([] if site.repository else [False])


def a_weekly_ship(voyage, site):
    desk, clock = site.desk, site.desk.workspace.slipway.clock
    page = site.page(site.markup(OLD, ADDRESS))
    members = [site.fix(page, OLD, NEW), site.fix(page, "12 Quay", "14 Dock")]
    clock.set(clock.next("Mon", at="09:00"))
    weekly = {"id": desk.after(members[0])["bundle_id"]}
    voyage.carry_out(weekly, "approve", "live")
    assert page.stored() == site.markup(NEW, "We are at 14 Dock Street.")
    voyage.carry_out(weekly, "undo", "reverted")
    assert (page.stored(), site.writes()) == (site.markup(OLD, ADDRESS), 4)


@on_every_site
@pytest.mark.parametrize(
    "journey", [a_fix, an_article, pytest.param(a_weekly_ship, marks=pytest.mark.soak)]
)
def test_a_pass_killed_before_or_after_any_call_changes_nothing(slipway, new_site, ordeal, journey):
    def sail(number, arrives):
        with new_site(slipway.new_workspace()) as site:
            voyage = Voyage(site, number, arrives)
            journey(voyage, site)
            slipway.reset()
        ordeal.figures["kills"] += voyage.kills
        return voyage

    unharmed = sail(0, True)
    for number in itertools.count(1):
        voyages = [sail(number, arrives) for arrives in (False, True)]
        assert [voyage.log for voyage in voyages] == [unharmed.log] * 2, number
        if not any(voyage.kills for voyage in voyages):
            break
    assert number > 2
