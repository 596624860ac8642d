"""llama.cpp with SmolLM2. The model is too small for its answers to count: this tests the wire."""

import pytest

from tests.scribe.conftest import Page

pytestmark = pytest.mark.soak


async def test_a_tool_call_and_its_result_go_round(app, llama_cpp):
    await app.record("My passport is in the blue drawer")
    page = Page(app, endpoint=None)
    form = {"url": llama_cpp.url, "model": "default", "timeout": 600}
    refused = await page.request("test", **form, key="wrong")
    assert refused["fault"] == "key"
    await page.request("configure", **form, key=llama_cpp.key, remember_key=True)

    for question in ("Where is my passport?", "Where is my drawer?"):
        await page.request("say", text=question)
        turn = await page.run()
        assert turn["state"] == "done", turn["notice"]
        assert turn["rounds"][-1]["text"]
    [looked_up] = (await page.turns())[0]["rounds"][0]["calls"]
    assert (looked_up["name"], looked_up["state"]) == ("recall_lore", "done")
    assert "blue drawer" in looked_up["result"]["entries"][0]["text"]
    assert "scribe_progress" in [event for event, _ in app.events]
