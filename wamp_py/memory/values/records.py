"""States as plain JSON, as docs/import-export.md specifies them for backups.

A record has plain fields, and a `clock` with whatever merging needs and cannot work out from
those. Most entries need none.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from wamp_py.memory.values import clocks, implied
from wamp_py.memory.values.entry import BACKED_UP, Entry, Ref, checksum, checksum_in
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.merge import State
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.space import SpaceState
from wamp_py.memory.values.versions import (
    EntryState,
    Revision,
    oldest_first,
    rewritten_outside,
    whole,
)

Fields = dict[str, Any]

# Characters of history that an entry's record spells out. The rest follows in `history` records.
SPELT_OUT = 2**20
REVISIONS_A_RECORD = 200
_LISTS = [name for name, kind in BACKED_UP.items() if kind == "strings"]


def entry_records(state: EntryState) -> Iterator[tuple[str, Fields]]:
    """The kind and fields of each record: the entry's, then any that continue its history."""
    # Whoever imports it becomes its holder.
    entry, history = state
    if entry.holders or entry.repeated:
        entry = replace(entry, holders=(), repeated=0)
    ordered = oldest_first(history)
    spelt: list[Revision] = []
    room = SPELT_OUT
    for revision in whole(ordered, history):
        if (room := room - len(revision.entry.text)) < 0:
            break
        spelt.append(revision)
    done = {revision.id for revision in spelt}
    rest = [revision for revision in ordered if revision.id not in done] if room < 0 else []
    about: Fields = {"space": entry.space, "id": entry.id}
    fields = about | _version_fields(entry)
    if spelt:
        fields["revisions"] = [_revision_fields(revision) for revision in spelt]
    if rest or not _is_implied(EntryState(entry, history), fields):
        fields["clock"] = clocks.of_entry(entry)
        for revision, written in zip(spelt, fields.get("revisions", ()), strict=True):
            written["clock"] = clocks.of_revision(history[revision.id])
    yield "entry", fields
    for start in range(0, len(rest), REVISIONS_A_RECORD):
        some = rest[start : start + REVISIONS_A_RECORD]
        yield "history", about | {"revisions": [_stored_revision_fields(each) for each in some]}


def entry_from(fields: Fields) -> EntryState:
    """The inverse of `entry_records`, once the later records' revisions are added to the first."""

    def version(written: Fields) -> Entry:
        known = {n: value for n, value in written.items() if n in BACKED_UP and value is not None}
        known.setdefault("text", written.get("added"))
        known.setdefault("created", fields["created"])
        known.setdefault("editor", known.setdefault("author", "import"))
        known |= {name: tuple(known[name]) for name in _LISTS if name in known}
        return Entry(id=fields["id"], space=fields["space"], **known)

    entry, given = version(fields), fields.get("revisions", ())
    if not given and "clock" not in fields:
        return EntryState(entry, {})
    revisions = [
        Revision(str(number), version(written), written["replaced"], written.get("merged_from"))
        for number, written in enumerate(given)
    ]
    if "clock" not in fields or not all("clock" in written for written in given):
        spelt = [each for each, written in zip(revisions, given, strict=True) if "text" in written]
        return implied.with_lineage(entry, spelt).state
    history = {}
    for revision, written in zip(revisions, given, strict=True):
        revision = clocks.into_revision(revision, written["clock"])
        if "text" in written and (edit := revision.entry.edit):
            added = edit.added(written["text"])
            revision = revision._replace(entry=replace(revision.entry, text=added))
        history[revision.id] = revision
    entry = replace(entry, **clocks.entry_fields(entry, fields["clock"]))
    if checksum_in(entry.lineage.wording) != checksum(entry.text):  # the file was edited by hand
        entry = rewritten_outside(entry, "import", text=True, content=False)
    return EntryState(entry, history)


def relation_fields(space: str, relation: RelationState) -> Fields:
    fields = {"space": space, "source": relation.source.id, "target": relation.target.id}
    fields |= {
        name: getattr(relation, name) for name in ("type", "properties", "created", "author")
    }
    return fields | _present(clock=clocks.of_relation(relation, space))


def relation_from(fields: Fields, home_of: Callable[[str], str] | None = None) -> RelationState:
    """`home_of` finds an end's home where the record does not say. By default it is `space`."""
    source, target = (
        Ref(home_of(id_) if home_of else fields["space"], id_)
        for id_ in (fields["source"], fields["target"])
    )
    details = fields.get("properties", {}), fields["created"], fields.get("author", "import")
    relation = RelationState(source, target, fields["type"], *details)
    return clocks.into_relation(relation, fields.get("clock", {}))


def space_fields(space: SpaceState) -> Fields:
    return {"id": space.id} | _present(name=space.name, clock=clocks.of_space(space))


def space_from(fields: Fields) -> SpaceState:
    return SpaceState(fields["id"], fields.get("name"), **fields.get("clock", {}))


def mark_fields(mark: Mark) -> Fields:
    about = {"of": mark.subject, "space": mark.ref.home, "id": mark.ref.id, "at": mark.at}
    return about | _present(clock=clocks.of_mark(mark))


def mark_from(fields: Fields) -> Mark:
    ref = Ref(fields["space"], fields["id"])
    return clocks.mark_from(fields["of"], ref, fields["at"], fields.get("clock", {}))


def to_json(state: State) -> Fields:
    """Any state as one object, binned or not, with its history as it is stored."""
    match state:
        case EntryState(entry, history):
            return {
                "kind": "entry",
                "space": entry.space,
                "id": entry.id,
                **_version_fields(entry),
                "clock": clocks.of_entry(entry),
                "revisions": [_stored_revision_fields(each) for each in history.values()],
            }
        case RelationState():
            return {"kind": "relation", **relation_fields(state.source.home, state)}
        case SpaceState():
            return {"kind": "space", **space_fields(state)}
    return {"kind": "mark", **mark_fields(state)}


def from_json(fields: Fields) -> State:
    """Of fields that `record_checks.checked` has passed."""
    return _READERS[fields["kind"]](fields)


_READERS: Mapping[str, Callable[[Fields], State]] = {
    "entry": entry_from,
    "relation": relation_from,
    "space": space_from,
    "mark": mark_from,
}


def _is_implied(state: EntryState, fields: Fields) -> bool:
    """Whether the fields without a clock would be read back as this state."""
    entry, history = state
    if not history:
        return not clocks.of_entry(entry)
    read = entry_from(fields)
    return read.entry == replace(entry, batch=None) and read.history.keys() == history.keys()


def _revision_fields(revision: Revision) -> Fields:
    about = {"replaced": revision.replaced} | _present(merged_from=revision.merged_from)
    return _version_fields(revision.entry) | about


def _stored_revision_fields(revision: Revision) -> Fields:
    fields = _revision_fields(revision) | {"clock": clocks.of_revision(revision)}
    if revision.entry.edit:
        fields["added"] = fields.pop("text")
    return fields


def _version_fields(entry: Entry) -> Fields:
    """Without what is false, absent or an empty list."""
    fields = {name: getattr(entry, name) for name in BACKED_UP}
    fields["extra"] = dict(entry.extra) or None
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in fields.items()
        if value is not None and value is not False and value != ()
    }


def _present(**members: Any) -> Fields:
    return {name: value for name, value in members.items() if value}
