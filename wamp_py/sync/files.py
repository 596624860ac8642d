"""What the files hold: the states of one bucket, or a device's card."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from wamp_py.errors import InvalidInput
from wamp_py.memory.record_checks import checked
from wamp_py.memory.values import records
from wamp_py.memory.values.mark import Mark
from wamp_py.memory.values.merge import Key, State, generation_of, join, key_of
from wamp_py.memory.values.versions import EntryState
from wamp_py.packing import Damaged
from wamp_py.sync.deltas import Delta, read_delta
from wamp_py.sync.folder import DEVICE, Listing, SyncFolder, slot_in

T = TypeVar("T")
GiveWay = Callable[[], Awaitable[object]]

PORTION = 250  # states that are handled before other calls get a turn


class Card(NamedTuple):
    """What a device tells the others of itself."""

    device: str
    name: str
    unreadable: Sequence[str] = ()  # files that a device which has read them should replace
    knows_erasures: bool = False  # the folder has a list of them
    has_left: bool = False
    old_keys: Sequence[str] = ()  # those that this link's key replaced, in hexadecimal
    may_miss: bool = False  # it may make a new key without having seen the latest files


class File(NamedTuple):
    name: str
    size: int
    device: str  # that wrote it
    at: int
    covers: list[str]  # files that it replaces, since it holds all that they did
    states: list[State]
    deltas: list[Delta]
    card: Card | None


async def read_file(folder: SyncFolder, name: str, give_way: GiveWay) -> File | None:
    """None if it is gone. Raises Damaged unless all of it can be read."""
    if not (found := await folder.read(name)):
        return None
    content, size = found
    try:
        states: list[State] = []
        for portion in portions(content.get("states", ())):
            states += (records.from_json(checked(record)) for record in portion)
            await give_way()
        card = _card(content) if slot_in(name) == DEVICE else None
        covers = [str(each) for each in content.get("covers", ())]
        deltas = list(map(read_delta, content.get("deltas", ())))
        device, at = str(content["device"]), int(content["at"])
        return File(name, size, device, at, covers, states, deltas, card)
    except (InvalidInput, KeyError, TypeError, ValueError) as error:
        raise Damaged(f"it holds a record that is not valid: {error}") from None


async def cards_in(folder: SyncFolder, listing: Listing, give_way: GiveWay) -> list[Card]:
    """Those of its latest generation that can be read. A newer format is refused."""
    cards = []
    for name in listing.in_slot(DEVICE, listing.generation):
        with suppress(Damaged):
            if (file := await read_file(folder, name, give_way)) and file.card:
                cards.append(file.card)
    return cards


def joined(states: Iterable[State]) -> dict[Key, State]:
    found: dict[Key, State] = {}
    for state in states:
        key = key_of(state)
        found[key] = join(found[key], state) if key in found else state
    return found


def idle_marks(given: Iterable[State], met: Iterable[State]) -> set[Key]:
    """Those that meet nothing to erase, which a person would not count as changes."""
    marks = {key_of(state) for state in given if isinstance(state, Mark)}
    return marks and marks - {key_of(state) for state in met if not isinstance(state, Mark)}


def may_erase(state: State) -> bool:
    """Whether an earlier state of the same thing may hold text that has been erased."""
    has_expunged = isinstance(state, EntryState) and bool(state.entry.expunged)
    return isinstance(state, Mark) or generation_of(state) > 1 or has_expunged


def is_erased_by(state: State, winner: State) -> bool:
    if isinstance(state, EntryState) and isinstance(winner, EntryState):
        return bool(state.history.keys() & winner.entry.expunged) or (
            generation_of(winner) > generation_of(state)
        )
    return not isinstance(state, Mark) and (
        isinstance(winner, Mark) or generation_of(winner) > generation_of(state)
    )


def portions(values: Sequence[T]) -> Iterator[Sequence[T]]:
    return (values[start : start + PORTION] for start in range(0, len(values), PORTION))


def _card(content: dict[str, Any]) -> Card:
    return Card(
        str(content["device"]),
        str(content["name"])[:200],
        [str(each) for each in content["unreadable"]],
        bool(content.get("knows_erasures")),
        bool(content["has_left"]),
        [bytes.fromhex(key).hex() for key in content.get("old_keys", ())],
        bool(content.get("may_miss")),
    )
