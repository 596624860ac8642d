"""The site deploys another build, with another model, under an open tab."""

import shutil

from tests.browser.faults.support import stored_text
from tests.browser.support import call_tool, wait_for_model, wait_until
from wamp_py.builder.model import read_model
from wamp_py.builder.site import build_site
from wamp_py.native.model_files import DEFAULT_MODEL, find_file

CACHED = """async () => {
  const cache = await caches.open((await caches.keys())[0]);
  return (await cache.keys()).map((request) => request.url.split("/").pop());
}"""


def another_model(folder):
    """The default model with a note added (ONNX's field 6), which makes it another to us."""
    folder.mkdir()
    (folder / "model.onnx").write_bytes(read_model(DEFAULT_MODEL).weights + b"\x32\x02v2")
    shutil.copy(find_file(DEFAULT_MODEL, ["tokenizer.json"]), folder)
    return str(folder)


def parts_of_model(site):
    return {path.name for path in site.glob("assets/model-*")}


def test_an_open_tab_recovers_and_entries_are_embedded_again(host, chromium, site, tmp_path):
    page = chromium.open(host.page())
    for text in ["The innkeeper sold our route to the bandits", "Oats are cheap", "It rained"]:
        call_tool(page, "record_lore", text=text)
    wait_for_model(page)

    model = another_model(tmp_path / "model")
    build_site(tmp_path / "next", model)
    (old_weights,) = parts_of_model(site) - parts_of_model(tmp_path / "next")
    assert old_weights in page.evaluate(CACHED)
    host.folder = tmp_path / "next"
    assert call_tool(page, "record_lore", text="The old build still works")["ok"]
    chromium.kill_shared_workers()  # Its script is gone from the host.

    wait_for_model(page)
    found = call_tool(page, "recall_lore", query="who betrayed us?")
    assert "innkeeper" in found["entries"][0]["text"]
    assert stored_text(page).count(read_model(model).description["id"]) >= 4
    wait_until(page, lambda: old_weights not in page.evaluate(CACHED))
