"""One reading of a file, from end to end, with every draft brought within memory's limits."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from wamp_py.errors import InvalidInput
from wamp_py.language.secrets import mask_json
from wamp_py.memory import limits
from wamp_py.memory.values.entry import as_words
from wamp_py.memory.values.turns import KEY_LENGTH, turn_key
from wamp_py.transfer import readers
from wamp_py.transfer.bundles import bundle_in
from wamp_py.transfer.dates import Dates, written
from wamp_py.transfer.decoding import tidy
from wamp_py.transfer.findings import Choice, Draft, Finding, Link, Notice, Saved, Skip
from wamp_py.transfer.own_rows import OwnRows
from wamp_py.transfer.readers.context import Context, Hints
from wamp_py.transfer.source import Source

T = TypeVar("T")

_MAY_HOLD_SECRETS = ("text", "tags", "source", "metadata")
_SERIAL_NUMBER = re.compile(r"_?id|[gu]uid|index|#|column \(1\)", re.IGNORECASE)


class Reading:
    """A file that can be read again and again. Later readings know what the first found out."""

    def __init__(self, source: Source, hints: Hints) -> None:
        self.source = source
        self.hints = hints
        self.bundle = bundle_in(source)
        self._context = Context(hints, Dates(hints.date_order))
        self._own_rows = OwnRows()
        self._said = Counter[str]()  # how often in the conversation, by a turn's first key

    def __iter__(self) -> Iterator[Finding]:
        return self._read(mask_json)

    def skim(self) -> Iterator[Finding]:
        """Enough to check the file and compare it. Secrets are not looked for."""
        return self._read(lambda value: value)

    def must_repeat(self) -> bool:
        """Ask after the first reading: did it have to guess dates? Raises if they are in doubt."""
        return self._context.dates.settle()

    def _read(self, mask: Callable[[Any], Any]) -> Iterator[Finding]:
        keys: dict[str, str] = {}  # with the details of the draft that has each
        named: dict[str, str] = {}
        links: list[Link] = []  # they come last, since they may point ahead
        for found in readers.read(self.source, self.bundle, self._context):
            for finding in _within_limits(found) if isinstance(found, Draft) else [found]:
                if isinstance(finding, Link):
                    links.append(finding)
                elif isinstance(finding, Draft):
                    safe = mask(told := {n: getattr(finding, n) for n in _MAY_HOLD_SECRETS})
                    is_new = self._give_key(finding, safe["text"], keys)
                    for name in finding.names:
                        named.setdefault(tidy(name), finding.key)
                        named.setdefault(_loosely(name), finding.key)
                    if not is_new:
                        yield Skip("It repeats an earlier entry of the file", finding.where)
                    elif safe == told:
                        yield finding
                    else:
                        yield from self._with_secrets_noted(finding, replace(finding, **safe))
                elif isinstance(finding, Saved) and finding.kind == "entry":
                    safe = _masked_version(finding.fields, mask)
                    yield from self._with_secrets_noted(finding, replace(finding, fields=safe))
                else:
                    yield finding
        yield from _resolved(links, named)
        yield from map(Notice, sorted(self._context.dates.assumptions))

    def _give_key(self, draft: Draft, masked_text: str, keys: dict[str, str]) -> bool:
        """The key is the same with secrets masked or not. False if an earlier draft has it."""
        details = ""
        if draft.home:
            if (row := f"{draft.home.place} {draft.home.id}") in keys:
                draft.home = draft.home._replace(id=None)  # copied, and so an entry of its own
            keys[row] = ""
            if self.hints.into_this_space:
                draft.home = draft.home._replace(
                    space_name="", space=None, made_in=None, is_moved=False
                )
            draft.key = hashed((row, draft.created, draft.text))
            draft.home = self._own_rows.completed(draft.home)
        elif draft.session:
            if not draft.position:
                self._said.clear()
            said = draft.session, draft.metadata["role"], masked_text
            first = turn_key(*said)
            draft.key = turn_key(*said, self._said[first]) if self._said[first] else first
            self._said[first] += 1
        else:
            place, details = (
                draft.place,
                hashed((draft.text, draft.tags, details_of(draft.metadata))),
            )
            own_id = place and place.kind == "id" and f"{place.name}#{place.part}"
            draft.key = hashed(own_id or (draft.text, draft.created, None, None))
            if keys.get(draft.key, details) != details:
                draft.key = hashed((draft.key, details))
        if draft.key in keys:
            return False
        draft.number, keys[draft.key] = len(keys), details
        return True

    def _with_secrets_noted(self, plain: Draft | Saved, safe: Draft | Saved) -> Iterator[Finding]:
        if safe != plain:
            wanted = self.hints.mask_secrets
            masks = wanted is True or (wanted == "auto" and isinstance(plain, Draft))
            done = "was masked" if masks else "is imported as it is, unless you choose to mask it"
            yield Choice("maskSecrets", masks)
            yield Notice(f"Text that looks like a key or password {done}", plain.where)
            plain, other = (safe, plain) if masks else (plain, safe)
            if isinstance(plain, Draft) and isinstance(other, Draft):
                plain.other_wording = other.text
        yield plain


def details_of(metadata: dict[str, Any]) -> str:
    """What tells apart two records of one text and date, such as whom each is about."""
    return repr(sorted(each for each in metadata.items() if not _SERIAL_NUMBER.fullmatch(each[0])))


def hashed(identity: object) -> str:
    """Stored ids end in these, so the way they are made must never change."""
    return hashlib.blake2s(repr(identity).encode(), digest_size=KEY_LENGTH // 2).hexdigest()


def _masked_version(fields: dict[str, Any], mask: Callable[[Any], Any]) -> dict[str, Any]:
    safe = {name: mask(fields[name]) for name in _MAY_HOLD_SECRETS if name in fields}
    if "revisions" in fields:
        safe["revisions"] = [_masked_version(revision, mask) for revision in fields["revisions"]]
    return fields | safe


def _loosely(name: str) -> str:
    """Note apps ignore case in links. The prefix keeps these apart from exact names."""
    return f"\0{tidy(name).casefold()}"


def _resolved(links: list[Link], named: dict[str, str]) -> Iterator[Link | Skip]:
    seen = set()
    for link in links:
        source, target = (
            named.get(tidy(name)) or named.get(_loosely(name))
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
    draft.text = tidy(draft.text)
    if not draft.text:
        dates = (written(each) for each in (draft.created, draft.updated) if each is not None)
        told = as_words([*draft.tags, *dates, draft.source, draft.metadata]).strip(", ")
        yield Skip("It has no text", f"{draft.where}: {told:.200}" if told else draft.where)
        return
    if _checked(limits.check_text, draft.text) is None:
        limit = f"{limits.MAX_TEXT_CHARACTERS:,} characters or {limits.MAX_TEXT_BYTES // 1024} KB"
        yield Skip(f"The text is past the limit of {limit}", draft.where)
        return
    if "\ufffd" in draft.text:
        yield Notice("A character could not be read, and shows as \ufffd", draft.where)
    tags = [tidy(tag) for tag in draft.tags]
    if (fitting := _checked(limits.check_tags, tags)) is None:
        short = (tag for tag in dict.fromkeys(tags) if len(tag) <= limits.MAX_TAG_CHARACTERS)
        fitting = limits.check_tags(list(short)[: limits.MAX_TAGS])
        limit = f"{limits.MAX_TAGS} tags of {limits.MAX_TAG_CHARACTERS} characters"
        yield Notice(f"Tags past the limit of {limit} were left out", draft.where)
    draft.tags = list(fitting)
    if draft.metadata and _checked(limits.check_metadata, draft.metadata) is None:
        draft.metadata = {"role": draft.metadata["role"]} if draft.session else {}
        yield Notice("Metadata past the limit of 32 KB or 16 levels was left out", draft.where)
    draft.source = (draft.source or "").strip()[: limits.MAX_SOURCE_CHARACTERS] or None
    draft.type = (draft.type or "").strip()[: limits.MAX_NAME_CHARACTERS] or None
    yield draft


def _checked(check: Callable[[object], T], value: object) -> T | None:
    try:
        return check(value)
    except InvalidInput:
        return None
