"""What the end-to-end tests are written with. conftest.py makes fixtures of it."""

from harness.clock import DAY, HOUR, MINUTE, Clock, parse_time
from harness.installation import Actor, Installation, Person, Workspace
from harness.needs import need_conda, need_debian, need_npm
from harness.proxy import Call, Proxy
from harness.visitor import Visitor
from harness.waiting import eventually, in_parallel
from harness.wordpress import Page, Site

__all__ = [
    "DAY",
    "HOUR",
    "MINUTE",
    "Actor",
    "Call",
    "Clock",
    "Installation",
    "Page",
    "Person",
    "Proxy",
    "Site",
    "Visitor",
    "Workspace",
    "eventually",
    "in_parallel",
    "need_conda",
    "need_debian",
    "need_npm",
    "parse_time",
]
