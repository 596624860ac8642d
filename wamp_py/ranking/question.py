"""What a question asks for, beyond its topic: which time, and what kind of answer."""

import re
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from wamp_py.language.english import word_set
from wamp_py.language.identifiers import identifiers
from wamp_py.language.times import Period, named_periods
from wamp_py.ranking.traits import HAS_NAME, TELLS_TIME

When = Literal["now", "latest", "earliest", "earlier"]

# Words that say when or how much is wanted, and so say little of the topic.
MINOR_WORDS = word_set(
    """
    latest last newest recent recently lately first earliest original originally initial initially
    beginning previous previously former formerly earlier prior old current currently still nowadays
    much many everything anything happened happen tell know
    """
)
_LATEST = r"latest|newest|recent(?:ly)?|lately|(?<!it )last(?! name)"
_EARLIEST = r"earliest|original(?:ly)?|initial(?:ly)?"
_EARLIEST_IF_PAST = (
    r"first(?! (?:name|aid))|the (?:start|beginning)|(?:start|begin) (?:with|on|at|out)"
)
_EARLIER = (
    r"used to|did(?: \w+){1,5} use to|previous(?:ly)?|former(?:ly)?|in the past|back then"
    r"|früher|vorher|antes|auparavant|autrefois|vroeger|раньше|прежде"
)
_EARLIER_IF_PAST = r"before|earlier|prior|(?<!how )(?<!years )old"
_LAST_SITTING = (
    r"\b(?:last|latest|previous|most recent) (?:session|conversation|chat)\b"
    r"|\bwe (?:leave|left) off\b"
)
_TO_ASSISTANT = (
    r"assistant|chatgpt|claude|gemini|\b(?:did|have) you\b|\byou (?:\w+ed|said|told|gave|wrote)\b"
)
_ASKS = r"(?:wh(?:o|om|ose|at|ere|ich|en|y)|how|is|are|am|was|were|do|does|did|ha(?:ve|s)|can)\b"
_PRESENT = word_set("is are am do does can should will s")
_WANTS = {
    TELLS_TIME: r"when|how long|(?:in |on )?(?:what|which) (?:year|month|days?|date|time)",
    HAS_NAME: r"who|whom|whose|where|.*\b(?:name|called)",
}
_FOR_PROFILE = (
    r"(?i)\W*(?:so |please )?(?:"
    r"(?:(?:what|everything|all)\b.{0,30}\b(?:know|remember|have|learnt|learned|stored)"
    r"|tell me(?: all| everything)?|facts|info|information|everything)"
    r" (?:about|of|on) (?:me|myself|the user|the person)(?: so far)?"
    r"|who am i|describe me|about me|(?:show (?:me )?)?(?:my|user) profile)\W*"
)


class Question(NamedTuple):
    text: str
    topic: str  # the text without a period that it names
    identifiers: list[str]  # of the topic
    periods: list[Period]
    offset_ms: int  # how far the person's zone is ahead of UTC
    names_last_sitting: bool
    when: When
    wants: int  # the trait that an answer should have, or 0
    is_a_question: bool  # and not words to look up, such as a name or an error's message
    is_about_the_asker: bool
    is_to_assistant: bool  # about what an assistant said


def asks_for_profile(text: str) -> bool:
    """Whether it is a question like "what do you know about me?"."""
    return len(text) < 100 and bool(re.fullmatch(_FOR_PROFILE, text))


def understand(text: str, now: datetime) -> Question:
    periods, rest, may_be_said = named_periods(text, now)
    topic = text if may_be_said or not re.search(r"\w", rest) else rest
    said = _bare(topic)
    wants = next(
        (trait for trait, opening in _WANTS.items() if re.match(rf"(?:{opening})\b", said)), 0
    )
    offset = (now if now.tzinfo else now.astimezone()).utcoffset() or timedelta()
    return Question(
        text=text,
        topic=topic,
        identifiers=identifiers(topic),
        periods=periods,
        offset_ms=offset // timedelta(milliseconds=1),
        names_last_sitting=bool(re.search(_LAST_SITTING, said)),
        when=_when(_bare(rest)),
        wants=wants,
        is_a_question=text.rstrip().endswith("?") or bool(re.match(_ASKS, said)),
        is_about_the_asker=bool(re.search(r"\b(?:i|me|my|user)\b", said)),
        is_to_assistant=bool(re.search(_TO_ASSISTANT, said)),
    )


def _bare(text: str) -> str:
    return " ".join(re.findall(r"\w+", text.lower()))


def _when(said: str) -> When:
    def says(pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", said))

    may_be_past = _PRESENT.isdisjoint(said.split()[:3])
    if says(_EARLIEST) or (may_be_past and says(_EARLIEST_IF_PAST)):
        return "earliest"
    if says(_EARLIER) or (may_be_past and says(_EARLIER_IF_PAST)) or re.search("以前|예전", said):
        return "earlier"
    return "latest" if says(_LATEST) else "now"
