"""The time, and how much of it can be trusted to have passed."""

import time
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from typing import Self

Clock = Callable[[], int]  # epoch milliseconds

DAY_MS = 24 * 3600 * 1000
# A longer gap between two visits may be a jump of the clock, so it counts for no more than this.
LONGEST_GAP_MS = 10 * DAY_MS
VISITS_KEPT = 64


def system_clock() -> int:
    return int(time.time() * 1000)


def day_of(moment: int) -> date:
    """The person's day. Midnight in UTC stands for a day that was given with no time."""
    in_utc = datetime.fromtimestamp(0, UTC) + timedelta(milliseconds=moment)
    has_zone = moment % DAY_MS != 0 and moment > 0  # Not every system knows zones before 1970.
    return (in_utc.astimezone() if has_zone else in_utc).date()


class DayEdge(int):
    """The moment at which one of the person's days begins or ends.

    It is made from the same edge `in_utc`, which is what bounds the entries that have a day and no
    time: those are on that day in every zone.
    """

    in_utc: int

    def __new__(cls, in_utc: int) -> Self:
        wall = datetime(1970, 1, 1) + timedelta(milliseconds=in_utc)
        has_zone = 1970 < wall.year < 3000  # as far as every system knows zones
        offset = wall.astimezone().utcoffset() if has_zone else None
        self = super().__new__(cls, in_utc - (offset or timedelta()) // timedelta(milliseconds=1))
        self.in_utc = in_utc
        return self


class Calendar:
    """Measures waiting periods by the days on which the store was open.

    A clock that is set a year ahead looks the same as a year's absence. Neither may use up the
    time in which the person can still take something back.
    """

    def __init__(self, visits: Sequence[int], now: int) -> None:
        self._visits = sorted(visits)
        self._now = now

    def with_today(self) -> list[int] | None:
        """The visits to store, or None if there has been one within a day."""
        if any(0 <= self._now - visit < DAY_MS for visit in self._visits):
            return None
        earlier = [visit for visit in self._visits if visit < self._now]
        later = self._visits[len(earlier) :]
        return [*earlier[-VISITS_KEPT:], self._now, *later[:VISITS_KEPT]]

    def elapsed(self, since: int) -> int:
        """Milliseconds since then. A long gap counts only once the new date has held for a day."""
        moments = [since, *(visit for visit in self._visits if since < visit < self._now)]
        return sum(self._counted(start, end) for start, end in pairwise([*moments, self._now]))

    def _counted(self, start: int, end: int) -> int:
        if end - start <= LONGEST_GAP_MS:
            return max(0, end - start)
        return LONGEST_GAP_MS if self._now - end >= DAY_MS else 0

    def has_passed(self, moment: int) -> bool:
        """Whether it is in the past, and not merely because the clock has just jumped over it."""
        after = next((visit for visit in self._visits if moment <= visit < self._now), self._now)
        return moment <= self._now and (moment == after or self._counted(moment, after) > 0)
