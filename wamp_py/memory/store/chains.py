"""Keeps each entry's `superseded_by` true as the facts after it are forgotten and restored."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from wamp_py.memory.store import entries, marks, places
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.succession import InChain, is_newer, superseded_by


async def repair_successors(plan: Plan) -> list[Entry]:
    """Rewrite the entries that the plan has affected. Returns those that are current again."""
    known: dict[Ref, Entry | Mark] = {}
    wanted, affected = set(plan.broken_chains), set[Ref]()
    while wanted:  # back through what has been forgotten, to the entries that rest on it
        affected |= wanted
        known |= (found := await _find(plan, wanted))
        forgotten = filter(_is_forgotten, found.values())
        wanted = {ref for each in forgotten for ref in each.predecessors} - affected
    present = [ref for ref, each in known.items() if not _is_forgotten(each)]
    await _read_on(plan, known, present)
    links = {ref: InChain(_is_forgotten(each), each.successor) for ref, each in known.items()}
    current_again = []
    for ref in sorted(present):
        if isinstance(entry := known[ref], Entry):
            step = superseded_by(ref, links)
            by, at = (step.ref.id, step.at) if step else (None, None)
            if (by, at) != (entry.superseded_by, entry.superseded_at):
                after = await entries.put(
                    plan, replace(entry, superseded_by=by, superseded_at=at), entry
                )
                current_again += [] if by else [after]
    plan.broken_chains.clear()
    return current_again


async def earlier(view: View, later: Sequence[Entry]) -> list[Entry]:
    """The entries that these superseded, and those they did, nearest first, binned ones too."""
    seen = {entry.ref for entry in later}
    level: dict[Ref, Entry | Mark] = {entry.ref: entry for entry in later}
    found = []
    while level:
        hints = [ref for each in level.values() for ref in each.predecessors if ref not in seen]
        level = {
            ref: each
            for ref, each in (await _find(view, hints)).items()
            if each.successor and each.successor.ref in level
        }
        seen.update(level)
        found += [each for each in level.values() if isinstance(each, Entry)]
    return found


async def _read_on(view: View, known: dict[Ref, Entry | Mark], starts: Sequence[Ref]) -> None:
    """Add to `known` each start's chain, up to a newer entry that has not been forgotten."""
    walks, passed = {(start, start) for start in starts}, set[tuple[Ref, Ref]]()
    while walks:
        passed |= walks
        steps = {(start, after.ref) for start, at in walks if (after := known[at].successor)}
        known |= await _find(view, {at for _, at in steps} - known.keys())
        walks = {
            (start, at)
            for start, at in steps - passed
            if at in known and (_is_forgotten(known[at]) or not is_newer(at, start))
        }


async def _find(view: View, refs: Iterable[Ref]) -> dict[Ref, Entry | Mark]:
    refs = list(refs)
    present = await places.find(view, refs)
    erased = await marks.find(view, [("entry", ref) for ref in refs if ref not in present])
    return {**present, **{mark.ref: mark for mark in erased.values()}}


def _is_forgotten(each: Entry | Mark) -> bool:
    return isinstance(each, Mark) or bool(each.binned_by)
