"""Arguments as real clients send them."""

import time

import pytest


@pytest.fixture
def zone(monkeypatch, request):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize("nothing", ["null", ["null"], '["null"]', [None], "None", "undefined"])
async def test_a_word_for_nothing_is_an_absent_argument(app, nothing):
    entry = await app.record("Keeps two hives", tags=["bees"], supersedes="null", when="null")
    recalled = await app.tool("recall_lore", query="hives", tags=nothing, limit="null")
    assert len(recalled["entries"]) == 1
    change = {"id": entry["id"], "expected_version": 1, "pinned": True}
    revised = (await app.tool("revise_lore", **change, text="null", tags=nothing))["entry"]
    assert (revised["text"], revised["tags"]) == ("Keeps two hives", ["bees"])


async def test_null_is_still_a_word(app):
    entry = await app.record("null", tags=["null", "kotlin"])
    assert (entry["text"], entry["tags"]) == ("null", ["null", "kotlin"])


@pytest.mark.parametrize("name", ["toolCallId", "sessionId", "_meta", "wait_for_previous"])
async def test_a_clients_own_argument_is_passed_over_and_named(app, name):
    result = await app.tool("record_lore", text="Keeps two hives", **{name: "1"})
    assert (result["ok"], result["ignored"]) == (True, [name])


@pytest.mark.parametrize("name", ["tag", "Pinned", "supercedes", "metadata"])
async def test_an_argument_that_was_meant_for_us_is_refused(app, name):
    result = await app.tool("record_lore", text="Keeps two hives", **{name: "1"})
    assert name in result["error"]["message"]


@pytest.mark.parametrize(
    ("zone", "offset"),
    [("America/Los_Angeles", "-07:00"), ("Asia/Tokyo", "+09:00")],
    indirect=["zone"],
)
async def test_a_bare_day_is_the_persons(app, zone, offset):
    for day in ("2026-03-30", "2026-03-31", "2026-04-01"):
        for when in (day, f"{day}T00:00{offset}", f"{day}T23:59{offset}"):
            await app.record(f"Fed the cat on {when}", when=when)

    async def days(tool, **arguments):
        entries = (await app.tool(tool, limit=9, **arguments))["entries"]
        return sorted(entry["text"][20:25] for entry in entries)

    assert await days("list_lore", since="2026-03-31", until="2026-03-31") == ["03-31"] * 3
    assert await days("list_lore", since="2026-04") == ["04-01"] * 3
    assert await days("recall_lore", query="cat", as_of="2026-03-30") == ["03-30"] * 3
