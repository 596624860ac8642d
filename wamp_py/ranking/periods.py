"""The stretch of time that an English query names: "last May", "yesterday", "on 3 June 2024"."""

import re
from datetime import datetime, timedelta
from typing import NamedTuple

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_MONTH = (
    "(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_LEAD = "(?P<lead>in|last|this|during|of|since|early|late|mid)"

# The most exact first. "May" and "march" are verbs too, so a bare month needs a word before it.
_CALENDAR = [
    rf"{_YEAR}-(?P<number>\d\d)(?:-(?P<day>\d\d))?",
    rf"{_DAY} (?:of )?{_MONTH}\b(?:,? ?{_YEAR})?",
    rf"{_MONTH}\.? {_DAY}\b(?:,? ?{_YEAR})?",
    rf"{_MONTH},? (?:of )?{_YEAR}",
    rf"(?P<season>{'|'.join(_SEASONS)}),? (?:of )?{_YEAR}",
    rf"{_LEAD}[ -]{_MONTH}",
    rf"(?P<lead>last|this) (?P<season>{'|'.join(_SEASONS)})",
    rf"(?:in|during|of|since) {_YEAR}",
]
_RELATIVE = (
    r"(?P<word>today|tonight|this morning|yesterday|last night)"
    r"|(?P<lead>last|this|past) (?P<unit>week|month|year)(?:end)?"
    rf"|(?P<count>\d\d?|{'|'.join(_COUNTS)}) (?P<units>day|week|month|year)s? ago"
    rf"|last (?P<weekday>{'|'.join(_WEEKDAYS)})"
)
_ANY_HINT = re.compile(rf"\d|\b(?:last|this|past|ago|today|tonight|yesterday|{'|'.join(_MONTHS)})")


class Period(NamedTuple):
    start: int  # epoch milliseconds
    end: int


def may_name_a_period(query: str) -> bool:
    """A cheap first test: most queries name none, and the patterns are slow to compile."""
    return bool(_ANY_HINT.search(query.lower()))


def named_periods(query: str, now: datetime, earliest_year: int) -> list[Period]:
    """In the zone of `now`. A month with no year is that month of every year since the earliest."""
    text = " ".join(query.lower().split())
    try:
        spans = _calendar(text, now, earliest_year) or _relative(text, now)
    except ValueError:  # such as 31 June
        return []
    return [Period(*(int(moment.timestamp() * 1000) for moment in span)) for span in spans]


_Span = tuple[datetime, datetime]


def _calendar(text: str, now: datetime, earliest_year: int) -> list[_Span]:
    match = next(filter(None, (re.search(rf"\b{form}\b", text) for form in _CALENDAR)), None)
    if not match:
        return []
    named = match.groupdict()
    if season := named.get("season"):
        month, months = _SEASONS[season], 3
    elif name := named.get("month"):
        month, months = _MONTHS.index(name[:3]) + 1, 1
    else:
        month, months = (int(named["number"]), 1) if named.get("number") else (1, 12)

    def in_year(year: int) -> _Span:
        start = datetime(year, month, int(named.get("day") or 1), tzinfo=now.tzinfo)
        return start, start + timedelta(1) if named.get("day") else _months_on(start, months)

    if named.get("year"):
        return [in_year(int(named["year"]))]
    if named.get("lead") == "this":
        return [in_year(now.year)]
    if named.get("lead") == "last":
        return [next(span for span in map(in_year, range(now.year, 0, -1)) if span[1] <= now)]
    return [in_year(year) for year in range(max(earliest_year, now.year - 20), now.year + 1)]


def _relative(text: str, now: datetime) -> list[_Span]:
    match = re.search(rf"\b(?:{_RELATIVE})\b", text)
    if not match:
        return []
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)
    if match["word"]:
        unit, back = "day", int(match["word"] in ("yesterday", "last night"))
    elif match["weekday"]:
        unit, back = "day", (today.weekday() - _WEEKDAYS.index(match["weekday"]) - 1) % 7 + 1
    elif match["count"]:
        unit, back = match["units"], _COUNTS.get(match["count"]) or int(match["count"])
    else:
        unit, back = match["unit"], int(match["lead"] != "this")
    if unit in ("day", "week"):
        length = timedelta(1 if unit == "day" else 7)
        start = today - timedelta(today.weekday() if unit == "week" else 0) - back * length
        end = start + length
    else:
        months = 1 if unit == "month" else 12
        first = today.replace(day=1, month=today.month if unit == "month" else 1)
        start = _months_on(first, -back * months)
        end = _months_on(start, months)
    return [(start, now if match["lead"] == "past" else end)]


def _months_on(first: datetime, months: int) -> datetime:
    year, month = divmod(12 * first.year + first.month - 1 + months, 12)
    return first.replace(year=year, month=month + 1)
