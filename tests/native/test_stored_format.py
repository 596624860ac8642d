"""A store as the first release wrote it. Every later release must open it: never make it again."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from wamp_py import HashEmbedder, WampError, open_store
from wamp_py.codex.store.records import FORMAT
from wamp_py.native.cli import main

MODEL = HashEmbedder(32)


@pytest.fixture
def db(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("fixtures") / "format-1.db", tmp_path))


def edit(db, statement):
    with closing(sqlite3.connect(db)) as file, file:
        assert file.execute(statement).rowcount


@pytest.mark.parametrize("caches", ["as stored", "dropped"])
def test_format_1_opens(db, caches):
    if caches == "dropped":
        edit(db, "DELETE FROM segments")

    def recall(query, **options):
        result = store.call_tool("recall_lore", {"query": query, **options})
        assert "degraded" not in result
        return result["entries"][0]

    with open_store(db, model=MODEL) as store:
        assert store.call_tool("list_lore", {})["total"] == 36
        assert recall("toll coins")["text"] == "The toll is five coins"
        assert recall("toll coins", as_of="2024-02-01")["text"] == "The toll is two coins"
        assert recall("mill", as_of="2024-04-01")["text"] == "The mill is on fire"
        assert recall("wolves circled")["text"].endswith("Wolves circled our camp.")
        mill = recall("mill burned")
        assert (mill["tags"], mill["pinned"], mill["version"]) == (["town"], True, 2)
        (lamp,) = store.find_related(mill["id"], ["caused_by"])
        assert (lamp.content, lamp.type) == ("A lamp fell over 🕯 灯", "rumour")
        assert lamp.metadata == {"certainty": 0.7, "heard": ["inn"]}
        assert store.get_memory(store.store_memory("It takes writes")).content == "It takes writes"
    with open_store(db, model=MODEL, space="voyage") as store:
        assert [each.content for each in store.search_similar("ship")] == [
            "The ship is called Petrel"
        ]


def test_a_newer_format_is_refused_untouched(db):
    edit(db, f"UPDATE head SET format = {FORMAT + 1}")
    before = db.read_bytes()
    with pytest.raises(WampError, match="newer"):
        open_store(db, model=MODEL)
    assert db.read_bytes() == before


def test_a_backup_moves_it_onto_outside_stores(
    db, tmp_path, dynamodb_url, qdrant_url, neo4j_url, endpoint
):
    first, second = tmp_path / "first.json", tmp_path / "second.json"
    outside = {"db": dynamodb_url, "vectors": qdrant_url, "graph": neo4j_url, "model": endpoint.url}
    assert main(["export", str(first), "--db", str(db)]) == 0
    assert main(["import", str(first), *(f"--{name}={url}" for name, url in outside.items())]) == 0
    assert main(["export", str(second), "--db", dynamodb_url]) == 0
    assert second.read_text().splitlines()[1:] == first.read_text().splitlines()[1:]

    with open_store(**outside) as store:
        (lamp,) = store.query_graph(
            "MATCH ()-[:RELATED {by: $by}]->(m) RETURN m", {"by": "accident"}
        )
        assert len(lamp.embedding) == endpoint.dimensions
        assert store.search_similar("a lamp fell over")[0] == lamp
