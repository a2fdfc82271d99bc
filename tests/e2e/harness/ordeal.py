"""How long a test of the promises goes on, and the figures that it reports."""

import random
import time
from collections import Counter


class Ordeal:
    """Short and always the same in the ordinary suite; long under `./dev soak`."""

    def __init__(self, seconds, seed):
        self.is_long = seconds is not None
        self.seed = seed
        self.random = random.Random(seed)
        self.figures = Counter()
        self._seconds = seconds

    def size(self, short, long):
        return long if self.is_long else short

    def until(self, figure, short, long):
        """Yields until that figure has reached its size, or a long run's time is up."""
        began = time.monotonic()
        while self.figures[figure] < self.size(short, long):
            if self.is_long and time.monotonic() - began > self._seconds:
                self.figures["cut short by the time limit"] = 1
                return
            yield
