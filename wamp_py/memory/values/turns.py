"""What makes a turn of a conversation the same turn, whether it is observed or imported."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.repeats import plain_text

KEY_LENGTH = 14
_OBSERVED_ID = re.compile(rf"\d+-[\da-f]{{{6 + KEY_LENGTH}}}")
CAPTURED = "chat"  # the type of a turn that `observe` stored, and its first tag
# The person's settings: False if no turns may be captured, and for how many days they are kept.
KEEP_TURNS, TURN_DAYS = "keep_turns", "turn_days"


class Turn(NamedTuple):
    role: str  # "user" or "assistant"
    text: str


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


def turn_keys(session: str | None, turns: Iterable[tuple[str, str]]) -> list[str]:
    """For each role and text, the end of its entry's id, which outlives the entry in its mark.

    A key holds no position or date, since a caller may pass any part of a conversation. It does
    count repeats, so the second "yes" of a history is a turn of its own.
    """
    repeats = Counter[tuple[str, str]]()
    keys = []
    for role, text in turns:
        said = role, plain_text(text)
        keys.append(turn_key(session, *said, repeats[said]))
        repeats[said] += 1
    return keys


def turn_key(session: str | None, role: str, text: str, repeats: int = 0) -> str:
    named = json.dumps([session, role, plain_text(text), repeats]).encode()
    return hashlib.blake2s(named, digest_size=KEY_LENGTH // 2).hexdigest()
