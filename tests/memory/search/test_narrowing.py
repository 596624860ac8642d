"""A large space's estimated first pass, against the exact one, on real sentence vectors."""

import numpy as np
import pytest

from benchmarks.recall_sets import hard_notes, simple_notes
from wamp_py.memory.call import Call
from wamp_py.memory.core import local_memory
from wamp_py.memory.criteria import CURRENT, Criteria
from wamp_py.memory.search import narrowing
from wamp_py.memory.values.entry import NewEntry
from wamp_py.memory.verbs import recall
from wamp_py.native.model import OnnxModel
from wamp_py.testing import HashingModel, MemoryStorage

CALL = Call()


@pytest.fixture
def narrow(monkeypatch):
    """Has a small space searched as a large one, with this share of its rows as contenders."""

    def switch(share):
        monkeypatch.setattr(recall, "LARGE_SPACE", 0 if share else narrowing.LARGE_SPACE)
        monkeypatch.setattr(narrowing, "CONTENDING_SHARE", share)

    return switch


async def top_ten(memory, query, where=CURRENT):
    return {h.entry.id: h.relevance for h in (await memory.recall(CALL, query, 10, where)).hits}


async def test_it_finds_the_exact_top_ten_among_notes_and_turns(narrow):
    sets = [*hard_notes("tuning"), simple_notes()]
    memory, _ = local_memory(MemoryStorage(), OnnxModel())
    entries = [
        NewEntry(text.text, created=text.created, session=f"{row // 8}" if place % 2 else None)
        for place, each in enumerate(sets)
        for row, text in enumerate(each.texts)
    ]
    await memory.entries.record_many(CALL, entries)
    agreed = []
    for question in [question for each in sets for question in each.questions][::3]:
        narrow(0)
        exact = await top_ten(memory, question.query)
        narrow(100 / len(entries))  # a third of the fewest contenders that a large space has
        found = await top_ten(memory, question.query)
        agreed += [found.get(id_) == pytest.approx(exact[id_], abs=1e-3) for id_ in exact]
    assert len(agreed) > 1000
    assert np.mean(agreed) >= 0.99


async def test_it_follows_writes_erasures_filters_and_long_entries(narrow):
    memory, _ = local_memory(MemoryStorage(), HashingModel())

    async def record(numbers):
        entries = [NewEntry(f"stone{n} moss{n % 7} fern{n % 11}", [f"t{n % 9}"]) for n in numbers]
        return await memory.entries.record_many(CALL, entries)

    async def check(query, where=CURRENT):
        narrow(0)
        exact = await top_ten(memory, query, where)
        narrow(0.3)
        assert exact
        assert await top_ten(memory, query, where) == pytest.approx(exact, abs=1e-4)

    first = await record(range(400))
    await check("stone5 moss5")
    await record([1000])  # too few to move the centre
    await check("stone1000 fern10")
    await check("moss3 fern2", Criteria(tags=("t4",)))
    long_text = "The road goes on through the hills. " * 90 + "A heron stands in the moss3."
    await memory.entries.record_many(CALL, [NewEntry(long_text)])
    await check("a heron stands in the moss3")
    await memory.forget.many(CALL, [entry.id for entry in first[:280]])  # renumbers the rows
    await check("stone300 moss6")
    await record(range(500, 700))
    await check("stone650 moss6")
