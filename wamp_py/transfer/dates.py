"""Dates as people and their programs write them. A time with no zone is taken as UTC."""

import re
import unicodedata
from datetime import UTC, datetime, timedelta, timezone
from typing import Literal

from wamp_py.errors import InvalidInput
from wamp_py.memory.limits import EARLIEST_MS, LATEST_MS

Order = Literal["dmy", "mdy"]

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SPREADSHEET_EPOCH_DAYS = 25_569  # spreadsheets count days from 30 December 1899

# English, German, French, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTHS = (
    "january januar janvier enero gennaio janeiro januari janner",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz maerz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
# A date in a zone that is not here (IST has three meanings) is reported as unreadable.
_ZONE_HOURS = {
    **dict.fromkeys(("z", "utc", "gmt", "ut", "wet"), 0),
    "bst": 1,
    "cet": 1,
    "mez": 1,
    "cest": 2,
    "mesz": 2,
    "eet": 2,
    "eest": 3,
    "jst": 9,
    "est": -5,
    "edt": -4,
    "cst": -6,
    "cdt": -5,
    "mst": -7,
    "mdt": -6,
    "pst": -8,
    "pdt": -7,
    "aest": 10,
    "aedt": 11,
}
_TIME = re.compile(
    r"(?<![\d:])(?P<hour>\d{1,2})(?=[:h]\d\d|\s*[ap]\.?m\b)"
    r"(?:[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?)?"
    r"\s*(?:(?P<half>[ap])\.?m\b\.?)?"
    rf"\s*(?:(?P<zone>{'|'.join(_ZONE_HOURS)})\b)?"
    r"\s*(?:(?P<sign>[+-])(?P<hours>\d{1,2}):?(?P<minutes>\d\d)?\s*$)?"
)
_WEEKDAY = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di"
    r"|dimanche|lunes|martes|miercoles|jueves|viernes|sabado|domingo)\b"
)
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|er|t)(?![a-z])|\b(?:of|the|at|de|del|um|uhr|a|le)\b")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:([, .'])\d{3})(?:\1\d{3}){2,}")


class AmbiguousDates(InvalidInput):
    """Nothing in the file tells whether the day or the month comes first."""

    code = "AMBIGUOUS_DATES"


class Dates:
    """Reads one file's dates, and learns from 25/03/2024 how to take 01/02/2024."""

    def __init__(self, order: Order | None = None) -> None:
        self.order = order
        self._orders_seen: set[Order] = set()
        self._doubt: tuple[str, str, int, int] | None = None
        self.assumptions: set[str] = set()  # for the person, where only custom has decided

    def read(self, value: object, where: str) -> int | None:
        """Epoch milliseconds, or None if `value` is not a date that an entry can have."""
        try:
            moment = self._read(value, where)
        except (ValueError, OverflowError):
            return None
        return moment if EARLIEST_MS <= moment <= LATEST_MS else None

    def settle(self) -> bool:
        """Call at the end of the file. True if dates were guessed, so it must be read again."""
        if self._doubt is None or self.order is not None:
            return False
        value, where, first, second = self._doubt
        if not self._orders_seen and re.match(r"\d+\. ?\d+\.", value):
            # Wherever dates are written with dots, the day comes first.
            self._orders_seen.add("dmy")
            self.assumptions.add("Dates such as 01.02.2024 were read with the day first")
        if len(self._orders_seen) != 1:
            raise AmbiguousDates(
                f'The date "{value}" ({where}) is ambiguous: it may be '
                f"{first} {_month_name(second)} or {second} {_month_name(first)}. "
                "Say whether the day or the month comes first."
            )
        (self.order,) = self._orders_seen
        return True

    def _read(self, value: object, where: str) -> int:
        if isinstance(value, int | float) and not isinstance(value, bool):
            return _from_number(value)
        if not isinstance(value, str) or len(value) > 100:
            raise ValueError(value)
        text = unicodedata.normalize("NFKC", value).strip().lstrip("'")
        if _GROUPED_NUMBER.fullmatch(text):
            text = re.sub(r"\D", "", text)
        if re.fullmatch(r"(19|20)\d{6}(\d{6})?|(19[7-9]|20\d)\d{9}", text):
            return _milliseconds(datetime.fromisoformat(f"{text[:8]}T{text[8:] or '00'}"))
        if _NUMBER.fullmatch(text):
            return _from_number(float(text.replace(",", ".")))
        try:
            return _milliseconds(datetime.fromisoformat(text))
        except ValueError:
            return self._from_words(text, where)

    def _from_words(self, written: str, where: str) -> int:
        text = unicodedata.normalize("NFKD", written.lower())
        text = re.sub(r"[\u0300-\u036f]|\(.*\)$|\[.*\]$", "", text)
        clock = _TIME.search(text)
        if clock:
            text = f"{text[: clock.start()]} {text[clock.end() :]}"
        text = _FILLER.sub(" ", _WEEKDAY.sub(" ", text))
        numbers = re.findall(r"\d+", text)
        words = re.findall(r"[^\W\d_年月日]+", text)
        if len(words) == 1 and len(numbers) == 2:
            day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
            date = (_year(year), _month(words[0]), int(day))
        elif words or len(numbers) != 3:
            raise ValueError(written)
        elif len(numbers[0]) == 4:
            date = (int(numbers[0]), int(numbers[1]), int(numbers[2]))
        else:
            year_number, first, second = _year(numbers[2]), int(numbers[0]), int(numbers[1])
            if re.match(r"\d\d-\d\d-\d\d\b", written):
                self.assumptions.add("Dates such as 25-03-24 were read with the year last")
            day_first = self._order_of(first, second, written, where) == "dmy"
            date = (year_number, second, first) if day_first else (year_number, first, second)
        return _milliseconds(_at(datetime(*date), clock))

    def _order_of(self, first: int, second: int, written: str, where: str) -> Order:
        if min(first, second) > 12 or max(first, second) > 31:
            raise ValueError(written)
        if max(first, second) > 12:
            order: Order = "dmy" if first > 12 else "mdy"
            self._orders_seen.add(order)
            return order
        if first != second and self._doubt is None:
            self._doubt = (written, where, first, second)
        return self.order or "dmy"


def is_date(text: str) -> bool:
    """Whether `text` is written as a date. Bare numbers are not: they may be anything."""
    return not _NUMBER.fullmatch(text.strip()) and Dates().read(text, "") is not None


def leading_date(title: str) -> str | None:
    """The date that a heading or a file's name starts with, as in "2024-06-01 Day notes"."""
    if re.fullmatch(r"20\d\d(0[1-9]|1[0-2])[0-3]\d", title):
        return title
    words = title.split()
    openings = (" ".join(words[:count]).rstrip(",:") for count in (4, 3, 1))
    return next(filter(is_date, (title, title[:10], *openings)), None)


def written(moment: int) -> str:
    """ISO 8601 in UTC, with milliseconds only where there are some."""
    exact = _EPOCH + timedelta(milliseconds=moment)
    precision = "milliseconds" if moment % 1000 else "seconds"
    return exact.isoformat(timespec=precision).replace("+00:00", "Z")


def _from_number(number: float) -> int:
    """Tell the unit by the size, which works for dates from 1973 on."""
    if _SPREADSHEET_EPOCH_DAYS < number < 100_000:
        return round((number - _SPREADSHEET_EPOCH_DAYS) * 86_400) * 1000
    for below, per_second in ((1e11, 1), (1e14, 1e3), (1e17, 1e6), (1e20, 1e9)):
        if 1e8 <= number < below:
            return round(number * 1e6 / per_second) // 1000
    raise ValueError(number)


def _year(digits: str) -> int:
    if len(digits) not in (2, 4):
        raise ValueError(digits)
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 50 else 1900)  # as Excel does


def _month(word: str) -> int:
    found = [
        number
        for number, names in enumerate(_MONTHS, 1)
        if len(word) >= 3 and any(name.startswith(word) for name in names.split())
    ]
    (month,) = found
    return month


def _month_name(month: int) -> str:
    return _MONTHS[month - 1].split()[0].capitalize()


def _at(day: datetime, clock: re.Match[str] | None) -> datetime:
    if clock is None:
        return day
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    offset = timedelta(hours=_ZONE_HOURS.get(clock["zone"], 0))
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        offset = -offset if clock["sign"] == "-" else offset
    return day.replace(
        hour=hour,
        minute=int(clock["minute"] or 0),
        second=int(clock["second"] or 0),
        microsecond=int((clock["fraction"] or "")[:6].ljust(6, "0")),
        tzinfo=timezone(offset),
    )


def _milliseconds(moment: datetime) -> int:
    aware = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return (aware - _EPOCH) // timedelta(milliseconds=1)
