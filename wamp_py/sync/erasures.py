"""What was erased on all devices: digests of all that the erasing devices had seen.

They tell an old entry from one that is new or changed, whatever the clocks say. They hold no text
and no id.
"""

import base64
import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, Self

from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.merge import State, generation_of, key_of, oldest_generation
from wamp_py.memory.values.versions import BLENDED, EntryState, dates_of, version_id
from wamp_py.packing import to_json
from wamp_py.ports import Vault
from wamp_py.sync.saved import PREFIX

DIGEST_BYTES = 7
MOST_GENERATIONS = 100
# These belong to the store, and outlast a link.
HEARD_KEY, IDS_KEY, SEEN_KEY = (f"{PREFIX}erasures:{name}" for name in ("heard", "ids", "seen"))

Standing = Literal["forgotten", "old", "changed", "new"]


@dataclass
class Erasures:
    ids: set[str] = field(default_factory=set)
    seen: set[bytes] = field(default_factory=set)

    @classmethod
    def from_json(cls, written: dict[str, Any]) -> Self:
        packed = base64.b64decode(written["seen"])
        seen = {packed[at : at + DIGEST_BYTES] for at in range(0, len(packed), DIGEST_BYTES)}
        return cls(set(map(str, written["ids"])), seen)

    @classmethod
    async def load(cls, vault: Vault) -> Self:
        """Those that this store has made or carried out."""
        return cls.from_json(
            {"ids": await carried_out(vault), "seen": await vault.get(SEEN_KEY) or ""}
        )

    def to_json(self) -> dict[str, Any]:
        packed = b"".join(sorted(self.seen))
        return {"ids": sorted(self.ids), "seen": base64.b64encode(packed).decode()}

    def include(self, other: "Erasures") -> None:
        self.ids |= other.ids
        self.seen |= other.seen

    def see(self, state: State) -> None:
        self.seen.update(_traces(state))
        if isinstance(state, EntryState):  # A backup may have brought it back since.
            self.seen.discard(_digest(state, "erased", generation_of(state)))

    def was_forgotten(self, state: State) -> bool:
        """Whether the person had erased that entry by itself, which beats any change."""
        return _digest(state, "erased", generation_of(state)) in self.seen

    def standing_of(self, state: EntryState) -> Standing:
        if self.was_forgotten(state):
            return "forgotten"
        if not self.seen.issuperset(_holders(state, state.entry.holders)):
            return "new"
        versions, dates = _versions(state), [_digest(state, date) for date in dates_of(state)]
        if self.seen.issuperset(versions) or self.seen.issuperset(dates):
            return "old"
        return "new" if self.seen.isdisjoint(versions) else "changed"

    def has_seen_space(self, space: State) -> bool:
        return _digest(space) in self.seen

    async def save(self, vault: Vault) -> None:
        """As all those that this store has carried out."""
        written = self.to_json()
        await vault.set(SEEN_KEY, written["seen"])
        await vault.set(IDS_KEY, written["ids"])
        await self.note_as_heard(vault)

    async def add_to(self, vault: Vault) -> None:
        kept = await Erasures.load(vault)
        kept.include(self)
        await kept.save(vault)

    async def note_as_heard(self, vault: Vault) -> None:
        await vault.set(HEARD_KEY, sorted(self.ids | await heard(vault)))


async def heard(vault: Vault) -> set[str]:
    """The ids of those that this store has dealt with, if only by keeping its entries."""
    return set(await vault.get(HEARD_KEY) or ())


async def carried_out(vault: Vault) -> set[str]:
    return set(await vault.get(IDS_KEY) or ())


def _traces(state: State) -> Iterator[bytes]:
    if key_of(state)[0] == "space":
        yield _digest(state)
    elif key_of(state)[0] == "entry":
        is_erased = isinstance(state, Mark) and state.reach == "erases"
        end = generation_of(state) + 1 if is_erased else oldest_generation(state)
        yield from (_digest(state, "erased", past) for past in range(1, end)[-MOST_GENERATIONS:])
        if isinstance(state, EntryState):
            yield from (*_versions(state), *_holders(state, state.entry.holders))
            yield from (_digest(state, id_) for id_ in state.entry.expunged)
        elif isinstance(state, Mark):
            yield from (_digest(state, date) for date in state.versions)
            yield from _holders(state, state.holders)


def _versions(state: EntryState) -> list[bytes]:
    """A blend is made of versions that are all in its history."""
    current = [] if BLENDED in state.entry.lineage.changed else [version_id(state.entry)]
    return [_digest(state, id_) for id_ in (*current, *state.history)]


def _holders(state: State, holders: Iterable[str]) -> list[bytes]:
    return [_digest(state, "holder", holder) for holder in holders]


def _digest(state: State, *about: object) -> bytes:
    return hashlib.blake2s(to_json([key_of(state), *about]), digest_size=DIGEST_BYTES).digest()
