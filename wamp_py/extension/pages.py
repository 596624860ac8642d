"""A web page or a bookmark, as the entry that is kept of it."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any

from wamp_py.errors import InvalidInput
from wamp_py.extension.addresses import as_source, canonical
from wamp_py.language.english import STOP_WORDS
from wamp_py.language.secrets import MASK, mask_text
from wamp_py.language.words import stem
from wamp_py.loop import standing
from wamp_py.loop.messages import LONGEST_TURN
from wamp_py.memory import limits
from wamp_py.memory.values.entry import NewEntry
from wamp_py.memory.values.pages import BOOKMARK, PAGE
from wamp_py.tools import profile
from wamp_py.transfer.readers.html_text import html_text

LONGEST_HTML = 1_000_000  # characters that are read, which is more than an entry has room for
LONGEST_TITLE = 300
MOST_TOPICS = 4
TITLE_WEIGHT = 5  # each use of a word that is in the title counts as this many
SAMPLED_CHARACTERS = 20_000

# It has no hyphen, so a page cannot earn a tag that means something, such as the profile's.
_WORD = re.compile(r"\b[^\W\d_]{3,24}\b")


def page(address: str, title: str, html: str, *, masked: bool) -> NewEntry:
    """`html` is the page's readable part. What is kept without the person's asking is `masked`."""
    title, text = " ".join(title.split()), html_text(html[:LONGEST_HTML])
    if masked:
        title, text = mask_text(title), mask_text(text)
    if not (title or text):
        raise InvalidInput("This page has no text to remember.")
    title = title[:LONGEST_TITLE]
    whole = f"{title}\n\n{text}".strip()
    topics = topics_of(title, text)
    return NewEntry(
        whole[: LONGEST_TURN - 1] + "…" * (len(whole) >= LONGEST_TURN),
        topics,
        type=PAGE,
        source=as_source(address, masked=masked),
        metadata={"title": title, "topics": topics},
    )


def topics_of(title: str, text: str) -> list[str]:
    """The words that the page uses most, above all its title's, each in its commonest form."""
    titled, said = (
        _WORD.findall(each.replace(MASK, " ").lower())
        for each in (title, text[:SAMPLED_CHARACTERS])
    )
    in_title = set(map(stem, titled))
    scores, forms = Counter[str](), dict[str, str]()
    for word, times in Counter([*titled, *said]).most_common():
        if word not in STOP_WORDS:
            weight = TITLE_WEIGHT if stem(word) in in_title else 1
            scores[forms.setdefault(stem(word), word)] += weight * times
    return [word for word, score in scores.most_common(MOST_TOPICS) if score > 1]


def bookmarks(tree: Sequence[Any], now: int) -> dict[str, NewEntry]:
    """By address, those of the browser's `bookmarks.getTree()` that lead to a web page."""
    found: dict[str, NewEntry] = {}
    for node, folders in _leaves(tree, ()):
        with suppress(InvalidInput):  # a script, or one of the browser's own pages
            address = canonical(str(node["url"]), of_chat=True)
            source, added = as_source(address, masked=False), node.get("dateAdded")
            title = " ".join(str(node.get("title") or "").split())[:LONGEST_TITLE]
            is_dated = isinstance(added, int | float) and 0 < added <= now
            created = int(added or 0) if is_dated else None
            entry = NewEntry(title or source, _tags(folders), created, type=BOOKMARK, source=source)
            found.setdefault(address, entry)
    return found


def _leaves(
    nodes: Sequence[Any], folders: tuple[str, ...]
) -> Iterator[tuple[Mapping[str, Any], tuple[str, ...]]]:
    for node in nodes:
        if not isinstance(node, dict):
            raise InvalidInput("The bookmarks must be a tree, as the browser gives it.")
        if "url" in node:
            yield node, folders
        else:
            yield from _leaves(node.get("children") or [], (*folders, str(node.get("title", ""))))


def _tags(folders: Sequence[str]) -> list[str]:
    """The first two folders are the browser's own: its root, and such as the bookmarks bar."""
    names = (name.strip()[: limits.MAX_TAG_CHARACTERS] for name in folders[2:][-MOST_TOPICS:])
    return [name for name in names if name.casefold() not in (profile.TAG, standing.TAG)]
