"""The tool-calling loop.

The page runs the tools, so that they pass through WebMCP where it exists. It calls `advance` for
the next call and `report` with the result. Each step is saved first, so a new page or a new
engine takes up a turn where it was left. A call may then be handed out twice, which the scribe's
tools bear: the same text is recorded once, and revising and forgetting name a version.
"""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from wamp_py.errors import Conflict, InvalidInput, PermissionDenied, WampError
from wamp_py.learning import review
from wamp_py.ports import Vault
from wamp_py.scribe import redaction, rules, saved
from wamp_py.scribe.completions import Client
from wamp_py.scribe.echo import is_echo
from wamp_py.scribe.lookup import Lookup
from wamp_py.scribe.offers import has_offer, topic_of_fact
from wamp_py.scribe.replies import ToolCall
from wamp_py.scribe.round import PendingRound
from wamp_py.scribe.turns import (
    DECLINED,
    Call,
    Entry,
    Result,
    Turn,
    add_reply,
    answer,
    calls_of,
    choose_earlier,
    entries_of,
    find_call,
    forgets,
    hold_for_person,
    new_call,
    new_turn,
    refuse,
    working,
)
from wamp_py.scribe.wishes import wish_in
from wamp_py.tools import profile

REMOTE_TOOL = "recall_memcode"


class Scribe:
    def __init__(self, vault: Vault, emit: Callable[[str, Any], None]) -> None:
        self._vault = vault
        self._emit = emit
        self._advancing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._pending: dict[str, PendingRound] = {}
        # Remote results are never stored: they stay here until the space's next turn.
        self._unsaved: defaultdict[str, dict[str, Result]] = defaultdict(dict)

    def streamed(self, space: str) -> dict[str, Any] | None:
        """What has come so far of a reply that is on its way."""
        pending = self._pending.get(space)
        return pending.progress if pending else None

    async def begin(self, space: str, turn_id: str, text: Any, tab: str | None) -> None:
        """Starts a turn, which `advance` carries out."""
        await self._add(space, new_turn(turn_id, text, tab))

    async def begin_by_rules(
        self, space: str, turn_id: str, text: Any, tab: str | None, lookup: Lookup
    ) -> bool:
        """Starts a turn with no model, and says whether there is more to carry out.

        What is neither a request nor a plain fact gets the best matching entries at once.
        """
        turn = new_turn(turn_id, text, tab)
        verb, words, _ = wish_in(turn["question"])
        topic = await topic_of_fact(words, lookup) if verb in ("tell", "remember") else None
        if topic or verb == "remember":
            rules.record(turn, words, topic)
        elif verb in ("ask", "tell"):
            await self._search(turn, lookup)
        else:
            turn["by_rules"] = True
        await self._add(space, turn)
        return turn["state"] == "working"

    async def take_offer(
        self, space: str, turn_id: str, replaces: str | None, tab: str | None, lookup: Lookup
    ) -> None:
        """The person's press: the last turn goes on, and saves their words."""
        asked = [turn for turn in await saved.load(self._vault, space) if turn["id"] == turn_id]
        words = wish_in(asked[0]["question"]).text if asked else ""
        topic = await topic_of_fact(words, lookup)
        old = (await lookup.with_earlier(replaces))[0] if replaces else None
        if old and profile.TAG in old["tags"]:
            topic = topic or profile.topic_of(old["tags"])
        async with self._editing(space) as turns:
            if not (words and turns[-1:] == asked and has_offer(turns[-1])):
                raise Conflict("The chat has gone on since. Say it again.")
            turns[-1]["tab"] = tab
            rules.record(turns[-1], words, topic, old)

    async def advance(
        self, space: str, tab: str | None, client: Client | None, lookup: Lookup
    ) -> Call | None:
        """The next call for the tab to run; None when the turn is over or waits for the person."""
        begun = working(await saved.load(self._vault, space))
        async with self._advancing[space]:
            while True:
                async with self._editing(space) as turns:
                    turn = working(turns)
                    # A later turn may be meant for another endpoint than this client's.
                    if not (begun and turn) or (turn["id"], turn["tab"]) != (begun["id"], tab):
                        return None
                    call = self._next_call(space, turn)
                    if call is None and turn.get("by_rules"):
                        add_reply(turn, rules.next_reply(turns), rules.SPEAKER, rules.TOOLS)
                        continue
                    if client is None and not turn.get("by_rules"):
                        turn["state"], turn["notice"] = "stopped", "Stopped: no model is set up."
                        return None
                if call is None:
                    assert client
                    await self._take_round(space, turns, client, lookup)
                elif call["state"] == "queued":
                    await self._ask_first(space, call, lookup)
                else:
                    return call if call["state"] == "sent" else None

    async def report(self, space: str, key: str, result: Result) -> None:
        """Takes a call's result, even after a stop: what it wrote is written."""
        async with self._editing(space) as turns:
            if call := find_call(turns, key, "sent"):
                answer(call, self._to_keep(space, call, result))
                turn = next(turn for turn in turns if call in calls_of(turn))
                redaction.erase([turn], redaction.Gone(turn.pop("erased", ())))

    async def decide(
        self, space: str, key: str, *, allow: bool, with_earlier: bool, tab: str | None
    ) -> None:
        """The person's answer to "forget this?". The turn goes on in their tab."""
        async with self._editing(space) as turns:
            if (turn := working(turns)) and (call := find_call([turn], key, "asking")):
                turn["tab"], call["state"] = tab, "approved"
                choose_earlier(call, with_earlier)
                if not allow:
                    refuse(call, PermissionDenied(DECLINED))

    async def resume(self, space: str, tab: str | None) -> None:
        """Tries a failed turn again, or takes over one that another tab began."""
        async with self._editing(space) as turns:
            if turns and turns[-1]["state"] in ("working", "failed"):
                turns[-1].update({"state": "working", "tab": tab, "notice": ""})

    async def stop(self, space: str) -> None:
        async with self._editing(space) as turns:
            turn = working(turns)
            if pending := self._pending.get(space):
                pending.abort(turns)
            if turn and turn["state"] != "scrubbed":
                turn["state"], turn["notice"] = "stopped", "Stopped."

    async def clear(self, space: str) -> None:
        await self.stop(space)
        said = set(map(saved.message_id, await saved.load(self._vault, space)))
        await review.scrub(self._vault, space, said)
        await saved.discard(self._vault, space)
        self._unsaved.pop(space, None)
        self._emit("scribe", {"space": space})

    @asynccontextmanager
    async def _editing(self, space: str) -> AsyncIterator[list[Turn]]:
        async with saved.editing(self._vault, space) as turns:
            yield turns
        self._emit("scribe", {"space": space})

    async def _add(self, space: str, turn: Turn) -> None:
        async with self._editing(space) as turns:
            if any(earlier["id"] == turn["id"] for earlier in turns):
                return  # The page sent its request again.
            if working(turns):
                raise Conflict("The chat is still answering. Wait for it, or stop it.")
            self._unsaved.pop(space, None)
            turns.append(turn)

    async def _search(self, turn: Turn, lookup: Lookup) -> None:
        call = new_call(ToolCall("search", "recall_lore", {"query": turn["question"]}))
        answer(call, await lookup.search(turn["question"]))
        turn["state"], turn["rounds"] = "searched", [{"message": {}, "calls": [call]}]

    def _next_call(self, space: str, turn: Turn) -> Call | None:
        """The first call with no result. It is marked as sent, unless the person has to agree."""
        for call in calls_of(turn):
            if call["state"] == "queued" and self._stores_recalled(space, call, turn):
                refuse(call, InvalidInput("Not stored: it only repeats what was recalled."))
            elif call["state"] == "approved" or (call["state"] == "queued" and not forgets(call)):
                call["state"] = "sent"
            if call["state"] != "answered":
                return call
        return None

    async def _ask_first(self, space: str, queued: Call, lookup: Lookup) -> None:
        """Puts a forget_lore to the person, unless it would fail whatever they said."""
        # Read before taking the chat's lock, for which an erase may be waiting in mid-write.
        found: tuple[Entry, list[Entry]] | WampError
        try:
            entry_id = str(queued["arguments"].get("id") or "(none)")
            found = await lookup.refusal("write") or await lookup.with_earlier(entry_id)
        except WampError as error:
            found = error
        async with self._editing(space) as turns:
            if not (call := find_call(turns, queued["key"], "queued")):
                return
            if isinstance(found, WampError):
                refuse(call, found)
                if isinstance(found, PermissionDenied):
                    lookup.on_refused(call["name"])
            else:
                hold_for_person(call, *found)
                redaction.erase(turns, redaction.Gone(turns[-1].get("erased", ())))

    def _stores_recalled(self, space: str, call: Call, turn: Turn) -> bool:
        if call["name"] != "record_lore" or call["arguments"].get("supersedes"):
            return False
        # Earlier turns are left out: their entries may since have been changed or forgotten.
        recalled = [entry["text"] for entry in entries_of([turn])]
        for result in self._unsaved[space].values():
            recalled += [found["content"] for found in result["results"]]
        return is_echo(str(call["arguments"].get("text", "")), recalled, turn["question"])

    def _to_keep(self, space: str, call: Call, result: Result) -> Result:
        if call["name"] != REMOTE_TOOL or "results" not in result:
            return result
        self._unsaved[space][call["key"]] = result
        note = "Remote results are not kept. Search again if they are needed."
        return {"ok": True, "count": len(result["results"]), "note": note}

    async def _take_round(
        self, space: str, turns: list[Turn], client: Client, lookup: Lookup
    ) -> None:
        pending = PendingRound(self._vault, self._emit, space, turns, client)
        self._pending[space] = pending
        try:
            await pending.take(lookup, self._unsaved[space])
        finally:
            del self._pending[space]
