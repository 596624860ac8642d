"""Finds the sentences of a message in which its writer speaks as themselves. It reads English."""

import re
from collections.abc import Iterator

from wamp_py.language.patterns import phrases
from wamp_py.language.sentences import sentences

LONG_MESSAGE = 1500
"""A longer one is mostly pasted, so only its first paragraph is read."""
_OMITTED = "\ufffc"

_CODE = re.compile(r"```.*?(?:```|\Z)|^(?:>| {4}|\t).*?$", re.DOTALL | re.MULTILINE)
_QUOTED = re.compile(r'"[^"]+"|“[^“”]+”|«[^«»]+»|(?<!\w)\'\w.{8,400}?\'(?!\w)')
_SPEAKER = phrases(r"\b(?:i|my|we|our)\b")
_EDITS = r"""translat\w+|proofread|re-?write|reword|rephrase|paraphrase|summari[sz]e|shorten|polish
    |edit|fix|correct|improve|check|review|critique|grade|analy[sz]e|continue|reply|respond"""
_DOCUMENTS = r"""e-?mail|letter|message|text|post|comment|essay|story|draft|bio|cv|resume|article
    |paragraph|sentence|transcript|poem|speech|script"""
_HANDS_OVER = phrases(
    rf"""\b(?:{_EDITS}|{_DOCUMENTS}|write|says?|said|wrote|sent|following|this|example)\b
            [^.:]{{0,100}}:(?!//|\d)
      |\b(?:{_EDITS}) (?:this|these|the following|my (?:{_DOCUMENTS}))\b
      |\b(?:here(?:'s| is| are)|below is|this is) [^.]{{0,40}}\b(?:{_DOCUMENTS})s?\b
      |^(?:dear |(?:subject|from):)"""
)
_ABOUT_ME = phrases(r"\b(?:about (?:me|myself)|remember|context|background)\b")
_ROLE_PLAY = phrases(
    r"""\b(?:role[ -]?play(?:ing)?\b(?! games)|pretend\b|in character|let'?s play|text adventure
        |i(?:'ll| will) (?:play|be) (?:the|a|an|your)\b)"""
)
_ROLE_PLAY_ENDS = phrases(
    r"\b(?:out of character|in real life|(?:stop|end|enough)\b.{0,20}(?:play|game|pretend))"
)
_SUPPOSING = phrases(r"(?!i )(?:\w+,? )?(?:imagine|suppose|assum(?:e|ing)|let'?s say|what if)\b")


def own_sentences(message: str) -> Iterator[str]:
    """Leaves out code, quotations, text that is handed over, and what is only supposed."""
    text = message.replace("’", "'")
    if len(text) > LONG_MESSAGE:
        text = text.partition("\n")[0]
        text = text if len(text) <= LONG_MESSAGE else ""
    for sentence in sentences(_QUOTED.sub(_unless_a_title, _CODE.sub("\n", text))):
        if _SUPPOSING.match(sentence) or is_role_play(sentence):
            return
        if _HANDS_OVER.search(sentence) and not _ABOUT_ME.search(sentence):
            return
        if _OMITTED not in sentence:
            yield sentence


def tells_of_self(text: str) -> bool:
    """Whether it is a statement in the first person."""
    return "?" not in text and bool(_SPEAKER.search(text))


def is_role_play(message: str, *, was: bool = False) -> bool:
    """Whether a conversation is a role play from this message of the person's on."""
    opening = message[:LONG_MESSAGE]
    return not _ROLE_PLAY_ENDS.search(opening) and (was or bool(_ROLE_PLAY.search(opening)))


def _unless_a_title(quoted: re.Match[str]) -> str:
    if not _SPEAKER.search(quoted[0]):
        return quoted[0]
    return _OMITTED + "." * (quoted[0][-2] in ".!?")
