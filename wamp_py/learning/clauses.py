"""Cuts a sentence into the clauses in which the person states something about themselves."""

import re
from collections.abc import Iterator

from wamp_py.learning.patterns import phrases

_SUBJECT = r"(?:i|im|ive|we|my|our)\b"
_LEAD_IN = r"""and|but|so|because|cause|since|as|though|although|also|plus|btw|fyi|actually|well|oh
    |ok|okay|hi|hey|hello|yes|yeah|no|anyway|honestly|personally|unfortunately|currently|nowadays
    |(?:remember|note|mind|know|given|considering|forget|mention|to say|turns out)(?: that)?"""
_OPENING = r"""sorry|thanks|now|worth|these days|recently|lately|ago|yesterday|in \d{4}|news
    |(?:last|this|next) (?:week|month|year|spring|summer|autumn|fall|winter)"""
_START = phrases(
    rf"(?:^|[,;:(—–] ?| - |\b(?:{_LEAD_IN}|{_OPENING}) (?!i was \w+\W*$))(?={_SUBJECT})"
)
_JOINT_SUBJECT = phrases(r"\bmy \w+(?: (?-i:[A-Z])\w+)? and i\b")
_CONDITION = phrases(r"\b(?:if|unless|whether|wish|when|whenever|once) (?:i|we|my)\b")

_ASKING = r"""what(?:'?s)?|how|why|any (?:tips|ideas|advice|suggestions|thoughts)|please|pls
    |(?:can|could|would|will|should|do|does|is|are) (?:you|u|i|we|it|there|that|this)
    |(?:give|tell|help|show|make|write|find) me"""
_END = phrases(
    rf"""[;:—–…]| -[ ]
      | (?:so|because|but|though|although|if|which|btw|lol)\b(?! (?:much|many))
      | since (?!i was){_SUBJECT}
      |(?<!learn)(?<!learning)(?<!know) (?:and )?(?:{_ASKING})\b
      | and (?:now |also |really |just )?(?:{_SUBJECT}|(?:need|want|would|wonder\w*|was|can't|cannot
            |don't|it|it's|its|the|he|he's|she|she's|they|this|that|there|keep|could)\b)"""
)
# After a comma, only a list or an apposition goes on with the same statement.
_GOES_ON = phrases(
    r""" ?(?:(?-i:(?!I\b)[A-Z])|\d|(?:an?|and|or|mostly|mainly|especially|aged|due|named|called)\b
        |[\w-]+(?: [\w-]+)?(?:, [\w-]+)*,? and [\w-]+(?: [\w-]+)?$)"""
)
_AS_A_PERSON = r"""an? (?!result|rule|matter|side|first|next|follow|test|table|list|reminder|bonus
    |start|joke|last|final|quick|general)[^,]+,.*\b(?:i|my|me)\b"""
_NOT_A_PERSON = r"(?:.* )?(?:i|i'm|is|it|in|on|out|over|up|from|right|new|help|wrong|stop|same) "
_DOES = r"(?:now )?(?:live|work|study|speak|teach|own|have (?:an?|two|three))\b"
_IMPLIED_SUBJECTS = [
    (phrases(pattern), words)
    for pattern, words in (
        (rf"^(?:speaking )?(?:as|being) (?={_AS_A_PERSON})", "I'm "),
        (r"^as someone (?:who is|who's) ", "I'm "),
        (r"^as someone with ", "I have "),
        (r"^(?=(?:just|recently|finally) (?:got|moved|started|bought|adopted|turned|had)\b)", "I "),
        (r"^when(?:ever)? i [^,]+, ", ""),
        (r"^been ", "I've been "),
        (r"^working as (an? [\w -]+?)(?:,| means)? (?=i\b)", r"I work as \1, "),
        (r"^(?:since|after) moving to ([\w -]+?),? (?=(?:i|we)\b)", r"I moved to \1, "),
        (rf"^(?!{_NOT_A_PERSON})([\w -]{{3,30}}) here(?=[.,!:]|$)", r"I'm \1"),
        (r"^(?:please |you can |just )?call me ", "I like to be called "),
        (rf" (and|but) (?={_DOES})", r" \1 I "),
    )
]
_TRAILING = phrases(rf"(?:[\s,.!?(]|\b(?:{_LEAD_IN}|by the way|too|here)\b)+$")


def clauses(sentence: str) -> Iterator[str]:
    """Each starts with I, we, my or our, and is written as a sentence without its full stop."""
    sentence = " ".join(sentence.split())
    for pattern, words in _IMPLIED_SUBJECTS:
        sentence = pattern.sub(words, sentence)
    if condition := _CONDITION.search(sentence):
        sentence = sentence[: condition.start()]
    starts = [found.end() for found in _START.finditer(sentence)]
    second_halves = {subject.end() - 1 for subject in _JOINT_SUBJECT.finditer(sentence)}
    starts = [at for at in starts if at not in second_halves]
    for start, limit in zip(starts, [*starts[1:], len(sentence)], strict=False):
        clause = _cut(sentence[start:limit])
        if not clause.endswith("?") or start:
            yield _tidy(clause)


def _cut(text: str) -> str:
    subject = _JOINT_SUBJECT.match(text)
    if end := _END.search(text, subject.end() if subject else 0):
        text = text[: end.start()]
    for comma in re.finditer(r",(?!\d)", text):
        if not _GOES_ON.match(text.rstrip(".! "), comma.end()):
            return text[: comma.start()]
    return text


def _tidy(clause: str) -> str:
    clause = _TRAILING.sub("", clause)
    if clause.count("(") != clause.count(")"):
        clause = re.split(r" ?[()]", clause)[0]
    clause = re.sub(r"^[Ii](m|ve)\b", r"I'\1", clause)
    clause = re.sub(r"\bi\b(?!\.)", "I", clause)
    return clause[:1].upper() + clause[1:]
