"""What makes a turn of a conversation the same turn, whether it is observed or imported."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.repeats import plain_text

KEY_LENGTH = 14
_OBSERVED_ID = re.compile(rf"\d+-[\da-f]{{{6 + KEY_LENGTH}}}")
_AT_END = 0x800000  # added to the place of a turn that no known turn followed when it was passed
CAPTURED = "chat"  # the type of a turn that `observe` stored, and its first tag
# The person's settings: False if no turns may be captured, and for how many days they are kept.
KEEP_TURNS, TURN_DAYS = "keep_turns", "turn_days"


class Turn(NamedTuple):
    role: str  # "user" or "assistant"
    text: str


class Held(NamedTuple):
    """A turn that is stored."""

    id: str
    position: int
    created: int

    @property
    def key(self) -> str:
        return self.id[-KEY_LENGTH:]

    def is_surely_after(self, other: "Held") -> bool:
        """An edit, or a summary that a chat puts in front, is stored later but stands earlier."""
        is_later = self.position > other.position and self.created >= other.created
        return is_later and (_place_in(self.id) or 0) >= _AT_END


class Sent(NamedTuple):
    """Where the extension saw a message being sent."""

    origin: str
    address: str
    id: str  # of that sending. Nobody passes it again, so the same words later are a new turn

    @property
    def session(self) -> str:
        named = self.address.encode(errors="replace")
        return f"site:{hashlib.blake2s(named, digest_size=8).hexdigest()}"


def is_captured(entry: Entry) -> bool:
    return bool(entry.session) and entry.type == CAPTURED


def key_in(entry_id: str) -> str:
    """Empty unless the id is that of an observed turn: a date, a place and the key."""
    return entry_id[-KEY_LENGTH:] if _OBSERVED_ID.fullmatch(entry_id) else ""


def id_ending(place: int, key: str, *, is_at_end: bool) -> str:
    return f"{place + _AT_END * is_at_end:06x}{key}"


def stood_before(turn: Entry, other: Entry) -> bool:
    """Whether it had an earlier place in the history, as a reply that is written anew does."""
    place, others = _place_in(turn.id), _place_in(other.id)
    # A turn that was passed alone has the first place at the end, which tells nothing.
    return place is not None and others is not None and _AT_END != place < others


def _place_in(entry_id: str) -> int | None:
    """As `id_ending` wrote it."""
    return int(entry_id[-6 - KEY_LENGTH : -KEY_LENGTH], 16) if key_in(entry_id) else None


def turn_keys(
    session: str | None, turns: Sequence[Turn], held: Mapping[str, Held], after: Held | None = None
) -> list[str]:
    """For each turn, the end of its entry's id, which outlives the entry in its mark.

    A key holds no position or date, since a caller may pass any part of a conversation. It does
    count repeats, so the second "yes" of a history is a turn of its own. If the first has slid out
    of `turns`, it is counted where it is `held` ahead of a turn that the second follows.
    Turns that were said `after` a held one are none of those before it.
    """
    repeats, keys = Counter[str](), list[str]()
    firsts = [turn_key(session, *turn) for turn in turns]
    opening = min(held.values(), key=lambda each: each.position, default=None)
    has_slid = session and opening and opening.key not in firsts
    previous: Held | None = None
    for turn, first in zip(turns, firsts, strict=True):
        while True:
            key = turn_key(session, *turn, repeats[first]) if repeats[first] else first
            repeats[first] += 1
            if not (twin := held.get(key)):
                break
            is_behind = after and twin.position < after.position
            if not (is_behind or (has_slid and previous and previous.is_surely_after(twin))):
                break
        keys.append(key)
        previous = held.get(key, previous)
    return keys


def turn_key(session: str | None, role: str, text: str, repeats: int = 0) -> str:
    named = json.dumps([session, role, plain_text(text), repeats]).encode()
    return hashlib.blake2s(named, digest_size=KEY_LENGTH // 2).hexdigest()
