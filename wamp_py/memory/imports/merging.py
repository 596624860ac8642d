"""Brings a backup's states into a store that may have some of them, by the one merge.

An import differs from a sync in three ways. It is a deliberate restore, so what was forgotten here
comes back. It must stay undoable, so the file's marks only bin. And it may be told to win.
"""

from collections.abc import Container, Sequence
from dataclasses import replace
from typing import cast

from wamp_py.memory.imports.batches import IMPORT
from wamp_py.memory.imports.step import ALREADY_HERE, FORGOTTEN_HERE, Step
from wamp_py.memory.store import history, marks, places, relations, spaces, states
from wamp_py.memory.store.schema import META
from wamp_py.memory.values import records, registers
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.mark import Mark, with_force
from wamp_py.memory.values.merge import (
    State,
    generation_of,
    in_generation,
    is_same,
    join,
    key_of,
    revived,
    unbinned,
)
from wamp_py.memory.values.records import Fields
from wamp_py.memory.values.relation import PROPERTIES, RelationState
from wamp_py.memory.values.space import SpaceState
from wamp_py.memory.values.versions import EntryState, archived, placed, revised, version_id


async def merge_space(step: Step, given: SpaceState | None = None) -> bool:
    """Make the step's space, or name it if it has no name. False if it is to stay deleted."""
    plan = step.plan
    stored = await spaces.find(plan, step.space)
    if stored and (stored.name or not (given and given.name)):
        return True
    if not given:
        await spaces.refuse_if_deleted(plan, step.space)
    elif step.options.skip_forgotten and await spaces.deletion(plan, step.space):
        step.skip(FORGOTTEN_HERE)
        return False
    space = given or SpaceState(step.space)
    if space.name:
        names = await spaces.names(plan)
        taken = {name.casefold() for other, name in names.items() if other != space.id}
        space = space._replace(name=spaces.free_name(space.name, taken))
        step.counts["spaces"] += 1
    await spaces.reopen(
        plan, space._replace(generation=max(space.generation, (stored or space).generation))
    )
    step.journal("named" if stored else "space", space.id)
    return True


async def merge_entries(step: Step, saved: Sequence[Fields]) -> list[str]:
    """Returns the ids that were left out."""
    plan = step.plan
    given = await _with_homes(step, saved)
    here = await states.find(plan, [key_of(state) for state in given])
    ids = [state.entry.id for state in given]
    hints = await plan.get_many(META, marks.hints_partition(step.space), ids)
    new, left_out = [], []
    for theirs in given:
        entry, ours = theirs.entry, here.get(key_of(theirs))
        if isinstance(ours, EntryState) and not ours.entry.binned_by:
            await _merge_entry(step, ours, theirs)
        elif entry.expires is not None and entry.expires <= step.now:
            step.skip("It has expired")
            left_out.append(entry.id)
        elif (entry.id in hints or _is_forgotten(ours)) and not step.admits_forgotten(entry):
            left_out.append(entry.id)
        elif isinstance(ours, EntryState):
            await step.change(ours, unbinned(_joined(step, ours, theirs), 0, step.now))
            step.counts["added"] += 1
        else:
            new.append(theirs)
    await step.add(new)
    return left_out


async def merge_relations(step: Step, saved: Sequence[Fields], in_file: Container[str]) -> None:
    """`in_file` has the ids of the file's entries, which a preview has not stored."""
    plan = step.plan
    await step.find([fields[end] for fields in saved for end in ("source", "target")])
    for fields in saved:
        theirs = records.relation_from(fields)
        ends = [await _wherever(step, ref) for ref in (theirs.source, theirs.target)]
        if not all(
            end or (step.is_preview and ref.id in in_file)
            for end, ref in zip(ends, theirs[:2], strict=True)
        ):
            step.skip("A relation joins entries that are not here")
            continue
        source, target = (
            end.ref if end else ref for end, ref in zip(ends, theirs[:2], strict=True)
        )
        theirs = theirs._replace(source=source, target=target)
        ours = (await states.find(plan, [key_of(theirs)])).get(key_of(theirs))
        # It was erased along with an end, and this import has brought that end back.
        is_wanted = step.options.replace or any(not e or e.batch == step.batch for e in ends)
        if isinstance(ours, RelationState):
            step.claimed.append(ours.id)
            await _change_relation(step, ours, _joined_relation(step, ours, theirs))
        elif (
            isinstance(ours, Mark)
            and ours.forgotten
            and not is_wanted
            and ours.generation >= theirs.generation
            and not _outlives(theirs, ours)
        ):
            step.skip("A relation was deleted here")
        else:
            added = revived(theirs, ours, step.now) if isinstance(ours, Mark) else theirs
            await relations.put(plan, added)
            step.journal("related", [added.ref, dict(added.stamps)])
            step.counts["relations"] += 1


async def merge_marks(step: Step, saved: Sequence[Fields]) -> None:
    given = [records.mark_from(fields) for fields in saved if fields["of"] != "space"]
    given = [with_force(mark, "bins") for mark in given]
    here = await states.find(step.plan, [key_of(mark) for mark in given])
    for mark in given:
        ours = here.get(key_of(mark))
        if ours is None:
            await marks.put(step.plan, [mark])
            step.journal("marked", key_of(mark))
        elif isinstance(ours, EntryState | RelationState) and not _is_binned(ours):
            # A higher generation here was restored on purpose. A lower one must not be dropped.
            binned = join(ours, mark._replace(generation=min(mark.generation, generation_of(ours))))
            if isinstance(binned, RelationState) and isinstance(ours, RelationState):
                await _change_relation(step, ours, binned)
            elif (
                isinstance(binned, EntryState)
                and isinstance(ours, EntryState)
                and binned.entry.binned_by
            ):
                await step.change(ours, binned)
                step.counts["removed"] += 1


async def send_to_bin(step: Step, ids: Sequence[str]) -> None:
    for state in await history.states_of(step.plan, await step.plan.entries(ids)):
        entry = placed(state.entry, step.now, binned_by=IMPORT.author)
        await step.change(state, state._replace(entry=entry))
        step.counts["removed"] += 1


async def _with_homes(step: Step, saved: Sequence[Fields]) -> list[EntryState]:
    """A record of format 1 does not say where its entry was made, so it is whatever has its id."""
    here = await step.find([fields["id"] for fields in saved if "clock" not in fields])
    given = []
    for fields in saved:
        entry, known = records.entry_from(fields)
        home = here[entry.id].home if entry.id in here and "clock" not in fields else entry.home
        if (
            "clock" not in fields
            and entry.successor
            and (later := await _wherever(step, entry.successor.ref))
        ):
            entry = replace(entry, successor=entry.successor._replace(ref=later.ref))
        if home != entry.home or entry.binned_by:
            entry = replace(entry, home=home, binned_by=None)
        given.append(EntryState(entry, known))
    return given


async def _merge_entry(step: Step, ours: EntryState, theirs: EntryState) -> None:
    if not theirs.history and replace(theirs.entry, batch=ours.entry.batch) == ours.entry:
        step.is_here(ours.entry.id)
        return
    joined = _joined(step, ours, theirs)
    is_updated = version_id(joined.entry) != version_id(ours.entry)
    if not is_same(joined, ours):
        await step.change(ours, joined)
        step.counts["revisions"] += len(joined.history) - len(ours.history) - is_updated
    if is_updated or joined.entry.space != ours.entry.space:
        step.counts["updated"] += 1
    elif version_id(theirs.entry) == version_id(ours.entry):
        step.is_here(ours.entry.id, ALREADY_HERE)
    else:
        step.is_here(ours.entry.id, "A later version is here, so the file's is in its history")


def _joined(step: Step, ours: EntryState, theirs: EntryState) -> EntryState:
    """In our generation, since dropping either side's text could not be undone."""
    joined = cast("EntryState", join(ours, in_generation(theirs, generation_of(ours))))
    return _overruled(joined, theirs.entry, step.now) if step.options.replace else joined


def _overruled(state: EntryState, wanted: Entry, now: int) -> EntryState:
    """The file's version becomes the newest, so that it wins on the other devices too."""
    entry, known = state
    if entry.text != wanted.text or registers.differences(entry, wanted):
        fields = registers.fields_from(registers.content_of(wanted))
        fields |= {"superseded_by": wanted.superseded_by, "superseded_at": wanted.superseded_at}
        after = revised(entry, IMPORT.author, now, writer=wanted.writer, text=wanted.text, **fields)
        lineage = after.lineage
        if after.text != entry.text:
            lineage = lineage._replace(replaces=(*lineage.replaces, *lineage.rivals), rivals=())
        known = {**{each.id: each for each in archived(entry, now, after)}, **known}
        entry = replace(after, lineage=lineage)
    return EntryState(
        entry if entry.space == wanted.space else placed(entry, now, space=wanted.space), known
    )


def _joined_relation(step: Step, ours: RelationState, theirs: RelationState) -> RelationState:
    theirs = in_generation(theirs, ours.generation)
    if theirs.stamps.get(PROPERTIES, 0) <= ours.stamps.get(PROPERTIES, 0):
        theirs = ours._replace(binned_by=theirs.binned_by, stamps=theirs.stamps)
    joined = cast("RelationState", join(ours, theirs))
    return unbinned(joined, 0, step.now) if step.options.replace and joined.binned_by else joined


async def _change_relation(step: Step, ours: RelationState, after: RelationState) -> None:
    if after != ours:
        earlier = records.relation_fields(ours.source.home, ours)
        await relations.put(step.plan, after, ours, undo=earlier)
        step.journal("related", [after.ref, dict(after.stamps)])
        step.counts["relations"] += 1


async def _wherever(step: Step, ref: Ref) -> Entry | None:
    """Format 1 names another entry by its id alone, though it may lie in another space."""
    if found := await places.find_one(step.plan, ref):
        return found
    for space in (step.space, *await step.space_names()):
        if found := (await places.occupants(step.plan, space, [ref.id])).get(ref.id):
            return found
    return None


def _outlives(relation: RelationState, mark: Mark) -> bool:
    """Whether it was restored or made again elsewhere, after the mark."""
    joined = join(relation, mark)
    return isinstance(joined, RelationState) and not joined.binned_by


def _is_binned(state: EntryState | RelationState) -> bool:
    return bool(state.entry.binned_by if isinstance(state, EntryState) else state.binned_by)


def _is_forgotten(state: State | None) -> bool:
    return state.forgotten if isinstance(state, Mark) else state is not None
