"""Standing wishes: the one kind of stored text that a model is told to follow.

Anyone may propose one, by tagging an entry. It stands once the person has approved that wording in
the panel. Approvals are kept in the vault, which no tool, import or raw request can write.
"""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import replace

from wamp_py.errors import InvalidInput
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry
from wamp_py.ports import Vault

TAG = "standing-wish"
PREFIX = "wish/"
LONGEST = 500  # characters: a wish is given whole, since a part of one may mean something else
_TAGGED = Criteria(tags=(TAG,))


def could_stand(entry: Entry) -> bool:
    """What the person approves must be what the model gets, so it may hide no characters."""
    is_plain = all(each.isprintable() or each.isspace() for each in entry.text)
    return is_plain and len(entry.text) <= LONGEST and not (entry.session or entry.superseded_by)


async def stands(vault: Vault, entry: Entry) -> bool:
    is_tagged = TAG in map(str.casefold, entry.tags) and could_stand(entry)
    return is_tagged and await vault.get(_key(entry)) == _approval(entry)


async def approved(
    memory: MemoryCore, vault: Vault, call: Call, spaces: Sequence[str] = ()
) -> list[Entry]:
    """Those of the call's space, and then of `spaces`."""
    if not await vault.items(PREFIX):
        return []
    calls = [replace(call, space=space) for space in dict.fromkeys([call.space, *spaces])]
    tagged = [entry for each in calls for entry in await memory.listing.all(each, _TAGGED)]
    return [entry for entry in tagged if await stands(vault, entry)]


async def proposed(memory: MemoryCore, vault: Vault, call: Call) -> list[Entry]:
    tagged = filter(could_stand, await memory.listing.all(call, _TAGGED))
    return [entry for entry in tagged if not await stands(vault, entry)]


async def approve(memory: MemoryCore, vault: Vault, call: Call, entry: Entry) -> None:
    if not could_stand(entry):
        raise InvalidInput(f"A standing wish is a current note of at most {LONGEST} characters.")
    await memory.entries.retag(call, [entry.id], add=[TAG])  # which proposes it on other devices
    await vault.set(_key(entry), _approval(entry))


async def withdraw(memory: MemoryCore, vault: Vault, call: Call, entry: Entry) -> None:
    """The entry stays, as a note."""
    await vault.delete(_key(entry))
    await memory.entries.retag(call, [entry.id], remove=[TAG])


async def scrub(vault: Vault, ids: Collection[str]) -> None:
    for key in await vault.items(PREFIX):
        if json.loads(key.removeprefix(PREFIX))[1] in ids:
            await vault.delete(key)


def _key(entry: Entry) -> str:
    return PREFIX + json.dumps([entry.space, entry.id])


def _approval(entry: Entry) -> str:
    """The wording's stamp is in it, so that writing the approved text back does not revive it."""
    return hashlib.sha256(json.dumps([entry.lineage.wording, entry.text]).encode()).hexdigest()
