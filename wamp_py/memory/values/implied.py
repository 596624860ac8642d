"""The lineage that an entry's history implies, so that a backup seldom has to spell it out.

Nothing but the stored content goes in, so two copies of one store come out alike.
"""

from collections.abc import Iterable
from typing import NamedTuple

from wamp_py.memory.values import registers
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.versions import (
    EntryState,
    Revision,
    adopted,
    archived,
    revised,
)


class Implied(NamedTuple):
    state: EntryState
    ids: dict[str, str]  # each revision's new id, by the one that it came with


def with_lineage(entry: Entry, revisions: Iterable[Revision]) -> Implied:
    """The revisions must have their whole texts."""
    history: dict[str, Revision] = {}
    ids = {}
    lines: dict[str | None, list[Revision]] = {None: []}  # by the duplicate that they come from
    for revision in sorted(revisions, key=_order):
        lines.setdefault(revision.merged_from, []).append(revision)
    current = entry
    for merged_from, line in lines.items():
        versions = _replayed([each.entry for each in line] + ([] if merged_from else [entry]))
        current = current if merged_from else versions[-1]
        for given, version, following in zip(line, versions, [*versions[1:], None], strict=False):
            (kept,) = archived(version, given.replaced, following)
            kept = _from_duplicate(kept, merged_from)._replace(batch=given.batch)
            history[kept.id], ids[given.id] = kept, kept.id
    return Implied(EntryState(current, history), ids)


def _order(revision: Revision) -> tuple[int, int, str]:
    """By number first, since a clock may have been set back between two versions."""
    return revision.entry.version, revision.entry.updated, revision.entry.text


def _replayed(versions: list[Entry]) -> list[Entry]:
    """Each with the lineage that it would have had, if it had been made from the one before."""
    replayed: list[Entry] = []
    for version in versions:
        lineage, edit = version.first_lineage(), None
        if replayed:
            content = registers.fields_from(registers.content_of(version))
            content |= {"text": version.text, "superseded_by": None}
            made = revised(replayed[-1], version.editor, version.updated, **content)
            lineage, edit = made.lineage, made.edit
        replayed.append(version.but(lineage=lineage, edit=edit))
    return replayed


def _from_duplicate(revision: Revision, merged_from: str | None) -> Revision:
    if not merged_from:
        return revision
    (own,) = adopted([revision], merged_from, revision.entry)
    return own
