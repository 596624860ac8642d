"""The rules behind the panel, without a browser."""

import asyncio
import itertools

import pytest

from tests.support import File, LocalApp, Refused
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


async def test_emptying_the_bin_spares_what_came_in_after_the_question(app):
    for text in ("Seen", "Unseen"):
        await app.tool("forget_lore", id=(await app.record(text))["id"])
    with pytest.raises(Refused, match="nothing was erased"):
        await app.request("bin.empty", {"total": 1})
    assert await app.request("bin.empty", {"total": 2}) == {"count": 2}


async def test_emptying_the_bin_spares_what_comes_in_after_it_has_counted(app):
    seen, unseen = [(await app.record(text))["id"] for text in ("Seen", "Unseen")]
    await app.tool("forget_lore", id=seen)
    empty = app.memory.bin.empty

    async def overtaken(*args):
        await asyncio.create_task(app.tool("forget_lore", id=unseen))
        return await empty(*args)

    app.memory.bin.empty = overtaken
    assert await app.request("bin.empty", {"total": 1}) == {"count": 1}
    assert texts(await app.request("bin.show")) == ["Unseen"]


async def test_the_wire_lists_a_refused_request_of_any_shape(app):
    await app.dispatch("TransactWriteItems", {"TransactItems": [5, {"Put": {"TableName": "t"}}]})
    call = (await app.request("wire.show"))["calls"][0]
    assert (call["target"], call["status"], call["tables"]) == ("TransactWriteItems", 400, ["t"])


async def test_a_missing_parameter_is_named(app):
    with pytest.raises(Refused, match="forget needs `ids`") as refusal:
        await app.request("entries.forget")
    assert refusal.value.code == "INVALID_INPUT"


def editing(entry, **typed):
    """What the editor sends for an entry as it was when editing began."""
    untouched = {"text": entry["text"], "tags": ", ".join(entry["tags"])}
    return {"id": entry["id"], "version": entry["version"], "base": entry} | untouched | typed


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Paris, Texas, old", ["Paris, Texas", "theirs"]),
        ("Paris, Texas, old, mine", ["Paris, Texas", "theirs", "mine"]),
        ("Paris", ["theirs", "Paris"]),
        ("", ["theirs"]),
    ],
)
async def test_an_edit_changes_only_the_tags_that_the_person_touched(app, typed, expected):
    entry = await app.record("Monday", tags=["Paris, Texas", "old"])
    theirs = {"text": "Friday", "tags": ["Paris, Texas", "theirs"]}
    await app.tool("revise_lore", id=entry["id"], expected_version=1, **theirs)

    mine = editing(entry, text="Tuesday", tags=typed)
    assert (await app.request("entries.edit", mine))["theirs"]["text"] == "Friday"
    kept = (await app.request("entries.edit", mine | {"version": 2}))["entry"]
    assert (kept["text"], kept["tags"]) == ("Tuesday", expected)


@pytest.mark.parametrize(
    ("theirs", "mine", "text", "tags"),
    [
        ({"tags": ["theirs"]}, {"text": "Tuesday"}, "Tuesday", ["theirs"]),
        ({"pinned": True}, {"text": "Tuesday"}, "Tuesday", []),
        ({"text": "Friday"}, {"tags": "mine"}, "Friday", ["mine"]),
        ({"text": "Friday"}, {"text": "Friday"}, "Friday", []),
    ],
)
async def test_changes_that_do_not_clash_are_both_kept(app, theirs, mine, text, tags):
    entry = await app.record("Monday")
    await app.tool("revise_lore", id=entry["id"], expected_version=1, **theirs)
    saved = (await app.request("entries.edit", editing(entry, **mine)))["entry"]
    assert (saved["text"], saved["tags"]) == (text, tags)


async def test_an_edit_of_a_newly_superseded_entry_asks_and_can_stay_current(app):
    entry = await app.record("Lives in Leeds")
    await app.record("Lives in York", supersedes=entry["id"])
    mine = editing(entry, text="Lives in Leeds, by the canal")
    clash = await app.request("entries.edit", mine)
    assert clash["successor"]["text"] == "Lives in York"

    decided = mine | {"version": clash["theirs"]["version"], "reinstate": True}
    for _ in range(2):  # a retry changes nothing
        await app.request("entries.edit", decided, id="once")
    assert texts(await app.request("entries.browse")) == ["Lives in York", mine["text"]]


async def test_duplicates_come_whole_and_keeping_both_can_be_undone(app):
    notes = {f"{'The same long story. ' * 60}It ends {how}" for how in ("well", "badly")}
    ids = [(await app.record(note))["id"] for note in notes]
    (pair,) = (await app.request("duplicates.show"))["pairs"]
    assert set(texts(pair)) == notes

    kept = await app.request("duplicates.keep_apart", {"ids": ids})
    assert (await app.request("duplicates.show"))["pairs"] == []
    await app.request("duplicates.compare_again", kept)
    assert (await app.request("duplicates.show"))["pairs"] == [pair]


async def test_an_allow_that_waited_in_a_page_does_not_outlive_a_revocation(app):
    await app.request("grants.revoke")
    late = await app.request("grants.allow", {"capabilities": ["read"], "when": 1})
    assert late["grants"] == []


async def test_conflicts_are_counted_and_listed_until_they_are_settled(app):
    laptop = LocalApp()

    async def bring(source, target):
        backup = (await source.request("site.export_file"))["blob"]
        await target.request("site.import_file", blob=File(backup))

    await app.record("Untouched")
    entry = await app.record("Monday")
    await bring(app, laptop)
    for copy, text in ((laptop, "Tuesday"), (app, "Friday")):
        await copy.tool("revise_lore", id=entry["id"], expected_version=1, text=text)
    await bring(laptop, app)

    listing = await app.request("entries.browse", {"conflicts": True})
    assert (listing["conflicts"], [each["id"] for each in listing["entries"]]) == (1, [entry["id"]])
    await app.request("history.settle", {"id": entry["id"]})
    assert (await app.request("entries.browse"))["conflicts"] == 0


async def test_the_version_that_an_edit_began_from_is_found_until_it_is_erased(app):
    entry = await app.record("Lives in Leeds", tags=["home"])
    begun = {name: entry[name] for name in ("id", "version", "updated")}
    await app.request("history.set_aside", {"id": entry["id"], "text": "Lives in Hull"})
    for text in ("Lives in York", "Lives in Bath"):
        found = (await app.request("history.version", begun))["entry"]
        assert (found["text"], found["tags"]) == ("Lives in Leeds", ["home"])
        await app.request("entries.edit", {"id": entry["id"], "version": 1, "text": text})

    await app.request("entries.forget", {"ids": [entry["id"]]})
    assert await app.request("history.version", begun) == {"entry": None}
