import time

import pytest

from tests.support import Refused
from wamp_py.memory.call import Call
from wamp_py.memory.clock import system_clock


async def entries(app):
    """Oldest first."""
    return (await app.memory.listing.page(Call(tab="tab"), 100)).entries[::-1]


@pytest.mark.parametrize(
    "bad", [{"text": "  "}, {"text": 5}, {"text": "x" * 100_001}, {"text": "x", "relevance": 2}]
)
async def test_one_bad_memory_stops_the_whole_batch(site, bad):
    await (await site.allow()).provide("Earlier")
    with pytest.raises(Refused, match=r"memories\[1\]") as refusal:
        await site.provide("Good", bad, options={"mergeStrategy": "replace"})
    assert refusal.value.code == "INVALID_INPUT"
    assert await site.texts() == ["Earlier"]


async def test_a_retried_write_has_no_second_effect(site):
    await site.allow()
    context = {"agentId": "a", "agentName": "A", "contextType": "task", "memories": [{"text": "x"}]}
    params = {"context": context, "options": {"allowDuplicates": True}}
    for _ in range(2):
        assert (await site.call("provide_context", params, id="same"))["memoriesAccepted"] == 1
    assert await site.texts() == ["x"]


async def test_a_context_that_names_no_agent_is_the_granted_apps(site, app):
    await (await site.allow()).provide("Anonymous", agentId=None, agentName=None)
    assert [(each.author, each.agent) for each in await entries(app)] == [("app:Trips", "Trips")]


async def test_a_conversation_keeps_its_order_and_its_repeated_turns(site, app):
    await site.allow()
    chat = {"contextType": "conversation", "sessionId": "monday"}
    await site.provide("Tea?", "yes", "Cake?", "yes", timestamp=1000, **chat)
    await site.provide("yes", timestamp=2000, **chat)
    await site.provide("yes", timestamp=2000, **chat)  # the same turn, sent again
    assert [(each.session, each.position, each.text) for each in await entries(app)] == [
        ("monday", position, text)
        for position, text in enumerate(["Tea?", "yes", "Cake?", "yes", "yes"])
    ]


async def test_the_same_text_is_stored_once_unless_duplicates_are_allowed(site):
    await site.allow()
    await site.provide("Likes tea", "Likes tea", tags=["a"])
    again = await site.provide("Likes tea \n", tags=["b"])
    assert "already stored" in again["warnings"][0]
    assert [each["tags"] for each in (await site.read())["memories"]] == [["a", "b"]]
    await site.provide("Likes tea", options={"allowDuplicates": True})
    assert await site.texts() == ["Likes tea"] * 2


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        ("append", [{"cups": 2, "milk": True}, {"cups": 1, "kind": "green"}]),
        ("merge", [{"cups": 2, "kind": "green", "milk": True}]),
        ("augment", [{"cups": 1, "kind": "green", "milk": True}]),
        ("replace", [{"cups": 2, "milk": True}]),
    ],
)
async def test_merge_strategies(site, strategy, expected):
    await (await site.allow()).provide({"text": "Tea", "metadata": {"cups": 1, "kind": "green"}})
    newer = {"text": "Tea", "metadata": {"cups": 2, "milk": True}}
    await site.provide(newer, options={"mergeStrategy": strategy})
    assert [each["metadata"] for each in (await site.read())["memories"]] == expected


async def test_replace_touches_only_what_that_origin_and_agent_wrote(site, visitor, app):
    await site.allow()
    await (await visitor("other").allow(spaces=["default"])).provide("Another origin")
    await site.provide("Another agent", agentId="other")
    await app.record("A tool")
    await site.provide("Stale", "Mispelt")
    await app.memory.entries.revise(Call(), (await entries(app))[-1].id, None, text="Corrected")

    await site.provide("Fresh", options={"mergeStrategy": "replace"})
    assert await site.texts() == ["Fresh", "Corrected", "A tool", "Another agent", "Another origin"]
    assert [each.entry.text for each in await app.memory.bin.contents(Call())] == ["Stale"]


@pytest.mark.parametrize(
    "lifetime",
    [
        {"persistent": False},
        {"options": {"storageType": "session"}},
        {"persistent": True, "options": {"storageType": "ephemeral"}},
    ],
)
async def test_what_is_not_persistent_is_for_one_tab_until_it_is_sent_to_stay(site, lifetime):
    async def seen_elsewhere():
        return len((await site.call("get_context", {}, tab="another"))["memories"])

    await (await site.allow()).provide("Step two", **lifetime)
    assert (await site.texts(), await seen_elsewhere()) == (["Step two"], 0)
    await site.provide("Step two")
    assert (await site.texts(), await seen_elsewhere()) == (["Step two"], 1)


async def test_what_a_closed_tab_left_is_erased_from_storage(site, app, monkeypatch):
    def is_stored():
        return any(b"Step two" in record for record in app.storage.records.values())

    result = await (await site.allow()).provide("Step two", persistent=False)
    assert is_stored()
    monkeypatch.setattr(time, "time", lambda: result["storedUntil"] / 1000 + 1)
    await app.memory.sweep()
    assert not is_stored()


async def test_a_memory_expires(site, monkeypatch):
    await site.allow()
    tomorrow = system_clock() + 86_400_000
    assert (await site.provide("Coupon", expiresAt=tomorrow))["storedUntil"] == tomorrow
    assert await site.texts() == ["Coupon"]
    monkeypatch.setattr(time, "time", lambda: tomorrow / 1000 + 1)
    assert await site.texts() == await site.texts(relevanceQuery="coupon") == []
    with pytest.raises(Refused, match="expiresAt has passed"):
        await site.provide("Late", expiresAt=tomorrow)


async def test_threshold_sanitize_priority_and_categories(site, app):
    await site.allow()
    options = {"relevanceThreshold": 0.5, "sanitize": True, "priority": "high", "categories": ["c"]}
    result = await site.provide(
        {"text": "Trivia", "relevance": 0.2},
        {"text": "Card 4242424242424242", "relevance": 0.5},
        options=options,
        tags=["t"],
    )
    assert (result["memoriesAccepted"], result["memoriesRejected"]) == (1, 1)
    assert result["rejectionReasons"] == ["memories[0] is below the relevanceThreshold."]
    [entry] = await entries(app)
    assert (entry.text, entry.pinned, entry.tags) == ("Card [masked]", True, ("t", "c"))


async def test_a_write_need_not_wait_for_its_vectors(site, app):
    await site.allow()
    assert (await site.provide("Later", options={"processImmediate": False}))["processed"] is False
    assert (await site.provide("Now"))["processed"] is True
    assert [bool(each.embedding) for each in await entries(app)] == [False, True]
