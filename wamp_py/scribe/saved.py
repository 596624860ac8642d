"""Conversations as the vault keeps them, one for each space."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from weakref import WeakKeyDictionary

from wamp_py.errors import NotAvailable
from wamp_py.learning.review import CHAT_PREFIX
from wamp_py.ports import Vault
from wamp_py.scribe import redaction
from wamp_py.scribe.turns import Turn, calls_of

PREFIX = "scribe/chat/"
FORMAT = 2  # 1 has no `context` in its turns, and a build that reads only 1 would not scrub it
MAX_TURNS = 50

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


async def scrub(vault: Vault, ids: Iterable[str], texts: Iterable[str]) -> dict[str, set[str]]:
    """Takes erased entries, which had these ids and texts, out of every saved conversation.

    Returns, by space, the ids of the person's messages that are gone, as learning names those.
    """
    gone = redaction.Gone(set(ids), set(texts))
    emptied = {}
    for key, stored in (await vault.items(PREFIX)).items():
        if stored["format"] > FORMAT:
            await vault.delete(key)  # It cannot be read, so it cannot be shown to be clean.
            continue
        async with editing(vault, key.removeprefix(PREFIX)) as turns:
            redaction.erase(turns, gone)
            for turn in filter(_awaits_more, turns):
                turn["erased"] = sorted({*gone.ids, *turn.get("erased", ())})
            if silenced := {message_id(turn) for turn in turns if not turn["question"]}:
                emptied[key.removeprefix(PREFIX)] = silenced
    return emptied


def message_id(turn: Turn) -> str:
    return CHAT_PREFIX + turn["id"]


def _awaits_more(turn: Turn) -> bool:
    """Whether a reply or a tool's result may be on its way."""
    return turn["state"] == "working" or any(call["state"] == "sent" for call in calls_of(turn))
