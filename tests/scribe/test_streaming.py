import asyncio

import pytest

from tests.scribe.scripted import DONE, Held, Streamed, call, calls, delta, refuses, says
from wamp_py.scribe.streaming import Stream


async def words_shown(page):
    while not ((await page.request("chat"))["streamed"] or {}).get("text"):
        await asyncio.sleep(0.01)
    return (await page.request("chat"))["streamed"]["text"]


async def test_words_show_as_they_come_and_stop_keeps_them(app, page):
    held = Held()
    reply = Streamed([delta(content="<think>Hm.</think>It was"), held, delta(content=" Mira")])
    running = await page.ask_until(held, "Who?", reply)
    assert await words_shown(page) == "It was"
    assert "scribe_progress" in [event for event, _ in app.events]
    await page.request("stop")
    turn = await running
    assert (turn["state"], turn["rounds"][0]["text"]) == ("stopped", "It was")
    assert await asyncio.to_thread(held.abandoned.wait, 30)


@pytest.mark.parametrize(
    ("ending", "told"),
    [([], "was lost"), (['data: {"error": {"message": "Melted", "code": 500}}\n\n'], "Melted")],
)
async def test_a_stream_that_breaks_off_is_no_answer(page, ending, told):
    turn = await page.ask("Who?", Streamed([delta(content="It was"), *ending]))
    assert (turn["state"], turn["rounds"]) == ("failed", [])
    assert told in turn["notice"]


async def test_a_server_that_does_not_stream_is_understood(page, endpoint):
    endpoint.streams = False
    turn = await page.ask("Hello", calls(call("list_lore")), says("Hi"))
    assert turn["rounds"][1]["text"] == "Hi"


async def test_a_server_that_refuses_to_stream_is_asked_for_whole_replies(page, endpoint):
    refusal = refuses(400, "Your organization must be verified to stream this model.")
    assert (await page.ask("Hello", refusal, says("Hi")))["state"] == "done"
    assert [body["stream"] for body in endpoint.bodies] == [True, False]


def test_a_body_may_be_cut_anywhere():
    body = f": keep-alive\n\n{delta(content='Grü')}{delta(content='ße')}{DONE}".replace(
        "\n", "\r\n"
    )
    for cut in range(len(body)):
        stream = Stream()
        stream.feed(body[:cut])
        stream.feed(body[cut:])
        assert (stream.is_whole, stream.message["content"]) == (True, "Grüße")


def test_calls_that_share_an_index_stay_apart():
    made = [call("recall_lore", query=query) | {"id": "", "index": 0} for query in "ab"]
    stream = Stream()
    stream.feed("".join(delta(tool_calls=[each]) for each in made))
    assert [each["function"] for each in stream.message["tool_calls"]] == [
        each["function"] for each in made
    ]
