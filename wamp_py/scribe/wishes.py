"""Reads a plain request to remember, correct or forget, for a scribe with no model."""

import re
from typing import Literal, NamedTuple

from wamp_py.language.patterns import phrases
from wamp_py.learning.statements import statements

_POLITE = phrases(
    r"""^(?:(?:hey|hi|ok|okay|oh|also|and|scribe|please|(?:can|could|would|will) you
        |i(?:'d like| want| need) you to)[,\s]+)+"""
)
_THANKS = phrases(r"(?<![,\s])[,\s]++(?:please|thanks|thank you)\W*$")
_REMEMBER = phrases(
    r"""(?:remember|memori[sz]e|(?:(?:make|add|save|take) an? |take )?note(?: down| to self)?
        |(?:write|jot) down|keep in mind|(?:don'?t|do not|never) forget|fyi|for the record
        |(?:save|record|store|add|log|know|remind me)(?=:| that | this:| the fact that ))
        (?: this(?=:))?(?:[:,]\s*|\s+)(?:(?:(?:of )?the fact )?that\s+)?(.+)""",
    re.DOTALL,
)
_REQUEST_AFTER = phrases(
    r"(.+?)[.,;!]+\s+(?:please )?(remember|save|note|update|correct) (?:that|this|it)\W*", re.DOTALL
)
_FORGET = phrases(
    r"""(?:forget|delete|remove|erase|get rid of|stop remembering|scratch(?= that\W*$)
            |(?:don'?t|do not) (?:remember|save|keep)(?= that\b))\s+
        (?:(?:the|my|that) (?:entry|note|fact|memory) (?=\w))?
        (?:(?:what|everything|all) (?:(?:i (?:said|told you)|you know) )?(?=about |on ))?
        (?:(?:about|that|on) (?=\w))?(.+?)(?<!the)(?: (?:entry|note))?[.!?]*""",
    re.DOTALL,
)
_CHANGE = phrases(r"(?:change|correct|update|replace) (.+?) (?:to|with) (.+?)[.!?]*", re.DOTALL)
_CORRECTION = phrases(
    r"""(?:(?:actually|now|in fact)[,:]?\s+|(?:no|sorry|correction|correct that|update
        |that'?s wrong)[,:.]\s*)+(.+)""",
    re.DOTALL,
)
_NOT = phrases(r"(.+?), not (.+?)[.!]*", re.DOTALL)
_IT_IS = phrases(r"(?:it'?s|it (?:is|was|should be)|i meant) (.+)", re.DOTALL)
_QUESTION = phrases(
    r"(?:what|who|where|when|why|how|which|do|does|did|is|are|tell|show|find|list|search)\b"
)
_FIRST_PERSON = phrases(r"(?:now )?(?:i|im|ive|we|my|our)\b")  # "Moved to Leeds" may be a search.
_TASTE = phrases(r"i (?:really )?(?:like|love|enjoy|hate|dislike) (?!the\b)")
_LAST_ENTRY = phrases(
    r"""it|that|this|that one|(?:the )?(?:last(?: one)?|entry|note)
        |(?:what )?i (?:just )?said(?: that)?"""
)
_EVERYTHING = phrases(
    r"""(?:everything|all|it all)(?: you know| i (?:said|told you))?|me
        |(?:all (?:of )?)?(?:my |the |your )?(?:entries|notes|memory|memories)"""
)
_POINTS_ONLY = phrases(r"(?:that|this|it|me)\W*")
_NO_FACT = phrases(
    r"""(?:it|that|this)(?:'?s| is| was| should)\b|not\b|never mind|thank|i mean
        |i (?:don'?t|do not) (?:understand|know|get it)"""
)
_RECOLLECTION = phrases(r"remember (?:what|when|where|who|how) (?:i|we|you) [^:,]+")
_ASKS_FOR_A_DETAIL = phrases(r"remember (?:my|our) \w+(?: \w+)?\?")


class Wish(NamedTuple):
    verb: Literal[
        "remember", "correct", "swap", "forget", "forget the last", "forget everything", "unclear"
    ]
    text: str = ""
    """The fact to keep, the words to put in, or what to look for."""
    old: str = ""
    """The words that are wrong."""


def wish_in(message: str) -> Wish | None:
    """None for anything else, which is taken as a search."""
    text = _THANKS.sub("", _POLITE.sub("", message.strip().replace("’", "'")))
    is_polite_request = bool(re.match(r"(?i)(?:can|could|would|will) you", message.strip()))
    if _RECOLLECTION.fullmatch(text) or _ASKS_FOR_A_DETAIL.fullmatch(text):
        return None
    asks = text.endswith("?") and not is_polite_request
    text = text.rstrip("?")
    if request := _REQUEST_AFTER.fullmatch(text):
        is_new = request[2].lower() in ("remember", "save", "note")
        text = f"{'remember' if is_new else 'correction'}: {request[1]}"
    # "Actually" or "No," may lead into any request, and is no part of it.
    if correction := _CORRECTION.fullmatch(text):
        text = _POLITE.sub("", correction[1])
    if found := _FORGET.fullmatch(text):
        return _forgetting(found[1])
    if found := _CHANGE.fullmatch(text):
        return Wish("swap", _unquoted(found[2]), _unquoted(found[1]))
    if asks or _QUESTION.match(text):
        return None
    if found := _REMEMBER.fullmatch(text):
        if is_polite_request and _QUESTION.match(found[1]):
            return None
        if _POINTS_ONLY.fullmatch(found[1]):
            return Wish("unclear")
        return Wish("correct" if correction else "remember", _sentence(found[1]))
    if found := _NOT.fullmatch(text):
        if words := _IT_IS.fullmatch(found[1]):
            return Wish("swap", words[1], found[2])
        if len(found[1].split()) > 2:
            return Wish("correct", _sentence(found[1]), found[2])
    if correction and _NO_FACT.match(text):
        return Wish("unclear")
    if correction and len(text.split()) > 2:
        return Wish("correct", _sentence(text))
    return Wish("remember", _sentence(text)) if topic_of(text) else None


def topic_of(text: str) -> str | None:
    """The topic, if the text is one lasting statement about the person and little else."""
    match statements(text):
        case [only] if len(only.text) >= len(text) - len(" now, too."):
            if _FIRST_PERSON.match(text) and not only.mention:
                return only.topic or ("preferences" if _TASTE.match(text) else None)
    return None


def _forgetting(what: str) -> Wish:
    if _LAST_ENTRY.fullmatch(what):
        return Wish("forget the last")
    return Wish("forget everything") if _EVERYTHING.fullmatch(what) else Wish("forget", what)


def _sentence(text: str) -> str:
    first = text.split()[0]
    return (
        text[0].upper() + text[1:] if first.replace("'", "").isalpha() and first.islower() else text
    )


def _unquoted(text: str) -> str:
    return text.strip("\"'“”")
