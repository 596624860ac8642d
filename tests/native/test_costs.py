"""Work that is spared, counted rather than timed."""

import asyncio
import time

import pytest

from tests.memory.helpers import PERSON
from wamp_py.codex.store import database
from wamp_py.memory.core import local_memory
from wamp_py.memory.values.entry import NewEntry
from wamp_py.native import app as native_app
from wamp_py.native import model as native_model
from wamp_py.native.backend.backend import Backend
from wamp_py.native.cli import main
from wamp_py.native.model import OnnxModel
from wamp_py.native.sqlite import SqliteStorage
from wamp_py.testing import HashingModel

LONG = "The road was quiet. " * 60 + "Wolves circled the camp."


async def test_an_engine_of_another_model_opens_a_store_by_its_segments(storage, monkeypatch):
    memory, codex = local_memory(storage, HashingModel(8))
    notes = [NewEntry(text) for text in (LONG, *(f"Sack {n} of oats" for n in range(60)))]
    await memory.entries.record_many(PERSON, notes)
    await codex.database.pack()
    monkeypatch.delattr(database, "decode")  # so no record can be read by itself

    for dimensions, lacking in ((16, 61), (8, 0)):
        reader, _ = local_memory(storage, HashingModel(dimensions))
        assert await reader.vectors.lacking() == lacking
        assert (await reader.recall(PERSON, "wolves circled")).hits[0].entry.text == LONG


def test_the_import_command_writes_an_entry_once_and_embeds_only_what_is_new(tmp_path, monkeypatch):
    embedded, replaced = [], []
    embed, commit = OnnxModel.embed, SqliteStorage.commit
    asyncio.run(OnnxModel().unavailable())  # which downloads it
    monkeypatch.setattr(OnnxModel, "embed", lambda it, new: embedded.extend(new) or embed(it, new))
    monkeypatch.setattr(
        SqliteStorage, "commit", lambda it, new: replaced.extend(new.delete) or commit(it, new)
    )
    notes, db = tmp_path / "notes.txt", str(tmp_path / "memory.db")
    for count in (40, 41):
        notes.write_text("".join(f"- Sack {n} of oats\n" for n in range(count)))
        assert main(["import", str(notes), "--db", db]) == 0
    assert sorted(embedded) == sorted(f"Sack {n} of oats" for n in range(41))
    assert len(replaced) < 40


@pytest.mark.parametrize("answers_hooks", [False, True])
async def test_an_idle_server_lets_its_model_go_unless_hooks_need_it(monkeypatch, answers_hooks):
    monkeypatch.setattr(native_app, "REST_SECONDS", 0.02)
    monkeypatch.setattr(native_model, "_networks", loaded := type(native_model._networks)())
    backend = await Backend.open(":memory:", reranker=False)
    async with backend, native_app.NativeApp(backend) as app:
        backend.keeps_models_until = time.monotonic() + 3600 * answers_hooks
        with app.traffic.request():
            await app.memory.entries.record(PERSON, NewEntry("Allergic to peanuts"))
            await asyncio.sleep(0.1)
            assert loaded
        await asyncio.sleep(0.3)
        assert bool(loaded) == answers_hooks
        hits, degraded, _ = await app.memory.recall(PERSON, "which food is unsafe?")
        assert (hits[0].entry.text, degraded) == ("Allergic to peanuts", None)
