"""Reads a plain request to remember, change or forget, for a scribe with no model."""

from typing import Literal, NamedTuple

from wamp_py.language.patterns import phrases

_OPENING = phrases(
    r"""(?:(?:hey|hi|ok|okay|oh|also|and|scribe|please|actually|in fact
        |(?:no|sorry|correction|update)(?=[,:.])|(?P<asks>(?:can|could|would|will) you)
        |i(?:'d like| want| need) you to)[,:.\s]+)*"""
)
_THANKS = phrases(r"(?<![,\s])[,\s]++(?:please|thanks|thank you)[.!]*$")
_QUESTION = phrases(
    r"""(?:what|who|where|when(?! (?:i|we|my) )|why|how|which|do|does|did|is|are
        |tell|show|find|list|search)\b"""
)
_RECALLS = phrases(r"(?:what|who|where|when|why|how|which)\b")
_REMEMBER = phrases(
    r"""(?:remember|memori[sz]e|(?:(?:make|add|save|take) an? |take )?note(?: down| to self)?
        |(?:write|jot) down|keep in mind|(?:don'?t|do not|never) forget|fyi|for the record
        |(?:save|record|store|add|log|know|remind me)(?=:| that | this:| the fact that ))
        (?: this(?=:))?(?:[:,]\s*|\s+)(?:(?:(?:of )?the fact )?that\s+)?"""
)
_REMEMBER_AFTER = phrases(
    r"(?<![.,;!])[.,;!]++\s++(?:please )?(?:remember|save|note) (?:that|this|it)[.!]*$"
)
_FORGET = phrases(
    r"""(?:forget|delete|remove|erase|get rid of|stop remembering|scratch(?= that$)
            |(?:don'?t|do not) (?:remember|save|keep)(?= that\b))\s+
        (?:(?:the|my|that) (?:entry|note|fact|memory) (?=\w))?
        (?:(?:what|everything|all) (?:(?:i (?:said|told you)|you know) )?(?=about |on ))?
        (?:(?:about|that|on) (?=\w))?"""
)
_CHANGE = phrases(r"(?s)(?:change|correct|update|replace) (.+?) (?:to|with) (.+)")
_LAST_ENTRY = phrases(
    r"""it|that|this|that one|(?:the )?(?:last(?: one)?|entry|note)
        |(?:what )?i (?:just )?said(?: that)?"""
)
_EVERYTHING = phrases(
    r"""(?:everything|all|it all)(?: you know| i (?:said|told you))?|me
        |(?:all (?:of )?)?(?:my |the |your )?(?:entries|notes|memory|memories)"""
)


class Wish(NamedTuple):
    verb: Literal[
        "ask", "tell", "remember", "swap", "forget", "forget the last", "forget everything"
    ]
    """ "tell" is for words that are no question and no request: a fact, a search or a remark."""
    text: str = ""
    """The words to keep, to put in, or to look for."""
    old: str = ""
    """The words to take out."""


def wish_in(message: str) -> Wish:
    said = message.strip().replace("’", "'")
    opening = _OPENING.match(said)
    assert opening
    asks = said.endswith("?")
    text = _THANKS.sub("", said[opening.end() :].rstrip("?"))
    request = text.rstrip(".!")
    if found := _FORGET.match(request):
        return _forgetting(request[found.end() :])
    if found := _CHANGE.fullmatch(request):
        old, new = (words.strip("\"'“”") for words in found.groups())
        if old.lower().startswith(("my ", "our ")):  # "Change my address to …" names no old words.
            return Wish("remember", _sentence(f"{old} is {new}"))
        return Wish("swap", new, old)
    if found := _REMEMBER_AFTER.search(text):
        return Wish("remember", _sentence(text[: found.start()]))
    if found := _REMEMBER.match(text):
        fact = text[found.end() :]
        if _LAST_ENTRY.fullmatch(fact.rstrip(".!")):
            return Wish("ask")
        # "Can you remember my birthday?" asks for a fact, and "Remember where I parked" may.
        if "that" in found[0] or ":" in found[0] or not (asks or _RECALLS.match(fact)):
            return Wish("remember", _sentence(fact))
        return Wish("ask") if asks else Wish("tell", _sentence(fact))
    if asks or _QUESTION.match(text) or " " not in text:
        return Wish("ask")
    return Wish("tell", _sentence(text))


def _forgetting(what: str) -> Wish:
    if _LAST_ENTRY.fullmatch(what):
        return Wish("forget the last")
    if _EVERYTHING.fullmatch(what):
        return Wish("forget everything")
    return Wish("forget", what.removesuffix(" note").removesuffix(" entry"))


def _sentence(text: str) -> str:
    first = text.partition(" ")[0]
    is_plain_word = first.replace("'", "").isalpha() and first.islower()
    return text[0].upper() + text[1:] if is_plain_word else text
