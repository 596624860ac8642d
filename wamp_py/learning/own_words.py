"""Finds the sentences of a message in which the person speaks as themselves."""

import re
from collections.abc import Iterator

from wamp_py.language.patterns import phrases
from wamp_py.language.secrets import mask_text
from wamp_py.learning.vocabulary import RELATIVES

LONG_MESSAGE = 1500
"""A longer one is mostly pasted, so only its first paragraph is read."""

_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|^(?:>| {4}|\t).*?$", re.DOTALL | re.MULTILINE)
_QUOTED = re.compile(r'"[^"]{1,2000}"|“[^“”]{1,2000}”|«[^«»]{1,2000}»|(?<!\w)\'\w.{8,400}?\'(?!\w)')
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[DMS][rt]\.)(?<!\bMrs\.)[ ]+|\n+")
_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")

_EDITS = r"""translat\w+|proofread|re-?write|reword|rephrase|paraphrase|summari[sz]e|shorten|polish
    |edit|fix|correct|improve|check|review|critique|grade|analy[sz]e|continue|reply|respond|tl;?dr"""
_DOCUMENTS = r"""e-?mail|letter|message|text|review|post|comment|essay|story|draft|bio|cv|resume
    |résumé|article|paragraph|sentence|transcript|note|poem|lyrics|speech|script|ticket|tweet"""
_HANDS_OVER = phrases(
    rf"""\b(?:{_EDITS}|{_DOCUMENTS}|write|make (?:it|this)|says?|said|wrote|writes|sent|following
            |this|example|mean)\b[^.:\n]{{0,100}}:(?!//|\d)
      |\b(?:{_EDITS}) (?:this|these|the following|my (?:{_DOCUMENTS}))\b[^.?\n]{{0,80}}[.?]?\n
      |\b(?:here(?:'s| is| are)|below is|this is) [^.\n]{{0,40}}\b(?:{_DOCUMENTS})s?\b
      |\b(?:(?:s?he|they|friend|it) (?:says|said|wrote|writes))\b
      |\btranslate\b
      |^(?:dear [^\n]{{1,40}}|(?:hi|hello) [^\n,]{{1,30}},|(?:subject|from):[^\n]*)$""",
    re.MULTILINE,
)
# A short first line that points at something: what follows it is that thing.
_POINTS_AHEAD = phrases(
    r"""(?=[^\n]{0,120}\n)[^\n]*\b(?:this|these|below|following)\b
        (?! (?:days|week|month|year|morning|evening))[^\n]*"""
)
_ABOUT_ME = phrases(r"\b(?:about (?:me|myself)|remember|context|background)\b")
_POINTS_BACK = phrases(
    rf"""\b(?:{_EDITS}) (?:this|that|it|the above)(?: (?:{_DOCUMENTS}))?\b[^.?!:\n]{{0,40}}\W*\Z
      |\b(?:{_DOCUMENTS}) above\b"""
)
_ROLE_PLAY = phrases(
    r"""\b(?:role[ -]?play(?:ing)?\b(?! games)|pretend\b|in character|let'?s play|text adventure
        |let'?s (?:do|start|run) an? (?:\w+ )?(?:session|campaign|scene|adventure)
        |^(?:you )?be an? [\w ]{1,40}(?:,| and) i(?:'?ll| will)\b
        |i(?:'ll| will) (?:play|be) (?:the|a|an|your)\b
        |you(?:'?re| are|'ll be) (?:the|my) (?:dm|gm|dungeon master|game master|narrator)
        |you(?:'?re| are|'ll be) (?:an?|the|my) [\w ]{1,40},?
            [ ]and i(?:'?m| am) (?:an?|the|your)\b)"""
)
_ROLE_PLAY_ENDS = phrases(
    r"\b(?:out of character|ooc|in real life|(?:stop|end|enough)\b.{0,20}(?:play|game|pretend))"
)
_SUPPOSING = phrases(
    r"""\b(?:imagine|suppose|supposing|assume|assuming|hypothetical\w*|let'?s say|what if|^say i
        |for (?:example|instance),? i|jk|just kidding
        |in (?:the|my|this|our) (?:story|novel|game|campaign|dream|scene)|my character|narrator
        |(?:perspective|point of view|voice) of|first person|word problem|riddle|i(?:'m| am) your
        |(?:someone|s?he|they) (?:posted|sent|tweeted))\b"""
)
_OPENS_FICTION = phrases(
    r"""\bwrite (?:me )?an? (?:\w+ )?(?:story|poem|song|monologue|scene|dialogue)\b
      |(?:(?<=story)|(?<=novel)|(?<=scene)|(?<=dream)) (?:where|in which)\b"""
)
_FOR_ANOTHER = phrases(
    rf"""\bon behalf of\b|\b(?:write|draft|{_DOCUMENTS}|profile)\b[^.,?]{{0,40}} for (?:my|a)
        [ ](?:\w+ )?(?:friend|colleague|coworker|neighbou?r|boss|client|{RELATIVES})\b"""
)
_DICTATES = phrases(
    r"\W*(?:(?:also|and|now|ok|please) )*(?:say|add|put|mention|include|change|start|end|write)\b"
)
_TO_BE_FORGOTTEN = phrases(
    r"""\W*(?:(?:actually|also|and|no|now|ok|please|(?:can|could|would|will) you)\W+)*
        (?:forget|stop remembering|(?:don'?t|do not|never) (?:remember|save|store)
            |(?:delete|erase|remove) (?:from (?:your )?memory|the (?:fact|memory)))
        [ ](?:that |about )?(?:i|im|we|my|our)\b"""
)
_SECRET = phrases(
    r"""\b(?:pass(?:word|phrase|code)|api[ _-]?key|token|(?-i:PIN)|cvv|ssn|social security|iban
        |login|(?:seed|recovery) phrase|secret|maiden name|(?:door|alarm|safe|gate|security) code
        |(?:account|card|passport|licen[cs]e|insurance|routing|id|tax) number)\b
      |\d(?:[ -]?\d){8}"""
)


def own_sentences(message: str) -> Iterator[str]:
    """Leaves out code, quotations, text handed over, and what is supposed or to be forgotten."""
    text = message.replace("’", "'").replace("\r", "")
    if len(text) > LONG_MESSAGE:
        text = text.partition("\n")[0]
        text = text if len(text) <= LONG_MESSAGE else ""
    text = _QUOTED.sub(_unless_a_name, _CODE.sub(" … ", text))
    if (back := _POINTS_BACK.search(text)) and "\n" in text[: back.start()]:
        text = text[: back.end()].rpartition("\n")[2]
    if (ahead := _POINTS_AHEAD.match(text)) and not _ABOUT_ME.search(ahead[0]):
        text = ahead[0]
    for found in _HANDS_OVER.finditer(text):
        if not _ABOUT_ME.search(text, max(0, found.start() - 20), found.end()):
            text = text[: found.start()]
            break
    for sentence in _SENTENCE_END.split(text):
        if _SUPPOSING.search(sentence) or is_for_another(sentence) or is_role_play(sentence):
            return
        own, *fiction = _OPENS_FICTION.split(sentence)
        if not _TO_BE_FORGOTTEN.match(own):
            yield _LIST_MARK.sub("", own.strip())
        if fiction:
            return


def is_role_play(message: str, *, was: bool = False) -> bool:
    """Whether a conversation is a role play from this message of the person's on."""
    opening = message[:LONG_MESSAGE]
    return not _ROLE_PLAY_ENDS.search(opening) and (was or bool(_ROLE_PLAY.search(opening)))


def is_for_another(message: str) -> bool:
    """Whether it asks for a text that someone else will sign."""
    return bool(_FOR_ANOTHER.search(message[:LONG_MESSAGE]))


def is_dictation(message: str) -> bool:
    """Whether it gives words to put in a text, as "add that I have two degrees" does."""
    return bool(_DICTATES.match(message))


def holds_secret(text: str) -> bool:
    return bool(_SECRET.search(text)) or mask_text(text) != text


def _unless_a_name(quoted: re.Match[str]) -> str:
    words = quoted[0][1:-1].split()
    return quoted[0] if len(words) <= 4 and not {"I", "I'm", "My"} & set(words) else " … "
