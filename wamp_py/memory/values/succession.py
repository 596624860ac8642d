"""Which entry supersedes which, worked out from what each was said to be replaced by.

Every copy reaches the same answer alone, so forgetting or restoring a successor changes no stamp.
"""

from collections.abc import Mapping
from typing import NamedTuple

from wamp_py.memory.values.entry import Ref, Successor

# The setting that lists the pairs of ids that the person says are both true, oldest choice first.
KEPT_APART = "kept_apart"


class InChain(NamedTuple):
    """An entry's place in a chain of facts."""

    is_forgotten: bool  # in the bin, or erased
    successor: Successor | None


def superseded_by(ref: Ref, links: Mapping[Ref, InChain]) -> Successor | None:
    """The first entry down the chain that has not been forgotten; None if `ref` is current.

    `links` must cover that chain. An entry that it lacks has yet to arrive, and counts as there.
    Two copies can each put the other's fact first. In such a loop the newest entry is current.
    """
    first: Successor | None = None
    step, passed = links[ref].successor, set[Ref]()
    while step and step.ref != ref and step.ref not in passed:
        passed.add(step.ref)
        link = links.get(step.ref, InChain(False, None))
        if not link.is_forgotten:
            first = first or step
            if is_newer(step.ref, ref):
                return first
        step = link.successor
    return None if step and step.ref == ref else first


def is_newer(one: Ref, other: Ref) -> bool:
    return (one.id, one.home) > (other.id, other.home)
