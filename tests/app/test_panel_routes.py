"""The rules behind the panel, without a browser."""

import itertools

import pytest

from tests.support import Refused
from wamp_py.app import campaign
from wamp_py.app.routes.graph import MOST_RELATIONS


def texts(listing):
    return [entry["text"] for entry in listing["entries"]]


async def relate(app, source, target):
    ends = {"source": source["id"], "target": target["id"]}
    await app.request("graph.relate", ends | {"type": "leads to"})


async def test_pages_hold_each_entry_once_with_the_pinned_first(app):
    for number in range(7):
        await app.record(f"Note {number}", pinned=number == 1)

    seen, cursor = [], None
    for _ in range(3):
        page = await app.request("entries.browse", {"limit": 3, "cursor": cursor})
        seen, cursor = seen + texts(page), page["cursor"]

    assert seen == [f"Note {number}" for number in (1, 6, 5, 4, 3, 2, 0)]
    assert cursor is None


async def test_a_match_in_a_long_entry_shows_the_passage_that_matched(app):
    await app.record("Nothing happened that day. " * 200 + "Then the heron stole the key.")
    (found,) = (await app.request("entries.browse", {"query": "heron key"}))["entries"]

    assert found["excerpt"]
    assert "the heron stole the key" in found["text"]


async def test_selecting_all_honours_the_filters(app):
    tagged = await app.record("Apples", tags=["fruit"])
    await app.record("Beets")
    assert await app.request("entries.ids", {"tags": ["Fruit"]}) == {"ids": [tagged["id"]]}


async def test_an_edit_without_tags_leaves_them_alone(app):
    entry = await app.record("Lives there", tags=["Paris, Texas"])
    edit = {"id": entry["id"], "version": 1, "text": "Lived there"}
    assert (await app.request("entries.edit", edit))["entry"]["tags"] == ["Paris, Texas"]


async def test_undoing_a_forget_brings_back_history_and_relations(app):
    entry, other = await app.record("First wording"), await app.record("Other")
    await app.request("entries.edit", {"id": entry["id"], "version": 1, "text": "Second wording"})
    await relate(app, entry, other)
    before = await app.request("history.show", {"id": entry["id"]})

    erased = await app.request("entries.forget", {"ids": [entry["id"]]})
    assert not any(b"wording" in record for record in app.storage.records.values())
    assert (await app.request("bin.show"))["total"] == 0

    await app.request("entries.unforget", erased)
    assert await app.request("history.show", {"id": entry["id"]}) == before


async def test_the_sample_is_seeded_once_and_clears_without_a_trace(app):
    assert await app.request("sample.seed") == {"seeded": True}
    listing = await app.request("entries.browse")
    assert (listing["samples"], listing["superseded"]) == (len(campaign.NOTES), 1)
    assert len((await app.request("graph.draw"))["edges"]) == len(campaign.RELATIONS)
    assert not (await app.request("privacy.health"))["has_own_entries"]

    await app.request("sample.clear")
    assert await app.request("sample.seed") == {"seeded": False}
    assert not any(b"abbey" in record for record in app.storage.records.values())


async def test_the_sample_never_joins_a_store_that_is_in_use(app):
    await app.record("A real memory", space="shop")
    assert await app.request("sample.seed") == {"seeded": False}


async def test_the_graph_around_an_entry_reaches_two_steps_either_way(app):
    chain = [await app.record(name) for name in "abcdefg"]
    for source, target in itertools.pairwise(chain):
        await relate(app, source, target)

    graph = await app.request("graph.draw", {"centre": chain[3]["id"]})
    assert sorted(node["text"] for node in graph["nodes"]) == list("bcdef")
    assert len(graph["edges"]) == 4


async def test_a_large_graph_is_cut_and_says_so(app):
    hub = await app.record("Hub")
    for number in range(MOST_RELATIONS + 1):
        await relate(app, hub, await app.record(f"Spoke {number}"))

    graph = await app.request("graph.draw")
    assert (len(graph["edges"]), len(graph["nodes"])) == (MOST_RELATIONS, MOST_RELATIONS + 1)
    assert graph["more"]


async def test_a_superseded_entry_can_be_made_current_again(app):
    old = await app.record("Lives in Leeds")
    await app.record("Moved to York", supersedes=old["id"])
    await app.request("history.reinstate", {"id": old["id"]})
    assert texts(await app.request("entries.browse")) == ["Moved to York", "Lives in Leeds"]


async def test_the_whole_bin_is_restored_at_once(app):
    for text in ("One", "Two"):
        await app.tool("forget_lore", id=(await app.record(text))["id"])
    await app.request("bin.restore")
    assert texts(await app.request("entries.browse")) == ["Two", "One"]


async def test_the_wire_lists_a_refused_request_of_any_shape(app):
    await app.dispatch("TransactWriteItems", {"TransactItems": [5, {"Put": {"TableName": "t"}}]})
    call = (await app.request("wire.show"))["calls"][0]
    assert (call["target"], call["status"], call["tables"]) == ("TransactWriteItems", 400, ["t"])


async def test_a_missing_parameter_is_named(app):
    with pytest.raises(Refused, match="forget needs `ids`") as refusal:
        await app.request("entries.forget")
    assert refusal.value.code == "INVALID_INPUT"
