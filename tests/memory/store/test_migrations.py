"""A store and a backup that the first release wrote after a busy life. Never make them again."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.memory.helpers import AGENT, PERSON, is_stored, related, send, states_of, texts
from tests.support import FakeClock, LocalApp
from tests.transfer.stores import bring, preview, records
from wamp_py.codex.engine import Codex
from wamp_py.codex.store import database
from wamp_py.codex.store.port import Head
from wamp_py.codex.store.records import FORMAT
from wamp_py.errors import NotAvailable, StorageFull
from wamp_py.memory.call import Call
from wamp_py.memory.clock import system_clock
from wamp_py.memory.criteria import WITH_SUPERSEDED
from wamp_py.memory.store import migrations, setup
from wamp_py.memory.values.merge import is_same, key_of
from wamp_py.testing import HashingModel, MemoryStorage

FIXTURES = Path(__file__).parents[1] / "fixtures"
BACKUP = (FIXTURES / "backup-format-1-with-a-past.json").read_bytes()
WRITTEN = json.loads(BACKUP)


class Mortal(MemoryStorage):
    """The process dies after this many commits."""

    commits_left = float("inf")

    async def commit(self, commit):
        if self.commits_left <= 0:
            raise NotAvailable("Killed.")
        self.commits_left -= 1
        return await super().commit(commit)


def old_storage():
    storage = Mortal()
    address = f"{(FIXTURES / 'format-1-with-a-past.db').as_uri()}?immutable=1"
    with closing(sqlite3.connect(address, uri=True)) as file:
        storage.head = Head(*file.execute("SELECT * FROM head").fetchone())
        storage.records = dict(file.execute("SELECT number, value FROM records"))
    return storage


async def opened(storage=None):
    """On the day that the fixtures were written, and without upkeep."""
    clock = FakeClock(WRITTEN["exported"] + 60_000 - system_clock())
    app = LocalApp(storage or old_storage(), HashingModel(8), clock=clock)
    await app.request("store.ready")
    await app.store.stop_upkeep()
    return app


async def named(memory, text, call=PERSON):
    (entry,) = [e for e in await memory.listing.all(call, WITH_SUPERSEDED) if e.text == text]
    return entry


async def away(memory):
    names = await memory.spaces.names(PERSON)
    return Call(space=next(space for space, name in names.items() if name == "Away"))


def as_format_1(given):
    """Its entries and relations, in the fields that format 1 has. History may have gained."""
    kept = [each for each in given if each["kind"] in ("space", "entry", "relation")]
    return [
        {name: value for name, value in each.items() if name not in ("clock", "revisions")}
        for each in kept
    ]


def history_in(given):
    return {(e["id"], old["text"]) for e in given for old in e.get("revisions", ())}


async def assert_whole(app):
    exported = await records(app)
    assert as_format_1(exported) == as_format_1(WRITTEN["records"])
    assert history_in(exported) >= history_in(WRITTEN["records"])


def test_the_last_number_counts_the_migrations():
    assert len(migrations.MIGRATIONS) == setup.LAST_MIGRATION


async def test_it_opens_whole_and_shuts_out_the_old_build():
    app = await opened()
    await assert_whole(app)
    assert app.storage.head.format == FORMAT > 1
    assert not (await bring(app, BACKUP))["changes"]


async def test_a_kill_after_any_commit_loses_nothing():
    whole = {key_of(state): state for state in await states_of((await opened()).memory)}
    for commits in range(100):
        storage = old_storage()
        storage.commits_left = commits
        await assert_whole(await opened(storage))
        has_ended, storage.commits_left = storage.commits_left > 0, float("inf")
        after = await states_of((await opened(storage)).memory)
        assert len(after) == len(whole)
        assert all(is_same(state, whole[key_of(state)]) for state in after)
        if has_ended:
            return
    pytest.fail("The migration never ended.")


async def test_a_full_store_can_be_read_exported_and_erased_from_and_migrates_later():
    storage = old_storage()
    storage.full = True
    app = await opened(storage)
    memory = app.memory
    await assert_whole(app)
    account = await named(memory, "Pay into account 999")
    with pytest.raises(StorageFull):
        await memory.entries.revise(PERSON, account.id, None, pinned=False)
    await memory.forget.one(PERSON, account.id)
    await memory.bin.empty(PERSON)
    assert not any(is_stored(storage, word) for word in (b"account", b"old inn", b"The inn"))
    storage.full = False
    tea = await named(memory, "Likes tea")
    assert (await memory.entries.revise(PERSON, tea.id, None, pinned=True)).version == 3


async def test_copies_of_one_file_migrate_alike_and_then_merge():
    one, other = (await opened()).memory, (await opened()).memory
    assert await send(one, other) == ([], [])
    account = await named(one, "Pay into account 999")
    await one.entries.revise(PERSON, account.id, None, text="Pay into account 222")
    await other.entries.revise(PERSON, account.id, None, pinned=False)
    await send(one, other)
    merged = await other.listing.get(PERSON, account.id)
    assert (merged.text, merged.pinned, merged.conflicts) == ("Pay into account 222", False, ())


async def test_a_pin_no_longer_claims_the_agents_words():
    assert (await named((await opened()).memory, "Pay into account 999")).writer == "tool"


async def test_what_was_binned_comes_back_with_its_history_and_relations():
    memory = (await opened()).memory
    inn, ale = sorted(
        (each.entry for each in await memory.bin.contents(PERSON)), key=lambda e: e.id
    )
    await memory.bin.restore(PERSON, [inn.id])
    await memory.bin.restore(PERSON, [ale.id])
    assert sorted(await related(memory, inn)) == ["Its ale", "Its keeper"]
    assert [each.entry.text for each in await memory.history.of(PERSON, inn.id)] == ["The inn"]


async def test_relations_and_successors_in_another_space_are_found_again():
    memory = (await opened()).memory
    port, elsewhere = await named(memory, "Its port"), await away(memory)
    assert [each.entry.text for each in await memory.relations.of(PERSON, port.id)] == ["The ship"]
    await memory.forget.one(AGENT, (await named(memory, "Lives in Bern")).id)
    assert "Lives in Oslo" in await texts(memory, elsewhere)


async def test_an_id_in_two_spaces_stays_two_entries():
    memory = (await opened()).memory
    await memory.forget.one(PERSON, (await named(memory, "In two spaces")).id)
    assert "In two spaces" in await texts(memory, await away(memory))


async def test_its_forgotten_ids_warn_an_import_and_erase_nothing_elsewhere():
    app = await opened()
    assert not any(
        key_of(state)[0] == "entry" and not hasattr(state, "entry")
        for state in await states_of(app.memory)
    )
    assert (await preview(app, "- From a list\n"))["forgotten"] == 0
    await app.memory.forget.one(PERSON, (await named(app.memory, "From a list")).id)
    assert (await preview(app, "- From a list\n"))["forgotten"] == 1


async def test_its_imports_can_still_be_undone():
    memory = (await opened()).memory
    from_list, from_backup = await memory.imports.all(PERSON)
    assert await memory.imports.undo(from_list.id) == {"removed": 1, "restored": 0, "kept": 1}
    assert (await memory.imports.undo(from_backup.id))["restored"] == 1
    now = await texts(memory)
    assert {"Opens at nine", "From a list, and corrected"} <= set(now)
    assert {"Opens at noon", "From a list"}.isdisjoint(now)


async def test_its_backup_restores_whole(model):
    app = LocalApp(model=model)
    await bring(app, BACKUP)
    await assert_whole(app)
    port = await named(app.memory, "Its port")
    assert [each.entry.text for each in await app.memory.relations.of(PERSON, port.id)] == [
        "The ship"
    ]


async def test_an_engine_of_format_1_that_is_still_open_can_no_longer_write(monkeypatch):
    storage = old_storage()
    old_engine = Codex(storage)
    await old_engine.dispatch("ListTables", {})
    await opened(storage)
    monkeypatch.setattr(database, "FORMAT", 1)
    item = {"pk": {"S": "codex#default"}, "sk": {"S": "late"}, "text": {"S": "Too late"}}
    with pytest.raises(NotAvailable, match="newer wamp-py"):
        await old_engine.dispatch("PutItem", {"TableName": "codex", "Item": item})
