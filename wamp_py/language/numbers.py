"""Numbers and phone numbers, however they are spaced or punctuated."""

import re
from collections.abc import Callable

SHORTEST_JOINED = 4
LONGEST_NUMBER = 16
MOST_GROUPS = 8
# A phone number's last digits are the same without its country code, or its area code too.
LAST_DIGITS = (9, 7)

_PUNCTUATED = re.compile(r"[.,'’]\d\d")  # far quicker to look for than the next two
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:(?:,\d\d)*(?:,\d{3})+|(?:[.'’]\d{3})+)(?!\d)")
_NO_CENTS = re.compile(r"(?<=\d{3})[.,]00(?![.,]?\d)")
_GROUPS = re.compile(r"\d+(?:(?:[ ./-]| ?[()] ?| - )\d+)*")
_DIGITS = re.compile(r"\d+")


def with_plain_numbers(text: str) -> str:
    """ "12,500.00" becomes "12500", and the digits of other scripts become 0 to 9."""
    if not text.isascii():
        text = re.sub(r"(?![0-9])\d", lambda digit: str(int(digit[0])), text.replace("٬", ","))
    if not _PUNCTUATED.search(text):
        return text
    return _NO_CENTS.sub("", _THOUSANDS.sub(lambda number: _joined(number[0]), text))


def other_spellings(text: str) -> set[str]:
    """What the groups of digits in a text come to when they are written together."""
    found = set()
    for run in _GROUPS.findall(text):
        if len(run) >= SHORTEST_JOINED and len(groups := _DIGITS.findall(run)) <= MOST_GROUPS:
            ends = range(len(groups) + 1)
            found |= {"".join(groups[start:end]) for end in ends for start in range(end - 1)}
            whole = "".join(groups)
            found |= {whole[-count:] for count in LAST_DIGITS if len(whole) > count}
    return {number for number in found if SHORTEST_JOINED <= len(number) <= LONGEST_NUMBER}


def as_indexed(query: str, is_known: Callable[[str], bool]) -> str:
    """With each run of digit groups written as one number, where the index knows it so."""

    def respelled(run: re.Match[str]) -> str:
        whole = _joined(run[0])
        endings = (whole[-count:] for count in LAST_DIGITS)
        spellings = (whole, *endings) if len(whole) >= SHORTEST_JOINED else ()
        return next(filter(is_known, spellings), run[0])

    return _GROUPS.sub(respelled, query)


def _joined(groups: str) -> str:
    return "".join(_DIGITS.findall(groups))
