"""Days as the person types them in the panel, which are days in their own time zone."""

from dataclasses import replace
from datetime import UTC, date, datetime, time

from wamp_py.errors import InvalidInput
from wamp_py.memory.clock import DAY_MS, DayEdge
from wamp_py.memory.criteria import Criteria


def typed_day(typed: str | None) -> date | None:
    try:
        return date.fromisoformat(typed) if typed else None
    except (TypeError, ValueError) as error:
        raise InvalidInput(f"{str(typed)[:40]!r} is not a day such as 2026-03-01.") from error


def midnight_utc(day: date) -> int:
    """How a day with no time is stored."""
    return int(datetime.combine(day, time(), UTC).timestamp() * 1000)


def within(where: Criteria, first: date | None, last: date | None) -> Criteria:
    """The criteria, narrowed to these days and those between them."""
    if not (first or last):
        return where
    if first and last and first > last:
        raise InvalidInput("The first day is after the last. Swap them.")
    since = DayEdge(midnight_utc(first)) if first else None
    until = DayEdge(midnight_utc(last) + DAY_MS - 1) if last else None
    return replace(where, since=since, until=until)
