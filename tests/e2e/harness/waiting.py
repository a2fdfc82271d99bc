from concurrent.futures import ThreadPoolExecutor

from sandbox.home import wait_until


def eventually(condition, seconds=30):
    """Waits for something that another process does. Slipway's own time is the clock's to move."""
    assert wait_until(condition, seconds), f"still not true after {seconds} seconds"


def in_parallel(*functions):
    """Calls them all at once, and returns their results in order."""
    with ThreadPoolExecutor(len(functions)) as threads:
        return list(threads.map(lambda function: function(), functions))
