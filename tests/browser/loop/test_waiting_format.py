"""Messages that an earlier build left waiting for the engine are stored by this one."""

import json
from pathlib import Path

from tests.browser.support import call_tool, wait_until

FIXTURE = Path(__file__).parent / "fixtures" / "waiting-1.json"
LEAVE = """async ({ key, storage }) => {
  const uses = ["encrypt", "decrypt"];
  const imported = await crypto.subtle.importKey("jwk", key, "AES-GCM", false, uses);
  const opening = indexedDB.open("wamp-py.sealing", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("key").add(imported, 0);
  await new Promise((resolve) => (opening.onsuccess = resolve));
  for (const [name, batch] of Object.entries(storage)) {
    localStorage[name] = JSON.stringify({ ...batch, at: Date.now() });
  }
}"""


def test_sealed_messages_are_stored(host, chromium):
    page = chromium.open(host.page(head=""))
    page.evaluate(LEAVE, json.loads(FIXTURE.read_text()))
    page.goto(host.page(model="off"))
    turns = wait_until(page, lambda: call_tool(page, "list_lore", tags=["chat"])["entries"])
    assert [turn["text"] for turn in turns] == ["Żurek it is", "I cook on Sundays"]
