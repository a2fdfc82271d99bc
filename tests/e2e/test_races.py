"""Decisions that race each other and overlapping passes always have one winner."""

from functools import partial

import pytest

from harness.races import connected_site, run_heats

pytestmark = pytest.mark.promises


def test_races_over_paste_items(slipway, ordeal):
    going_on = ordeal.until("rounds", 18, 8000)
    run_heats(slipway, ordeal, going_on, width=ordeal.size(6, 32))


def test_races_over_writes_to_a_hosted_cms(slipway, ordeal):
    going_on = ordeal.until("rounds", 18, 2000)
    run_heats(slipway, ordeal, going_on, connected_site, width=ordeal.size(4, 8))


@pytest.mark.soak
def test_races_over_writes_to_wordpress(slipway, ordeal, shared_wordpress):
    new_site = partial(connected_site, wordpress=shared_wordpress)
    run_heats(slipway, ordeal, ordeal.until("rounds", 0, 100), new_site, width=4)
