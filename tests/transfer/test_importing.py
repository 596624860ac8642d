"""Preview, batches, cancel, the quota and crashes."""

import asyncio
import json

import pytest

from tests.support import LocalApp, Refused
from tests.transfer.files import fixture, ms, source_of, zipped
from tests.transfer.stores import (
    attempt,
    bring,
    entries,
    export,
    is_stored,
    numbered,
    preview,
    records,
    texts,
    total,
    undo,
)
from wamp_py.memory.call import Call
from wamp_py.memory.imports import runs
from wamp_py.memory.store import batches
from wamp_py.transfer import job

FACTS = numbered(350)  # several chunks


@pytest.fixture(autouse=True)
def give_way_often(monkeypatch, small_steps):
    monkeypatch.setattr(job, "SLICE_SECONDS", -1)
    monkeypatch.setattr(runs, "POLL_SECONDS", 0)


async def under_way(app, **params):
    """An import that has committed some chunks, and not all."""
    task = asyncio.create_task(attempt(app, FACTS, job="job", **params))
    while await total(app) < 100:
        await asyncio.sleep(0)
    assert not task.done()
    return task


async def crashed(app, **params):
    """What the store holds if the engine dies in mid-import, opened by a new engine."""
    task, survivor = await under_way(app, **params), LocalApp(clock=app.memory.clock)
    survivor.storage.head, survivor.storage.records = app.storage.head, dict(app.storage.records)
    await task
    return survivor


def let_the_lease_run_out(app):
    app.memory.clock.advance(seconds=batches.LEASE_MS / 1000 + 1)


async def test_entries_keep_their_dates_order_and_relations(app):
    await bring(app, fixture("table.csv"))
    newest = (await entries(app))[0]
    assert (newest["created"], newest["author"]) == (ms(2025, 2, 1), "import")

    await bring(app, numbered(12), space="list")
    listed = [entry["text"] for entry in await entries(app, "list")]
    assert listed == [f"Fact number {number}" for number in reversed(range(12))]

    await bring(app, fixture("mcp-memory.jsonl"), space="graph")
    _, zoe = await entries(app, "graph")
    (shop,) = (await app.tool("memory_unified_get_related", id=zoe["id"], space="graph"))[
        "memories"
    ]
    assert (shop["content"], shop["relation"]["type"]) == (
        "Harbour Books (organization)",
        "works_at",
    )


async def test_found_by_keyword_at_once_and_given_vectors_after_a_restart(app, storage, model):
    model.fault = "The model is still downloading."
    await bring(app, fixture("table.csv"))
    found = await app.tool("recall_lore", query="boiler")
    assert (found["entries"][0]["text"], "degraded" in found) == ("The boiler code is 0451", True)
    await app.close()
    reopened = LocalApp(storage, clock=app.memory.clock)
    await reopened.request("store.ready")
    while await reopened.memory.vectors.lacking():
        await asyncio.sleep(0.01)
    assert "degraded" not in await reopened.tool("recall_lore", query="boiler")


@pytest.mark.parametrize("name", ["backup-format-1.json", "mcp-memory.jsonl", "chatgpt.json"])
async def test_the_preview_writes_nothing_and_tells_what_the_import_will(app, storage, name):
    await app.request("store.ready")
    head = storage.head
    seen = await preview(app, fixture(name))
    assert storage.head == head
    assert len(seen["sample"]) == seen["imported"]
    done = await bring(app, fixture(name))
    del done["batch"]
    assert done.items() <= seen.items()


async def test_ambiguous_dates_stop_the_import_until_the_order_is_given(app):
    file = "text,date\nSailed,01/02/2024\n"
    assert (await preview(app, file))["error"]["code"] == "AMBIGUOUS_DATES"
    assert (await attempt(app, file))["error"]["code"] == "AMBIGUOUS_DATES"
    settled = await preview(app, f"{file}Ate,01/25/2024\n")
    assert settled["sample"][0]["created"] == ms(2024, 1, 2)
    await bring(app, file, dateOrder="dmy")
    assert (await entries(app))[0]["created"] == ms(2024, 2, 1)


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([{"text": f"Fact {number}"} for number in range(300)])[:-20],
        zipped({"a.txt": FACTS, "conversations.json": '[{"text": '}),
        fixture("backup-format-1.json").replace('"version":1,"exp', '"version":2,"exp'),
        fixture("backup-format-1.json").rstrip().removesuffix("]}"),
        "",
    ],
    ids=["cut", "cut in a zip", "newer", "cut between records", "empty"],
)
async def test_a_bad_file_writes_nothing_at_all(app, storage, content):
    await app.request("store.ready")
    head = storage.head
    result = await attempt(app, content)
    assert (result["ok"], result["imported"]) == (False, 0)
    assert result["reasons"] == [result["error"]["message"]]
    assert storage.head == head


@pytest.mark.parametrize("params", [{"dateOrder": "ymd"}, {"encoding": "zlib"}, {"textColumn": 3}])
async def test_a_bad_hint_is_refused(app, params):
    assert (await attempt(app, "Hello", **params))["error"]["code"] == "INVALID_INPUT"


async def test_recall_answers_meanwhile_and_cancel_takes_it_all_back(app):
    await app.record("The innkeeper sold our route")
    before = await records(app)
    task = await under_way(app)
    assert (await app.tool("recall_lore", query="innkeeper"))["entries"]
    await app.request("transfer.cancel", {"job": "job"})
    assert (await task)["error"]["code"] == "CANCELLED"
    assert await records(app) == before
    assert not is_stored(app, "Fact number")
    phases = dict.fromkeys(data["phase"] for event, data in app.events if event == "transfer")
    assert list(phases) == ["checking", "importing", "removing"]
    assert (await preview(app, FACTS))["forgotten"] == 0


async def test_reaching_the_quota_takes_it_all_back(app, storage):
    task = await under_way(app, space=None)
    storage.full = True
    assert (await task)["error"]["code"] == "STORAGE_FULL"
    assert await total(app) == 0
    assert (await app.request("transfer.overview"))["imports"] == []


async def test_undo_removes_one_import_and_works_at_the_quota(app, storage):
    await bring(app, "Likes tea")
    second = await bring(app, FACTS)
    listed = (await app.request("transfer.overview"))["imports"]
    assert sorted(each["imported"] for each in listed) == [1, 350]
    storage.full = True
    assert (await undo(app, second))["removed"] == 350
    assert await texts(app) == ["Likes tea"]
    with pytest.raises(Refused, match="undone already"):
        await undo(app, second)


async def test_recovery_removes_a_batch_whose_engine_died(app, monkeypatch):
    await app.record("Was here first")
    survivor = await crashed(app)
    assert not await survivor.memory.imports.recover()
    assert await total(survivor) > 100  # for all it knows, the import is still running
    let_the_lease_run_out(app)
    while await total(survivor) > 1:  # opening the store was enough
        await asyncio.sleep(0.01)
    assert await texts(survivor) == ["Was here first"]


@pytest.mark.parametrize("format", ["wamp", "csv"])
async def test_an_export_just_after_a_crash_has_none_of_the_import(app, format):
    await app.record("Was here first")
    survivor = await crashed(app)
    exporting = asyncio.create_task(export(survivor, format=format))
    await asyncio.sleep(0.05)
    let_the_lease_run_out(app)
    file = await exporting
    assert (b"Was here first" in file, b"Fact number" in file) == (True, False)


async def test_an_export_has_none_of_an_import_that_begins_during_it_and_is_cancelled(app):
    await app.record("Was here first")
    reading = app.memory.backup(Call()).records(entries_only=True)
    await anext(reading)  # its space
    task = await under_way(app)
    first = asyncio.ensure_future(anext(reading))
    await app.request("transfer.cancel", {"job": "job"})
    assert not (await task)["ok"]
    found = [await first, *[record async for record in reading]]
    assert [fields["text"] for _, fields in found] == ["Was here first"]


async def test_a_preview_just_after_a_crash_does_not_count_on_the_import(app):
    survivor = await crashed(app)
    previewing = asyncio.create_task(preview(survivor, FACTS))
    await asyncio.wait([previewing], timeout=0.5)
    let_the_lease_run_out(app)
    assert (await previewing)["imported"] == 350


async def test_recovery_leaves_a_live_import_alone(app, storage):
    task = await under_way(app)
    assert not await LocalApp(storage, clock=app.memory.clock).memory.imports.recover()
    assert (await task)["imported"] == await total(app) == 350


async def test_an_engine_that_was_frozen_past_its_lease_stops_cleanly(app, storage, monkeypatch):
    task = await under_way(app)
    let_the_lease_run_out(app)
    await LocalApp(storage, clock=app.memory.clock).memory.imports.recover()
    assert (await task)["error"]["code"] == "CANCELLED"
    assert await total(app) == 0


async def test_recovery_finishes_an_undo_that_was_cut_short(app, monkeypatch):
    task = asyncio.create_task(undo(app, await bring(app, FACTS)))
    while await total(app) == 350:
        await asyncio.sleep(0)
    task.cancel()
    assert await total(app) > 0
    let_the_lease_run_out(app)
    await app.memory.imports.recover()
    assert await total(app) == 0


async def test_a_retry_after_a_crash_imports_everything_once(app, monkeypatch):
    survivor = await crashed(app, id="request")
    monkeypatch.setattr(batches, "LEASE_MS", 300)
    result = await bring(survivor, FACTS, id="request")
    assert result["imported"] == await total(survivor) == 350
    again = await bring(survivor, FACTS, id="request")
    assert (again["imported"], again["batch"]) == (350, result["batch"])


async def test_a_second_import_does_not_count_on_one_that_is_then_cancelled(app, storage):
    first = await under_way(app)
    second = asyncio.create_task(bring(LocalApp(storage, clock=app.memory.clock), numbered(5)))
    for _ in range(40):
        await asyncio.sleep(0)
    await app.request("transfer.cancel", {"job": "job"})
    assert not (await first)["ok"]
    assert (await second)["imported"] == await total(app) == 5


async def test_erasing_the_store_ends_an_import(app):
    task = await under_way(app)
    await app.request("store.erase")
    assert not (await task)["ok"]
    assert await total(app) == 0


async def test_old_imports_stay_but_can_no_longer_be_undone(app, monkeypatch):
    await bring(app, fixture("mcp-memory.jsonl"))
    monkeypatch.setattr(runs, "UNDOABLE_MS", -1000)
    await app.memory.imports.recover()
    assert (await app.request("transfer.overview"))["imports"] == []
    assert await total(app) == 2
    rows = (await app.dispatch("Scan", {"TableName": "app_meta"}))["body"]["Items"]
    assert not [row for row in rows if row["pk"]["S"].startswith("import")]


async def test_other_sites_cannot_export_or_import(app):
    for method in ("transfer.export_file", "transfer.import_file"):
        with pytest.raises(Refused) as refusal:
            await app.request(method, origin="https://other.example", blob=source_of("Hi"))
        assert refusal.value.code == "PERMISSION_DENIED"


async def test_the_agents_switch_does_not_bind_the_person(app):
    await app.memory.settings.set(Call(), "agents", "none")
    await bring(app, "Likes tea")
    assert b"Likes tea" in await export(app)
