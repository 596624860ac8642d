"""What real endpoints do. The scripted one refuses any request that a strict server would."""

import time
from email.utils import formatdate

import openai
import pytest
from openai.types.chat import ChatCompletion

from tests.scribe.scripted import (
    DROPPED,
    MODEL,
    Held,
    Reply,
    call,
    calls,
    completion,
    refuses,
    says,
    tool_results,
)
from wamp_py.network import retry_after
from wamp_py.ports import Response


def raw_call(arguments, **fields):
    return {"function": {"name": "recall_lore", "arguments": arguments}, **fields}


def test_the_official_client_parses_the_scripted_replies(endpoint):
    endpoint.will(calls(call("recall_lore", query="x")), says("Hi"), refuses(429, "Slow down"))
    with openai.OpenAI(base_url=endpoint.url, api_key="test", max_retries=0) as client:

        def ask():
            messages = [{"role": "user", "content": "Hello"}]
            raw = client.chat.completions.with_raw_response.create(model=MODEL, messages=messages)
            return ChatCompletion.model_validate_json(raw.text, strict=True).choices[0].message

        assert ask().tool_calls[0].function.arguments == '{"query": "x"}'
        assert ask().content == "Hi"
        with pytest.raises(openai.RateLimitError):
            ask()


async def test_a_message_is_replayed_whole(page, endpoint):
    signed = call("list_lore") | {"extra_content": {"google": {"thought_signature": "c2ln"}}}
    reply = calls(signed, reasoning_content="Let me look.")
    await page.ask("Hello", reply, says("Hi"))
    assert endpoint.bodies[1]["messages"][2] == reply.body["choices"][0]["message"]


async def test_arguments_may_be_an_object_and_ids_missing_or_repeated(page, endpoint):
    made = [raw_call({"query": "a"}), *[raw_call('{"query": "b"}', id="call_0")] * 2]
    assert (await page.ask("Hello", calls(*made), says("Hi")))["state"] == "done"
    assert [result["ok"] for result in tool_results(endpoint.bodies[1])] == [True] * 3
    assert len({m["tool_call_id"] for m in endpoint.bodies[1]["messages"][3:]}) == 3


@pytest.mark.parametrize(
    ("made", "told"),
    [
        (raw_call('{"query": "inn'), "not a valid JSON object"),
        (raw_call('["inn"]'), "not a valid JSON object"),
        (raw_call('{"query": "inn", "limit": NaN}'), "not a valid JSON object"),
        (raw_call(""), "query"),
        (call("open_door"), "Unknown tool 'open_door'"),
        (call("recall_memcode", query="off"), "Unknown tool"),
    ],
)
async def test_the_model_is_told_of_a_bad_call_and_goes_on(page, endpoint, made, told):
    assert (await page.ask("Hello", calls(made), says("Sorry")))["state"] == "done"
    assert told in tool_results(endpoint.bodies[1])[0]["error"]["message"]


@pytest.mark.parametrize(
    "message",
    [
        {"content": [{"type": "text", "text": "H"}, {"type": "text", "text": "i"}]},
        {"content": "<think>Greet them.</think>\nHi"},
        {"content": None, "refusal": "Hi"},
        {"content": "Hi", "tool_calls": []},
        {"content": "Hi", "tool_calls": None},
    ],
)
async def test_an_answer_comes_in_many_shapes(page, message):
    assert (await page.ask("Hello", completion(message)))["rounds"][0]["text"] == "Hi"
    assert (await page.ask("Again", says("Hi")))["state"] == "done"


async def test_a_reply_that_is_cut_short_or_empty_says_so(page):
    assert "cut short" in (await page.ask("A", completion({"content": "H"}, "length")))["notice"]
    assert "empty" in (await page.ask("B", completion({"content": None})))["notice"]


async def test_it_waits_as_long_as_retry_after_asks(page):
    times = []

    def noting_when(reply):
        return lambda _: times.append(time.monotonic()) or reply

    busy = refuses(429, "Slow down", {"Retry-After": "0.3"})
    turn = await page.ask("Hello", noting_when(busy), noting_when(says("Hi")))
    assert (turn["state"], turn["notice"]) == ("done", "")
    assert times[1] - times[0] >= 0.3


@pytest.mark.parametrize(("wait", "requests"), [("0", 3), ("3600", 1)])
async def test_a_lasting_rate_limit_fails_and_can_be_tried_again(page, endpoint, wait, requests):
    turn = await page.ask("Hello", *[refuses(429, "No", {"Retry-After": wait})] * requests)
    assert (turn["state"], len(endpoint.bodies)) == ("failed", requests)
    assert "rate limit" in turn["notice"]
    endpoint.will(says("Hi"))
    await page.request("resume")
    assert (await page.run())["state"] == "done"


def test_retry_after_may_be_a_date_or_nonsense():
    def read(value):
        return retry_after(Response(429, {"retry-after": value}, ""))

    assert read(formatdate(time.time() + 600, usegmt=True)) == pytest.approx(600, abs=60)
    assert [read("soon"), read(""), read("-1")] == [None] * 3


async def test_a_timeout_fails_the_turn(page):
    await page.configure(timeout=1)
    turn = await page.ask("Hello", Held(says("Late")))
    assert turn["state"] == "failed"
    assert "timed out" in turn["notice"]


GEMINI_KEY = [{"error": {"code": 400, "message": "API key not valid."}}]


@pytest.mark.parametrize(
    ("reply", "fault", "words"),
    [
        (refuses(401, "Incorrect API key provided: sk-secret"), "key", "provided: [key]"),
        (Reply(GEMINI_KEY, 400), "key", "API key not valid."),
        (refuses(404, "No such thing", code="model_not_found"), "model", f"It offers: {MODEL}"),
        (Reply({"error": "model 'x' not found"}, 404), "model", "does not offer"),
        (refuses(400, "gemma does not support tools"), "model", "cannot call tools"),
        (refuses(429, "Slow down", {"Retry-After": "20"}), "rate_limit", "in 20 seconds"),
        (refuses(200, "Upstream is busy", code=429), "rate_limit", "Upstream is busy"),
        (refuses(429, "Pay up", code="insufficient_quota"), "quota", "out of credit"),
        (Reply("Not Found", 404), "url", "/v1"),
        (refuses(403, "Country, region, or territory not supported"), "access", "your region"),
        (refuses(400, "User location is not supported for the API use."), "access", "your region"),
        (refuses(403, "Access denied. Check your network settings."), "access", "network"),
        (Reply("", 403), "cors", "OLLAMA_ORIGINS"),
        (DROPPED, "network", "was lost"),
        (Reply("<h1>Bad gateway</h1>", 502), "server", "HTTP 502"),
        (Reply("<h1>Welcome</h1>"), "reply", "not with a chat completion"),
        (Reply({"choices": []}), "reply", "not with a chat completion"),
    ],
)
async def test_the_connection_test_names_the_fault(page, endpoint, reply, fault, words):
    endpoint.will(reply)
    verdict = await page.request("test", url=endpoint.url, model="x", key="sk-secret")
    assert (verdict["ok"], verdict["fault"]) == (False, fault)
    assert words in verdict["message"]
    assert "sk-secret" not in verdict["message"]
