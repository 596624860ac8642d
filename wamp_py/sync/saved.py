"""What a device keeps in its vault for each link."""

from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, ClassVar, Self

from wamp_py.ports import Vault
from wamp_py.sync.files import Card
from wamp_py.sync.folder import slot_in
from wamp_py.sync.link import Link

PREFIX = "sync:"
PARCEL_PREFIX = f"{PREFIX}parcel:"
LEFT_KEY = f"{PREFIX}left"  # set when erasing on all devices has ended the person's link
OWN = "own"  # the name of the person's link. A hub has one more for each browser paired with it


@dataclass
class Saved:
    """A value under the vault key `sync:<kind>:<the link's name>`."""

    kind: ClassVar[str]

    @classmethod
    async def load(cls, vault: Vault, name: str) -> Self:
        stored = await vault.get(cls.key(name)) or {}
        return cls(**{each.name: stored[each.name] for each in fields(cls) if each.name in stored})

    @classmethod
    def key(cls, name: str) -> str:
        return f"{PREFIX}{cls.kind}:{name}"

    async def save(self, vault: Vault, name: str) -> None:
        await vault.set(self.key(name), asdict(self))


@dataclass
class Membership(Saved):
    """What the person has chosen. Without a `link`, there is none of that name."""

    kind = "link"
    link: str = ""
    joined_by: str = ""  # the origin of the site whose script joined, if one did
    is_paused: bool = False
    old_links: list[str] = field(default_factory=list)  # whose folders are yet to be retired
    old_keys: list[str] = field(default_factory=list)  # of retired folders, in hexadecimal
    rekeyed_at: int = 0  # when this device last learnt of one
    # An erasure on all devices that has yet to be sent: when it was made, the generation that it
    # begins once that is known, and whether this device then leaves.
    erased_at: int = 0
    next_generation: int = 0
    leaves: bool = False

    @classmethod
    async def names(cls, vault: Vault) -> list[str]:
        return [key.removeprefix(cls.key("")) for key in await vault.items(cls.key(""))]

    @classmethod
    async def update(cls, vault: Vault, name: str, **changes: Any) -> None:
        """As it now stands, since the person may pause or erase while a round is under way."""
        if (stored := await cls.load(vault, name)).link:
            await replace(stored, **changes).save(vault, name)

    def earlier_keys(self) -> list[str]:
        return sorted({*self.old_keys, *(Link.parse(old).key.hex() for old in self.old_links)})


@dataclass
class Progress(Saved):
    """How far this device has come with the folder. Losing it only means reading it all again."""

    kind = "progress"
    generation: int = 1
    is_joining: bool = False  # it has yet to hear of the erasures before its time
    waits_since: int = 0  # for the list of those
    unsealed: int = 0  # states from a parcel, which the person has erased here once already
    files: dict[str, int] = field(default_factory=dict)  # the sizes of those merged in full
    obsolete: list[str] = field(default_factory=list)  # files to delete
    untidy: list[str] = field(default_factory=list)  # buckets that may still hold erased text
    unconfirmed: list[str] = field(default_factory=list)  # buckets; see `Visit.confirm`
    cards: dict[str, list[Any]] = field(default_factory=dict)  # by file
    erasures: dict[str, list[str]] = field(default_factory=dict)  # their ids, by file
    last_wrote: dict[str, int] = field(default_factory=dict)  # by device

    def files_in(self, slot: str) -> list[str]:
        return [name for name in self.files if slot_in(name) == slot]

    def known_cards(self) -> dict[str, Card]:
        return {name: Card(*card) for name, card in self.cards.items()}

    def erasure_ids(self) -> set[str]:
        return {id_ for ids in self.erasures.values() for id_ in ids}

    def drop(self, name: str, *, delete: bool) -> None:
        self.files.pop(name, None)
        self.cards.pop(name, None)
        self.erasures.pop(name, None)
        if delete and name not in self.obsolete:
            self.obsolete.append(name)


@dataclass
class Outcome(Saved):
    """How the last round went."""

    kind = "outcome"
    at: int = 0
    succeeded_at: int = 0  # of the last round that had no error
    sent: int = 0  # entries and relations
    received: int = 0
    error: dict[str, str] | None = None  # its code and message
    skipped: list[str] = field(default_factory=list)  # a sentence for each file
    question: dict[str, Any] | None = None  # see `questions.Question`
    is_retired: bool = False
    held_until: int = 0  # when an erasure's Undo lapses, so that it can be sent
    busy_until: int = 0  # when the server said that it would take requests again
