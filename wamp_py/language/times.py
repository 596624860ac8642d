"""The stretch of time that a question names: "last May", "the past 7 days", "before 3 June 2024".

The libraries that read such phrases give a moment and not a stretch, or weigh megabytes.
"""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from wamp_py.language.english import CARDINALS, MONTHS, WEEKDAYS, word_set

DAY_MS = 24 * 3600 * 1000
FOR_EVER = 1 << 60
YEARS_BACK = 20  # in which a date without a year is looked for

_SEASONS = {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}
_MONTHS = {name[:3]: number for name, number in MONTHS.items()}
_UNIT_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "fortnight": 14, "month": 30.44, "year": 365.25}
_IN_ENGLISH = {
    "the day before yesterday": "vorgestern|anteayer|avant-hier|anteontem|eergisteren|позавчера"
    "|前天|一昨日|그저께",
    "yesterday": "gestern|ayer|ieri|ontem|gisteren|igår|wczoraj|dün|вчера|вчора|أمس|昨天|昨日|어제",
    "today": "heute|hoy|aujourd'hui|oggi|hoje|vandaag|idag|dzisiaj|bugün|сегодня|今天|今日|오늘",
    "last week": "letzte woche|la semana pasada|la semaine dernière|la settimana scorsa"
    "|semana passada|vorige week|на прошлой неделе|上周|先週|지난주",
    "last month": "letzten monat|el mes pasado|le mois dernier|il mese scorso|mês passado"
    "|vorige maand|в прошлом месяце|上个月|先月|지난달",
}
_HINTS = word_set("last this past previous ago back today tonight yesterday").union(
    MONTHS,
    _MONTHS,
    WEEKDAYS,
    _SEASONS,
    ["sept", "weekend", "older", "newer", "year", "month", "week"],
)

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|{'|'.join(_MONTHS)}|sept)\b\.?"
_SEASON = rf"(?P<season>{'|'.join(_SEASONS)})"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_OF_YEAR = rf"(?:,? ?(?:of )?{_YEAR}| (?:of )?(?P<of_year>last|this) year)"
_UNIT = rf"(?P<unit>{'|'.join(_UNIT_DAYS)})s?"
_COUNT = r"(?P<count>\d{1,4}|an?|(?:a )?couple(?: of)?|(?:a )?few|several)"
_LEADS = "in|during|of|since|before|after|until|till|between|and|from|to|through|early|late|mid"
# "May" and "march" are verbs too and 2024 is a number, so alone they need a word before them.
_AFTER_A_LEAD = "|".join(rf"(?<=\b{lead}[ -])" for lead in _LEADS.split("|"))
# The most exact first.
_FORMS = [
    rf"{_YEAR}[-/](?P<number>\d\d)(?:[-/](?P<day>\d\d))?",
    rf"(?P<day>\d\d?)\.(?P<number>\d\d?)\.{_YEAR}",
    rf"(?P<day>\d\d?)/(?P<number>\d\d?)/{_YEAR}(?P<either_order>)",
    rf"q(?P<quarter>[1-4]){_OF_YEAR}",
    rf"{_DAY} (?:of )?{_MONTH}{_OF_YEAR}?",
    rf"{_MONTH} {_DAY}{_OF_YEAR}?",
    rf"(?:{_MONTH}|{_SEASON}){_OF_YEAR}",
    rf"(?P<which>last|this) (?:{_MONTH}|{_SEASON})",
    rf"(?P<over>(?:over|more than|at least) )?{_COUNT} {_UNIT} (?:ago|back)",
    rf"(?:(?:last|past|previous) {_COUNT}|past|(?<=in the )last|(?<=over the )last) {_UNIT}"
    r"(?! of\b)(?P<rolling>)",
    r"(?P<word>day before yesterday|yesterday|last night|today|tonight"
    r"|this (?:morning|afternoon|evening))",
    r"(?P<unit>week|month|year) (?P<which>before last)",
    r"(?P<which>last|previous|this|past) (?P<unit>weekend|week|month|quarter|year)(?! of\b)",
    rf"(?:(?P<which>last|this) |(?<=on )|(?<=since ))(?P<weekday>{'|'.join(WEEKDAYS)})",
    rf"(?:{_AFTER_A_LEAD})(?:{_MONTH}|(?:the )?{_SEASON}|{_YEAR})",
]
_NAMED = rf"(?:{'|'.join([*MONTHS, *_SEASONS])}|last |this |(?:19|20)\d\d)"
# Other ways to say what the forms above say. They are applied in turn.
_PARAPHRASES: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"half a year", "6 months"),
    (r"year to date", "this year"),
    (r"over the weekend", "last weekend"),
    (r"(?:earlier|so far|early|late) (?=this |last |today)", ""),
    (rf"(?:less than|under|at most|no more than) ({_COUNT} {_UNIT}) ago", r"in the past \1"),
    (rf"(anything|entries|notes|memories) newer than ({_COUNT} {_UNIT})", r"\1 in the past \2"),
    (rf"(anything|entries|notes|memories) older than ({_COUNT} {_UNIT})", r"\1 over \2 ago"),
    (r"(the (?:start|beginning) of) the (year|month|week)", r"\1 this \2"),
    (rf"before the end of (?={_NAMED})", "until "),
    (
        rf"(since|before|after|until|from|to|and) the (?:start|beginning|end) of (?={_NAMED})",
        r"\1 ",
    ),
    (
        rf"(?:at |in )?the (?:start|beginning|end|(?:first|last) (?:week|half)) of (?={_NAMED})",
        "in ",
    ),
    (rf"({'|'.join(MONTHS)}) (\d\d?) ?[-–] ?(\d\d?)\b", r"from \1 \2 to \1 \3"),
    (rf"(?<![-/.])(\d\d?) ?[-–] ?(\d\d?) (?={_MONTH})", r"from \1 to \2 "),
    (rf"(?<![-/.])(0?[1-9]|1[012])/{_YEAR}\b", lambda it: f"{it['year']}-{int(it[1]):02}"),
    # "between 3 and 10 June" names its month once.
    (
        rf"((?:between|from) (?:the )?\d\d?(?:st|nd|rd|th)?)"
        rf"(?= (?:and|to) (?:the )?{_DAY} (?:of )?{_MONTH})",
        r"\1 \g<month>",
    ),
]
_SIDE = (
    r"\b(?:(?:the |a )?(?P<within>day|week|weekend|month|\w+day) )?"
    r"(?P<side>before|prior to|earlier than|until|till|up to|as of|after|later than|since"
    r"|between|from)(?: the)? $"
)


class Period(NamedTuple):
    start: int  # epoch milliseconds
    end: int
    slack: int = 0  # how far outside it an entry may still be meant


class Named(NamedTuple):
    periods: list[Period]
    rest: str  # the question without the phrase
    may_be_said: bool = False  # whether an entry's own words might repeat the phrase


class _Date(NamedTuple):
    found: re.Match[str]
    spans: list[tuple[datetime, datetime]]  # one in each year, if it names no year
    slack: timedelta = timedelta(0)


def in_figures(text: str) -> str:
    """ "twenty-one days" becomes "21 days"."""

    def figures(found: re.Match[str]) -> str:
        tens, units = (CARDINALS.get(word, 0) for word in found.groups())
        return str(tens + units) if tens else found[0]

    return re.sub(
        r"\b([a-z]+)(?:(?<=ty)[- ](one|two|three|four|five|six|seven|eight|nine))?\b", figures, text
    )


def named_periods(question: str, now: datetime) -> Named:
    """In the zone of `now`, or the local one. A month with no year is that month of every year."""
    text = _translated(" ".join(question.lower().split()))
    if _HINTS.isdisjoint(re.findall("[a-z]+", text)) and not re.search(r"(?:19|20)\d\d", text):
        return Named([], question)  # Most name none, and the patterns are slow to compile.
    text = in_figures(text)
    for phrase, paraphrase in _PARAPHRASES:
        text = re.sub(rf"\b{phrase}", paraphrase, text)
    try:
        named = _read(text, now)
    except (ValueError, OverflowError, OSError):  # such as 31 June, or 9999 years ago
        return Named([], question)
    return named._replace(rest=" ".join(named.rest.split())) if named else Named([], question)


def _translated(text: str) -> str:
    for english, phrases in _IN_ENGLISH.items():
        for phrase in phrases.split("|"):
            if phrase in text:
                edge = "" if phrase > "\u3000" else r"\b"
                text = re.sub(f"{edge}{phrase}{edge}", f" {english} ", text)
    return " ".join(text.split())


def _read(text: str, now: datetime) -> Named | None:
    if not (date := _find(text, now)):
        return None
    if ends := _range(text, date, now):
        first, last = ends
        end = _latest(last, now)[1]
        start = max((span[0] for span in first.spans if span[0] < end), default=first.spans[0][0])
        start, end = (start, end) if start < end else (_latest(last, now)[0], first.spans[0][1])
        rest = text[: first.found.start()] + text[last.found.end() :]
        return Named(
            [Period(_ms(start), _ms(end))], re.sub(r"\b(between|from) +(?=\W|$)", "", rest)
        )
    before, after = text[: date.found.start()], text[date.found.end() :]
    side = re.search(_SIDE, before)
    if side and side["side"] not in ("between", "from"):
        return Named([_beside(side, *map(_ms, _latest(date, now)))], before[: side.start()] + after)
    slack = int(date.slack.total_seconds() * 1000)
    periods = [Period(_ms(start), _ms(end), slack) for start, end in date.spans]
    before = re.sub(r"\b(?:(?:in|within|over|during|from) )?(?:the )?$", "", before)
    may_be_said = not date.found.groupdict().keys().isdisjoint(("month", "year", "weekday"))
    return Named(periods, before + after, may_be_said)


def _range(text: str, date: _Date, now: datetime) -> tuple[_Date, _Date] | None:
    """Both ends of "between A and B" or "from A to B", of which `date` is one."""
    for joint in re.finditer(" (?:and|to|until|till|through) ", text):
        first, last = _find(text[: joint.start()], now), _find(text, now, joint.end())
        if first and last and date.found.span() in (first.found.span(), last.found.span()):
            between = text[first.found.end() : last.found.start()].removesuffix("the ")
            if between == joint[0]:
                return first, last
    return None


def _beside(side: re.Match[str], start: int, end: int) -> Period:
    reach = FOR_EVER
    if within := side["within"]:
        reach = int(_UNIT_DAYS.get(within, 7) * DAY_MS)
    match side["side"]:
        case "after" | "later than":
            return Period(end, end + reach)
        case "since":
            return Period(start, FOR_EVER)
        case "until" | "till" | "up to" | "as of":
            return Period(-FOR_EVER, end)
    return Period(start - reach, start)


def _find(text: str, now: datetime, start: int = 0) -> _Date | None:
    for form in _FORMS:
        if found := re.compile(rf"\b{form}(?!\w)").search(text, start):
            named = {name: value for name, value in found.groupdict().items() if value is not None}
            if "either_order" in named:
                return _Date(found, _in_either_order(named, now))
            if named.keys() & {"month", "season", "quarter", "year"}:
                return _Date(found, _on_the_calendar(named, now))
            if "count" in named or "rolling" in named:
                return _counted(found, named, now)
            return _Date(found, [_relative(named, now)])
    return None


def _on_the_calendar(named: dict[str, str], now: datetime) -> list[tuple[datetime, datetime]]:
    if "season" in named:
        month, months = _SEASONS[named["season"]], 3
    elif "quarter" in named:
        month, months = 3 * int(named["quarter"]) - 2, 3
    elif "month" in named:
        month, months = _MONTHS[named["month"][:3]], 1
    else:
        month, months = (int(named["number"]), 1) if "number" in named else (1, 12)

    def in_year(year: int) -> tuple[datetime, datetime]:
        start = datetime(year, month, int(named.get("day", 1)), tzinfo=now.tzinfo)
        return start, start + timedelta(1) if "day" in named else _months_on(start, months)

    if "year" in named:
        return [in_year(int(named["year"]))]
    if "of_year" in named:
        return [in_year(now.year - (named["of_year"] == "last"))]
    is_leap_day = (month, named.get("day")) == (2, "29")
    years = range(now.year - YEARS_BACK, now.year + 1)
    spans = [in_year(year) for year in years if not (is_leap_day and year % 4)]
    if named.get("which") == "last":
        return [span for span in spans if span[1] <= now][-1:]
    if named.get("which") == "this":
        return [span for span in spans if span[0] <= now < span[1]] or spans[-1:]
    return spans


def _in_either_order(named: dict[str, str], now: datetime) -> list[tuple[datetime, datetime]]:
    """10/02/2024 is in February for some people, and in October for others."""
    readings = [named, named | {"day": named["number"], "number": named["day"]}]
    possible = [each for each in readings if int(each["number"]) <= 12] or readings
    return sorted({span for each in possible for span in _on_the_calendar(each, now)})


def _counted(found: re.Match[str], named: dict[str, str], now: datetime) -> _Date:
    said, unit = named.get("count", "1"), timedelta(_UNIT_DAYS[named["unit"]])
    is_vague = "few" in said or said == "several"
    count = int(said) if said.isdigit() else 4 if is_vague else 2 if "couple" in said else 1
    then = now - count * unit
    if "rolling" in named:
        start = then if named["unit"] == "hour" else _midnight(then)
        return _Date(found, [(start, _midnight(now) + timedelta(1))])
    if "over" in named:
        return _Date(found, [(then.replace(year=1971, day=1), then)])
    if named["unit"] == "day" and not is_vague:
        return _Date(found, [(_midnight(then), _midnight(then) + unit)], unit)
    reach = unit * (2 if is_vague else 0.5)
    return _Date(found, [(then - reach, then + reach)], unit / 2)


def _relative(named: dict[str, str], now: datetime) -> tuple[datetime, datetime]:
    today, unit = _midnight(now), named.get("unit", "day")
    back = {"this": 0, "before last": 2}.get(named.get("which", ""), 1)
    if word := named.get("word"):
        back = {"day before yesterday": 2, "yesterday": 1, "last night": 1}.get(word, 0)
    elif "weekday" in named:
        back = (today.weekday() - WEEKDAYS[named["weekday"]] - back) % 7 + back
    if unit == "day":
        return today - timedelta(back), today - timedelta(back - 1)
    if unit in ("week", "weekend"):
        monday = today - timedelta(today.weekday() + 7 * back)
        if unit == "weekend" and monday + timedelta(5) > now:
            monday -= timedelta(7)
        return monday + timedelta(5 if unit == "weekend" else 0), monday + timedelta(7)
    months = {"month": 1, "quarter": 3, "year": 12}[unit]
    start = _months_on(today.replace(day=1), -((today.month - 1) % months) - back * months)
    return start, _months_on(start, months)


def _latest(date: _Date, now: datetime) -> tuple[datetime, datetime]:
    """Of a date with no year, the last that has begun."""
    return max((span for span in date.spans if span[0] <= now), default=date.spans[-1])


def _months_on(first: datetime, months: int) -> datetime:
    year, month = divmod(12 * first.year + first.month - 1 + months, 12)
    return first.replace(year=year, month=month + 1)


def _midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)


def _ms(moment: datetime) -> int:
    return int(moment.timestamp() * 1000)
