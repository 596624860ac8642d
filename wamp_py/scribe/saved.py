"""Conversations as the vault keeps them, one for each space, and their scrubbing.

Every erase imports this module, so it imports nothing heavy.
"""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager
from typing import Any, Literal, NotRequired, TypedDict
from weakref import WeakKeyDictionary

from wamp_py.errors import NotAvailable
from wamp_py.ports import Vault

PREFIX = "scribe/chat/"
FORMAT = 1
MAX_TURNS = 50
WRITES_TEXT = ("record_lore", "revise_lore")
QUOTE_WORDS = 5
"""A message that shares this many words in a row with an entry is taken to quote it."""


class Call(TypedDict):
    key: str
    """Ours, and unique: endpoints reuse their own ids."""
    id: str
    name: str
    arguments: dict[str, Any]
    state: Literal["queued", "asking", "approved", "sent", "answered"]
    result: NotRequired[dict[str, Any]]
    subject: NotRequired[dict[str, Any]]
    """The entry that the person is asked about before it is forgotten."""


class Round(TypedDict):
    message: dict[str, Any]
    calls: list[Call]


class Turn(TypedDict):
    """One message from the person, and all that followed from it."""

    id: str
    question: str
    state: Literal["working", "done", "stopped", "failed", "searched", "scrubbed"]
    tab: str | None
    """The tab that runs its tool calls."""
    rounds: list[Round]
    notice: str
    erased: NotRequired[list[str]]
    """Erased while it worked: a result that is on its way may still hold them."""


_locks: WeakKeyDictionary[Vault, asyncio.Lock] = WeakKeyDictionary()


async def load(vault: Vault, space: str) -> list[Turn]:
    stored = await vault.get(PREFIX + space)
    if stored is None:
        return []
    if stored["format"] > FORMAT:
        raise NotAvailable("A newer version of wamp-py saved this conversation. Reload the page.")
    turns: list[Turn] = stored["turns"]
    return turns


@asynccontextmanager
async def editing(vault: Vault, space: str) -> AsyncIterator[list[Turn]]:
    """A space's turns, to be changed in place. Nothing slow may be awaited meanwhile."""
    async with _locks.setdefault(vault, asyncio.Lock()):
        turns = await load(vault, space)
        before = json.dumps(turns)
        yield turns
        if json.dumps(turns) != before:
            await vault.set(PREFIX + space, {"format": FORMAT, "turns": turns[-MAX_TURNS:]})


async def discard(vault: Vault, space: str) -> None:
    async with _locks.setdefault(vault, asyncio.Lock()):
        await vault.delete(PREFIX + space)


async def scrub(vault: Vault, ids: Iterable[str]) -> None:
    """Takes erased entries out of every saved conversation."""
    erased = set(ids)
    for key, stored in (await vault.items(PREFIX)).items():
        if stored["format"] > FORMAT:
            await vault.delete(key)  # It cannot be read, so it cannot be shown to be clean.
            continue
        async with editing(vault, key.removeprefix(PREFIX)) as turns:
            scrub_turns(turns, erased)
            for turn in turns:
                if _awaits_result(turn):
                    turn["erased"] = sorted(erased.union(turn.get("erased", ())))


def scrub_turns(turns: list[Turn], erased: set[str]) -> None:
    """Empties each turn that used or quotes an erased entry.

    The model's words go with the tool calls, since they may repeat the entry in any wording.
    The person's own message goes where it dictated or quotes the entry.
    """
    texts = {
        entry["text"]
        for turn in turns
        for call in calls_of(turn)
        for entry in entries_in(call)
        if entry["id"] in erased
    }
    quotes = {quote for text in texts for quote in _runs_of_words(text)}

    def quotes_it(text: str) -> bool:
        spoken = plain_words(text)
        return any(quote in spoken for quote in quotes)

    for turn in turns:
        said = set(_strings(turn["rounds"]))
        wrote_it = any(_may_have_written(call, erased) for call in calls_of(turn))
        if wrote_it or quotes_it(turn["question"]):
            turn["question"] = ""
            _empty(turn, erased)
        elif said & erased or quotes_it(" ".join(_strings([r["message"] for r in turn["rounds"]]))):
            _empty(turn, erased)


def calls_of(turn: Turn) -> list[Call]:
    return [call for round_ in turn["rounds"] for call in round_["calls"]]


def entries_in(call: Call) -> list[dict[str, Any]]:
    """Every entry that a call's result holds, under whichever name."""
    found = []
    for value in (*call.get("result", {}).values(), call.get("subject")):
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict) and "id" in item and "text" in item:
                found.append(item)
    return found


def plain_words(text: str) -> str:
    """Lower case, with a space around each word, so that `in` matches whole words."""
    words = re.findall(r"\w+", text.casefold())
    return f" {' '.join(words)} "


def _awaits_result(turn: Turn) -> bool:
    return any(call["state"] == "sent" for call in calls_of(turn))


def _may_have_written(call: Call, erased: set[str]) -> bool:
    if call["name"] not in WRITES_TEXT:
        return False
    if call["state"] == "sent":  # The page left before it told us which entry this became.
        return True
    written = call.get("result", {}).get("entry", {}).get("id")
    return written in erased or str(call["arguments"].get("id")) in erased


def _empty(turn: Turn, erased: set[str]) -> None:
    """Leaves only which tools were called, and links to the entries that remain."""
    turn["state"], turn["notice"] = "scrubbed", ""
    for round_ in turn["rounds"]:
        round_["message"] = {}
        for call in round_["calls"]:
            result = call.get("result", {})
            others = [entry for entry in result.get("entries", []) if entry["id"] not in erased]
            kept = {"ok": result.get("ok", False), "entries": others}
            if "entry" in result and result["entry"]["id"] not in erased:
                kept["entry"] = result["entry"]
            call["arguments"], call["state"], call["result"] = {}, "answered", kept
            call.pop("subject", None)


def _runs_of_words(text: str) -> list[str]:
    words = plain_words(text).split()
    starts = range(max(1, len(words) - QUOTE_WORDS + 1)) if words else ()
    return [f" {' '.join(words[start : start + QUOTE_WORDS])} " for start in starts]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _strings(member)
