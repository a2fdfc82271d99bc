"""The time that Slipway sees. It stands still unless a test moves it, and only moves forward."""

from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
ANY_DAY = range(1, 32)
WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]


def parse_time(text):
    return datetime.strptime(text, "%Y-%m-%dT%H:%M:%SZ").replace(tzinfo=UTC)


class Clock:
    def __init__(self, path):
        self.path = path
        self.now = datetime.now(UTC).replace(microsecond=0)
        self.set(self.now)

    def set(self, moment):
        """Takes a datetime with a zone, or a time as the API writes it."""
        moment = parse_time(moment) if isinstance(moment, str) else moment.astimezone(UTC)
        assert moment >= self.now, f"the clock cannot go back from {self.now} to {moment}"
        self.now = moment
        unfinished = self.path.with_suffix(".new")
        unfinished.write_text(f"{int(moment.timestamp())}\n")
        unfinished.rename(self.path)

    def advance(self, span=timedelta(), **units):
        """advance(48 * HOUR), or advance(hours=47, minutes=59)."""
        self.set(self.now + span + timedelta(**units))

    def seconds(self):
        return self.now.timestamp()

    def stamp(self, span=timedelta(), **units):
        """Now, or that much later, as the API writes it."""
        return f"{self.now + span + timedelta(**units):%Y-%m-%dT%H:%M:%SZ}"

    def next(self, weekday=None, *, month=None, days=ANY_DAY, at="00:00", zone="UTC"):
        """The first such moment from now on, for `set`. Europe's clocks go forward on
        next("Sun", month=3, days=range(25, 32), at="01:00")."""
        today = self.now.astimezone(ZoneInfo(zone)).date()
        for day in (today + count * DAY for count in range(30 * 366)):
            moment = datetime.combine(day, time.fromisoformat(at), ZoneInfo(zone))
            on_weekday = weekday in (None, WEEKDAYS[day.weekday()])
            if on_weekday and month in (None, day.month) and day.day in days and moment >= self.now:
                return moment
        raise ValueError("there is no such date")
