"""Cuts a sentence into the clauses in which the person states something about themselves."""

import re
from collections.abc import Iterator

from wamp_py.language.patterns import phrases
from wamp_py.learning.vocabulary import PREPOSITIONS

_SUBJECT = r"(?:i|we|my|our)\b"
LEAD_IN = r"""and|but|so|because|cause|cos|since|though|although|also|plus|btw|fyi|actually|well|oh
    |ok|okay|hi|hey|hello|yes|yeah|no|anyway|honestly|personally|unfortunately|currently|nowadays"""
_OPENING = r"""as|sorry|thanks|now|these days|recently|lately|ago|yesterday|in \d{4}|news|context
    |(?:last|this|next) (?:week|month|year|spring|summer|autumn|fall|winter)
    |(?:remember|note|mind|know|given|considering|forget|mention|forgot to say
        |turns out)(?: that)?"""
# "I" and "we" always open a clause. "My" opens one only where a clause can start.
_START = phrases(
    rf"""(?<![\w/-])(?=(?:i|we)(?:'\w+)? \w)
      |(?:^|[,;:(—–] ?| - |\b(?:{LEAD_IN}|{_OPENING}) )(?=(?:my|our) )"""
)
_JOINT_SUBJECT = phrases(r"\bmy \w+(?: (?-i:[A-Z])\w+)? and i\b")
# What stands before a clause that is asked about, reported or dictated, or that describes a noun.
_NOT_ASSERTED = phrases(
    r"""\b(?:can|could|should|shall|would|will|do|did|does|am|are|was|have|may|might|must|\w+n't
        |what|which|who|why|how(?: \w+)?|when(?:ever)?|once|until|till|before|after|while|than|like
        |(?:^|[,.] |know |(?:that|it)'s )where|so that|sure|in case|is it \w+ that
        |(?<!doctor )(?<!gp )(?:says?|said|t(?:old|ells?) \w+|thinks?|thought|claims?|hope)
            (?: that)?
        |(?<!as )(?<!being )(?:the|an?|any|every|all|this|these|those)(?: \w+){1,2}(?<!where)
        |\w+thing(?: that)?) $"""
)
_OPENS_ANYWAY = phrases(rf"\b(?:{LEAD_IN}|{_OPENING}) $")
_SINCE_THEN = phrases(r"i was (?:an? )?\w+(?:\W*$|,| (?:and|but|so) )")
# The rest of a sentence hangs on a condition that opens it. A later one ends at its comma.
_CONDITION = phrases(
    rf"""(?:^(?:(?:{LEAD_IN}) )*(?:what |even )?if|\bwish) {_SUBJECT}.*
      |\b(?:if|unless|whether) {_SUBJECT}[^,]*"""
)

_ASKING = r"""what(?:'?s)?|how|why|any (?:tips|ideas|advice|suggestions|thoughts)|please|pls
    |(?:can|could|would|will|should|do|does|is|are) (?:you|u|i|we|it|there|that|this)
    |(?:give|tell|help|show|make|write|find) me"""
_END = phrases(
    rf"""[;:—–…]| -[ ]
      | (?:so|because|but|though|tho|although|if|which|btw|lol|tbh)\b(?! (?:much|many))
      | since (?!i was){_SUBJECT}
      | (?:wants|needs|asked (?:me|us))\b
      |(?<!learn)(?<!learning)(?<!know) (?:and )?(?:{_ASKING})\b
      | and (?:now |also |really |just |still )?(?:{_SUBJECT}|(?:need|want|would|wonder\w*|was|can't
            |cannot|don't|it|its|the|he|she|they|this|that|there|keep|could|neither|people|one of
            |(?:no|every|some)(?:one|body))\b)"""
)
# After a comma, only a list or an apposition goes on with the same statement.
_GOES_ON = phrases(
    r""" ?(?:(?-i:(?!I\b)[A-Z])|\d|(?:an?|and|or|mostly|mainly|especially|aged|due|named|called)\b
        |[\w-]+(?: [\w-]+)?(?:, [\w-]+)*,? and [\w-]+(?: [\w-]+)?$)"""
)
_TRAILING = phrases(
    rf"""(?:[\s,.!?(]|\b(?:{LEAD_IN}|as|by the way|too|here|either|at least|where|when
        |that(?:'?s|(?= $))|and now)\b)+$"""
)
_DANGLING = phrases(
    rf"\b(?:{PREPOSITIONS}|an?|the|my|his|her|their|not)(?<!work out)(?<!laid off)$"
)
_WITHOUT_APOSTROPHE = phrases(
    r"""\b(i(?=m\b|ve\b)|s?he(?=s\b)|they(?=re\b)|(?:do|does|did|ca|is|are|have|was)n(?=t\b))"""
)


def with_apostrophes(sentence: str) -> str:
    return _WITHOUT_APOSTROPHE.sub(r"\1'", " ".join(sentence.split()))


def without_conditions(sentence: str) -> str:
    return _CONDITION.sub("", sentence)


def clauses(sentence: str) -> Iterator[str]:
    """Each starts with I, we, my or our, and is written as a sentence without its full stop."""
    second_halves = {subject.end() - 1 for subject in _JOINT_SUBJECT.finditer(sentence)}
    starts = [
        at
        for at in dict.fromkeys(found.end() for found in _START.finditer(sentence))
        if at not in second_halves and not (at and _SINCE_THEN.match(sentence, at))
    ]
    is_asserted = True
    for start, limit in zip(starts, [*starts[1:], len(sentence)], strict=False):
        before = sentence[max(0, start - 60) : start]
        if start == starts[0] or not before.endswith(" and "):  # "And" carries on in the same vein.
            is_asserted = bool(_OPENS_ANYWAY.search(before)) or not _NOT_ASSERTED.search(before)
        elif not is_asserted:
            is_asserted = before.endswith(", and ")
        clause = cut(sentence[start:limit])
        is_question = clause.endswith("?") and not start
        if _DANGLING.search(clause := tidy(clause)):
            clause = clause.rpartition(", ")[0]
        if clause and is_asserted and not is_question:
            yield clause


def cut(text: str) -> str:
    """Up to the end of its first clause."""
    subject = _JOINT_SUBJECT.match(text)
    if end := _END.search(text, subject.end() if subject else 0):
        text = text[: end.start()]
    for comma in re.finditer(r",(?!\d)", text):
        if not _GOES_ON.match(text.rstrip(".! "), comma.end()):
            return text[: comma.start()]
    return text


def tidy(clause: str) -> str:
    clause = _TRAILING.sub("", clause)
    if clause.count("(") != clause.count(")"):
        clause = re.split(r" ?[()]", clause)[0]
    clause = re.sub(r"\bi\b(?!\.)", "I", clause)
    return clause[:1].upper() + clause[1:]
