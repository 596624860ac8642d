"""What is left of something erased: a dated mark that holds nobody's text."""

from collections.abc import Iterable, Mapping
from typing import Literal, NamedTuple

from wamp_py.memory.values import registers
from wamp_py.memory.values.entry import Entry, Ref, Successor
from wamp_py.memory.values.holders import Holders
from wamp_py.memory.values.relation import RelationState

Subject = Literal["entry", "relation", "space"]
# What a mark does to another copy, from the weakest to the strongest:
# "bins" puts it in the bin, "sweeps" erases it unless it has changed since, and "erases" ends
# its generation whatever has happened to it.
Reach = Literal["bins", "sweeps", "erases"]
REACHES: tuple[Reach, ...] = ("bins", "sweeps", "erases")

# For this long an erasure can be taken back without a trace, so it must not yet leave the device.
UNDO_MS = 20_000
MOST_VERSIONS = 2000


class Mark(NamedTuple):
    subject: Subject
    ref: Ref
    reach: Reach
    at: int  # also a stamp, for a copy that it bins
    generation: int = 1
    forgotten: bool = True  # by somebody's wish, which an import then points out
    seen: Mapping[str, int] = {}  # the stamps that a sweep saw
    # The dates of the entry's versions that it saw. Stamps could not tell: an edit made meanwhile
    # on a slower clock has a lower one.
    versions: tuple[int, ...] = ()
    # A chain of superseded facts goes on through an entry that has been erased.
    successor: Successor | None = None
    predecessors: tuple[Ref, ...] = ()
    holders: Holders = ()  # those that a sweep saw
    reviewed: tuple[str, ...] = ()  # of a merged duplicate, whose texts are kept anyway
    continues: int = 0  # as in an entry's `Lineage`
    repeated: int = 0  # the entry's, so that a device can tell a recording that this did not see


def mark_of(
    value: Entry | RelationState,
    reach: Reach,
    now: int,
    *,
    forgotten: bool = True,
    earlier: Iterable[int] = (),
) -> Mark:
    """`earlier` has the dates of the versions in an entry's history, which a sweep must list."""
    seen = stamps_of(value)
    # What has waited in the bin was forgotten when it went there, and any restore is later.
    binned = seen.get(registers.BINNED, 0)
    at = binned if value.binned_by and reach != "erases" else registers.next_stamp(binned, now)
    if isinstance(value, RelationState):
        mark = Mark("relation", value.ref, reach, at, value.generation, forgotten, seen)
        mark = mark._replace(continues=value.continues)
    else:
        mark = Mark("entry", value.ref, reach, at, value.lineage.generation, forgotten, seen)
        mark = mark._replace(
            versions=latest_versions([value.updated, *earlier]),
            successor=value.successor,
            predecessors=tuple(sorted(value.predecessors)),
            holders=value.holders,
            repeated=value.repeated,
            continues=value.lineage.continues,
        )
    return with_reach(mark, reach)


def with_reach(mark: Mark, reach: Reach) -> Mark:
    """Only a sweep needs to say what it saw."""
    mark = mark._replace(reach=reach)
    return (
        mark if reach == "sweeps" else mark._replace(seen={}, versions=(), holders=(), reviewed=())
    )


def latest_versions(dates: Iterable[int]) -> tuple[int, ...]:
    return tuple(sorted(set(dates))[-MOST_VERSIONS:])


def has_seen(sweep: Mark, dates: Iterable[int]) -> bool:
    """If its list is full, whatever is older than all of it counts as seen."""
    listed = set(sweep.versions)
    is_full = len(listed) >= MOST_VERSIONS
    return all(date in listed or (is_full and date < sweep.versions[0]) for date in dates)


def stamps_of(value: Entry | RelationState) -> dict[str, int]:
    """A relation's; of an entry's, those whose changes make no version."""
    if isinstance(value, RelationState):
        return dict(value.stamps)
    stamps = value.lineage.stamps
    return {name: stamps[name] for name in registers.PLACEMENT if name in stamps}
