"""What a draft does to the entry that it was before: a note or a row may have been edited since."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from wamp_py.memory import limits
from wamp_py.memory.imports.batches import IMPORT
from wamp_py.memory.imports.step import ALREADY_HERE, Step
from wamp_py.memory.values.entry import Entry, Ref, Successor
from wamp_py.memory.values.repeats import is_repeat
from wamp_py.transfer.findings import Draft

LATER_HERE = "A later version is here"


async def update_note(step: Step, draft: Draft, entry: Entry) -> None:
    """A text that the entry never had is an edit of the note. Tags that were added here stay."""
    versions = await step.versions(entry) if entry.version > 1 else [entry]
    changes: dict[str, Any] = {"tags": _tags(draft, versions), "metadata": draft.metadata or None}
    if _says(draft, entry):
        # With a secret in it, the details may differ only in being masked.
        is_ours = entry.lineage.changed_by == IMPORT.author or step.options.replace
        await _apply(step, entry, changes if is_ours and draft.other_wording is None else {})
    elif step.options.replace or not any(_says(draft, each) for each in versions):
        await _apply(step, entry, changes | {"text": draft.text})
    else:
        step.is_here(entry.id, LATER_HERE if entry.writer == IMPORT.author else ALREADY_HERE)


async def update_row(step: Step, draft: Draft, entry: Entry, successor: Ref | None) -> None:
    """A row of our own export changes its entry, unless that has changed since the export."""
    versions = await step.versions(entry) if entry.version > 1 else [entry]
    is_known = any(_says(draft, each) for each in versions)
    wins = step.options.replace or not _is_behind(draft, versions)
    if not wins:
        step.is_here(entry.id, ALREADY_HERE if is_known else LATER_HERE)
        return
    changes: dict[str, Any] = {}
    if not _says(draft, entry) and (step.options.replace or not is_known):
        changes["text"] = draft.text
    # Release 0.1 wrote the one tag "a, b" as it wrote two.
    if ", ".join(draft.tags) != ", ".join(entry.tags) and draft.tags and not draft.other_wording:
        changes["tags"] = tuple(draft.tags)
    if successor and not entry.successor:
        at = draft.updated or step.now
        changes["successor"] = Successor(successor, at)
        changes |= {"superseded_by": successor.id, "superseded_at": at}
    await _apply(step, entry, changes)


async def _apply(step: Step, entry: Entry, changes: dict[str, Any]) -> None:
    if any(getattr(entry, name) != value for name, value in changes.items()):
        await step.revise(entry, **changes)
    else:
        step.is_here(entry.id)


def _says(draft: Draft, entry: Entry) -> bool:
    return any(is_repeat(entry, text, {}) for text in draft.wordings)


def _is_behind(draft: Draft, versions: Sequence[Entry]) -> bool:
    """Whether the entry is later than the row. Earlier edits of that same row do not count."""
    if draft.updated is None:
        return any(each.lineage.changed_by != IMPORT.author for each in versions[1:])
    later = [each for each in versions if each.updated > draft.updated]
    was_exported_here = any(each.updated == draft.updated for each in versions)
    are_the_rows_own = (
        was_exported_here
        and all(each.lineage.changed_by == IMPORT.author for each in later)
        and not any(_is_as_written(draft, each) for each in versions)
    )
    return bool(later) and not are_the_rows_own


def _is_as_written(draft: Draft, entry: Entry) -> bool:
    return _says(draft, entry) and ", ".join(draft.tags) == ", ".join(entry.tags)


def _tags(draft: Draft, versions: Sequence[Entry]) -> tuple[str, ...]:
    added_here = {
        tag
        for before, after in pairwise(versions)
        if after.lineage.changed_by != IMPORT.author
        for tag in after.tags
        if tag not in before.tags
    }
    theirs = {tag.casefold() for tag in draft.tags}
    kept = [tag for tag in versions[-1].tags if tag in added_here and tag.casefold() not in theirs]
    tags = (*draft.tags, *kept)[: limits.MAX_TAGS]
    return versions[-1].tags if set(tags) == set(versions[-1].tags) else tags
