"""The facts that are stored: what they already say, and which have lost their source."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

from wamp_py.learning import matching
from wamp_py.learning.review import CHAT_PREFIX
from wamp_py.learning.sources import Sources
from wamp_py.learning.statements import MAX_FACT
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry
from wamp_py.tools import profile

SOURCE = "learning"
OBSERVED = "observed"
"""In a fact's metadata: its turns may expire, and the person need not be asked about that."""
KEEPING = "k"
LATEST_NOTES = 2000


class Known(NamedTuple):
    """What the profile and the latest notes say."""

    until: dict[str, float]
    """By gist, when it was superseded."""
    ids: dict[str, str]
    """Of the current ones, by text."""

    @classmethod
    async def of(cls, memory: MemoryCore, call: Call) -> Self:
        notes = Criteria(turns=False, superseded=True)
        facts = await memory.listing.all(call, Criteria(tags=(profile.TAG,), superseded=True))
        known = cls({}, {})
        for entry in (*facts, *(await memory.listing.page(call, LATEST_NOTES, None, notes))[0]):
            if len(entry.text) <= MAX_FACT and not (entry.tab or entry.expires):
                gist, until = matching.gist(entry.text), entry.superseded_at or math.inf
                known.until[gist] = max(until, known.until.get(gist, until))
                if not entry.superseded_by:
                    known.ids[entry.text] = entry.id
        return known

    def saying(self, gist: str, at: int) -> bool:
        """Whether an entry says it, or did until after that time."""
        return self.until.get(gist, at) > at


def sources_of(fact: Entry) -> list[str]:
    sources = (fact.metadata or {}).get("sources") if fact.source == SOURCE else None
    return [str(id_) for id_ in sources] if isinstance(sources, list) else []


def turns_behind(fact: Entry) -> list[str]:
    """Those of its sources that are entries."""
    return [id_ for id_ in sources_of(fact) if not id_.startswith(CHAT_PREFIX)]


async def orphans(sources: Sources) -> list[Entry]:
    """The facts that were learnt from a turn that was erased, until the person keeps them."""
    facts = await profile.facts(sources.memory, sources.call, superseded=True)
    decisions = await _kept_decisions(sources, facts)
    return [
        fact for fact in facts if fact.id in decisions and decisions[fact.id] not in fact.reviewed
    ]


async def keep(sources: Sources, ids: Sequence[str]) -> None:
    memory, call = sources.memory, sources.call
    decisions = await _kept_decisions(sources, await memory.listing.get_many(call, ids))
    await memory.entries.add_decisions(
        call, {id_: [decision] for id_, decision in decisions.items()}
    )


async def _kept_decisions(sources: Sources, facts: Sequence[Entry]) -> dict[str, str]:
    """For each fact that has lost sources, the decision that says it is kept in spite of that."""
    present = await sources.get([id_ for fact in facts for id_ in turns_behind(fact)])
    lost = {fact.id: set(turns_behind(fact)) - present.keys() for fact in facts}
    observed = [fact.id for fact in facts if (fact.metadata or {}).get(OBSERVED)]
    expired = await sources.expired({id_ for fact in observed for id_ in lost[fact]})
    erased = {fact: " ".join(sorted(ids - expired)) for fact, ids in lost.items()}
    return {fact: KEEPING + matching.digest(ids) for fact, ids in erased.items() if ids}
