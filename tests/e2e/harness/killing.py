"""Kills a pass at a chosen call to a site."""

import os
import signal

from harness.waiting import eventually


def kill_pass(slipway, proxy, when, arrives=True):
    """Runs a pass, and kills it at the first call that `when` picks: once the site has carried that
    out, or else before it `arrives`. False if the pass ended without such a call."""
    started = []

    def kill(_call):
        eventually(lambda: started)
        os.killpg(started[0].pid, signal.SIGKILL)

    effects = {"after": kill} if arrives else {"before": kill, "status": 502}
    rule = proxy.on(when=when, times=1, **effects)
    started.append(slipway.start_tick())
    eventually(lambda: not started[0].running, 120)
    proxy.clear()
    if not arrives:
        proxy.calls[:] = [call for call in proxy.calls if call not in rule.calls]
    return bool(rule.calls)


def nth_call(proxy, number):
    """Picks that call, counting from now."""
    wanted = len(proxy.calls) + number
    return lambda _: len(proxy.calls) == wanted
