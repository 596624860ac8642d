"""What Privacy lists: the site's own calls, and the calls that were refused."""

import asyncio
import json
from dataclasses import replace

import pytest

from tests.support import ORIGIN, File, Refused
from wamp_py.app.activity import KEPT, SITE_TOOL, Activity
from wamp_py.memory.call import Call
from wamp_py.protocol.grants import Grants
from wamp_py.testing import MemoryVault


async def latest(app):
    row = (await app.request("privacy.show"))["activity"][0]
    return row["caller"], row["access"], row["action"], row["refused"]


async def test_what_the_switch_cannot_stop_is_listed(app):
    await app.request("privacy.allow_agents", {"agents": "none"})

    assert (await app.request("site.import_file", blob=File(b"- Likes tea")))["imported"] == 1
    assert await latest(app) == ("site", "write", "importFile", False)
    assert b"Likes tea" in (await app.request("site.export_file"))["blob"]
    assert await latest(app) == ("site", "read", "exportFile", False)

    await app.request("site.dispatch", {"target": "Scan", "body": {"TableName": "codex"}})
    assert await latest(app) == ("site", "read", "dispatch", False)
    put = {"TableName": "codex", "Item": {"pk": {"S": "a"}, "sk": {"S": "b"}}}
    await app.request("site.dispatch", {"target": "DynamoDB_20120810.PutItem", "body": put})
    assert await latest(app) == ("site", "write", "dispatch", False)


async def test_the_sites_tool_calls_are_told_from_an_agents_and_obey_the_switch(app):
    record = {"name": "record_lore", "arguments": {"text": "Likes tea"}, "caller": "site"}
    assert (await app.request("tools.call", record))["entry"]["author"] == "tool"
    assert await latest(app) == ("site_tool", "write", "record_lore", False)

    await app.request("privacy.allow_agents", {"agents": "read"})
    assert not (await app.request("tools.call", record))["ok"]
    assert await latest(app) == ("site_tool", "write", "record_lore", True)

    await app.request("privacy.allow_agents", {"agents": "none"})
    await app.tool("list_lore")
    assert await latest(app) == ("tool", "read", "list_lore", True)


async def test_an_app_without_a_grant_is_listed_as_refused(app):
    with pytest.raises(Refused):
        await app.request("wamp.contribute_memory", {"memories": [], "source": "shop"})
    assert await latest(app) == (f"app:{ORIGIN}", "write", "provideContext", True)

    await app.request("wamp.refused", {"capability": "read"})
    assert await latest(app) == (f"app:{ORIGIN}", "read", "getContext", True)


async def test_engines_that_save_at_once_keep_each_others_rows_and_old_rows_go(clock):
    vault, clock.tick = MemoryVault(), 1
    await vault.set("activity", [{"at": 1, "action": "as the first release saved it"}])
    engines = [Activity(vault, clock), Activity(vault, clock)]
    for number in range(KEPT):
        for name, engine in zip("ab", engines, strict=True):
            engine.note(Call(request="id", action=f"{name}{number}"), "write")
        await asyncio.gather(*(engine.save() for engine in engines))
        actions = [row["action"] for row in await engines[0].recent()]
        assert actions[:2] == [f"b{number}", f"a{number}"]
        assert len(actions) == min(KEPT, 2 * number + 3)
    assert len(await vault.items("activity")) == KEPT


async def test_an_app_is_listed_under_one_name(app):
    await app.request("wamp.refused", {"capability": "read"})
    await Grants(app.vault).allow(ORIGIN, "Recipe Box", ["read", "write"])
    context = {"agentName": "Chef", "contextType": "other", "memories": [{"text": "Likes tea"}]}
    await app.request("wamp.provide_context", {"context": context})
    await app.request("wamp.get_context")

    rows = (await app.request("privacy.show"))["activity"]
    assert [row["caller"] for row in rows] == ["app:Recipe Box"] * 3


async def test_the_person_sees_which_entries_each_caller_was_given(app):
    tea = await app.record("Likes green tea", tags=["about-me"])
    await app.request("entries.add", {"text": "The boiler is serviced in autumn"})
    await Grants(app.vault).allow(ORIGIN, "Recipe Box", ["read"])

    await app.tool("recall_lore", query="boiler", limit=1)
    await app.request("loop.context", {"prompt": "Hello"})
    await app.request("wamp.get_context", {"options": {"relevanceQuery": "tea", "topK": 1}})
    preview = await app.request("assistants.preview", {"prompt": "Hello"})

    async def readings():
        listed = (await app.request("assistants.given"))["readings"]
        return [(row["caller"], [e["text"][:9] for e in row["entries"]]) for row in listed]

    given = [
        ("app:Recipe Box", ["Likes gre"]),
        ("site_tool", ["Likes gre"]),
        ("tool", ["The boile"]),
    ]
    assert await readings() == given
    assert preview == await app.request("loop.context", {"prompt": "Hello"})
    shown = await app.request("assistants.show")
    assert [e["id"] for e in shown["profile"]] == [e["id"] for e in shown["learnt"]] == [tea["id"]]

    await app.request("entries.forget", {"ids": [tea["id"]]})
    assert "Likes" not in str(await readings())
    await app.request("privacy.allow_agents", {"agents": "none"})
    assert (await app.request("assistants.preview", {"prompt": "boiler"}))["refused"]


async def test_a_fact_from_an_old_chat_was_learnt_when_it_was_accepted(app):
    said = {"sender": "human", "text": "I'm vegetarian", "created_at": "2020-01-10T12:00:00Z"}
    chats = [{"uuid": "a", "name": "Dinner", "chat_messages": [said]}]
    await app.request("site.import_file", blob=File(json.dumps(chats).encode()))
    await app.record("Likes green tea", when="2021-01-01")
    await app.request("learning.read")
    await app.request("learning.accept", {"ids": (await app.request("learning.show"))["ids"]})

    learnt = (await app.request("assistants.show"))["learnt"]
    assert [entry["text"] for entry in learnt] == ["I'm vegetarian", "Likes green tea"]


async def test_a_call_is_listed_once_though_a_save_fell_between_its_read_and_its_write(clock):
    vault, clock.tick = MemoryVault(), 1
    activity, slow = Activity(vault, clock), Call(request="a", action="observe")
    activity.note(Call(request="b", action="entries.add"), "write")
    activity.note(replace(slow, caller=SITE_TOOL), "read")
    await activity.save()
    activity.note(replace(slow.step("0"), caller=SITE_TOOL), "write")

    before = await activity.recent()
    await activity.save()
    for rows in (before, await Activity(vault, clock).recent()):
        listed = [(row["action"], row["access"]) for row in rows]
        assert listed == [("observe", "write"), ("entries.add", "write")]
