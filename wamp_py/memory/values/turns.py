"""What makes a turn of a conversation the same turn, whether it is observed or imported."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

KEY_LENGTH = 14
CAPTURED = "chat"  # the type of a turn that `observe` stored, and its first tag


class Turn(NamedTuple):
    role: str  # "user" or "assistant"
    text: str


def turn_keys(session: str | None, turns: Iterable[tuple[str, str]]) -> list[str]:
    """For each role and text, the end of its entry's id, which outlives the entry in its mark.

    A key holds no position or date, since a caller may pass any part of a conversation. It does
    count repeats, so the second "yes" of a history is a turn of its own.
    """
    repeats = Counter[tuple[str, str]]()
    keys = []
    for role, text in turns:
        said = role, " ".join(text.split())
        named = json.dumps([session, *said, repeats[said]]).encode()
        keys.append(hashlib.blake2s(named, digest_size=KEY_LENGTH // 2).hexdigest())
        repeats[said] += 1
    return keys
