"""What kinds of thing a text says, as bits that the index keeps for each entry."""

import re

from wamp_py.language.english import MONTHS, WEEKDAYS, word_set

ASKS, TELLS_TIME, HAS_NAME, OF_SELF = (1 << bit for bit in range(4))
# These two come from an entry's tags and metadata.
BY_ASSISTANT, ABOUT_THE_PERSON = 1 << 4, 1 << 5

_TIME_WORDS = word_set(
    """
    yesterday today tonight tomorrow ago last next recently since week weekend month year years
    daily weekly monthly
    """
).union(WEEKDAYS, (f"{day}s" for day in WEEKDAYS), MONTHS.keys() - {"may"})
_SELF_WORDS = word_set("i my we our")
_YEAR_CLOCK_OR_MAY = r"\b(?:(?:19|20)\d\d|\d\d?(?::\d\d| ?[ap]m| May)|May \d\d?)\b"


def traits_of(text: str, tokens: list[str], has_name: bool) -> int:
    tells_time = not _TIME_WORDS.isdisjoint(tokens) or bool(
        re.search(r"\d", text) and re.search(_YEAR_CLOCK_OR_MAY, text)
    )
    return (
        ASKS * ("?" in text)
        | TELLS_TIME * tells_time
        | HAS_NAME * has_name
        | OF_SELF * (not _SELF_WORDS.isdisjoint(tokens))
    )
