"""The loop against each provider's own strictness."""

from itertools import permutations

import pytest

from tests.scribe.providers import PROVIDERS, Groq, Mistral, Ollama, OpenAI
from tests.scribe.scripted import MODEL, Reply, call, calls, refuses, says, tool_results
from wamp_py.scribe import retrying


def recall():
    return calls(call("recall_lore", query="innkeeper"))


async def record_rumours(app, words):
    for number in range(5):
        await app.record(
            f"The innkeeper's rumour {number}: " + "bandits on the road " * (words // 4)
        )


async def use(page, provider):
    page.endpoint.provider = provider()
    await page.configure(model=provider.__name__, context=100_000)


async def test_a_chat_goes_on_from_any_provider_to_any_other(page, endpoint):
    for first, second in permutations(PROVIDERS, 2):
        await page.request("clear")
        for provider in (first, second):
            await use(page, provider)
            turn = await page.ask("Who?", recall(), says(f"Says {provider.__name__}"))
            assert turn["state"] == "done", (first, second, turn["notice"])
        said = [message["content"] for message in endpoint.bodies[-1]["messages"]]
        assert f"Says {first.__name__}" in said
    assert len(endpoint.refusals) == 1  # OpenAI's, from which the scribe learnt.


async def test_another_provider_can_finish_a_failed_turn(page, endpoint):
    await use(page, Groq)
    assert (await page.ask("Who?", recall(), refuses(500, "Oops")))["state"] == "failed"
    await use(page, Mistral)
    endpoint.will(recall(), says("Nobody."))
    await page.request("resume")
    assert (await page.run())["state"] == "done"


async def test_reasoning_is_switched_off_for_a_model_that_demands_it(page, endpoint):
    endpoint.provider = OpenAI()
    endpoint.will(says("OK"))
    assert (await page.request("test", url=endpoint.url, model=MODEL))["ok"]
    assert [body.get("reasoning_effort") for body in endpoint.bodies] == [None, "none"]


@pytest.mark.parametrize(
    "failure",
    [refuses(400, "Failed to call a function.", code="tool_use_failed"), Reply("", 503)],
)
async def test_a_passing_failure_is_tried_again(page, failure, monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_WAIT", 0.01)
    assert (await page.ask("Hello", failure, failure, says("Hi")))["state"] == "done"


async def test_a_request_that_is_too_large_is_sent_again_with_less_history(app, page, endpoint):
    await record_rumours(app, 250)
    await use(page, Groq)
    endpoint.provider.limit = 5000
    for number in range(4):
        assert (await page.ask(f"Question {number}", recall(), says("Answer")))["state"] == "done"
    assert endpoint.refusals
    assert tool_results(endpoint.bodies[-1])[-1]["entries"]

    endpoint.provider.limit = 100
    assert "too large" in (await page.ask("Hello", says("Hi")))["notice"]


@pytest.mark.parametrize("words", [20, 400])
async def test_a_long_chat_fits_a_local_servers_default_context(app, page, endpoint, words):
    await record_rumours(app, words)
    endpoint.provider = Ollama()
    for number in range(8):
        await page.ask(f"Question {number}", recall(), says("Answer " * 40))
    assert endpoint.refusals == []
    assert tool_results(endpoint.bodies[-1])[-1]["entries"]


async def test_mistrals_reason_is_shown(page):
    detail = [{"loc": ["body", "seed"], "msg": "Extra inputs are not permitted"}]
    turn = await page.ask("Hello", Reply({"message": {"detail": detail}}, 422))
    assert "seed: Extra inputs are not permitted" in turn["notice"]
