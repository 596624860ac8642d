"""Numbered series, such as the tags `session-1` and `session-2`, and questions that name a part."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from wamp_py.language.english import ORDINALS
from wamp_py.language.times import in_figures
from wamp_py.language.words import lower

_TAG = re.compile(r"(?:.*/)?([^\W\d_]{1,20})[-_ :#/]{0,2}(\d{1,4})")
_HEADING = re.compile(r"[#*\s]{0,8}([^\W\d_]{3,20}) #?(\d{1,4})\**(?: ?[:\n]|\.\s| [-–—(])")
_LATEST = "last|latest|previous|past|most recent|this|current"


class Named(NamedTuple):
    terms: list[str]
    rest: str  # the question without the words that named them


def labels(text: str, tags: Sequence[str]) -> Iterator[tuple[str, int]]:
    """From an entry's tags, and from a heading such as "Session 12:"."""
    for label in filter(None, [*map(_TAG.fullmatch, tags), _HEADING.match(text)]):
        yield lower(label[1]), int(label[2])


def term(series: str, number: int) -> str:
    return f"#{series} {number}"


def named_episodes(
    question: str, episodes: Mapping[str, set[int]], is_held: Callable[[str], bool]
) -> Named | None:
    """`episodes` has the numbers of each series. One that no entry holds now is passed over."""
    lowered = lower(question)
    for series in (each for each in episodes if each in lowered):
        text = in_figures(lowered)
        if found := re.search(_pattern(series), text):
            held = [n for n in sorted(episodes[series]) if is_held(term(series, n))]
            if chosen := _chosen(found, held):
                rest = text[: found.start()] + text[found.end() :]
                return Named([term(series, number) for number in chosen], rest)
    return None


def _pattern(series: str) -> str:
    name = rf"{re.escape(series)}s?"
    return (
        r"\b(?:(?P<side>before|after|since|until) (?:the )?)?(?:"
        rf"{name}[-_ #]*(?P<number>\d{{1,4}})"
        rf"(?: ?(?:-|to|and|through) ?(?:{name}[- ])?(?P<to>\d{{1,4}}))?"
        rf"|(?P<ordinal>{'|'.join(ORDINALS)}|\d{{1,4}}(?:st|nd|rd|th)) {name}"
        rf"|(?P<back>\d{{1,4}}) {name} ago|(?P<before_last>{name} before last)"
        rf"|(?:{_LATEST}) (?:(?P<count>\d{{1,4}}) )?{name})\b"
    )


def _chosen(found: re.Match[str], held: list[int]) -> list[int]:
    if ordinal := found["ordinal"]:
        first = last = ORDINALS.get(ordinal) or int(ordinal[:-2])
        if first == 1 and held:
            first = last = 1 if 1 in held else held[0]
    elif found["number"]:
        first, last = int(found["number"]), int(found["to"] or found["number"])
    elif not held:
        return []
    elif found["back"] or found["before_last"]:
        first = last = held[-1] + 1 - int(found["back"] or 2)
    else:
        first, last = held[-int(found["count"] or 1) :][0], held[-1]
    sides: dict[str | None, Callable[[int], bool]] = {
        None: lambda number: first <= number <= last,
        "before": lambda number: number < first,
        "until": lambda number: number <= last,
        "since": lambda number: number >= first,
        "after": lambda number: number > last,
    }
    return list(filter(sides[found["side"]], held))
