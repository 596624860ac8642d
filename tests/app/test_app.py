"""The worker's App: routing, raw requests, events and background work."""

import asyncio
import json

import pytest

from tests.support import ORIGIN, LocalApp, Refused
from wamp_py.app.routes import handle
from wamp_py.memory.call import Call


def key(entry_id):
    return {"pk": {"S": "codex#default"}, "sk": {"S": entry_id}}


async def recall(app, query):
    return await app.tool("recall_lore", query=query, limit=1)


@pytest.mark.parametrize("method", ["tools.call", "codex.dispatch", "store.erase", "no.such"])
async def test_another_origin_reaches_only_the_routes_for_sites(app, method):
    with pytest.raises(Refused) as refusal:
        await app.request(method, {"origin": ORIGIN}, origin="https://other.example")
    assert refusal.value.code == "PERMISSION_DENIED"


@pytest.mark.parametrize("message", ["{", "[]", '{"method": "store.Any"}', '{"method": "a.b"}'])
async def test_a_malformed_message_gets_a_coded_reply(app, message):
    reply, _ = await handle(app, message, origin=ORIGIN)
    assert json.loads(reply)["error"]["code"] == "INVALID_INPUT"


async def test_raw_writes_keep_recall_true(app):
    await app.record("other")
    item = key("raw") | {"text": {"S": "walrus"}, "colour": {"SS": ["grey"]}}
    await app.dispatch("PutItem", {"TableName": "codex", "Item": item})
    assert (await recall(app, "walrus"))["entries"][0]["id"] == "raw"
    await app.memory.vectors.make_all()
    update = {
        "UpdateExpression": "SET #t = :t",
        "ExpressionAttributeNames": {"#t": "text"},
        "ExpressionAttributeValues": {":t": {"S": "narwhal"}},
    }
    await app.dispatch("UpdateItem", {"TableName": "codex", "Key": key("raw"), **update})
    found = await recall(app, "narwhal")
    assert (found["entries"][0]["text"], "degraded" in found) == ("narwhal", True)

    await app.tool("revise_lore", id="raw", expected_version=1, text="beluga")
    read = await app.dispatch("GetItem", {"TableName": "codex", "Key": key("raw")})
    assert read["body"]["Item"]["colour"] == {"SS": ["grey"]}
    await app.dispatch("DeleteItem", {"TableName": "codex", "Key": key("raw")})
    assert (await recall(app, "beluga"))["entries"][0]["text"] == "other"
    assert not any(b"narwhal" in data for data in app.storage.records.values())


async def test_a_retried_raw_write_is_not_applied_twice(app):
    where = {"TableName": "app_meta", "Key": key("counter")}
    add = {"UpdateExpression": "ADD n :one", "ExpressionAttributeValues": {":one": {"N": "1"}}}
    for _ in range(2):
        assert (await app.dispatch("UpdateItem", where | add, request="same"))["status"] == 200
    assert (await app.dispatch("GetItem", where))["body"]["Item"]["n"] == {"N": "1"}


async def test_memory_makes_its_table_again_if_a_site_deletes_it(app):
    await app.record("before")
    await app.dispatch("DeleteTable", {"TableName": "codex"})
    await app.record("after")
    assert (await app.tool("list_lore"))["total"] == 1


async def test_erasing_an_entry_clears_it_from_every_engines_wire_log(app):
    other = LocalApp(app.storage)
    entry = await app.record("walrus")
    await recall(other, "sea")
    assert "walrus" in json.dumps(other.codex.wire.calls())
    await app.memory.forget.one(Call(), entry["id"])
    for event in app.events:
        other.hear(*event)
    assert "walrus" not in json.dumps(app.codex.wire.calls() + other.codex.wire.calls())


async def test_the_wire_log_shows_a_recalls_distances_with_its_vector_folded(app):
    await app.record("walrus")
    await recall(app, "walrus")
    (search,) = (call for call in app.codex.wire.calls() if call["target"] == "SearchVectors")
    assert search["request"]["SearchVector"] == "[vector of 384]"
    assert search["reply"]["SearchResults"][0]["Score"] == pytest.approx(0)


async def test_vectors_are_made_when_the_model_arrives(app, model):
    model.fault = "Still downloading."
    await app.record("walrus")
    model.fault = None
    app.store.look_for_work()
    async with asyncio.timeout(30):
        while "degraded" in await recall(app, "walrus"):
            await asyncio.sleep(0.01)
    assert [event for event, _ in app.events].count("changed") == 1


async def test_activity_names_callers_and_holds_no_text(app):
    await app.record("walrus")
    await app.activity.save()
    await recall(app, "walrus")
    recent = await app.activity.recent()
    assert [(each["caller"], each["access"], each["action"]) for each in recent] == [
        ("tool", "read", "recall_lore"),
        ("tool", "write", "record_lore"),
    ]
    assert "walrus" not in json.dumps(recent)


async def test_erase_leaves_nothing_and_the_store_works_again(app):
    await app.record("walrus")
    await app.publish("grants", {"a": 1})
    await app.request("store.erase")
    assert app.vault.values == {}
    assert not any(b"walrus" in data for data in app.storage.records.values())
    await app.record("again")
    assert (await app.tool("list_lore"))["total"] == 1
