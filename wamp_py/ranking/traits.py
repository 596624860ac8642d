"""What kinds of thing a text says, as bits that the index keeps for each entry."""

import re
from itertools import pairwise

from wamp_py.language.english import CARDINALS, MONTHS, WEEKDAYS, word_set

ASKS, TELLS_TIME, HAS_NUMBER, HAS_NAME, OF_SELF, TELLS_OF_CHANGE = (1 << bit for bit in range(6))
# These two come from an entry's tags and metadata.
BY_ASSISTANT, ABOUT_THE_PERSON = 1 << 6, 1 << 7

_TIME_WORDS = word_set(
    """
    yesterday today tonight tomorrow ago last next recently since week weekend month year years
    daily weekly monthly
    """
).union(WEEKDAYS, (f"{day}s" for day in WEEKDAYS), MONTHS.keys() - {"may"})
_NUMBER_WORDS = word_set("hundred thousand million dozen twice").union(CARDINALS.keys() - {"one"})
_SELF_WORDS = word_set("i my we our")
_CHANGE_WORDS = word_set(
    """
    now nowadays anymore instead new newly changed changes switched swapped moved moves relocated
    replaced replaces replace replacing renamed updated update upgraded downgraded migrated
    migrating raised lowered increased decreased reduced doubled halved rose dropped grown postponed
    rescheduled delayed pushed slipped extended cancelled canceled quit stopped resigned retired
    promoted demoted elected appointed dismissed fired succeeded succeeds died dead killed slain
    murdered assassinated arrested destroyed rebuilt repaired reopened closed sold divorced ended
    correction actually became becomes transferred handed gave stole stolen escaped collapsed
    jetzt nun inzwischen gezogen umgezogen ahora mudé mudó maintenant désormais déménagé adesso
    agora verhuisd teraz artık теперь сейчас переехал переехала الآن
    """
)
_CHANGE_PHRASES = """
    no longer, no more, any more, these days, rather than, up to, down to, took over, taken over,
    gave up, given up, broke up, stepped down, passed away, has left, have left, left with,
    gone off, went off, burned down, burnt down, nicht mehr, ya no
"""
_CHANGE_PAIRS = frozenset(tuple(phrase.split()) for phrase in _CHANGE_PHRASES.split(","))
_CHANGE_IN_UNSPACED = "现在|搬到|改为|改成|引っ越|変更|이제|이사"
_YEAR_CLOCK_OR_MAY = r"\b(?:(?:19|20)\d\d|\d\d?(?::\d\d| ?[ap]m| May)|May \d\d?)\b"


def traits_of(text: str, tokens: list[str], has_name: bool) -> int:
    has_digit = bool(re.search(r"\d", text))
    tells_time = not _TIME_WORDS.isdisjoint(tokens) or (
        has_digit and bool(re.search(_YEAR_CLOCK_OR_MAY, text))
    )
    return (
        ASKS * ("?" in text)
        | TELLS_TIME * tells_time
        | HAS_NUMBER * (has_digit or not _NUMBER_WORDS.isdisjoint(tokens))
        | HAS_NAME * has_name
        | OF_SELF * (not _SELF_WORDS.isdisjoint(tokens))
        | TELLS_OF_CHANGE * tells_of_change(tokens)
    )


def tells_of_change(tokens: list[str]) -> bool:
    if not (_CHANGE_WORDS.isdisjoint(tokens) and _CHANGE_PAIRS.isdisjoint(pairwise(tokens))):
        return True
    joined = " ".join(tokens)
    return joined.startswith("left ") or bool(
        not joined.isascii() and re.search(_CHANGE_IN_UNSPACED, joined)
    )
