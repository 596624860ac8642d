"""What each conversation was given, and which of its turns were refused.

Both are kept in the vault, as digests, so that another process knows them too.
"""

import hashlib
import json
from collections.abc import Collection

from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.repeats import plain_text
from wamp_py.ports import Vault

PREFIX = "given/"
KEPT_MS = 30 * DAY_MS
MOST_REFUSED = 2000


def fingerprint(entry: Entry, part: int = 0) -> str:
    """By its words, so an entry that is reworded is given again, and a copy of one is not.

    Each `part` of a long one has its own.
    """
    return _digest(plain_text(entry.text) + (f"\n{part}" if part else ""))


async def load(vault: Vault, space: str, conversation: str) -> list[str]:
    record = await vault.get(_key(space, conversation))
    return record["entries"] if record else []


async def save(
    vault: Vault, space: str, conversation: str, fingerprints: Collection[str], now: int
) -> None:
    await vault.set(_key(space, conversation), {"at": now, "entries": sorted(fingerprints)})


async def refused(vault: Vault, space: str, conversation: str | None) -> list[str]:
    """The keys of its turns that the person's switches kept out, oldest first."""
    record = await vault.get(_refusals_key(space, conversation))
    return record["turns"] if record else []


async def note_refused(
    vault: Vault, space: str, conversation: str | None, keys: Collection[str], now: int
) -> None:
    turns = list(dict.fromkeys([*await refused(vault, space, conversation), *keys]))
    await vault.set(_refusals_key(space, conversation), {"at": now, "turns": turns[-MOST_REFUSED:]})


async def expire(vault: Vault, now: int) -> None:
    for key, record in (await vault.items(PREFIX)).items():
        if record["at"] < now - KEPT_MS:
            await vault.delete(key)


async def discard(vault: Vault, space: str) -> None:
    for key in await vault.items(prefix(space)):
        await vault.delete(key)


def prefix(space: str) -> str:
    return f"{PREFIX}{_digest(space)}/"


def _key(space: str, conversation: str) -> str:
    """web/shim/worker/first-answers.js makes this key too, and saves under it."""
    return prefix(space) + _digest(conversation)


def _refusals_key(space: str, conversation: str | None) -> str:
    return f"{_key(space, conversation or '')}/refused"


def _digest(text: str) -> str:
    return hashlib.sha256(json.dumps(text).encode()).hexdigest()[:16]
