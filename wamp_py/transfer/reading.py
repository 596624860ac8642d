"""One reading of a file, from end to end, with every draft brought within memory's limits."""

import hashlib
import unicodedata
from collections.abc import Callable, Iterator
from typing import TypeVar

from wamp_py.errors import InvalidInput
from wamp_py.memory import limits
from wamp_py.transfer import readers
from wamp_py.transfer.dates import Dates
from wamp_py.transfer.findings import Draft, Finding, Link, Notice, Skip
from wamp_py.transfer.readers.context import Context, Hints
from wamp_py.transfer.source import Source

T = TypeVar("T")

KEY_LENGTH = 14


class Reading:
    """A file that can be read again and again. Later readings know what the first found out."""

    def __init__(self, source: Source, hints: Hints) -> None:
        self.source = source
        self._context = Context(hints, Dates(hints.date_order))

    def __iter__(self) -> Iterator[Finding]:
        keys: set[str] = set()
        named: dict[str, str] = {}
        links: list[Link] = []  # they come last, since they may point ahead
        for finding in self._found():
            if isinstance(finding, Link):
                links.append(finding)
                continue
            if isinstance(finding, Draft):
                finding.key, finding.number = _key(finding), len(keys)
                for name in finding.names:
                    named.setdefault(_tidy(name), finding.key)
                    named.setdefault(_loosely(name), finding.key)
                if finding.key in keys:
                    yield Skip("It repeats an earlier entry of the file", finding.where)
                    continue
                keys.add(finding.key)
            yield finding
        yield from _resolved(links, named)
        yield from map(Notice, sorted(self._context.dates.assumptions))

    def _found(self) -> Iterator[Finding]:
        for finding in readers.read(self.source, self._context):
            yield from _within_limits(finding) if isinstance(finding, Draft) else [finding]

    def must_repeat(self) -> bool:
        """Ask after a reading: did it have to guess at dates? Raises if they are still in doubt."""
        return self._context.dates.settle()


def _key(draft: Draft) -> str:
    identity = repr((draft.text, draft.created, draft.session, draft.position))
    return hashlib.blake2s(identity.encode(), digest_size=KEY_LENGTH // 2).hexdigest()


def _loosely(name: str) -> str:
    """Note apps ignore case in links. The prefix keeps these apart from exact names."""
    return f"\0{_tidy(name).casefold()}"


def _resolved(links: list[Link], named: dict[str, str]) -> Iterator[Link | Skip]:
    seen = set()
    for link in links:
        source, target = (
            named.get(_tidy(name)) or named.get(_loosely(name))
            for name in (link.source, link.target)
        )
        kind = link.type.strip()[: limits.MAX_NAME_CHARACTERS]
        if not source or not target:
            missing = link.target if source else link.source
            yield Skip(
                "A link names something that is not in the file", f"{link.where}: {missing:.60}"
            )
        elif source == target:
            yield Skip("A link leads back to where it starts", link.where)
        elif (source, target, kind) not in seen:
            seen.add((source, target, kind))
            yield Link(source, target, kind, link.where)


def _within_limits(draft: Draft) -> Iterator[Finding]:
    """Text is never cut. What is wrong with the rest of an entry does not cost it its text."""
    draft.text = _tidy(draft.text)
    if not draft.text:
        yield Skip("It has no text", draft.where)
        return
    if _checked(limits.check_text, draft.text) is None:
        limit = f"{limits.MAX_TEXT_CHARACTERS:,} characters or {limits.MAX_TEXT_BYTES // 1024} KB"
        yield Skip(f"The text is past the limit of {limit}", draft.where)
        return
    if "\ufffd" in draft.text:
        yield Notice("A character could not be read, and shows as \ufffd", draft.where)
    tags = [_tidy(tag) for tag in draft.tags]
    if (fitting := _checked(limits.check_tags, tags)) is None:
        short = (tag for tag in dict.fromkeys(tags) if len(tag) <= limits.MAX_TAG_CHARACTERS)
        fitting = limits.check_tags(list(short)[: limits.MAX_TAGS])
        limit = f"{limits.MAX_TAGS} tags of {limits.MAX_TAG_CHARACTERS} characters"
        yield Notice(f"Tags past the limit of {limit} were left out", draft.where)
    draft.tags = list(fitting)
    if draft.metadata and _checked(limits.check_metadata, draft.metadata) is None:
        draft.metadata = {}
        yield Notice("Metadata past the limit of 32 KB or 16 levels was left out", draft.where)
    draft.source = (draft.source or "").strip()[: limits.MAX_SOURCE_CHARACTERS] or None
    draft.type = (draft.type or "").strip()[: limits.MAX_NAME_CHARACTERS] or None
    yield draft


def _tidy(text: str) -> str:
    """The same words give the same text, whether Windows or macOS saved them."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").strip())


def _checked(check: Callable[[object], T], value: object) -> T | None:
    try:
        return check(value)
    except InvalidInput:
        return None
