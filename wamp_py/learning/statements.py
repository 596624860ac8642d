"""Picks out of a message what the person states about themselves. It reads English.

A statement is a whole sentence, since a cut can lose a doubt, a condition or a reason. All that is
taken off is an opening such as "By the way", and a request to the assistant. Where "and I" joins
two clauses, the first is a statement too, in case the whole is judged to be about the moment.
"""

import re
from collections.abc import Iterable, Iterator

from wamp_py.language.own_words import own_sentences
from wamp_py.language.patterns import phrases
from wamp_py.language.secrets import MASK, find_secrets
from wamp_py.language.sentences import is_unfinished

MAX_FACT = 300
"""A longer text is a note."""

_FIRST_PERSON = phrases(r"\b(?:i|im|ive|we|my|our)\b(?![./])")
_OPENING = phrases(
    r"""(?:(?:and|but|so|also|actually|anyway|btw|by the way|fyi|oh|ok|okay|hi|hey|hello|yes|yeah
        |(?:well|no|thanks)(?=[,!])|(?:remember|don't forget) that)(?![\w'-])[\s,:!-]*)*"""
)
_AUXILIARY = r"(?:can|could|would|will|should|do|does|did|is|are|have)"
_ASKING = r"(?:what|which|who|where|when|why|how)"
_REQUEST = rf"""(?:{_ASKING}(?: \w+){{0,2}} )?{_AUXILIARY} (?:you|i|we)\b
    |(?:give|tell|help|show|make|write|find) me\b|please\b"""
_OPENS_REQUEST = phrases(rf"{_REQUEST}|(?:whats?|which|who|why|how)\b")
_REQUEST_FOLLOWS = phrases(
    rf"""(?:(?:[,;:—–]| -) ?(?:(?:and|so|but) )?| (?:and|so|but) )
        (?:{_REQUEST}|(?:{_ASKING}|{_AUXILIARY}|any)\b(?=.*\?)|what'?s\b
            |(?:i(?:'m|'d| am| was| would)? |was )?(?:wondering
                |(?:need|want|like|love|looking for) (?:\w+ ){{0,2}}
                (?:you|your|help|advice|tips|ideas|suggestions|recommendations))\b)
      | {_ASKING}(?: \w+){{0,2}} {_AUXILIARY} (?:you|i|we)\b| (?:can|could) you\b"""
)
_STATEMENT_FOLLOWS = phrases(r"(?:, | (?:because|since) )(?=(?:i|im|my)\b[^?]*$)")
_FIRST_CLAUSE = phrases(
    r"((?:(?:i|we)\b|(?:my|our) (?:\S+ ){1,3}(?:is|are|has)\b).+?)(?:,|,? and|,? so) i\b"
)
_QUALIFIES = phrases(
    r"(?:except|apart from|unless|but|(?:al)?though|only|not)\b(?! (?:i|we)\b)[^?]*$"
)
_TAKES_BACK = phrases(r"(?:\w+,? ){0,2}(?:kidding|joking|jk|not really|typo)\b")
_GIVEN = phrases(r"(?:since|because|as|given(?: that)?) (?=(?:i|we|my|our)\b)")
_AS_SOMEONE = phrases(r"(?:as|being) (?=an? |someone )")
_CONDITION = phrases(r"(?:if|unless|when|whenever|once|while|before|after)\b")
_STANDING_WISH = phrases(r"(?:please )?(?:always|never)\b|from now on\b")
_RELATIVE = phrases(
    r"""\b(?:my|our) (wife|husband|(?:girl|boy)friend|son|daughter|kids|children|brother|sister
        |niece|nephew|grand(?:son|daughter|kids|children)|dog|cat)(s?)\b(?!-)"""
)
_TO_BE_FORGOTTEN = phrases(
    r"""(?<!n't )\b(?:forget|(?:don'?t|do not|never) (?:remember|save|store))
        [ ](?:that |about )?(?:i|we|my|our)\b"""
)
# What is not worth masking in a note is still not to be picked out and put in every prompt.
_NUMBER_OR_CODE = phrases(r"\d(?:[ -]?\d){8}|\b(?:code|password|passphrase) is \S*\d")


def statements(message: str) -> list[str]:
    """Whether each is worth keeping is for `judging` to say."""
    found: list[str] = []
    for sentence in _with_afterthoughts(own_sentences(message)):
        if not _FIRST_PERSON.search(sentence) and not _STANDING_WISH.match(sentence):
            continue
        if not _TO_BE_FORGOTTEN.search(sentence) and not holds_secret(sentence):
            found += [*_stated(without_opening(sentence)), *_relatives(sentence)]
    return list(dict.fromkeys(found))


def holds_secret(text: str) -> bool:
    return MASK in text or bool(_NUMBER_OR_CODE.search(text) or find_secrets(text))


def without_opening(sentence: str) -> str:
    opening = _OPENING.match(sentence)
    return sentence[opening.end() :] if opening else sentence


def is_mention(statement: str, message: str) -> bool:
    """Whether it only spells out what the message takes for granted."""
    return statement in _relatives(message)


def _with_afterthoughts(said: Iterable[str]) -> list[str]:
    """ "Except nuts" stays with the sentence before it, and "Just kidding" takes that back."""
    whole: list[str] = []
    for sentence in said:
        if _TAKES_BACK.match(sentence):
            del whole[-1:]
        elif whole and _QUALIFIES.match(sentence) and not _REQUEST_FOLLOWS.match(f" {sentence}"):
            whole[-1] += f" {sentence}"
        else:
            whole.append(sentence)
    return whole


def _stated(sentence: str) -> Iterator[str]:
    is_wish = _STANDING_WISH.match(sentence)
    text = (sentence if is_wish else _without_request(sentence)).rstrip(" .!…-")
    has_ended = "," in text and sentence.endswith(f"{text}.")  # "I'm not deaf, my son is."
    if text.endswith(("?", ":")) or (is_unfinished(text) and not has_ended) or len(text) > MAX_FACT:
        return
    if " " in text and (is_wish or _FIRST_PERSON.search(text)):
        text = re.sub(r"\b[iI](m|ve)\b", r"I'\1", text)
        yield (text := text[0].upper() + re.sub(r"(?<= )i(?=[ '])", "I", text)[1:])
        if (first := _FIRST_CLAUSE.match(text)) and not is_unfinished(first[1]):
            yield first[1]


def _without_request(sentence: str) -> str:
    if _OPENS_REQUEST.match(sentence):
        rest = _STATEMENT_FOLLOWS.search(sentence)
        return sentence[rest.end() :] if rest else ""
    if not (request := _REQUEST_FOLLOWS.search(sentence)):
        return sentence
    stated = sentence[: request.start()]
    if given := _GIVEN.match(stated):
        return stated[given.end() :]
    if (role := _AS_SOMEONE.match(stated)) and not _FIRST_PERSON.search(stated):
        return f"I'm {stated[role.end() :]}"
    return "" if _CONDITION.match(stated) else stated


def _relatives(text: str) -> Iterator[str]:
    """From "a gift for my sister" comes "I have a sister"."""
    for found in _RELATIVE.finditer(text):
        who = (found[1] + found[2]).lower()
        yield f"I have {who}" if who.endswith(("s", "children")) else f"I have a {who}"
