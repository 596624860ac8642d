"""How an entry changes: its next version, and the revision that keeps the last one in history."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from wamp_py.memory.values import registers
from wamp_py.memory.values.edits import Edit, edit_between
from wamp_py.memory.values.entry import (
    Entry,
    Lineage,
    Ref,
    checksum_in,
    stamp_in,
    wording_of,
)
from wamp_py.memory.values.registers import PLACEMENT, TEXT, TOUCHED, canonical, restamped

SITE = "site"  # the author of whatever a raw request wrote
# In `Lineage.changed`, beside the names of registers.
BLENDED = "blended"  # a merge put it together from versions that are all in its history
SET_ASIDE = "set_aside"  # it was typed, and never became the current version
MERGED_DUPLICATE = "merged_duplicate"

LARGE_VALUE = 1000  # characters of metadata or other attributes
MOST_REPLACED = 16


class Origin(NamedTuple):
    """A duplicate whose history a revision was part of."""

    ref: Ref
    generation: int


class Revision(NamedTuple):
    """A version that an entry no longer has."""

    id: str  # the same in every copy of the store
    entry: Entry  # as it was. With an `edit`, its text is only what that edit added
    replaced: int  # when it stopped being current here
    merged_from: str | None = None  # the id it had, if it was a duplicate merged into this entry
    batch: str | None = None  # the import that brought it here
    origins: tuple[Origin, ...] = ()  # erasing any of them erases it

    @property
    def was_current(self) -> bool:
        return not self.merged_from and SET_ASIDE not in self.entry.lineage.changed


Revisions = Mapping[str, Revision]  # by id


class EntryState(NamedTuple):
    entry: Entry
    history: Revisions = MappingProxyType({})


def version_id(entry: Entry) -> str:
    """Names a version by what it holds, and not by its number, which each copy counts alone."""
    lineage = entry.lineage
    stamps = {name: stamp for name, stamp in lineage.stamps.items() if name not in PLACEMENT}
    about = [lineage.wording, lineage.changed_by, entry.updated]
    return short_hash([*about, stamps, registers.content_of(entry)])


def short_hash(value: Any) -> str:
    return hashlib.blake2s(canonical(value).encode(), digest_size=6).hexdigest()


def revised(
    entry: Entry, by: str, now: int, *, writer: str | None = None, why: str = "", **changes: Any
) -> Entry:
    """The next version, made by `by`. A new text is theirs, unless another `writer` is named."""
    after = replace(entry, **changes)
    changed = registers.differences(entry, after)
    lineage = entry.lineage
    if is_reworded := after.text != entry.text:
        lineage = _reworded(lineage, after.text, writer or by, now)
    subjects = {*map(registers.subject, changed), *([TEXT] if is_reworded else [])}
    return replace(
        after,
        version=entry.next_version,
        updated=now,
        editor=lineage.writer,
        embedding=changes.get("embedding", None if is_reworded else entry.embedding),
        edit=_edit_after(entry, after.text),
        lineage=lineage._replace(
            stamps=restamped(lineage.stamps, changed if subjects else [TOUCHED], now),
            changed=tuple(sorted(subjects | {why} - {""})),
            changed_by=by,
        ),
    )


def settled(entry: Entry, text: str, writer: str, by: str, now: int) -> Entry:
    """The next version, whose wording replaces all its rivals too."""
    after = revised(entry, by, now, writer=writer, text=text)
    lineage = entry.lineage
    wording = wording_of(text, registers.next_stamp(stamp_in(lineage.wording), now))
    replaces = (lineage.wording, *lineage.rivals)
    chosen = after.lineage._replace(wording=wording, replaces=replaces, rivals=(), changed=(TEXT,))
    return replace(after, lineage=chosen)


def returned_to(entry: Entry, wanted: Entry, by: str, now: int) -> Entry | None:
    """The next version, with all the content of another. None if it has that already."""
    if entry.text == wanted.text and not registers.differences(entry, wanted):
        return None
    fields = registers.fields_from(registers.content_of(wanted))
    fields |= {"superseded_by": wanted.superseded_by, "superseded_at": wanted.superseded_at}
    after = revised(entry, by, now, writer=wanted.writer, text=wanted.text, **fields)
    if after.text == entry.text:
        return after
    replaces = (*after.lineage.replaces, *after.lineage.rivals)
    return replace(after, lineage=after.lineage._replace(replaces=replaces, rivals=()))


def placed(entry: Entry, now: int, **changes: Any) -> Entry:
    """Moved, binned or restored. `changes` names registers of the placement."""
    stamps = restamped(entry.lineage.stamps, changes, now)
    return replace(entry, lineage=entry.lineage._replace(stamps=stamps), **changes)


def rewritten_outside(entry: Entry, by: str, *, text: bool, content: bool) -> Entry:
    """Counts a raw write or an edit of a backup as a change, the same in every copy that holds it.

    Which registers it changed is not known. So all of them rise by one, which beats the values
    that it was written over and no change made elsewhere.
    """
    lineage = entry.lineage
    if text:
        # The wording that it overwrote is in no history, so this one inherits what that replaced.
        inherited = lineage.replaces[:1] + lineage.replaces[1:][-MOST_REPLACED:]
        lineage = _reworded(lineage, entry.text, by, 0)
        lineage = lineage._replace(replaces=inherited + lineage.replaces)
    if content:
        names = {*registers.content_of(entry), *lineage.stamps, *registers.FLAGS}.difference(
            PLACEMENT
        )
        lineage = lineage._replace(stamps=restamped(lineage.stamps, names, 0))
    lineage = lineage._replace(changed=(TEXT,) if text else (), changed_by=by)
    return replace(entry, lineage=lineage, editor=lineage.writer, edit=None)


def archived(entry: Entry, replaced: int, following: Entry | None = None) -> list[Revision]:
    """What history must gain when `entry` stops being current: itself, unless it is a blend.

    Large metadata that the `following` version has too is left out, so that it is not kept again
    for every edit of the text.
    """
    if BLENDED in entry.lineage.changed:
        return []
    kept = {
        name: empty
        for name, empty in (("metadata", None), ("extra", dict[str, Any]()))
        if following
        and (value := getattr(entry, name)) == getattr(following, name)
        and len(canonical(value)) > LARGE_VALUE
    }
    successor = entry.successor
    snapshot = replace(
        entry,
        text=entry.edit.added(entry.text) if entry.edit else entry.text,
        superseded_by=successor and successor.ref.id,
        superseded_at=successor and successor.at,
        lineage=entry.lineage._replace(rivals=(), stamps={}, generation=1, continues=0),
        binned_by=None,
        batch=None,
        reviewed=(),
        holders=(),
        repeated=0,
        repeated_here=None,
        expunged=(),
        embedding=None,
        **kept,  # type: ignore[arg-type]
    )
    return [Revision(version_id(entry), snapshot, replaced)]


def adopted(
    history: Iterable[Revision], merged_from: str, into: Entry, *occasion: str
) -> list[Revision]:
    """A duplicate's revisions, as part of the history of the entry that it is merged into.

    `occasion` tells this merge from an earlier one of the same two, which may have been expunged.
    """

    def renamed(revision_id: str) -> str:
        return short_hash([merged_from, revision_id, *occasion])

    def owned(entry: Entry) -> Entry:
        edit = entry.edit and entry.edit._replace(base=renamed(entry.edit.base))
        return replace(entry, id=into.id, edit=edit)

    return [
        each._replace(
            id=renamed(each.id), entry=owned(each.entry), merged_from=merged_from, batch=None
        )
        for each in history
    ]


def expunging(state: EntryState, ids: Iterable[str]) -> EntryState:
    """Without these revisions, and those that it has expunged before. It makes no new version."""
    gone = {*state.entry.expunged, *ids}
    if not gone:
        return state
    history = {id_: each for id_, each in state.history.items() if id_ not in gone}
    return EntryState(replace(state.entry, expunged=tuple(sorted(gone))), history)


def dates_of(state: EntryState) -> list[int]:
    return [state.entry.updated, *(each.entry.updated for each in state.history.values())]


def oldest_first(history: Revisions) -> list[Revision]:
    return sorted(history.values(), key=lambda each: (each.replaced, each.entry.version, each.id))


def whole(revisions: Iterable[Revision], history: Revisions) -> Iterator[Revision]:
    """Each with its whole text. One whose earlier revisions have been lost is left out."""
    known: dict[str, str] = {}
    for revision in revisions:
        text = _text_of(revision, history, known)
        if text is not None:
            known = {revision.id: text}  # in order, each needs only the one before
            yield revision._replace(entry=replace(revision.entry, text=text, edit=None))


def _text_of(revision: Revision, history: Revisions, known: Mapping[str, str]) -> str | None:
    edits: list[tuple[Edit, str]] = []
    while (edit := revision.entry.edit) and revision.id not in known:
        edits.append((edit, revision.entry.text))
        if edit.base not in history or len(edits) > len(history):
            return None
        revision = history[edit.base]
    text = known.get(revision.id, revision.entry.text)
    for edit, added in reversed(edits):
        text = edit.apply(text, added)
    return text


def _reworded(lineage: Lineage, text: str, writer: str, now: int) -> Lineage:
    """A rival that says the same as the current wording is replaced along with it."""
    same = [each for each in lineage.rivals if checksum_in(each) == checksum_in(lineage.wording)]
    return lineage._replace(
        wording=wording_of(text, registers.next_stamp(stamp_in(lineage.wording), now)),
        writer=writer,
        device="",
        replaces=(lineage.wording, *same),
        rivals=tuple(each for each in lineage.rivals if each not in same),
    )


def _edit_after(entry: Entry, text: str) -> Edit | None:
    if BLENDED in entry.lineage.changed:
        return None
    return edit_between(entry.text, text, version_id(entry), entry.edit)
