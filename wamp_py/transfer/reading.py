"""One reading of a file, from end to end, with every draft brought within memory's limits."""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from wamp_py.errors import InvalidInput
from wamp_py.language.secrets import mask_json
from wamp_py.memory import limits
from wamp_py.transfer import readers
from wamp_py.transfer.dates import Dates
from wamp_py.transfer.findings import (
    Choice,
    Draft,
    Earlier,
    Finding,
    Home,
    Link,
    Notice,
    Saved,
    Skip,
)
from wamp_py.transfer.normal_form import normalised
from wamp_py.transfer.own_rows import OwnRows
from wamp_py.transfer.readers.context import Context, Hints
from wamp_py.transfer.source import Source

T = TypeVar("T")

KEY_LENGTH = 14

_MAY_HOLD_SECRETS = ("text", "tags", "source", "metadata")
_SERIAL_NUMBER = re.compile(r"_?id|[gu]uid|index|#|column \(1\)|file", re.IGNORECASE)


class Reading:
    """A file that can be read again and again. Later readings know what the first found out."""

    def __init__(self, source: Source, hints: Hints) -> None:
        self.source = source
        self.hints = hints
        self._context = Context(hints, Dates(hints.date_order))
        self._own_rows = OwnRows()

    def __iter__(self) -> Iterator[Finding]:
        for finding in self._keyed():
            yield from self._with_secrets_noted(finding)

    def skim(self) -> Iterator[Finding]:
        """Enough to check the file: drafts have no keys, and keep their secrets and repeats."""
        for finding in readers.read(self.source, self._context):
            for each in _within_limits(finding) if isinstance(finding, Draft) else [finding]:
                if isinstance(each, Draft) and each.home:
                    each.home = self._placed(each.home)
                yield each

    def _keyed(self) -> Iterator[Finding]:
        keys: dict[str, str] = {}  # with the details of the draft that has each
        named: dict[str, str] = {}
        links: list[Link] = []  # they come last, since they may point ahead
        for finding in self.skim():
            if isinstance(finding, Link):
                links.append(finding)
                continue
            if isinstance(finding, Draft):
                finding.key, finding.number = _key(finding), len(keys)
                details = _details(finding)
                if keys.get(finding.key, details) != details:
                    finding.key = _hashed((finding.key, details))
                for name in finding.names:
                    named.setdefault(_tidy(name), finding.key)
                    named.setdefault(_loosely(name), finding.key)
                if finding.key in keys:
                    yield Skip("It repeats an earlier entry of the file", finding.where)
                    continue
                keys[finding.key] = details
                finding.earlier = [_with_key(each, finding) for each in finding.earlier]
            yield finding
        yield from _resolved(links, named)
        yield from map(Notice, sorted(self._context.dates.assumptions))

    def must_repeat(self) -> bool:
        """Ask after the first reading: did it have to guess? Raises if dates are in doubt."""
        return self._context.dates.settle() or self._own_rows.depend_on_each_other

    def _placed(self, home: Home) -> Home:
        if self.hints.into_this_space:
            home = home._replace(space_name="", space=None)
        return self._own_rows.completed(home)

    def _with_secrets_noted(self, finding: Finding) -> Iterator[Finding]:
        """Masking comes after the key is made, so that an entry is known again either way."""
        if isinstance(finding, Draft | Saved) and (safe := _masked(finding)) is not finding:
            wanted = self.hints.mask_secrets
            masks = wanted is True or (wanted == "auto" and isinstance(finding, Draft))
            done = "was masked" if masks else "is imported as it is, unless you choose to mask it"
            yield Choice("maskSecrets", masks)
            yield Notice(f"Text that looks like a key or password {done}", finding.where)
            finding, other = (safe, finding) if masks else (finding, safe)
            if isinstance(finding, Draft) and isinstance(other, Draft):
                finding.other_wording = other.text
        yield finding


def _with_key(earlier: Earlier, draft: Draft) -> Earlier:
    """With the key that `draft` had when it was read as `earlier`."""
    created = draft.created if earlier.created == "same" else earlier.created
    turn = (draft.session, draft.position) if earlier.in_a_chat else (None, None)
    return earlier._replace(key=_hashed((_tidy(earlier.text), created, *turn)))


def _key(draft: Draft) -> str:
    return _hashed(draft.identity or (draft.text, draft.created, draft.session, draft.position))


def _details(draft: Draft) -> str:
    """What tells apart two records of one text and date, such as whom each is about."""
    told = [each for each in draft.metadata.items() if not _SERIAL_NUMBER.fullmatch(each[0])]
    return _hashed((draft.tags, told))


def _hashed(identity: object) -> str:
    """Stored ids end in these, so the way they are made must never change."""
    return hashlib.blake2s(repr(identity).encode(), digest_size=KEY_LENGTH // 2).hexdigest()


def _masked(finding: Draft | Saved) -> Draft | Saved:
    if isinstance(finding, Draft):
        told = {name: getattr(finding, name) for name in _MAY_HOLD_SECRETS}
        safe = mask_json(told)
        return finding if safe == told else replace(finding, **safe)
    if finding.kind != "entry":
        return finding
    fields = _masked_version(finding.fields)
    return finding if fields == finding.fields else replace(finding, fields=fields)


def _masked_version(fields: dict[str, Any]) -> dict[str, Any]:
    safe = {name: mask_json(fields[name]) for name in _MAY_HOLD_SECRETS if name in fields}
    if "revisions" in fields:
        safe["revisions"] = [_masked_version(revision) for revision in fields["revisions"]]
    return fields | safe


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
    return normalised("NFC", text.replace("\r\n", "\n").strip())


def _checked(check: Callable[[object], T], value: object) -> T | None:
    try:
        return check(value)
    except InvalidInput:
        return None
