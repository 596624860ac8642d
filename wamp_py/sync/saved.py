"""What a device keeps in its vault for each link."""

from dataclasses import asdict, dataclass, field, fields
from typing import Any, ClassVar, Self

from wamp_py.ports import Vault
from wamp_py.sync.files import Card
from wamp_py.sync.folder import slot_in

PREFIX = "sync:"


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
    # An erasure on all devices that has yet to be sent: when it was made, the generation that it
    # begins once that is known, and whether this device then leaves.
    erased_at: int = 0
    next_generation: int = 0
    leaves: bool = False


@dataclass
class Progress(Saved):
    """How far this device has come with the folder. Losing it only means reading it all again."""

    kind = "progress"
    generation: int = 1
    erased_at: int = 0  # when that generation began
    files: dict[str, int] = field(default_factory=dict)  # the sizes of those merged in full
    obsolete: list[str] = field(default_factory=list)  # files to delete
    untidy: list[str] = field(default_factory=list)  # buckets that may still hold erased text
    cards: dict[str, list[Any]] = field(default_factory=dict)  # by file
    last_wrote: dict[str, int] = field(default_factory=dict)  # by device

    def files_in(self, slot: str) -> list[str]:
        return [name for name in self.files if slot_in(name) == slot]

    def known_cards(self) -> dict[str, Card]:
        return {name: Card(*card) for name, card in self.cards.items()}

    def drop(self, name: str, *, delete: bool) -> None:
        self.files.pop(name, None)
        self.cards.pop(name, None)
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
