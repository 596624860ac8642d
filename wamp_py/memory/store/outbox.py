"""Notes for whatever follows memory, written in the same transaction as the change.

A note only names what changed. Whoever acts on it reads what memory holds by then, so notes can be
acted on twice, in any order and by any process, and a crash loses nothing.
"""

import json
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from wamp_py.memory.changes import (
    Change,
    EntryChange,
    MarkChange,
    RelationChange,
    SpaceChange,
    TableChange,
)
from wamp_py.memory.store import format1, relations, schema, spaces
from wamp_py.memory.store.items import json_value
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.schema import ENTRIES, META, RELATIONS, Item
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Ref, new_id
from wamp_py.memory.values.merge import Key, key_of
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.space import space_ref
from wamp_py.memory.values.versions import BLENDED, version_id

FOLLOWERS = "mirrors"  # a partition of `app_meta`: each follower's label
NAMES_A_NOTE = 100

Ends = tuple[str, str, str]  # a relation's source, target and type
# What a follower is told of: ids in spaces, those with relations, or the keys of states.
Interest = Literal["entries", "graph", "states"]


class Step(NamedTuple):
    """How an entry has changed, for a follower that has the version before."""

    number: int  # of that version
    follows: str  # its id
    revisions: Sequence[str]  # the ids of those that its history has gained

    def along_with(self, other: "Step") -> "Step":
        number, follows = min(self[:2], other[:2])
        return Step(number, follows, sorted({*self.revisions, *other.revisions}))


class Note(NamedTuple):
    space: str = ""
    entries: Sequence[str] = ()
    relations: Sequence[Ends] = ()
    keys: Sequence[Key] = ()
    erased_at: int = 0  # if it tells of an erasure, when that was made here
    steps: Mapping[Key, Step] = {}  # for those of `keys` that need not be sent whole

    def without(self, keys: Container[Key]) -> "Note":
        return self._replace(keys=[key for key in self.keys if key not in keys])


EVERYTHING = Note()


def partition(follower: str) -> str:
    return f"owed#{follower}"


def add(plan: Plan, follower: str, notes: Iterable[Note]) -> None:
    for note in notes:
        key = schema.key(partition(follower), new_id(plan.now))
        steps = {"steps": json_value(list(note.steps.items()))} if note.steps else {}
        plan.put(META, key | {"owed": json_value(note[: 5 if note.keys else 3])} | steps)


def from_item(item: Item) -> Note:
    note = Note(*json.loads(item["owed"]["S"]))
    steps = json.loads(item["steps"]["S"]) if "steps" in item else ()
    return note._replace(
        steps={(subject, Ref(*ref)): Step(*step) for (subject, ref), step in steps},
        entries=tuple(note.entries),
        relations=tuple((source, target, kind) for source, target, kind in note.relations),
        keys=tuple((subject, Ref(*ref)) for subject, ref in note.keys),
    )


def in_notes(space: str, entries: Iterable[str], relations: Iterable[Ends] = ()) -> list[Note]:
    ids, ends = list(dict.fromkeys(entries)), list(dict.fromkeys(relations))
    return [
        Note(space, ids[start : start + NAMES_A_NOTE], ends[start : start + NAMES_A_NOTE])
        for start in range(0, max(len(ids), len(ends)), NAMES_A_NOTE)
    ]


def keys_in_notes(keys: Iterable[Key], erased_at: int = 0) -> list[Note]:
    listed = list(dict.fromkeys(keys))
    return [
        Note(keys=listed[start : start + NAMES_A_NOTE], erased_at=erased_at)
        for start in range(0, len(listed), NAMES_A_NOTE)
    ]


def ends_of(relation: RelationState) -> Ends:
    return relation.source.id, relation.target.id, relation.type


async def followers(view: View) -> dict[str, Interest]:
    """All that the store has, whether or not this process was told of them."""
    return {
        name: item.get("interest", {}).get("S") or format1.interest_of(name)
        for item in await view.all(META, FOLLOWERS)
        for name in [item["sk"]["S"]]
    }


async def label(view: View, follower: str) -> str:
    """What it registered with; empty if it has not."""
    item = await view.get(META, FOLLOWERS, follower)
    return item["label"]["S"] if item else ""


def register(plan: Plan, follower: str, interest: Interest, label: str) -> None:
    about = {"label": {"S": label}, "interest": {"S": interest}}
    plan.put(META, schema.key(FOLLOWERS, follower) | about)
    add(plan, follower, [EVERYTHING])


def unregister(plan: Plan, follower: str) -> None:
    plan.delete(META, FOLLOWERS, follower)


def remove(plan: Plan, follower: str, names: Iterable[str]) -> None:
    for name in names:
        plan.delete(META, partition(follower), name)


async def waiting(view: View, follower: str, limit: int | None = None) -> dict[str, Note]:
    pk = partition(follower)
    items = await (view.first(limit, META, pk) if limit else view.all(META, pk))
    return {item["sk"]["S"]: from_item(item) for item in items}


async def everything(view: View, *, with_relations: bool) -> list[Note]:
    """`EVERYTHING`, spelt out for a follower of spaces."""
    notes = []
    for space in await spaces.names(view):
        pk = schema.partition(space)
        notes += in_notes(space, [item["sk"]["S"] async for item in view.query(ENTRIES, pk)])
        if with_relations:
            halves = relations.halves_in(await view.all(RELATIONS, pk))
            notes += in_notes(space, (), (ends_of(half.relation) for half in halves))
    return notes


async def is_synced(view: View) -> bool:
    return "states" in (await followers(view)).values()


async def note_changes(plan: Plan) -> None:
    if not any(map(changed_key, plan.changes)):
        return
    for follower, interest in (await followers(plan)).items():
        if interest == "states":
            add(plan, follower, _of_states(plan, follower))
        else:
            add(plan, follower, await _of_spaces(plan, with_relations=interest == "graph"))


def changed_key(change: Change) -> Key | None:
    match change:
        case EntryChange():
            return "entry", change.ref
        case RelationChange():
            return key_of(change.relation)
        case MarkChange():
            return key_of(change.mark)
        case SpaceChange():
            return "space", space_ref(change.space)
    return None


def _of_states(plan: Plan, follower: str) -> list[Note]:
    seen = [each for each in plan.changes if not _is_local(plan, each)]
    known = plan.known_to.get(follower, set()) - plan.amended
    keys = [key for key in map(changed_key, seen) if key and key not in known]
    is_erasure = (
        plan.call.caller.kind == "person"
        and not plan.known_to
        and any(isinstance(each, MarkChange) for each in plan.changes)
    )
    if is_erasure:  # While it is held back, it stands for the earlier notes of its keys too.
        return keys_in_notes(keys, plan.now)
    if any(isinstance(each, TableChange) for each in plan.changes):  # A raw write skips history.
        return keys_in_notes(keys)
    steps: dict[Key, Step | None] = {
        ("entry", change.ref): _step(plan, change)
        for change in seen
        if isinstance(change, EntryChange) and ("entry", change.ref) not in known
    }
    return [
        note._replace(steps={key: step for key in note.keys if (step := steps.get(key))})
        for note in keys_in_notes(keys)
    ]


def _is_local(plan: Plan, change: Change) -> bool:
    """Every copy makes its own vectors, and works out for itself which entry supersedes which."""
    if not isinstance(change, EntryChange):
        return False
    before, after = plan.replaced.get(change.ref), change.entry
    if not before or before.superseded_by == after.superseded_by or plan.archived[change.ref]:
        return change.event == "embedded"
    chain = {"superseded_by": after.superseded_by, "superseded_at": after.superseded_at}
    return replace(before, **chain) == after  # type: ignore[arg-type]


def _step(plan: Plan, change: EntryChange) -> Step | None:
    """None if the entry is new, or any of it was erased. No other copy need have had a blend."""
    before, after = plan.replaced.get(change.ref), change.entry
    if not before or change.event == "erased" or BLENDED in before.lineage.changed:
        return None
    if (before.lineage.generation, before.expunged) != (after.lineage.generation, after.expunged):
        return None
    return Step(before.version, version_id(before), plan.archived[change.ref])


async def _of_spaces(plan: Plan, *, with_relations: bool) -> list[Note]:
    ids: dict[str, list[str]] = defaultdict(list)
    ends: dict[str, list[Ends]] = defaultdict(list)
    for change in plan.changes:
        if isinstance(change, EntryChange):
            ids[change.space].append(change.ref.id)
            if with_relations and change.event in ("restored", "put_back", "moved_in"):
                ends[change.space] += map(ends_of, await relations.of_entries(plan, [change.entry]))
        elif with_relations and isinstance(change, RelationChange):
            ends[change.space].append(ends_of(change.relation))
    return [note for space in {**ids, **ends} for note in in_notes(space, ids[space], ends[space])]
