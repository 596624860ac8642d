"""Brings spaces, entries and relations into a store that may have some of them already."""

from collections.abc import Container, Hashable, Sequence
from dataclasses import replace

from wamp_py.memory import schema
from wamp_py.memory.bundles import forgotten_partition
from wamp_py.memory.call import now_ms
from wamp_py.memory.entry import Entry
from wamp_py.memory.history import Revision, revision_item, revision_of, revisions
from wamp_py.memory.relations import Relation, relation_items
from wamp_py.memory.schema import META, RELATIONS, REVISIONS
from wamp_py.memory.spaces import space_names
from wamp_py.memory.view import SPACES
from wamp_py.transfer.report import ALREADY_HERE
from wamp_py.transfer.step import Step


async def merge_space(step: Step, name: str | None = None) -> None:
    """Make the step's space, or give it a name if it has none. A name given here is kept."""
    plan, space = step.plan, step.plan.call.space
    stored = await plan.get(META, SPACES, space)
    if stored and (not name or "name" in stored):
        return
    await plan.ensure_space(space)
    step.journal("named" if stored else "space", space)
    if name:
        names = await space_names(plan)
        taken = {other.casefold() for each, other in names.items() if each != space}
        choices = (name, *(f"{name[:190]} ({number})" for number in range(2, len(taken) + 3)))
        free = next(choice for choice in choices if choice.casefold() not in taken)
        plan.put(META, schema.key(SPACES, space) | {"name": {"S": free}})
        step.counts["spaces"] += 1


async def add_entry(step: Step, entry: Entry, history: Sequence[Revision] = ()) -> None:
    await step.plan.put_entry(replace(entry, batch=step.batch))
    for revision in history:
        _put_revision(step, revision)
    step.counts.update(added=1, revisions=len(history))


async def merge_entries(step: Step, saved: Sequence[tuple[Entry, list[Revision]]]) -> list[str]:
    """Returns the ids that were left out."""
    plan = step.plan
    ids = [entry.id for entry, _ in saved]
    here = {entry.id: entry for entry in await plan.entries(ids)}
    forgotten = await plan.get_many(META, forgotten_partition(plan.call.space), ids)
    left_out = []
    for entry, history in saved:
        if entry.id in here:
            await _merge_versions(step, here[entry.id], entry, history)
        elif entry.expires is not None and entry.expires <= now_ms():
            step.skip("It has expired")
            left_out.append(entry.id)
        elif entry.id not in forgotten or step.admits_forgotten(entry):
            await add_entry(step, entry, history)
        else:
            left_out.append(entry.id)
    return left_out


async def merge_relations(step: Step, relations: Sequence[Relation], known: Container[str]) -> None:
    """`known` has the ids in this space that the file has given, stored yet or not."""
    plan, space = step.plan, step.plan.call.space
    ends = {end for each in relations for end in (each.source, each.target)}
    present = {entry.id for entry in await plan.entries(list(ends))}
    keys = [key for relation in relations for key in relation.sort_keys()]
    stored = await plan.get_many(RELATIONS, schema.partition(space), keys)
    for relation in relations:
        # An end in another space keeps its own half there, until the two meet again.
        halves = zip(
            (relation.source, relation.target), relation_items(space, relation), strict=True
        )
        wanted = [
            item for end, item in halves if end in present or (step.is_preview and end in known)
        ]
        if not wanted:
            step.skip("A relation joins entries that are not here")
        missing = [item for item in wanted if item["sk"]["S"] not in stored]
        for item in missing:
            plan.put(RELATIONS, item)
            step.journal("relations", item["sk"]["S"])
        step.counts["relations"] += bool(missing)


async def _merge_versions(step: Step, ours: Entry, theirs: Entry, history: list[Revision]) -> None:
    """One version becomes current, and every other ends up in the history, once."""
    if _identity(ours) == _identity(theirs) and not history:
        step.skip(ALREADY_HERE)
        return
    our_past = {_identity(each.entry) async for each in revisions(step.plan, ours.id)}
    their_past = {_identity(each.entry) for each in history}
    differs = _identity(ours) != _identity(theirs)
    # A version that came from the other one is later, whatever the two clocks said.
    they_win = differs and (
        step.options.replace
        or (_identity(ours) in their_past, *_age(theirs))
        > (_identity(theirs) in our_past, *_age(ours))
    )
    offered = [*history, *([] if they_win else [revision_of(theirs, ours.updated)])]
    had = {*our_past, _identity(ours)}
    new = [revision for revision in offered if _identity(revision.entry) not in had]
    for revision in new:
        _put_revision(step, revision)
    step.counts["revisions"] += len(new)
    if they_win:
        # The number must rise, or a write that expects our version would succeed.
        version = max(theirs.version, ours.version + 1)
        embedding = ours.embedding if ours.text == theirs.text else None
        winner = replace(theirs, version=version, batch=ours.batch, embedding=embedding)
        await step.plan.put_entry(winner, over=ours)
        same = (each.replaced for each in history if _identity(each.entry) == _identity(ours))
        displaced = revision_of(ours, next(same, max(theirs.updated, ours.updated)))
        _put_revision(step, displaced, became=version)
        step.counts["updated"] += 1
    else:
        step.skip(
            "A later version is here, so the file's is in its history" if differs else ALREADY_HERE
        )
    if they_win or new:
        step.journal("merged", ours.id)


def _identity(entry: Entry) -> Hashable:
    """Not the version's number, which merging may have raised on one device only."""
    return entry.text, entry.tags, entry.updated, entry.pinned, entry.superseded_by


def _age(entry: Entry) -> tuple[int, int, str]:
    """Ties are broken the same way on both devices."""
    return entry.updated, entry.version, repr(_identity(entry))


def _put_revision(step: Step, revision: Revision, became: int | None = None) -> None:
    """Marked with the batch and, if the import displaced it, the version that took its place."""
    item = revision_item(revision)
    item["revision"]["M"]["batch"] = {"S": step.batch}
    if became is not None:
        item["revision"]["M"]["became"] = {"N": str(became)}
    step.plan.put(REVISIONS, item)
