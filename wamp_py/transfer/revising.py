"""What a draft does to the entry that it was before. Either may have been edited since."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from wamp_py.memory import limits
from wamp_py.memory.call import IMPORT
from wamp_py.memory.imports.step import ALREADY_HERE, Step
from wamp_py.memory.values.entry import Entry, Ref, Successor
from wamp_py.memory.values.repeats import plain_text
from wamp_py.transfer.decoding import as_read
from wamp_py.transfer.findings import Draft

LATER_HERE = "A later version is here"


async def as_imported(step: Step, entry: Entry) -> str:
    """Its text as its source last gave it."""
    versions = [entry] if entry.writer == IMPORT.author else await step.versions(entry)
    return next((v.text for v in reversed(versions) if v.writer == IMPORT.author), entry.text)


def says(draft: Draft, text: str) -> bool:
    return any(_is_alike(text, wording) for wording in draft.wordings)


async def follow(step: Step, draft: Draft, entry: Entry, provenance: dict[str, Any] | None) -> None:
    """The entry takes what has changed in its source, and keeps what was changed here."""
    was, versions = entry.provenance or {}, await step.versions(entry)
    changes: dict[str, Any] = {}
    is_reworded = step.options.replace or not says(draft, await as_imported(step, entry))
    if is_reworded and not says(draft, entry.text):
        changes["text"] = draft.text
        if entry.writer != IMPORT.author:
            step.notices.append(
                ("A wording that was edited here is now in its history", draft.where)
            )
    if changes or draft.other_wording is None:  # or else they may differ only in being masked
        stated = _stated(draft) | {
            "created": entry.created if draft.created is None else draft.created
        }
        edits = [pair for pair in pairwise(versions) if pair[1].lineage.changed_by != IMPORT.author]
        for name, value in stated.items():
            if step.options.replace or all(getattr(a, name) == getattr(b, name) for a, b in edits):
                changes[name] = value
        changes["tags"] = _tags(draft, entry, edits)
    if provenance and "also" in was:
        provenance = provenance | {"also": was["also"]}
    step.counts["renamed"] += was.get("file") != (provenance or was).get("file")
    await _apply(step, entry, changes | {"provenance": provenance})


async def update_row(step: Step, draft: Draft, entry: Entry, successor: Ref | None) -> None:
    """A row of our own export changes its entry, unless that has changed since the export."""
    assert draft.home
    versions, changes = await step.versions(entry), dict[str, Any]()
    if wins := step.options.replace or not _is_behind(draft, versions):
        stated = _stated(draft) if draft.other_wording is None else {"pinned": draft.pinned}
        changes = {
            name: value
            for name, value in stated.items()
            if name in draft.home.columns and not _is_alike(getattr(entry, name), value)
        }
        changes |= {} if says(draft, entry.text) else {"text": draft.text}
    if wins and successor and not entry.successor:
        at = draft.updated or step.now
        changes["successor"] = Successor(successor, at)
        changes |= {"superseded_by": successor.id, "superseded_at": at}
    if draft.home.is_moved and entry.space != step.space:
        changes["space"] = step.space
    is_known = wins or any(says(draft, each.text) for each in versions)
    await _apply(step, entry, changes, ALREADY_HERE if is_known else LATER_HERE)


def _is_alike(stored: Any, read: Any) -> bool:
    """What reading a file takes away, such as a no-break space, is no edit."""
    match stored, read:
        case str(), str():
            return stored == read or plain_text(as_read(stored)) == plain_text(as_read(read))
        case dict(), dict():
            return _is_alike([*stored.items()], [*read.items()])
        case list() | tuple(), list() | tuple():
            return len(stored) == len(read) and all(map(_is_alike, stored, read))
    return bool(stored == read)


def _stated(draft: Draft) -> dict[str, Any]:
    return {"tags": tuple(draft.tags), "pinned": draft.pinned, "metadata": draft.metadata or None}


async def _apply(
    step: Step, entry: Entry, changes: dict[str, Any], why: str = ALREADY_HERE
) -> None:
    if changes := {name: value for name, value in changes.items() if getattr(entry, name) != value}:
        await step.revise(entry, **changes)
        step.counts["updated"] += 1
        step.news.append(replace(entry, **changes))
    else:
        step.is_here(entry.id, why)


def _is_behind(draft: Draft, versions: Sequence[Entry]) -> bool:
    """Whether the entry is later than the row. Earlier edits of that same row do not count."""
    later = [each for each in versions[1:] if draft.updated is None or each.updated > draft.updated]
    was_exported_here = draft.updated in (None, *(each.updated for each in versions))
    are_the_rows_own = was_exported_here and all(
        each.lineage.changed_by == IMPORT.author and not each.provenance for each in later
    )
    is_newer = draft.updated is not None and versions[0].updated > draft.updated
    return is_newer or (bool(later) and not are_the_rows_own)


def _tags(draft: Draft, entry: Entry, edits: Sequence[tuple[Entry, Entry]]) -> tuple[str, ...]:
    """The source's, except those that were added or taken off here."""
    edited = {tag for before, after in edits for tag in {*before.tags} ^ {*after.tags}}
    tags = [tag for tag in draft.tags if tag not in edited] + [t for t in entry.tags if t in edited]
    tags = list(limits.check_tags(tags[: limits.MAX_TAGS]))
    return entry.tags if set(tags) == set(entry.tags) else tuple(tags)
