"""Our own format: what it holds, and that it comes back exactly."""

import json

import pytest

from tests.manual import sample
from tests.support import LocalApp, Refused
from tests.transfer.files import FIXTURES, zipped
from tests.transfer.stores import attempt, bring, export, history, records, texts, undo
from wamp_py.memory.call import Call, Caller
from wamp_py.memory.clock import system_clock
from wamp_py.memory.values.entry import NewEntry

SCORES = {
    "TableName": "scores",
    "BillingMode": "PAY_PER_REQUEST",
    "AttributeDefinitions": [
        {"AttributeName": "player", "AttributeType": "S"},
        {"AttributeName": "points", "AttributeType": "N"},
    ],
    "KeySchema": [{"AttributeName": "player", "KeyType": "HASH"}],
    "GlobalSecondaryIndexes": [
        {
            "IndexName": "by_points",
            "KeySchema": [{"AttributeName": "points", "KeyType": "HASH"}],
            "Projection": {"ProjectionType": "KEYS_ONLY"},
        }
    ],
    "VectorIndexes": [
        {
            "IndexName": "by_style",
            "VectorAttribute": {"AttributeName": "style"},
            "Dimensions": 2,
            "DistanceFunction": "COSINE",
            "Projection": {"ProjectionType": "ALL"},
        }
    ],
}
ADA = {
    "player": {"S": "ada"},
    "points": {"N": "12345678901234567890123456789012345678"},
    "style": {"L": [{"N": "0.123456789012345"}, {"N": "1"}]},
    "badge": {"B": "AAEC"},
}
GET_ADA = {"TableName": "scores", "Key": {"player": {"S": "ada"}}}


async def must(app, target, body):
    reply = await app.dispatch(target, body)
    assert reply["status"] == 200, reply
    return reply["body"]


async def furnish(app):
    """One of everything that a backup holds."""
    memory, call = app.memory, Call()
    old = await app.record("Zoë lives in Lund", when="2023-05-01", tags=["people"])
    new = await app.record("Zoë lives in Malmö", supersedes=old["id"], pinned=True)
    shop = await app.record("Harbour Books opens at nine")
    await memory.entries.revise(call, shop["id"], 1, text="Harbour Books opens at ten")
    await memory.relations.add(call, new["id"], shop["id"], "works_at", {"since": 2021})
    space = await memory.spaces.create(call, "Café notes")
    await memory.spaces.create(call, "Empty")
    writer = Call(Caller("app", "Chef", "https://chef.example"), space)
    odd = NewEntry(
        ' e\u0301 "quoted"\r\n\t\0 \u2028 😀 \ud83d\xa0',
        created=-86_400_000,
        type="preference",
        source="chat",
        metadata={"z": [1.5, None, 10**20], "a": {}},
        session="s-1",
        expires=9_000_000_000_000,
        agent="chef-1",
        extra={"rating": {"NS": ["4"]}},
    )
    await memory.entries.record_many(writer, [odd])
    await must(app, "CreateTable", SCORES)
    ttl = {"Enabled": True, "AttributeName": "until"}
    await must(app, "UpdateTimeToLive", {"TableName": "scores", "TimeToLiveSpecification": ttl})
    await must(app, "PutItem", {"TableName": "scores", "Item": ADA})
    own_row = {"pk": {"S": "site"}, "sk": {"S": "theme"}, "dark": {"BOOL": True}}
    await must(app, "PutItem", {"TableName": "codex", "Item": own_row})
    return space


async def test_a_backup_round_trips_exactly(app):
    space, other = await furnish(app), LocalApp()
    result = await bring(other, await export(app))
    assert (result["imported"], result["skipped"], result["relations"]) == (4, 0, 1)
    assert await records(other) == await records(app)
    for each in ("default", space):
        assert await other.tool("list_lore", space=each) == await app.tool("list_lore", space=each)
    assert await other.memory.spaces.all(Call()) == await app.memory.spaces.all(Call())
    assert (await must(other, "GetItem", GET_ADA))["Item"] == ADA


async def test_importing_it_again_adds_nothing(app):
    await furnish(app)
    before = await records(app)
    result = await bring(app, await export(app))
    assert (result["imported"], result["skipped"], result["batch"]) == (0, 4, None)
    assert await records(app) == before


async def test_undo_takes_back_spaces_relations_and_tables(app):
    await furnish(app)
    other = LocalApp()
    empty = await records(other)
    await undo(other, await bring(other, await export(app)))
    assert await records(other) == empty


async def test_format_1_opens_in_every_release(app):
    """Never regenerate this fixture: it stands for the files that people have kept."""
    backup = (FIXTURES / "backup-format-1.json").read_bytes()
    assert (await bring(app, backup))["skipped"] == 0
    for kept, now in zip(json.loads(backup)["records"], await records(app), strict=True):
        assert now.items() >= kept.items()
    (shop,) = (await app.tool("recall_lore", query="harbour", limit=1))["entries"]
    assert shop["text"] == "Harbour Books opens at ten"
    assert await history(app, shop["id"]) == ["Harbour Books opens at nine"]


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: json.dumps(json.loads(data), indent=2, sort_keys=True),
        lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
        lambda data: zipped({"backup.json": data}),
    ],
)
async def test_a_backup_that_another_program_saved_again(app, resave):
    await furnish(app)
    other = LocalApp()
    await bring(other, resave(await export(app)))
    assert await records(other) == await records(app)


async def test_the_example_in_the_specification(app):
    result = await bring(app, sample("docs/import-export.md", "json"))
    assert [result[name] for name in ("imported", "revisions", "relations", "skipped")] == [
        2,
        1,
        1,
        0,
    ]


async def test_one_space_alone(app):
    space = await furnish(app)
    alone = await records(app, space=space)
    assert [record["kind"] for record in alone] == ["space", "entry"]
    assert alone[0]["name"] == "Café notes"
    with pytest.raises(Refused, match="no space 'nowhere'"):
        await export(app, space="nowhere")
    opened = await app.request("transfer.export_file", {"space": "new"}, space="new")
    assert opened["entries"] == 0


async def test_a_space_keeps_its_name_and_a_namesake_gets_another(app):
    await app.memory.spaces.create(Call(), "Work")
    other = LocalApp()
    await other.memory.spaces.create(Call(), "work")
    await bring(app, await export(other))
    names = [space.name for space in await app.memory.spaces.all(Call())]
    assert names == ["Default", "Work", "work (2)"]


@pytest.mark.parametrize("format_name", ["wamp", "markdown", "csv"])
async def test_what_is_never_exported(app, format_name):
    kept = await app.record("Visible")
    binned = await app.record("SECRET in the bin")
    await app.tool("forget_lore", id=binned["id"])
    hidden = [
        NewEntry("SECRET of a tab", tab="tab"),
        NewEntry("SECRET expired", expires=system_clock() - 1),
    ]
    of_a_tab, _ = await app.memory.entries.record_many(Call(), hidden)
    await app.memory.relations.add(Call(tab="tab"), kept["id"], of_a_tab.id, "SECRET")
    await app.vault.set("scribe:settings", {"key": "SECRET"})
    exported = await export(app, format=format_name)
    assert b"Visible" in exported
    assert b"SECRET" not in exported


async def test_a_damaged_record_does_not_stop_an_export(app, storage):
    await app.record("Sound")
    await app.record("Spoilt")
    (stamp,) = (stamp for stamp, data in storage.records.items() if b"Spoilt" in data)
    storage.records[stamp] = b"noise"
    reopened = LocalApp(storage)
    half_a_relation = {"pk": {"S": "codex#default"}, "sk": {"S": "x#out#y"}}
    await must(reopened, "PutItem", {"TableName": "codex_relations", "Item": half_a_relation})
    result = await reopened.request("transfer.export_file")
    assert (result["entries"], result["damaged"]) == (1, 2)
    assert b"Sound" in result["blob"]


async def test_export_works_at_the_quota(app, storage):
    await app.record("Precious")
    storage.full = True
    assert b"Precious" in await export(LocalApp(storage))


async def test_only_a_full_backup_counts_as_the_last_backup(app):
    await export(app, format="csv")
    await export(app, space="default")
    assert (await app.request("transfer.overview"))["lastBackup"] is None
    before = system_clock()
    await export(app)
    assert before <= (await app.request("transfer.overview"))["lastBackup"] <= system_clock()


async def test_a_damaged_record_in_the_file_is_reported_and_the_rest_imported(app):
    other = LocalApp()
    await other.record("Sound")
    backup = json.loads(await export(other))
    sound = backup["records"][-1]
    backup["records"] += [
        sound | {"id": "a", "created": "yesterday"},
        {"kind": "hologram"},
        {"kind": "item", "table": "app_meta", "item": {"pk": {"S": "a"}, "sk": {"S": "b"}}},
    ]
    result = await bring(app, json.dumps(backup))
    assert (await texts(app), result["skipped"]) == (["Sound"], 3)
    assert '"created" must be a whole number' in result["reasons"][0]


async def test_an_item_that_the_engine_refuses_leaves_the_store_as_it_was(app):
    other = LocalApp()
    await furnish(other)
    before = await records(app)
    result = await attempt(app, (await export(other)).replace(b'"Dimensions":2', b'"Dimensions":3'))
    assert result["error"]["code"] == "INVALID_INPUT"
    assert await records(app) == before


async def test_a_sites_item_is_kept_by_a_merge_and_put_back_after_a_replacement(app):
    await furnish(app)
    backup = await export(app)
    newer = ADA | {"points": {"N": "7"}}
    await must(app, "PutItem", {"TableName": "scores", "Item": newer})
    assert "same key is here" in (await bring(app, backup))["reasons"][1]
    replaced = await bring(app, backup, replace=True)
    assert (await must(app, "GetItem", GET_ADA))["Item"] == ADA
    await undo(app, replaced)
    assert (await must(app, "GetItem", GET_ADA))["Item"] == newer
