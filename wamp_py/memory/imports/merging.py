"""Brings a backup's states into a store that may have some of them, by the one merge.

An import differs from a sync in three ways. It is a deliberate restore, so what was forgotten here
comes back. It must stay undoable, so the file's marks only bin. And it may be told to win.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from wamp_py.language.secrets import MASK, mask_json
from wamp_py.memory.call import IMPORT
from wamp_py.memory.imports import relating
from wamp_py.memory.imports.step import ALREADY_HERE, FORGOTTEN_HERE, Step
from wamp_py.memory.store import format1, history, marks, spaces, states
from wamp_py.memory.values import records
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.mark import Mark, with_reach
from wamp_py.memory.values.merge import (
    L,
    State,
    generation_of,
    in_generation_of,
    is_same,
    join,
    key_of,
    unbinned,
)
from wamp_py.memory.values.records import Fields
from wamp_py.memory.values.registers import SPACE
from wamp_py.memory.values.relation import RelationState
from wamp_py.memory.values.space import SpaceState
from wamp_py.memory.values.versions import EntryState, archived, placed, returned_to, version_id


async def merge_space(step: Step, given: SpaceState | None, taken: set[str]) -> SpaceState | None:
    """Make the step's space, or name it if it has no name. None if it is to stay deleted.

    `taken` has the other spaces' names, in their folded case.
    """
    plan = step.plan
    stored = await spaces.find(plan, step.space)
    if stored and (stored.name or not (given and given.name)):
        return stored
    if not given:
        await spaces.refuse_if_deleted(plan, step.space)
    elif step.options.skip_forgotten and await spaces.deletion(plan, step.space):
        step.skip(FORGOTTEN_HERE)
        return None
    space = given or SpaceState(step.space)
    if space.name:
        space = space._replace(name=spaces.free_name(space.name, taken))
        step.counts["spaces"] += 1
    generation = max(space.generation, (stored or space).generation)
    await spaces.reopen(plan, space._replace(generation=generation))
    step.journal("named" if stored else "space", space.id)
    return space


async def merge_entries(step: Step, saved: Sequence[Fields]) -> list[str]:
    """Returns the ids that were left out."""
    plan = step.plan
    given = await _with_homes(step, saved)
    here = await states.find(plan, [key_of(state) for state in given])
    ids = [state.entry.id for state in given]
    hints = set(await format1.forgotten_ids(plan, step.space, ids))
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


async def merge_marks(step: Step, saved: Sequence[Fields]) -> None:
    given = [records.mark_from(fields) for fields in saved if fields["of"] != "space"]
    given = [with_reach(mark, "bins") for mark in given]
    here = await states.find(step.plan, [key_of(mark) for mark in given])
    for mark in given:
        ours = here.get(key_of(mark))
        if ours is None:
            await marks.put(step.plan, [mark])
            step.journal("marked", key_of(mark))
        elif isinstance(ours, RelationState) and not ours.binned_by:
            await relating.change(step, ours, _marked(ours, mark))
        elif isinstance(ours, EntryState) and not ours.entry.binned_by:
            after = _marked(ours, mark)
            if after.entry.binned_by:
                await step.change(ours, after)
                step.counts["removed"] += 1


async def send_to_bin(step: Step, ids: Sequence[str]) -> None:
    for state in await history.states_of(step.plan, await step.plan.entries(ids)):
        entry = placed(state.entry, step.now, binned_by=IMPORT.author)
        await step.change(state, state._replace(entry=entry))
        step.counts["removed"] += 1


async def _with_homes(step: Step, saved: Sequence[Fields]) -> list[EntryState]:
    """Records without clocks, and rows of a table, do not say where an entry was made.

    So such a record is whatever has its id, and an entry made of such a row is its record.
    """
    here = await step.find([fields["id"] for fields in saved])
    given = []
    for fields in saved:
        entry, known = records.entry_from(fields)
        ours = here.get(entry.id)
        if ours and ours.home != entry.home:
            is_its_row = (ours.author, ours.created) == (IMPORT.author, entry.created)
            if "clock" not in fields or (
                is_its_row and not await states.find(step.plan, [("entry", entry.ref)])
            ):
                entry = replace(entry, home=ours.home)
        if "clock" in fields:
            entry = replace(entry, binned_by=None)
        else:
            successor = entry.successor
            is_as_stored = entry.id in here and here[entry.id].successor == successor
            if successor and not is_as_stored and (later := await step.wherever(successor.ref)):
                entry = replace(entry, successor=successor._replace(ref=later.ref))
        given.append(EntryState(entry, known))
    return given


async def _merge_entry(step: Step, ours: EntryState, theirs: EntryState) -> None:
    theirs = _held_like(theirs, ours)
    if (not theirs.history and theirs.entry == ours.entry) or _is_masked(theirs.entry, ours.entry):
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
    joined = cast("EntryState", join(ours, in_generation_of(_held_like(theirs, ours), ours)))
    # Such an entry came from a table that named a space which was not here.
    has_no_place = ours.entry.space != ours.entry.home and SPACE not in joined.entry.lineage.stamps
    if has_no_place and joined.entry.space != theirs.entry.space:
        joined = joined._replace(entry=placed(joined.entry, step.now, space=theirs.entry.space))
    wins = step.options.replace or _is_masked(ours.entry, theirs.entry)
    return _overruled(joined, theirs.entry, step.now) if wins else joined


def _is_masked(copy: Entry, real: Entry) -> bool:
    """Whether `copy` is only what an import made of `real` when it masked the secrets."""
    said, meant = ([each.text, each.metadata] for each in (copy, real))
    is_an_imports = copy.updated == real.updated or copy.writer == IMPORT.author
    return is_an_imports and said != meant and MASK in repr(said) and said == mask_json(meant)


def _held_like(theirs: EntryState, ours: EntryState) -> EntryState:
    """A backup does not say who holds an entry."""
    held = {name: getattr(ours.entry, name) for name in ("batch", "holders", "repeated")}
    return theirs._replace(entry=replace(theirs.entry, **held))


def _overruled(state: EntryState, wanted: Entry, now: int) -> EntryState:
    """The file's version becomes the newest, so that it wins on the other devices too."""
    entry, known = state
    if after := returned_to(entry, wanted, IMPORT.author, now):
        known = {**{each.id: each for each in archived(entry, now, after)}, **known}
        entry = after
    if entry.space != wanted.space:
        entry = placed(entry, now, space=wanted.space)
    return EntryState(entry, known)


def _marked(ours: L, mark: Mark) -> L:
    """A higher generation here was restored on purpose. A lower one must not be dropped."""
    generation = min(mark.generation, generation_of(ours))
    return cast("L", join(ours, mark._replace(generation=generation, continues=0)))


def _is_forgotten(state: State | None) -> bool:
    return state.forgotten if isinstance(state, Mark) else state is not None
