"""The `clock` of each kind of value: what merging needs beside its plain fields, as JSON.

Items and backups hold the same object. A member that has its usual value is left out.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from wamp_py.memory.values.edits import Edit
from wamp_py.memory.values.entry import Entry, Lineage, Ref, Successor
from wamp_py.memory.values.mark import Mark, Subject
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.space import SpaceState
from wamp_py.memory.values.versions import Origin, Revision

Members = dict[str, Any]

_LISTS = ("replaces", "rivals", "changed")


def of_entry(entry: Entry) -> Members:
    """Empty for an entry that has never changed."""
    lineage, first = entry.lineage, entry.first_lineage()
    clock = {} if lineage == first else _unusual(lineage._asdict(), first._asdict())
    usual = entry.superseded_by and ((entry.home, entry.superseded_by), entry.superseded_at)
    members = {
        "home": entry.home != entry.space and entry.home,
        "homes": dict(entry.homes),
        "successor": entry.successor != usual and entry.successor,
        "binned_by": entry.binned_by,
        "edit": entry.edit,
        "holders": entry.holders,
        "repeated": entry.repeated,
        "expunged": entry.expunged,
    }
    return clock | {name: value for name, value in members.items() if value}


def entry_fields(entry: Entry, clock: Members) -> dict[str, Any]:
    """The fields that `clock` sets on an entry that was read without it."""
    given = {name: clock[name] for name in Lineage._fields if name in clock}
    given |= {name: tuple(given[name]) for name in _LISTS if name in given}
    edit = clock.get("edit")
    return {
        "lineage": entry.lineage._replace(**given),
        "home": clock.get("home", entry.space),
        "homes": clock.get("homes", {}),
        "successor": _successor(clock.get("successor")),
        "binned_by": clock.get("binned_by"),
        "edit": edit and Edit(edit[0], tuple(map(tuple, edit[1])), edit[2]),
        "holders": tuple(clock.get("holders", ())),
        "repeated": clock.get("repeated", 0),
        "expunged": tuple(clock.get("expunged", ())),
    }


def of_revision(revision: Revision) -> Members:
    """In full, since a revision that is kept as an edit has no text to work a wording out from."""
    more = {"edit": revision.entry.edit, "origins": revision.origins or None}
    members = revision.entry.lineage._asdict() | more
    return {"id": revision.id} | _unusual(members, Lineage()._asdict())


def into_revision(revision: Revision, clock: Members) -> Revision:
    entry = replace(revision.entry, **entry_fields(revision.entry, clock))
    origins = tuple(Origin(Ref(*ref), generation) for ref, generation in clock.get("origins", ()))
    return revision._replace(id=clock["id"], entry=entry, origins=origins)


def of_relation(relation: RelationState, space: str) -> Members:
    given = {"homes": [relation.source.home, relation.target.home], **_merging(relation)}
    return _unusual(given, {"homes": [space, space], **RelationState._field_defaults})


def into_relation(relation: RelationState, clock: Members) -> RelationState:
    if not clock:
        return relation
    source, target = clock.get("homes", (relation.source.home, relation.target.home))
    return relation._replace(
        source=Ref(source, relation.source.id),
        target=Ref(target, relation.target.id),
        **{name: clock[name] for name in _merging(relation) if name in clock},
    )


def of_space(space: SpaceState) -> Members:
    return _unusual(
        {"stamp": space.stamp, "generation": space.generation}, {"stamp": 0, "generation": 1}
    )


def of_mark(mark: Mark) -> Members:
    given = {name: getattr(mark, name) for name in Mark._field_defaults}
    return _unusual({"force": mark.reach} | given, {"force": "erases", **Mark._field_defaults})


def mark_from(subject: Subject, ref: Ref, at: int, clock: Members) -> Mark:
    mark = Mark(subject, ref, clock.get("force", "erases"), at)
    plain = "generation", "continues", "forgotten", "seen", "repeated"
    return mark._replace(
        **{name: clock[name] for name in plain if name in clock},
        holders=tuple(clock.get("holders", ())),
        reviewed=tuple(clock.get("reviewed", ())),
        versions=tuple(clock.get("versions", ())),
        successor=_successor(clock.get("successor")),
        predecessors=tuple(Ref(*each) for each in clock.get("predecessors", ())),
    )


def _merging(relation: RelationState) -> Members:
    return {name: getattr(relation, name) for name in RelationState._field_defaults}


def _successor(written: Any) -> Successor | None:
    return Successor(Ref(*written[0]), written[1]) if written else None


def _unusual(members: Mapping[str, Any], usual: Mapping[str, Any]) -> Members:
    return {name: value for name, value in members.items() if value != usual.get(name)}
