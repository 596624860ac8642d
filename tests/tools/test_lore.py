import asyncio
import json

import pytest

from tests.support import LocalApp
from wamp_py.memory.call import Call

MARCH_1 = 1772323200000  # 2026-03-01, midnight UTC


def texts(result):
    return [entry["text"] for entry in result["entries"]]


def length(result):
    return len(json.dumps(result, ensure_ascii=False, separators=(",", ":")))


async def test_record_gives_the_entry_as_stored(app):
    result = await app.tool("record_lore", text=" <b>x</b> ", tags="a, b,A", when="2026-03-01")
    assert result == {
        "ok": True,
        "space": "default",
        "similar": [],
        "entry": {
            "id": result["entry"]["id"],
            "text": " <b>x</b> ",
            "tags": ["a", "b"],
            "created": MARCH_1,
            "updated": MARCH_1,
            "version": 1,
            "author": "tool",
            "pinned": False,
        },
    }


async def test_the_same_text_is_a_duplicate_unless_it_has_another_date(app):
    first = await app.record("fed the cat")
    again = await app.tool("record_lore", text="fed the cat\n", tags=["pets"])
    assert (again["duplicate"], again["entry"]["id"]) == (True, first["id"])
    assert again["entry"]["tags"] == ["pets"]
    dated = await app.tool("record_lore", text="fed the cat", when=MARCH_1)
    assert "duplicate" not in dated
    assert [entry["id"] for entry in dated["similar"]] == [first["id"]]


async def test_of_two_revisions_of_one_version_one_loses_and_sees_the_winner(app):
    entry = await app.record("draft")
    other_engine = LocalApp(app.storage)
    results = await asyncio.gather(
        app.tool("revise_lore", id=entry["id"], expected_version=1, text="mine"),
        other_engine.tool("revise_lore", id=entry["id"], expected_version="1", text="theirs"),
    )
    loser, winner = sorted(results, key=lambda result: result["ok"])
    assert loser["error"]["code"] == "CONFLICT"
    assert loser["current"] == winner["entry"]
    forget = await app.tool("forget_lore", id=entry["id"], expected_version=1)
    assert forget["error"]["code"] == "CONFLICT"


async def test_revising_keeps_what_is_not_given(app):
    entry = await app.record("one", tags=["t"], pinned="true")
    revised = await app.tool("revise_lore", id=entry["id"], expected_version=1, append="two")
    assert revised["entry"] | {"updated": 0} == entry | {
        "text": "one\ntwo",
        "version": 2,
        "updated": 0,
    }
    cleared = await app.tool("revise_lore", id=entry["id"], expected_version=2, tags=[], text=None)
    assert (cleared["entry"]["tags"], cleared["entry"]["text"]) == ([], "one\ntwo")
    assert "degraded" not in await app.tool("recall_lore", query="two")


async def test_recall_gives_the_current_fact_or_the_one_of_a_date(app):
    old = await app.record("I live in Oslo", when="2020-01-01")
    await app.record("I live in Bern", when="2024-06-01", supersedes=old["id"])
    assert texts(await app.tool("recall_lore", query="live")) == ["I live in Bern"]
    assert texts(await app.tool("list_lore")) == ["I live in Bern"]
    for as_of, expected in (("2023", ["I live in Oslo"]), ("2024-06-01", ["I live in Bern"])):
        assert texts(await app.tool("recall_lore", query="live", as_of=as_of)) == expected
    assert texts(await app.tool("recall_lore", query="live", as_of="2019-12")) == []
    twice = await app.tool("record_lore", text="I live in Riga", supersedes=old["id"])
    assert (twice["error"]["code"], twice["current"]["text"]) == ("CONFLICT", "I live in Bern")


async def test_as_of_searches_the_text_that_an_entry_then_had(app):
    entry = await app.record("the gate code is walnut", when="2020-01-01")
    await app.record("the gate is green", when="2020-01-01")
    await app.tool("revise_lore", id=entry["id"], expected_version=1, text="no longer needed")
    found = await app.tool("recall_lore", query="walnut", as_of="2021-01-01", limit=1)
    assert texts(found) == ["the gate code is walnut"]


async def test_until_a_day_includes_that_day(app):
    await app.record("noon", when="2026-03-01T12:00:00Z")
    found = await app.tool("recall_lore", query="noon", since="2026-03-01", until="2026-03-01")
    assert texts(found) == ["noon"]
    assert texts(await app.tool("recall_lore", query="noon", since=MARCH_1 + 86_400_000)) == []


@pytest.mark.parametrize("tags", [None, ["all"]])
async def test_paging_gives_every_entry_once_within_the_size_limit(app, tags):
    written = [f"{number} " + "word " * (number * 13 % 300) for number in range(60)]
    for number, text in enumerate(written):
        await app.record(text, tags=["all"], pinned=number % 7 == 0, when=MARCH_1)
    pages = [await app.tool("list_lore", limit=1000, tags=tags)]
    while "cursor" in pages[-1]:
        pages.append(await app.tool("list_lore", cursor=pages[-1]["cursor"], tags=tags))
    assert [text for page in pages for text in texts(page)] == written[::-1]
    assert max(map(length, pages)) <= 8000
    assert (pages[0]["more"], pages[0]["total"]) == (True, 60)
    assert pages[0]["tags"] == [{"tag": "all", "count": 60}]
    assert pages[0]["pinned"][0]["text"] == written[56]
    assert "total" not in pages[1]


async def test_a_long_entry_is_excerpted_at_its_best_passage_and_can_be_read_whole(app):
    text = "Nothing much happened that day. " * 600 + "The treasure lies under the elm."
    entry = await app.record(text)
    assert (entry["excerpt"], entry["length"]) == (True, len(text))
    (found,) = (await app.tool("recall_lore", query="treasure"))["entries"]
    assert found["text"].endswith("under the elm.")
    parts, offset = [], 0
    while offset is not None:
        result = await app.tool("list_lore", id=entry["id"], offset=offset)
        parts += texts(result)
        offset = result.get("next_offset")
    assert ("".join(parts), len(parts[0])) == (text, 8000)


async def test_the_largest_entry_fits(app):
    tags = [f"{number}{'字' * 90}" for number in range(50)]
    assert (await app.record("字" * 100_000, tags=tags))["length"] == 100_000


async def test_a_retried_write_has_no_second_effect(app):
    entry = await app.record("first")
    restarted = LocalApp(app.storage)
    for name, arguments in (
        ("record_lore", {"text": "second", "supersedes": entry["id"]}),
        ("revise_lore", {"id": entry["id"], "expected_version": 2, "append": "more"}),
        ("forget_lore", {"id": entry["id"]}),
    ):
        first = await app.tool(name, request=name, **arguments)
        sequence = app.storage.head.sequence
        retried = await restarted.tool(name, request=name, **arguments)
        assert (retried["ok"], retried.get("entry")) == (True, first.get("entry"))
        assert app.storage.head.sequence == sequence


@pytest.mark.parametrize(
    ("allowed", "reads", "writes"),
    [("write", True, True), ("read", True, False), ("none", False, False)],
)
async def test_the_person_decides_what_agents_may_do(app, allowed, reads, writes):
    await app.memory.settings.set(Call(), "agents", allowed)
    for result, is_allowed in (
        (await app.tool("list_lore"), reads),
        (await app.tool("recall_lore", query="x"), reads),
        (await app.tool("record_lore", text="x"), writes),
    ):
        assert result.get("error", {}).get("code") == (None if is_allowed else "PERMISSION_DENIED")


@pytest.mark.parametrize(
    ("name", "arguments", "code", "cause"),
    [
        ("record_lore", {}, "INVALID_INPUT", "`text` is missing"),
        ("record_lore", {"text": " \n"}, "INVALID_INPUT", "empty"),
        ("record_lore", {"text": {"a": 1}}, "INVALID_INPUT", "`text` must be a string"),
        ("record_lore", {"text": "x" * 100_001}, "INVALID_INPUT", "100,000"),
        ("record_lore", {"text": "😀" * 80_000}, "INVALID_INPUT", "300 KB"),
        ("record_lore", {"text": "x", "tags": list(range(51))}, "INVALID_INPUT", "limit is 50"),
        ("record_lore", {"text": "x", "tags": [{}]}, "INVALID_INPUT", "`tags`"),
        ("record_lore", {"text": "x", "when": "soon"}, "INVALID_INPUT", "`when`"),
        ("record_lore", {"text": "x", "when": 1e18}, "INVALID_INPUT", "epoch milliseconds"),
        ("record_lore", {"text": "x", "supersedes": "nope"}, "NOT_FOUND", "nope"),
        ("recall_lore", {"query": "x" * 100_001}, "INVALID_INPUT", "100,000"),
        ("recall_lore", {"query": "x", "limit": 0}, "INVALID_INPUT", "`limit`"),
        ("recall_lore", {"query": "x", "since": 2, "until": 1}, "INVALID_INPUT", "`since`"),
        ("list_lore", {"cursor": "nope"}, "INVALID_INPUT", "`cursor`"),
        ("list_lore", {"id": "x" * 5000}, "NOT_FOUND", "No entry"),
        ("revise_lore", {"id": "a", "text": "x"}, "INVALID_INPUT", "`expected_version`"),
        ("revise_lore", {"id": "a", "expected_version": 1}, "INVALID_INPUT", "nothing to change"),
        ("revise_lore", {"id": "a", "expected_version": 1, "text": "x"}, "NOT_FOUND", "'a'"),
        ("forget_lore", {"id": "rel.nope"}, "NOT_FOUND", "No relation"),
        ("remember", {}, "INVALID_INPUT", "record_lore"),
    ],
)
async def test_bad_input_is_refused_with_its_cause(app, name, arguments, code, cause):
    result = await app.tool(name, **arguments)
    assert (result["ok"], result["error"]["code"]) == (False, code)
    assert cause in result["error"]["message"]
    assert (await app.tool("list_lore"))["total"] == 0
