"""The tool-calling loop.

The page runs the tools, so that they pass through WebMCP where it exists. It calls `advance` for
the next call and `report` with the result. Each step is saved first, so a new page or a new
engine takes up a turn where it was left. A call may then be handed out twice, which the scribe's
tools bear: the same text is recorded once, and revising and forgetting name a version.
"""

import asyncio
import math
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from typing import Any

from wamp_py.errors import Conflict, InvalidInput, PermissionDenied
from wamp_py.ports import Vault
from wamp_py.scribe import prompt, saved
from wamp_py.scribe.completions import Client, Descriptor, Message, Reply, ToolCall
from wamp_py.scribe.echo import is_echo
from wamp_py.scribe.faults import Fault
from wamp_py.scribe.saved import Call, Turn, calls_of, entries_in
from wamp_py.scribe.turns import (
    MAX_ROUNDS,
    add_reply,
    answer,
    find_call,
    forgets,
    hold_for_person,
    new_call,
    new_turn,
    refuse,
    working,
)

MAX_RETRIES = 2
MAX_RETRY_WAIT = 60
REMOTE_TOOL = "recall_memcode"

Result = dict[str, Any]
Read = Callable[[str, dict[str, Any]], Awaitable[Result]]
"""Runs a reading tool as the person, in the space at hand."""


class Scribe:
    def __init__(self, vault: Vault, on_change: Callable[[str], None]) -> None:
        self._vault = vault
        self._on_change = on_change
        self._advancing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._requests: dict[str, asyncio.Task[Reply]] = {}
        # Remote results are never stored: they stay here until the space's next turn.
        self._unsaved: defaultdict[str, dict[str, Result]] = defaultdict(dict)

    async def begin(self, space: str, turn_id: str, text: Any, tab: str | None) -> None:
        """Starts a turn, which `advance` carries out."""
        await self._add(space, new_turn(turn_id, text, tab))

    async def search(self, space: str, turn_id: str, text: Any, read: Read) -> None:
        """A turn with no model: its answer is the best matching entries."""
        turn = new_turn(turn_id, text, None)
        arguments = {"query": turn["question"]}
        call = new_call(ToolCall("search", "recall_lore", arguments))
        answer(call, await read("recall_lore", arguments))
        turn["state"], turn["rounds"] = "searched", [{"message": {}, "calls": [call]}]
        await self._add(space, turn)

    async def advance(
        self, space: str, tab: str | None, client: Client, tools: Sequence[Descriptor], read: Read
    ) -> Call | None:
        """The next call for the tab to run; None when the turn is over or waits for the person."""
        async with self._advancing[space]:
            while True:
                async with self._editing(space) as turns:
                    turn = working(turns)
                    if turn is None or turn["tab"] != tab:
                        return None
                    call = self._next_call(space, turns)
                if call is None:
                    await self._take_round(space, turns, client, tools)
                elif call["state"] == "queued":
                    await self._ask_first(space, call, read)
                else:
                    return call if call["state"] == "sent" else None

    async def report(self, space: str, key: str, result: Result) -> None:
        """Takes a call's result, even after a stop: what it wrote is written."""
        async with self._editing(space) as turns:
            if call := find_call(turns, key, "sent"):
                answer(call, self._to_keep(space, call, result))
                turn = next(turn for turn in turns if call in calls_of(turn))
                saved.scrub_turns([turn], set(turn.pop("erased", ())))

    async def decide(self, space: str, key: str, *, allow: bool, tab: str | None) -> None:
        """The person's answer to "forget this?". The turn goes on in their tab."""
        async with self._editing(space) as turns:
            if (turn := working(turns)) and (call := find_call([turn], key, "asking")):
                turn["tab"], call["state"] = tab, "approved"
                if not allow:
                    refuse(call, PermissionDenied("The person declined: the entry is kept."))

    async def resume(self, space: str, tab: str | None) -> None:
        """Tries a failed turn again, or takes over one that another tab began."""
        async with self._editing(space) as turns:
            if turns and turns[-1]["state"] in ("working", "failed"):
                turns[-1].update({"state": "working", "tab": tab, "notice": ""})

    async def stop(self, space: str) -> None:
        async with self._editing(space) as turns:
            if turn := working(turns):
                turn["state"], turn["notice"] = "stopped", "Stopped."
            if request := self._requests.get(space):
                request.cancel()

    async def clear(self, space: str) -> None:
        await self.stop(space)
        await saved.discard(self._vault, space)
        self._unsaved.pop(space, None)
        self._on_change(space)

    @asynccontextmanager
    async def _editing(self, space: str) -> AsyncIterator[list[Turn]]:
        async with saved.editing(self._vault, space) as turns:
            yield turns
        self._on_change(space)

    async def _add(self, space: str, turn: Turn) -> None:
        async with self._editing(space) as turns:
            if any(earlier["id"] == turn["id"] for earlier in turns):
                return  # The page sent its request again.
            if working(turns):
                raise Conflict("The scribe is still answering. Wait for it, or stop it.")
            self._unsaved.pop(space, None)
            turns.append(turn)

    def _next_call(self, space: str, turns: list[Turn]) -> Call | None:
        """The first call with no result. It is marked as sent, unless the person has to agree."""
        for call in calls_of(turns[-1]):
            if call["state"] == "queued" and self._stores_recalled(space, call, turns):
                refuse(call, InvalidInput("Not stored: it only repeats what was recalled."))
            elif call["state"] == "approved" or (call["state"] == "queued" and not forgets(call)):
                call["state"] = "sent"
            if call["state"] != "answered":
                return call
        return None

    async def _ask_first(self, space: str, queued: Call, read: Read) -> None:
        # Read before taking the chat's lock, for which an erase may be waiting in mid-write.
        found = await read("list_lore", {"id": str(queued["arguments"].get("id") or "(none)")})
        async with self._editing(space) as turns:
            if call := find_call(turns, queued["key"], "queued"):
                hold_for_person(call, found)

    def _stores_recalled(self, space: str, call: Call, turns: list[Turn]) -> bool:
        if call["name"] != "record_lore" or call["arguments"].get("supersedes"):
            return False
        # Earlier turns are left out: their entries may since have been changed or forgotten.
        recalled = [entry["text"] for other in calls_of(turns[-1]) for entry in entries_in(other)]
        for result in self._unsaved[space].values():
            recalled += [found["content"] for found in result["results"]]
        return is_echo(str(call["arguments"].get("text", "")), recalled, turns)

    def _to_keep(self, space: str, call: Call, result: Result) -> Result:
        if call["name"] != REMOTE_TOOL or "results" not in result:
            return result
        self._unsaved[space][call["key"]] = result
        note = "Remote results are not kept. Search again if they are needed."
        return {"ok": True, "count": len(result["results"]), "note": note}

    async def _take_round(
        self, space: str, turns: list[Turn], client: Client, tools: Sequence[Descriptor]
    ) -> None:
        asked = turns[-1]
        may_call = len(asked["rounds"]) < MAX_ROUNDS - 1
        messages = prompt.messages(turns, self._unsaved[space])
        request = asyncio.create_task(self._complete(space, client, messages, tools, may_call))
        self._requests[space] = request
        await asyncio.wait([request])
        del self._requests[space]
        if request.cancelled():
            return
        fault = request.exception()
        if fault and not isinstance(fault, Fault):
            raise fault
        async with self._editing(space) as latest:
            turn = working(latest)
            if turn is None or (turn["id"], turn["rounds"]) != (asked["id"], asked["rounds"]):
                return  # It was stopped or scrubbed, or another engine got there first.
            if fault:
                turn["state"], turn["notice"] = "failed", str(fault)
            else:
                add_reply(turn, request.result(), [tool["name"] for tool in tools])

    async def _complete(
        self,
        space: str,
        client: Client,
        messages: list[Message],
        tools: Sequence[Descriptor],
        may_call: bool,
    ) -> Reply:
        """Asks the model, and waits out a rate limit that is short enough."""
        for attempt in range(MAX_RETRIES):
            try:
                return await client.complete(messages, tools, may_call=may_call)
            except Fault as fault:
                # CORS hides Retry-After unless the server exposes it, so it may be unknown.
                backoff = 2.0 * 2**attempt if fault.kind == "rate_limit" else math.inf
                wait = backoff if fault.wait is None else fault.wait
                if fault.kind not in ("rate_limit", "server") or wait > MAX_RETRY_WAIT:
                    raise
            await self._tell(space, f"The endpoint is busy. Trying again in {math.ceil(wait)} s.")
            await asyncio.sleep(wait)
            await self._tell(space, "")
        return await client.complete(messages, tools, may_call=may_call)

    async def _tell(self, space: str, notice: str) -> None:
        async with self._editing(space) as turns:
            if turn := working(turns):
                turn["notice"] = notice
