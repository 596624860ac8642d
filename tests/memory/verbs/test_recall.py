"""Ranking's signals, with a model whose vectors only count shared words."""

from dataclasses import replace

import pytest

from wamp_py.memory.call import Call
from wamp_py.memory.clock import system_clock
from wamp_py.memory.core import local_memory
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import NewEntry
from wamp_py.memory.verbs.recall import Found
from wamp_py.testing import HashingModel

CALL = Call()
DAY = 24 * 3600 * 1000


async def recalled(memory, query, limit=5, call=CALL, **where):
    found = await memory.recall(call, query, limit, Criteria(**where))
    return [hit.entry.text for hit in found.hits]


async def store(memory, *texts, **fields):
    return await memory.entries.record_many(CALL, [NewEntry(text, **fields) for text in texts])


async def test_an_answer_is_found_by_the_question_before_it(memory):
    await store(memory, "Ada: Which instrument do you play?", "Bo: Mostly cello", session="one")
    await store(memory, "Bo: Mostly rain", "Ada: Bring boots", session="two")
    assert "Bo: Mostly cello" in await recalled(memory, "instrument", 2)


async def test_notes_gain_nothing_from_their_neighbours(memory):
    await store(memory, "Which instrument do you play?", "Mostly cello", "Mostly rain")
    hits = (await memory.recall(CALL, "instrument")).hits
    assert hits[1].relevance == pytest.approx(hits[2].relevance, abs=0.01)


async def test_the_speaker_that_a_query_names_comes_first(memory):
    await store(memory, "Ada: Bo, I like plums", session="one")
    await store(memory, "Bo: Ada, I like plums", session="two")
    assert await recalled(memory, "does Ada like plums", 1) == ["Ada: Bo, I like plums"]
    assert await recalled(memory, "does Bo like plums", 1) == ["Bo: Ada, I like plums"]


async def test_a_date_in_the_query_picks_among_like_entries(memory):
    await store(memory, "ate soup", created=system_clock() - DAY)
    await store(memory, "ate rice", created=system_clock() - 9 * DAY)
    await store(memory, "ate figs")
    assert await recalled(memory, "ate yesterday", 1) == ["ate soup"]


async def test_turns_of_a_later_call_continue_their_session(memory):
    await store(memory, "a", "b", session="one")
    assert [entry.position for entry in await store(memory, "c", session="one")] == [2]


async def test_filters_apply_before_the_cut(memory):
    await store(memory, *(f"apple pie {number}" for number in range(300)))
    await store(memory, "pear", tags=["Rare"], type="fruit", metadata={"n": 1}, created=5)
    for where in (
        {"tags": ["rare"]},
        {"any_tags": ["none", "RARE"]},
        {"types": ["fruit"]},
        {"until": 5},
        {"test": lambda entry: bool(entry.metadata)},
    ):
        assert await recalled(memory, "apple pie", 3, **where) == ["pear"]


async def test_expired_entries_and_other_tabs_entries_are_not_found(memory):
    await store(memory, "gone soon", expires=system_clock() - 1)
    await store(memory, "gone elsewhere", tab="theirs")
    assert await recalled(memory, "gone") == []
    assert await recalled(memory, "gone", call=Call(tab="theirs")) == ["gone elsewhere"]
    assert (await memory.listing.page(CALL)).entries == []


async def test_spaces_see_nothing_of_each_other(memory):
    await store(memory, "secret plan")
    assert await recalled(memory, "secret plan", call=Call(space="other")) == []


async def test_without_the_model_keywords_serve_and_vectors_come_later(memory, model):
    model.fault = "The model failed."
    assert "The model failed." in (await memory.entries.record(CALL, NewEntry("red fox"))).degraded
    await store(memory, "blue whale")
    found = await memory.recall(CALL, "foxes")
    assert [hit.entry.text for hit in found.hits] == ["red fox"]
    assert "The model failed." in found.degraded
    model.fault = None
    assert "2 of the entries" in (await memory.recall(CALL, "fox")).degraded
    await memory.vectors.make_all()
    found = await memory.recall(CALL, "fox")
    assert (len(found.hits), found.degraded, found.hits[0].entry.version) == (2, None, 1)


async def test_another_model_re_embeds_and_the_old_engine_does_not_undo_it(memory, storage):
    await store(memory, "red fox")
    newer, _ = local_memory(storage, HashingModel(64))
    await newer.open()
    assert (await newer.recall(CALL, "fox")).degraded
    await store(memory, "written by the old build")
    await newer.vectors.make_all()
    assert [made async for made in memory.vectors.make()] == []
    assert (await newer.recall(CALL, "fox")).degraded is None
    assert await recalled(memory, "fox") == ["red fox"]


async def test_an_index_from_the_caches_ranks_as_the_live_one(storage, model):
    memory, codex = local_memory(storage, model)
    await store(memory, *(f"Ada: turn {number} of many?" for number in range(600)), session="s")
    notes = await store(memory, *(f"note {number}" for number in range(900)), tags=["n"])
    await store(memory, "Filler comes first. " * 200 + "The needle is last.")
    await memory.forget.many(CALL, [entry.id for entry in notes[:880]])
    await codex.database.pack()
    storage.records.clear()
    reopened, _ = local_memory(storage, model)
    for query in ("turn 77", "note 890", "note 5", "needle"):
        live, cached = [(await each.recall(CALL, query, 1)).hits[0] for each in (memory, reopened)]
        assert (cached.entry, cached.focus) == (live.entry, live.focus)
        assert cached.relevance == pytest.approx(live.relevance, abs=0.01)
    assert await reopened.listing.overview(CALL) == await memory.listing.overview(CALL)
    assert (await reopened.listing.overview(replace(CALL, space="other"))).total == 0


async def test_the_newer_version_of_a_fact_comes_first_and_the_older_is_marked(memory):
    three, four, five = await store(memory, *(f"The party reached level {n}" for n in (3, 4, 5)))
    await store(memory, "The party bought a mule")
    hits = (await memory.recall(CALL, "party level", 3)).hits
    assert [(hit.entry, hit.newer) for hit in hits] == [
        (five, None),
        (four, five.id),
        (three, five.id),
    ]
    assert hits[0].relevance > hits[1].relevance > hits[2].relevance
    (first,) = (await memory.recall(CALL, "what level did the party reach first?", 1)).hits
    assert (first.entry, first.newer) == (three, five.id)


async def test_a_filter_hides_the_newer_version_from_the_mark_too(memory):
    await store(memory, "The party reached level 3", tags=["shared"])
    await store(memory, "The party reached level 4")
    for where in (Criteria(tags=["shared"]), Criteria(test=lambda entry: bool(entry.tags))):
        assert [hit.newer for hit in (await memory.recall(CALL, "level", 5, where)).hits] == [None]


async def test_a_question_may_name_a_numbered_tag(memory):
    (second,) = await store(memory, "found a key", tags=["session-2"])
    (tenth,) = await store(memory, "found a map", tags=["session-10"], created=5)
    await store(memory, "found 2 coins", tags=["session-3"])
    assert await recalled(memory, "what did we find in session two?", 1) == [second.text]
    assert await recalled(memory, "what happened last session?", 1) == [tenth.text]
    await memory.forget.many(CALL, [tenth.id])
    assert await recalled(memory, "what happened last session?", 1) == ["found 2 coins"]


async def test_without_such_tags_the_last_session_is_the_last_sitting(memory):
    await store(memory, "fought a troll", created=system_clock() - 7 * DAY)
    await store(memory, "fought crabs", "found a key", created=system_clock() - 14 * DAY)
    assert await recalled(memory, "what happened last session?", 1) == ["fought a troll"]


async def test_the_persons_words_come_before_an_assistants_unless_those_are_asked_for(memory):
    await store(memory, "user: my job is baking bread", "assistant: job baking", session="one")
    assert await recalled(memory, "baking job", 1) == ["user: my job is baking bread"]
    assert await recalled(memory, "assistant baking job", 1) == ["assistant: job baking"]


async def test_an_empty_space_is_searched_without_the_model(memory, model):
    model.has_loaded, model.unavailable = False, None  # calling it would fail
    assert await memory.recall(CALL, "anything") == Found([], degraded=None)
