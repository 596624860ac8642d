"""Keeps each entry's `superseded_by` true as the facts after it are forgotten and restored."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from wamp_py.memory.store import entries, marks, places
from wamp_py.memory.store.plan import Plan
from wamp_py.memory.store.view import View
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.succession import InLine, superseded_by


async def repair_successors(plan: Plan) -> list[Entry]:
    """Rewrite the entries that the plan has affected. Returns those that are current again."""
    known: dict[Ref, Entry | Mark] = {}
    wanted, asked = set(plan.broken_chains), set[Ref]()
    while wanted:
        asked |= wanted
        found = await _find(plan, wanted)
        known |= found
        wanted = {each.successor.ref for each in found.values() if each.successor}
        for each in filter(_is_forgotten, found.values()):
            wanted.update(each.predecessors)
        wanted -= asked
    links = {ref: InLine(_is_forgotten(each), each.successor) for ref, each in known.items()}
    current_again = []
    for ref, entry in sorted(known.items()):
        if isinstance(entry, Entry) and not entry.binned_by:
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


async def _find(view: View, refs: Iterable[Ref]) -> dict[Ref, Entry | Mark]:
    refs = list(refs)
    present = await places.find(view, refs)
    erased = await marks.find(view, [("entry", ref) for ref in refs if ref not in present])
    return {**present, **{mark.ref: mark for mark in erased.values()}}


def _is_forgotten(each: Entry | Mark) -> bool:
    return isinstance(each, Mark) or bool(each.binned_by)
