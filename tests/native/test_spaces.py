"""One store for many users."""

import asyncio
import gc
import weakref

import pytest

from wamp_py import (
    Filter,
    HashEmbedder,
    InvalidInput,
    Memory,
    NotAvailable,
    NotFound,
    SearchParams,
    open_async_store,
    open_store,
)
from wamp_py.app.learning import Learning
from wamp_py.memory.call import Call
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.values.entry import NewEntry
from wamp_py.native import model
from wamp_py.native.backend.backend import Backend


def said(text):
    return [{"role": "user", "content": text}]


def test_each_user_has_a_space_of_their_own(tmp_path):
    db = tmp_path / "memory.db"
    with open_store(db, model=HashEmbedder()) as store:
        store.store_memory("The operator's own", tags=["about-me"])
        with store.space("ana") as ana:
            assert ana.observe(said("I'm allergic to peanuts."), "c", accept=True).accepted == 1
        tom = store.space("ana").space("tom")
        assert tom.observe(said("I live in Oslo."), "c", accept=True).stored == 1
        assert [entry.text for entry in tom.context(conversation="c").entries] == ["I live in Oslo"]
        assert "peanuts" in store.space("ana").context("Dinner?", conversation="c").text
        assert store.space("nobody").context("Dinner?").text == ""
        assert store.spaces() == ["ana", "default", "tom"]

        store.delete_space("ana")
        assert store.spaces() == ["default", "tom"]
        with pytest.raises(NotFound):
            store.delete_space("ana")
        with pytest.raises(InvalidInput, match="space's id"):
            store.space("")
    assert not any(b"peanuts" in file.read_bytes() for file in tmp_path.iterdir())
    with pytest.raises(NotAvailable, match="closed"):
        tom.context()


def test_tags_and_metadata_are_written_changed_listed_and_filtered():
    with open_store(":memory:", model=HashEmbedder()) as store:
        mill = store.store_memory("The mill burned", {"year": 1204}, tags=["Fire"])
        inn, _ = store.store_memories([Memory("The inn burned", tags=["fire"]), Memory("Rain")])
        changed = store.update_memory(inn, metadata={"year": 1300})
        assert (changed.tags, changed.metadata) == (["fire"], {"year": 1300})

        late = SearchParams(tags=["fire"], filters=[Filter("year", "gt", 1250)])
        assert store.list_memories(late) == store.search_similar("burned", late) == [changed]
        assert [each.id for each in store.list_memories(SearchParams(limit=1), after=inn)] == [mill]
        store.update_memory(mill, "The mill stands", tags=[], metadata={})
        assert store.list_memories()[-1] == Memory("The mill stands", id=mill)
        with pytest.raises(InvalidInput, match="list of strings"):
            store.store_memory("Snow", tags="weather")


def test_the_tools_take_and_show_both_too():
    with open_store(":memory:", model=HashEmbedder()) as store:
        both = {"tags": ["fire"], "metadata": {"year": 1204}}
        mill = store.call_tool("record_lore", {"text": "The mill burned", **both})["entry"]
        inn = store.call_tool("memory_unified_store", {"content": "The inn burned", **both})["id"]
        store.store_memory("Rain burned nothing", {"year": 1300})
        assert both.items() <= mill.items()
        changes = {"id": inn, "expected_version": 1, "metadata": {"year": 1300}}
        assert store.call_tool("revise_lore", changes)["entry"]["tags"] == ["fire"]

        late = {"tags": ["fire"], "filters": [{"field": "year", "operator": "gt", "value": 1250}]}
        listed = store.call_tool("list_lore", late)
        assert listed["total"] == 1
        for [found] in (
            listed["entries"],
            store.call_tool("recall_lore", {"query": "burned", **late})["entries"],
            store.call_tool("memory_unified_search", {"query": "burned", **late})["memories"],
        ):
            assert (found["id"], found["tags"], found["metadata"]) == (
                inn,
                ["fire"],
                {"year": 1300},
            )


@pytest.mark.slow
async def test_only_the_spaces_in_use_or_in_need_are_loaded(tmp_path, monkeypatch):
    db = tmp_path / "memory.db"
    async with await Backend.open(db, model=HashEmbedder()) as backend:
        record = backend.memory.entries.record_many
        await record(Call(space="expired"), [NewEntry("gone", expires=backend.memory.clock() + 1)])
        await record(Call(space="unembedded"), [NewEntry("late")], embed=False)
        for user in range(400):
            await record(Call(space=f"user {user}"), [NewEntry(f"{user} {n}") for n in range(5)])
    loaded, load = [], SpaceIndex.load
    monkeypatch.setattr(SpaceIndex, "load", lambda *args: (loaded.append(1), load(*args)))

    async with await open_async_store(db, model=HashEmbedder()) as store:
        await store.ping()
        assert len(await store.space("user 7").search_similar("7")) == 5
        assert (await store.space("unembedded").list_memories())[0].embedding
        await store.delete_space("user 8")
        assert len(await store.spaces()) == 402
        assert 2 <= len(loaded) <= 5
    assert b"gone" not in db.read_bytes()


@pytest.mark.slow
def test_stores_share_one_model_and_the_last_to_close_lets_it_go(monkeypatch):
    monkeypatch.setattr(model, "_networks", weakref.WeakValueDictionary())  # other tests hold one
    stores = [open_store(":memory:") for _ in range(2)]
    for store in stores:
        store.store_memory("Bread costs two coins")
    first, second = (store._store._backend.memory.model._network for store in stores)
    assert first is second
    network = weakref.ref(first)
    del first, second
    stores[0].close()
    assert stores[1].search_similar("price")
    stores[1].close()
    gc.collect()
    assert network() is None


def test_observed_turns_are_listed_after_the_notes():
    with open_store(":memory:", model=HashEmbedder()) as store:
        for number in range(3):
            store.store_memory(f"note {number}")
            store.observe(said(f"turn {number}"), "c")
        pages, after = [], None
        while page := store.list_memories(SearchParams(limit=2), after=after):
            pages.append([each.content for each in page])
            store.delete_memory(after := page[-1].id)
        assert pages == [["note 2", "note 1"], ["note 0", "turn 2"], ["turn 1", "turn 0"]]


async def test_a_request_that_is_cancelled_loses_no_fact(monkeypatch):
    suggest = Learning.suggest

    async def as_the_client_hangs_up(*args):
        request.cancel()
        await asyncio.sleep(0)
        return await suggest(*args)

    monkeypatch.setattr(Learning, "suggest", as_the_client_hangs_up)
    async with await open_async_store(":memory:", model=HashEmbedder()) as store:
        request = asyncio.create_task(store.observe(said("I live in Oslo."), accept=True))
        async with asyncio.timeout(10):
            while not (await store.context()).entries:
                await asyncio.sleep(0.01)
        assert request.cancelled()
