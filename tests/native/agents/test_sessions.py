"""What memory gives a coding agent and keeps of it, from recorded events and with real models."""

import json
from contextlib import asynccontextmanager

import pytest

from tests.native.agents.events import RECORDED, event
from wamp_py.loop import standing
from wamp_py.memory.call import Call, Caller
from wamp_py.memory.values.entry import NewEntry
from wamp_py.native.backend.backend import Backend
from wamp_py.native.hooks.answering import answer
from wamp_py.native.hooks.events import read_event
from wamp_py.tools import call_tool

SHOP, BLOG = "project:example.org/shop", "project:example.org/blog"
ERROR = "The dev server dies with ENOSPC: System limit for number of file watchers reached"
FIX = "Raise fs.inotify.max_user_watches to 524288 with sysctl."

pytestmark = pytest.mark.usefixtures("models")


class Agent:
    def __init__(self, store):
        self.store, self.memory = store, store.memory

    async def hook(self, client, moment, session, space=SHOP, **members):
        sent = read_event(event(client, moment, "/", session, **members))
        text, fault = await answer(self.store, sent, space)
        assert fault is None
        return text

    async def exchange(self, client, session, prompt, reply, space=SHOP):
        added = await self.hook(client, "prompt", session, space, prompt=prompt)
        assert await self.hook(client, "reply", session, space, prompt=prompt, reply=reply) == ""
        return added

    async def note(self, text, space="default", **members):
        return (
            await self.memory.entries.record(Call(space=space), NewEntry(text, **members))
        ).entry

    async def texts(self):
        return [entry.text for entry in await self.memory.listing.all(Call(space=SHOP))][::-1]


@asynccontextmanager
async def at_work():
    async with await Backend.open(":memory:") as backend:
        yield Agent(backend.store)


@pytest.mark.parametrize("client", RECORDED)
def test_each_event_is_known_to_be_its_clients(client):
    senders = {read_event(event(client, moment, "/")).conversation for moment in RECORDED[client]}
    assert senders == {f"{client.replace('gemini', 'gemini-cli')}:one"}


@pytest.mark.parametrize(
    ("first", "second", "asked"),
    [
        ("claude-code", "codex", "npm run dev crashes with ENOSPC about file watchers"),
        ("codex", "gemini", ERROR),
        ("gemini", "claude-code", "Why do we hit the limit of file watchers?"),
    ],
)
async def test_a_fix_reaches_another_client_once_and_no_other_project(first, second, asked):
    async with at_work() as agent:
        await agent.exchange(first, "one", ERROR, FIX)
        await agent.exchange(first, "one", "Yes, go ahead", "I renamed the checkout button to Pay.")
        assert await agent.exchange(second, "two", asked, "Unknown", BLOG) == ""
        for unrelated in ("Write a haiku about autumn", "Yes, go ahead", "/compact"):
            assert await agent.exchange(second, "two", unrelated, "Done") == ""
        assert FIX in await agent.exchange(second, "two", asked, "Done")
        assert await agent.exchange(second, "two", asked, "Done") == ""


async def test_a_session_starts_from_what_always_holds_and_again_after_a_compaction():
    async with at_work() as agent:
        wish = await agent.note("Never push without asking")
        await standing.approve(agent.memory, agent.store.vault, Call(), wish)
        await agent.note("I am colour-blind", tags=["about-me"])
        await agent.note("Test with:\n    make check", SHOP, pinned=True)
        await agent.note("Test with jest", BLOG, pinned=True)
        await agent.exchange("codex", "one", "Rename the button", "Renamed it")
        await agent.exchange("codex", "one", "Now the footer", "The footer is half done")

        start = await agent.hook("claude-code", "start", "two")
        for part in ("Never push", "colour-blind", "    make check", "Now the footer", "half done"):
            assert part in start
        assert "jest" not in start and "Renamed" not in start
        await agent.exchange("claude-code", "two", "Go on", "Went on")
        assert await agent.hook("claude-code", "start", "two", source="resume") == ""
        assert await agent.hook("claude-code", "start", "two", source="compact") == start


async def test_a_compaction_by_gemini_cli_is_seen_in_its_transcript(tmp_path):
    transcript = tmp_path / "session-one.jsonl"
    summary = {"type": "user", "content": [{"text": "<state_snapshot>So far</state_snapshot>"}]}
    async with at_work() as agent:
        await agent.note("Test with make check", SHOP, pinned=True)
        await agent.hook("gemini", "start", "one")
        given = []
        for compactions in (0, 1, 1, 2):
            transcript.write_text(f"{json.dumps(summary, separators=(',', ':'))}\n" * compactions)
            added = await agent.hook(
                "gemini", "prompt", "one", prompt="Hello", transcript_path=str(transcript)
            )
            given.append("make check" in added)
        assert given == [False, True, False, True]


async def test_it_keeps_neither_its_own_text_nor_a_secret():
    async with at_work() as agent:
        await agent.note("Test with make check", pinned=True)
        start = await agent.hook("gemini", "start", "one")
        wrapped = f"<hook_context>{start.replace('<', '&lt;').replace('>', '&gt;')}</hook_context>"
        await agent.exchange(
            "gemini", "one", f"{wrapped}\n\nMy password is hunter2", f"{start}\nOK"
        )
        assert await agent.texts() == ["My password is [masked]", "OK"]


async def test_an_agents_search_does_not_find_the_prompt_that_it_is_answering():
    async with at_work() as agent:
        await agent.hook("codex", "prompt", "one", prompt=ERROR)
        for client, count in (("Codex", 0), ("Cursor", 1)):
            call = Call(Caller("tool", client=client), SHOP)
            found = await call_tool(agent.memory, call, "recall_lore", {"query": ERROR})
            assert len(found["entries"]) == count


@pytest.mark.parametrize(("allowed", "is_read"), [("read", True), ("none", False)])
async def test_it_obeys_the_persons_switch(allowed, is_read):
    async with at_work() as agent:
        await agent.note(f"{ERROR}. {FIX}")
        await agent.memory.settings.set(Call(), "agents", allowed)
        assert (FIX in await agent.exchange("codex", "one", ERROR, "Done")) is is_read
        assert await agent.texts() == []


@pytest.mark.parametrize("client", RECORDED)
async def test_a_prompt_that_is_said_again_is_a_new_turn(client):
    said = ["commit and push", "Pushed the change of the footer.", ERROR, FIX]
    said += ["commit and push", "Pushed the commit 4f9c77e to main."]
    async with at_work() as agent:
        for prompt, reply in zip(said[::2], said[1::2], strict=True):
            for _ in range(2):  # as when the hook is installed twice
                await agent.exchange(client, "one", prompt, reply)
        assert await agent.texts() == said
        assert FIX in await agent.hook(client, "prompt", "two", prompt=ERROR)
