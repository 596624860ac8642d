"""A site's own requests and tables, in the store that also holds the memory."""

from tests.codex.engine.support import TABLE, definition, item, values

CODEX = {"TableName": "codex"}


async def recalled(app, query):
    return [entry["text"] for entry in (await app.tool("recall_lore", query=query))["entries"]]


async def answer(app, target, body):
    reply = await app.dispatch(target, body)
    assert reply["status"] == 200, reply
    return reply["body"]


async def test_a_site_s_table_sits_beside_the_codex(app):
    await app.record("The ferry leaves at dawn")
    await answer(app, "DynamoDB_20120810.CreateTable", definition())
    await answer(app, "PutItem", {"TableName": TABLE, "Item": item(pk="a", text="ferry ticket")})
    assert {"codex", TABLE} <= set((await answer(app, "ListTables", {}))["TableNames"])
    assert await recalled(app, "ferry") == ["The ferry leaves at dawn"]


async def test_raw_writes_to_the_codex_keep_recall_true(app):
    entry = await app.record("The ferry leaves at dawn")
    key = item(pk="codex#default", sk=entry["id"])
    rewrite = {"UpdateExpression": "SET #t = :t", "ExpressionAttributeNames": {"#t": "text"}}
    await answer(app, "UpdateItem", {**CODEX, "Key": key, **rewrite, **values(t="A troll tolls")})
    assert await recalled(app, "troll") == ["A troll tolls"]

    added = item(pk="codex#default", sk="0000000000001-raw", text="Wolves guard the pass")
    await answer(app, "PutItem", {**CODEX, "Item": added})
    assert (await recalled(app, "wolves"))[0] == "Wolves guard the pass"

    await answer(app, "DeleteItem", {**CODEX, "Key": key})
    assert "A troll tolls" not in await recalled(app, "troll")
