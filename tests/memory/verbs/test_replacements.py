"""Guesses at what replaces what, with a model whose vectors only count shared words."""

from wamp_py.memory.call import Call
from wamp_py.memory.search import rivals
from wamp_py.memory.values.entry import NewEntry
from wamp_py.memory.values.succession import KEPT_APART

CALL = Call()
LEVELS = [f"The party reached level {number}" for number in (3, 4, 5)]


async def store(memory, *texts, **fields):
    return await memory.entries.record_many(CALL, [NewEntry(text, **fields) for text in texts])


async def pending(memory):
    return [(old.text, new.text) for old, new in await memory.replacements.pending(CALL)]


async def test_each_older_note_waits_with_the_newest_that_may_replace_it(memory):
    await store(memory, *LEVELS, "Bought a mule")
    await store(memory, "The party reached level 9", session="chat")
    assert sorted(await pending(memory)) == [(LEVELS[0], LEVELS[2]), (LEVELS[1], LEVELS[2])]
    assert await memory.replacements.pending(Call(space="other")) == []


async def test_the_dates_decide_which_is_older_and_not_the_order_of_writing(memory):
    await store(memory, LEVELS[1])
    await store(memory, LEVELS[0], created=5)
    assert await pending(memory) == [(LEVELS[0], LEVELS[1])]


async def test_a_decision_or_a_new_wording_ends_the_wait(memory):
    old, new = await store(memory, *LEVELS[:2])
    await memory.settings.set(CALL, KEPT_APART, [[new.id, old.id]])
    assert await pending(memory) == []
    await memory.settings.set(CALL, KEPT_APART, [])
    await memory.entries.supersede(CALL, old.id, new.id)
    assert await pending(memory) == []
    await memory.history.reinstate(CALL, old.id)
    assert await pending(memory) == [(old.text, new.text)]
    await memory.entries.revise(CALL, old.id, None, text="Bought a mule")
    assert await pending(memory) == []


async def test_a_note_is_judged_once(memory, monkeypatch):
    await store(memory, *LEVELS)
    first = await pending(memory)
    monkeypatch.setattr(rivals, "odds_of_replacing", None)  # calling it would fail
    assert await pending(memory) == first != []


async def test_a_text_finds_the_notes_that_it_may_replace(memory, model):
    (old,) = await store(memory, LEVELS[0])
    found = await memory.replacements.rivals_of(CALL, [LEVELS[1], "Bought a mule", LEVELS[0]])
    assert found == [[old], [], []]
    model.fault = "The model failed."
    assert await memory.replacements.rivals_of(CALL, [LEVELS[2]]) == [[]]
