"""The one rule for whether something is stored already."""

from collections.abc import Mapping
from typing import Any

from wamp_py.memory.values.entry import Entry


def plain_text(text: str) -> str:
    """Without what cannot be seen: spaces that end a line, and blank lines at either end.

    Other white space can carry meaning, as indentation does in code.
    """
    return "\n".join(line.rstrip() for line in text.splitlines()).strip("\n")


def is_repeat(stored: Entry, text: str, stated: Mapping[str, Any]) -> bool:
    """Whether `stored` has this text, and agrees with each field that the caller has stated.

    So "Went sailing" with no date repeats any such entry, and with a date only that day's.
    """
    return plain_text(stored.text) == plain_text(text) and all(
        (getattr(stored, name) or None) == (value or None) for name, value in stated.items()
    )
