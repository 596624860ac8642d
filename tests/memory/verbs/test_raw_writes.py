"""What a site does to an entry's item with raw requests counts as a change."""

import pytest

from tests.memory.helpers import PERSON, is_stored, record, send, texts
from tests.support import LocalApp


async def shared(app):
    phone, note = LocalApp().memory, await record(app.memory, "First zebra")
    await app.memory.entries.revise(PERSON, note.id, None, text="Second zebra")
    await send(app.memory, phone)
    key = {"pk": {"S": "codex#default"}, "sk": {"S": note.id}}
    return phone, note, key


@pytest.mark.parametrize("verb", ["UpdateItem", "PutItem"])
async def test_a_new_text_is_the_sites_and_wins_over_the_one_it_replaced(app, verb):
    phone, note, key = await shared(app)
    update = {
        "Key": key,
        "UpdateExpression": "SET #t = :t",
        "ExpressionAttributeNames": {"#t": "text"},
    }
    update["ExpressionAttributeValues"] = {":t": {"S": "Raw"}}
    body = update if verb == "UpdateItem" else {"Item": key | {"text": {"S": "Raw"}}}
    assert (await app.dispatch(verb, {"TableName": "codex", **body}))["status"] == 200
    await send(phone, app.memory)
    await send(app.memory, phone)
    for memory in (app.memory, phone):
        entry = await memory.listing.get(PERSON, note.id)
        assert (entry.text, entry.writer, entry.conflicts) == ("Raw", "site", ())


async def test_a_delete_erases_here_and_only_bins_elsewhere(app):
    phone, _, key = await shared(app)
    await app.dispatch("DeleteItem", {"TableName": "codex", "Key": key})
    assert not is_stored(app.storage, b"zebra")
    await send(app.memory, phone)
    assert await texts(phone) == []
    assert [each.entry.text for each in await phone.bin.contents(PERSON)] == ["Second zebra"]
