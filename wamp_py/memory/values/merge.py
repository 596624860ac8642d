"""The one merge. Copies that saw different changes join to the same state, in any order.

Only what each copy keeps for itself is taken from `ours`: the version's number, the vector, the
import that may take the entry back, and dates of arrival in the bin or in history.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar, cast

from wamp_py.memory.values import registers
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.holders import united
from wamp_py.memory.values.mark import (
    REACHES,
    Mark,
    Subject,
    has_seen,
    latest_versions,
    stamps_of,
    with_reach,
)
from wamp_py.memory.values.registers import BINNED, PLACEMENT, precedence
from wamp_py.memory.values.relation import PROPERTIES, RelationState
from wamp_py.memory.values.space import SpaceState
from wamp_py.memory.values.versions import (
    BLENDED,
    EntryState,
    Revisions,
    archived,
    dates_of,
    expunging,
    short_hash,
    version_id,
)

Live = EntryState | RelationState | SpaceState
State = Live | Mark
Key = tuple[Subject, Ref]
L = TypeVar("L", EntryState, RelationState, SpaceState)

ELSEWHERE = "elsewhere"  # who binned something because another copy had lost or forgotten it


def key_of(state: State) -> Key:
    """States with the same key are copies of the same thing."""
    match state:
        case Mark():
            return state.subject, state.ref
        case EntryState():
            return "entry", state.entry.ref
        case RelationState():
            return "relation", state.ref
    return "space", state.ref


def generation_of(state: State) -> int:
    return state.entry.lineage.generation if isinstance(state, EntryState) else state.generation


def oldest_generation(state: State) -> int:
    """Copies of any generation from this one on are still joined to it."""
    if isinstance(state, SpaceState):
        return state.generation
    counted = state.entry.lineage if isinstance(state, EntryState) else state
    return counted.generation - counted.continues


def in_generation(state: L, generation: int, oldest: int | None = None) -> L:
    if isinstance(state, SpaceState):
        return state._replace(generation=generation)
    continues = generation - (oldest or generation)
    if isinstance(state, RelationState):
        return state._replace(generation=generation, continues=continues)
    lineage = state.entry.lineage._replace(generation=generation, continues=continues)
    return state._replace(entry=replace(state.entry, lineage=lineage))


def in_generation_of(state: L, other: State) -> L:
    return in_generation(state, generation_of(other), oldest_generation(other))


def join(ours: State, theirs: State) -> State:
    """Of two states with the same key. A lower generation is dropped, unless it is continued."""
    joined = _join(ours, theirs)
    # Whichever wins must still name all the facts that are current again if it is forgotten.
    predecessors = sorted({*_predecessors(ours), *_predecessors(theirs)})
    if isinstance(joined, EntryState):
        return joined._replace(entry=joined.entry.superseding(predecessors))
    return joined._replace(predecessors=tuple(predecessors)) if isinstance(joined, Mark) else joined


def is_same(one: State, other: State) -> bool:
    """Whether two states differ only in what each copy keeps for itself."""

    return type(one) is type(other) and _shared(one) == _shared(other)


def fingerprint(state: State) -> str:
    """Equal for states that are the same, so that a change can be noticed later."""
    return short_hash(_shared(state))


def _shared(state: State) -> object:
    if not isinstance(state, EntryState):
        return state
    entry = state.entry
    place = entry.space, entry.binned_by, sorted(entry.predecessors)
    grown = entry.reviewed, entry.holders, entry.repeated, entry.expunged, sorted(state.history)
    return version_id(entry), entry.lineage, place, grown


def revived(live: L, mark: Mark, now: int, *, is_withdrawn: bool = False) -> L:
    """Deliberately brought back, so that `mark` no longer applies to it in any copy.

    What other copies changed before they heard of an erasure stays erased, unless the erasure
    `is_withdrawn` as a mistake.
    """
    if isinstance(live, EntryState):  # the facts that it had replaced are out of date again
        entry = live.entry.superseding(mark.predecessors)
        entry = replace(entry, repeated=max(entry.repeated, mark.repeated))
        live = _reviewed_as(live._replace(entry=entry), mark)
    if mark.reach == "erases" or isinstance(live, SpaceState):
        generation = max(generation_of(live), mark.generation + 1)
        return in_generation(live, generation, oldest_generation(live) if is_withdrawn else None)
    # Other copies may still hold this generation, with changes that a new one would drop.
    later = live if generation_of(live) > mark.generation else in_generation_of(live, mark)
    return unbinned(later, mark.at, now)


def unbinned(live: L, after: int, now: int) -> L:
    """Out of the bin, under a stamp that is later than `after`."""
    if isinstance(live, SpaceState):
        return live
    stamps = live.entry.lineage.stamps if isinstance(live, EntryState) else live.stamps
    stamps = {**stamps, BINNED: registers.next_stamp(max(after, stamps.get(BINNED, 0)), now)}
    if isinstance(live, RelationState):
        return live._replace(binned_by=None, stamps=stamps)
    lineage = live.entry.lineage._replace(stamps=stamps)
    return live._replace(entry=replace(live.entry, binned_by=None, lineage=lineage))


def _predecessors(state: State) -> Sequence[Ref]:
    if isinstance(state, EntryState):
        return state.entry.predecessors
    return state.predecessors if isinstance(state, Mark) else ()


def _join(ours: State, theirs: State) -> State:
    earlier, later = sorted((ours, theirs), key=generation_of)
    generation, oldest = generation_of(later), oldest_generation(later)
    if generation_of(earlier) == generation:
        oldest = min(oldest, oldest_generation(earlier))
    elif isinstance(earlier, Mark) or generation_of(earlier) < oldest:
        return later
    if generation > 1:
        ours, theirs = (_carried(each, generation, oldest) for each in (ours, theirs))
    match ours, theirs:
        case Mark() as one, Mark() as other:
            return _join_marks(one, other)
        case (Mark() as mark, live) | (live, Mark() as mark):
            return _marked(live, mark)
        case EntryState() as one, EntryState() as other:
            return _join_entries(one, other)
        case RelationState() as one, RelationState() as other:
            return _join_relations(one, other)
        case SpaceState() as one, SpaceState() as other:
            return max(one, other, key=lambda space: precedence(space.stamp, space.name))
    raise ValueError("Only two states of the same thing can be joined.")


def _carried(state: State, generation: int, oldest: int) -> State:
    if isinstance(state, Mark):
        return state._replace(continues=generation - oldest)
    return in_generation(cast("EntryState", state), generation, oldest)


def _join_marks(one: Mark, other: Mark) -> Mark:
    def strength(mark: Mark) -> tuple[object, ...]:
        return REACHES.index(mark.reach), precedence(mark.at, mark.successor), mark.holders

    stronger = max(one, other, key=strength)
    joined = stronger._replace(
        forgotten=one.forgotten or other.forgotten,
        repeated=max(one.repeated, other.repeated),
        seen=_latest(one.seen, other.seen),
        versions=latest_versions([*one.versions, *other.versions]),
        reviewed=tuple(sorted({*one.reviewed, *other.reviewed})),
    )
    return with_reach(joined, joined.reach)


def _marked(live: State, mark: Mark) -> State:
    if mark.reach == "erases" or not isinstance(live, EntryState | RelationState):
        return mark
    stamps = stamps_of(live.entry if isinstance(live, EntryState) else live)
    if mark.reach == "sweeps":
        is_newer = any(stamp > mark.seen.get(name, 0) for name, stamp in stamps.items())
        if isinstance(live, EntryState):
            is_claimed = united(live.entry.holders, mark.holders) != mark.holders
            is_newer = is_newer or is_claimed or not has_seen(mark, dates_of(live))
            live = _reviewed_as(live, mark)
        return live if is_newer else mark
    if stamps.get(BINNED, 0) >= mark.at:
        return live
    if isinstance(live, RelationState):
        return live._replace(binned_by=ELSEWHERE, stamps={**live.stamps, BINNED: mark.at})
    lineage = live.entry.lineage
    lineage = lineage._replace(stamps={**lineage.stamps, BINNED: mark.at})
    return live._replace(entry=replace(live.entry, binned_by=ELSEWHERE, lineage=lineage))


def _reviewed_as(state: EntryState, mark: Mark) -> EntryState:
    reviewed = tuple(sorted({*state.entry.reviewed, *mark.reviewed}))
    return state._replace(entry=replace(state.entry, reviewed=reviewed))


def _join_relations(one: RelationState, other: RelationState) -> RelationState:
    def by_properties(each: RelationState) -> tuple[int, str]:
        value = [each.created, each.author, each.properties, each.target]
        return precedence(each.stamps.get(PROPERTIES, 0), value)

    binned = max(
        one, other, key=lambda each: precedence(each.stamps.get(BINNED, 0), each.binned_by)
    )
    return max(one, other, key=by_properties)._replace(
        binned_by=binned.binned_by, stamps=_latest(one.stamps, other.stamps)
    )


def _join_entries(ours: EntryState, theirs: EntryState) -> EntryState:
    both = ours.entry, theirs.entry
    stamps = _latest(ours.entry.lineage.stamps, theirs.entry.lineage.stamps)
    values = _winning_values(*both, stamps)
    space, binned_by = (values.pop(name, None) for name in PLACEMENT)
    worded = max(both, key=lambda entry: (entry.lineage[:3], entry.lineage.device))

    def holds_it_all(entry: Entry) -> bool:
        lineage = entry.lineage
        return (
            BLENDED not in lineage.changed
            and lineage.wording == worded.lineage.wording
            and all(lineage.stamps.get(n) == at for n, at in stamps.items() if n not in PLACEMENT)
            and registers.content_of(entry) == values
        )

    candidates = filter(holds_it_all, both)
    current = max(candidates, key=lambda e: (version_id(e), e.lineage.device), default=None)
    history = {**theirs.history, **ours.history}
    for entry in both:
        if not current or version_id(entry) != version_id(current):
            for revision in archived(entry, max(each.updated for each in both)):
                history.setdefault(revision.id, revision)
    current = current or _blend(worded, values, history)
    joined = replace(
        current,
        space=space,
        binned_by=binned_by,
        supersedes=ours.entry.supersedes,
        homes=ours.entry.homes,
        reviewed=tuple(sorted({*ours.entry.reviewed, *theirs.entry.reviewed})),
        holders=united(ours.entry.holders, theirs.entry.holders),
        repeated=max(ours.entry.repeated, theirs.entry.repeated),
        expunged=ours.entry.expunged,
        lineage=current.lineage._replace(stamps=stamps, rivals=_rivals(current, history)),
    )
    joined, kept = expunging(EntryState(joined, history), theirs.entry.expunged)
    return EntryState(_as_local(joined, ours.entry), kept)


def _winning_values(one: Entry, other: Entry, stamps: Mapping[str, int]) -> dict[str, Any]:
    """The registers that hold something, oldest first."""
    sides = [
        (each.lineage.stamps, registers.content_of(each) | {n: getattr(each, n) for n in PLACEMENT})
        for each in (one, other)
    ]
    names = sorted(sides[0][1] | sides[1][1], key=lambda name: (stamps.get(name, 0), name))
    winners = {}
    for name in names:
        offers = [(own.get(name, 0), values.get(name)) for own, values in sides]
        best = offers[0] if offers[0] == offers[1] else max(offers, key=lambda o: precedence(*o))
        if best[1] is not None:
            winners[name] = best[1]
    return winners


def _blend(worded: Entry, values: Mapping[str, Any], history: Revisions) -> Entry:
    """A version that nobody made, dated by the latest of those that it is made of."""
    versions = [each.entry for each in history.values() if each.was_current] or [worded]
    latest = max(versions, key=lambda entry: (entry.updated, entry.lineage.changed_by))
    return replace(
        worded,
        **registers.fields_from(values),
        superseded_by=None,
        superseded_at=None,
        updated=latest.updated,
        editor=worded.writer,
        edit=None,
        lineage=worded.lineage._replace(changed=(BLENDED,), changed_by=latest.lineage.changed_by),
    )


def _rivals(current: Entry, history: Revisions) -> tuple[str, ...]:
    lineages = [each.entry.lineage for each in history.values() if each.was_current]
    replaced = {wording for each in (current.lineage, *lineages) for wording in each.replaces}
    return tuple(sorted({each.wording for each in lineages} - replaced - {current.lineage.wording}))


def _as_local(joined: Entry, ours: Entry) -> Entry:
    """The number rises with any change, or a write that expects our version would succeed."""
    same_chain = joined.successor == ours.successor
    local = replace(
        joined,
        version=ours.version,
        highest_version=ours.highest_version,
        binned_at=ours.binned_at,
        embedding=ours.embedding if joined.text == ours.text else None,
        superseded_by=ours.superseded_by if same_chain else joined.superseded_by,
        superseded_at=ours.superseded_at if same_chain else joined.superseded_at,
        **ours.local,
    )
    if local == ours:
        return ours
    if replace(local, holders=ours.holders, repeated=ours.repeated) == ours:
        return local  # a claim changes nothing that a caller sees
    return replace(local, version=max(ours.next_version, joined.version))


def _latest(one: Mapping[str, int], other: Mapping[str, int]) -> dict[str, int]:
    return {name: max(one.get(name, 0), other.get(name, 0)) for name in {**one, **other}}
