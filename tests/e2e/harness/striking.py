"""Kills or freezes a pass at a chosen call to a site."""

import os
import signal
import threading

from harness.waiting import eventually


def strike_pass(slipway, proxy, when, blow, arrives=True):
    """Runs a pass, and sends it the signal `blow` at the first call that `when` picks: once the
    site has carried that out, or before it `arrives`. The pass; None if it made no such call."""
    started, struck = [], threading.Event()

    def strike(_call):
        eventually(lambda: started)
        os.killpg(started[0].pid, blow)
        struck.set()

    effects = {"after": strike} if arrives else {"before": strike, "status": 502}
    rule = proxy.on(when=when, times=1, **effects)
    started.append(slipway.start_tick())
    eventually(lambda: not started[0].running or (blow == signal.SIGSTOP and struck.is_set()), 120)
    proxy.clear()
    if not arrives:
        proxy.calls[:] = [call for call in proxy.calls if call not in rule.calls]
    return started[0] if rule.calls else None


def kill_pass(slipway, proxy, when, arrives=True):
    return strike_pass(slipway, proxy, when, signal.SIGKILL, arrives) is not None


def thaw(frozen):
    os.killpg(frozen.pid, signal.SIGCONT)
    frozen.wait()


def nth_call(proxy, number):
    """Picks that call, counting from now."""
    wanted = len(proxy.calls) + number
    return lambda _: len(proxy.calls) == wanted
