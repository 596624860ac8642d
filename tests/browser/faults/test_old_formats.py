"""A database written by each released format opens in this release.

A fixture is never written again. For a new format, `WAMP_PY_WRITE_FIXTURE=1` adds its own.
"""

import gzip
import json
import os
from pathlib import Path

import pytest

from tests.browser.faults.support import in_database
from tests.browser.support import all_texts, call_tool, wait_for_model, wait_until
from wamp_py.codex.store.records import FORMAT

FIXTURES = Path(__file__).with_name("fixtures")
FORMATS = ["1", "2", f"{FORMAT}-with-answers"]  # The last is in a database of version 2.
BETRAYAL = "The innkeeper sold our route to the bandits"
FILLERS = 32  # Enough for the packed caches to be written too.
SITE_KEY = {"TableName": "scores", "Key": {"player": {"S": "Ada"}}}

DUMP = """const stores = {};
for (const name of database.objectStoreNames) {
  const keys = name === "reserve" ? [] : await done(store(name).getAllKeys());
  const values = await done(store(name).getAll());
  const plain = (value) => (value instanceof Uint8Array ? { bytes: value.toBase64() } : value);
  stores[name] = keys.map((key, at) => [key, plain(values[at])]);
}
return { version: database.version, stores };"""
RESTORE = """({ version, stores }) => new Promise((resolve) => {
  const opening = indexedDB.open("wamp-py:default", version);
  opening.onsuccess = () => resolve(opening.result.close());
  opening.onupgradeneeded = () => {
    for (const [name, rows] of Object.entries(stores)) {
      const store = opening.result.createObjectStore(name);
      for (const [key, value] of rows) {
        store.put(value.bytes ? Uint8Array.fromBase64(value.bytes) : value, key);
      }
    }
  };
})"""


def write_fixture(page, path):
    first = call_tool(page, "record_lore", text="The innkeeper seems honest", tags=["inn"])["entry"]
    call_tool(page, "revise_lore", id=first["id"], expected_version=1, text=BETRAYAL, pinned=True)
    camp = call_tool(page, "memory_unified_store", content="Le camp 北", metadata={"tents": 9})
    relation = {"source_id": first["id"], "target_id": camp["id"], "relation_type": "informs"}
    call_tool(page, "memory_unified_relate", **relation)
    for number in range(FILLERS):
        call_tool(page, "record_lore", "ledger", text=f"Sack {number} of oats")
    table = {
        "TableName": "scores",
        "KeySchema": [{"AttributeName": "player", "KeyType": "HASH"}],
        "AttributeDefinitions": [{"AttributeName": "player", "AttributeType": "S"}],
        "BillingMode": "PAY_PER_REQUEST",
    }
    dispatch(page, "CreateTable", table)
    item = {**SITE_KEY["Key"], "best": {"N": "12.5"}}
    dispatch(page, "PutItem", {"TableName": "scores", "Item": item})
    wait_for_model(page)
    wait_for_model(page, "ledger")
    wait_until(page, lambda: in_database(page, "return done(store('segments').count())"))
    wait_until(page, lambda: in_database(page, "return done(store('answers').count())"))
    path.write_bytes(gzip.compress(json.dumps(in_database(page, DUMP)).encode(), mtime=0))


def dispatch(page, target, body):
    return page.evaluate("([target, body]) => wampPy.dispatch(target, body)", [target, body])


@pytest.mark.parametrize("format_", FORMATS)
def test_it_opens_with_all_that_it_held(serve, chromium, format_):
    path = FIXTURES / f"indexeddb-format-{format_}.json.gz"
    if os.environ.get("WAMP_PY_WRITE_FIXTURE") and format_ == FORMATS[-1] and not path.exists():
        write_fixture(chromium.open(serve().page()), path)
    page = chromium.open(serve().page())
    page.evaluate(RESTORE, json.loads(gzip.decompress(path.read_bytes())))

    assert len(call_tool(page, "list_lore")["entries"]) == 2
    assert all_texts(page) == ["Le camp 北", BETRAYAL]
    assert len(all_texts(page, "ledger")) == FILLERS
    wait_for_model(page)
    entry = call_tool(page, "recall_lore", query="who betrayed us?")["entries"][0]
    assert [entry[name] for name in ("text", "tags", "version", "pinned")] == [
        BETRAYAL,
        ["inn"],
        2,
        True,
    ]
    earlier = call_tool(page, "recall_lore", query="innkeeper", as_of=entry["created"])
    assert earlier["entries"][0]["text"] == "The innkeeper seems honest"
    (related,) = call_tool(page, "memory_unified_get_related", id=entry["id"])["memories"]
    assert (related["relation"]["type"], related["metadata"]) == ("informs", {"tents": 9})
    assert dispatch(page, "GetItem", SITE_KEY)["body"]["Item"]["best"] == {"N": "12.5"}
    assert call_tool(page, "record_lore", text="And it still takes writes")["ok"]


def test_a_full_database_of_version_1_can_still_be_read(host, launch):
    page = launch().open(host.page(model="off"))
    session = page.context.new_cdp_session(page)
    # Chromium remembers the room that was left at the first write, so that must be little.
    stored = gzip.decompress((FIXTURES / "indexeddb-format-2.json.gz").read_bytes())
    session.send("Storage.overrideQuotaForOrigin", {"origin": host.origin, "quotaSize": 500_000})
    page.evaluate(RESTORE, json.loads(stored))
    session.send("Storage.overrideQuotaForOrigin", {"origin": host.origin, "quotaSize": 1})

    assert all_texts(page) == ["Le camp 北", BETRAYAL]
    assert call_tool(page, "record_lore", text="No room")["error"]["code"] == "STORAGE_FULL"
