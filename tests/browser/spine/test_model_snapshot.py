"""A later visit starts the model from a snapshot of its runtime's memory."""

import pytest

from tests.browser.support import call_tool, wait_for_model, wait_until

BETRAYAL = "The innkeeper Zyxwvut sold our route to the bandits"
KEPT = """async (name) => {
  const cache = await caches.open((await caches.keys())[0]);
  const keys = (await cache.keys()).filter(({ url }) => url.includes(`/assets/${name}`));
  return Promise.all(keys.map(async (key) => [key, await (await cache.match(key)).blob()]));
}"""
SIZES = f"async (name) => (await ({KEPT})(name)).map(([, blob]) => blob.size)"
HOLDS = f"""async (text) => {{
  const [[, blob]] = await ({KEPT})("model-snapshot");
  return new TextDecoder("latin1").decode(await blob.arrayBuffer()).includes(text);
}}"""
CUT_SHORT = f"""async ([name, isSnapshot]) => {{
  const cache = await caches.open((await caches.keys())[0]);
  for (const [key, blob] of await ({KEPT})(name)) {{
    if (key.url.includes("snapshot") !== isSnapshot) continue;
    await cache.put(key, new Response(blob.slice(0, 1e5)));
  }}
}}"""


@pytest.mark.parametrize("is_snapshot_damaged", [False, True])
def test_either_the_snapshot_or_the_weights_give_the_same_model(
    host, chromium, is_snapshot_damaged
):
    page = chromium.open(host.page())
    for text in (BETRAYAL, "Oats are cheap", "It rained"):
        call_tool(page, "record_lore", text=text)
    wait_for_model(page)
    first = call_tool(page, "recall_lore", query="who betrayed us?")
    [size] = wait_until(page, lambda: page.evaluate(SIZES, "model-snapshot"))
    assert size < 40e6, "the dead copies of the model are left out"
    assert page.evaluate(HOLDS, "input_ids") and not page.evaluate(HOLDS, "Zyxwvut")

    page.evaluate(CUT_SHORT, ["model-", is_snapshot_damaged])
    chromium.restart()
    host.requests.clear()
    page = chromium.open(host.page())
    assert call_tool(page, "recall_lore", query="who betrayed us?") == first
    assert first["entries"][0]["text"] == BETRAYAL and "degraded" not in first
    assert [path for path, _ in host.requests if path.endswith(".bin")] == []
    wait_until(page, lambda: page.evaluate(SIZES, "model-snapshot") == [size])
