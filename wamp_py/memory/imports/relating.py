"""Brings a file's relations into a store that may have them, or may have deleted them."""

from collections.abc import Container, Sequence
from typing import cast

from wamp_py.memory.call import IMPORT
from wamp_py.memory.imports.step import ROWS, Step
from wamp_py.memory.store import relations, states
from wamp_py.memory.values import records
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.merge import in_generation_of, join, key_of, revived, unbinned
from wamp_py.memory.values.records import Fields
from wamp_py.memory.values.registers import BINNED, restamped
from wamp_py.memory.values.relation import PROPERTIES, RelationState


async def merge_relations(step: Step, saved: Sequence[Fields], in_file: Container[str]) -> None:
    """`in_file` has the ids of the file's entries, which a preview has not stored."""
    await step.find([fields[end] for fields in saved for end in ("source", "target")])
    for theirs in map(records.relation_from, saved):
        source, target = await step.wherever(theirs.source), await step.wherever(theirs.target)
        if source and target:
            theirs = theirs._replace(source=source.ref, target=target.ref)
            await _merge(step, theirs, has_new_end=step.batch in (source.batch, target.batch))
        elif step.is_preview and all(
            found or end.id in in_file
            for found, end in ((source, theirs.source), (target, theirs.target))
        ):
            step.counts["relations"] += 1
        else:
            step.skip("A relation joins entries that are not here")


async def bin_all_but(
    step: Step, ids: Sequence[str], kept: Container[tuple[str, ...]], among: Container[str]
) -> Sequence[str]:
    """Bin the imported relations from these entries to one `among`, unless they are `kept`.

    Returns the ids that are left for another step.
    """
    some = await step.find(ids[:ROWS])
    for ours in await relations.of_entries(step.plan, list(some.values())):
        name = ours.source.id, ours.target.id, ours.type
        is_ours = ours.author == IMPORT.author and name[0] in some and name[1] in among
        if is_ours and name not in kept and not ours.binned_by:
            if step.room < ROWS // 2 and not step.is_preview:
                return ids
            stamps = restamped(ours.stamps, [BINNED], step.now)
            with step.uncounted():
                await change(step, ours, ours._replace(binned_by=IMPORT.author, stamps=stamps))
            step.counts["unlinked"] += 1
    return ids[ROWS:]


async def change(step: Step, ours: RelationState, after: RelationState) -> None:
    if after != ours:
        earlier = records.relation_fields(ours.source.home, ours)
        await relations.put(step.plan, after, ours, undo=earlier)
        _note(step, after)


async def _merge(step: Step, theirs: RelationState, *, has_new_end: bool) -> None:
    """One that was erased along with an end comes back when the import brings that end back."""
    ours = (await states.find(step.plan, [key_of(theirs)])).get(key_of(theirs))
    if isinstance(ours, RelationState):
        step.claimed.append(ours.id)
        await change(step, ours, _joined(step, ours, theirs))
        return
    if isinstance(ours, Mark):
        if _stays_deleted(theirs, ours) and not (has_new_end or step.options.replace):
            step.skip("A relation was deleted here")
            return
        theirs = revived(theirs, ours, step.now)
    await relations.put(step.plan, theirs)
    _note(step, theirs)


def _joined(step: Step, ours: RelationState, theirs: RelationState) -> RelationState:
    """Of two sets of properties with the same stamp, or with none, ours stays."""
    is_a_link, theirs = not theirs.binned_by, in_generation_of(theirs, ours)
    if theirs.stamps.get(PROPERTIES, 0) <= ours.stamps.get(PROPERTIES, 0):
        theirs = ours._replace(binned_by=theirs.binned_by, stamps=theirs.stamps)
    joined = cast("RelationState", join(ours, theirs))
    # One that an import took out is back in the file.
    is_back = step.options.replace or (ours.binned_by == IMPORT.author and is_a_link)
    return unbinned(joined, 0, step.now) if is_back and joined.binned_by else joined


def _stays_deleted(theirs: RelationState, ours: Mark) -> bool:
    """Unless the other device restored it or made it again, after the mark."""
    joined = join(theirs, ours)
    return ours.forgotten and not (isinstance(joined, RelationState) and not joined.binned_by)


def _note(step: Step, relation: RelationState) -> None:
    step.journal("related", [relation.ref, dict(relation.stamps)])
    step.counts["relations"] += 1
