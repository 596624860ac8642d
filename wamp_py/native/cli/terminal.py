"""What the commands share in talking to a person."""

import re
import sys
from collections.abc import Sequence

from wamp_py.memory.clock import day_of

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def remark(text: object) -> None:
    """For the person, where the output may be for a program."""
    print(text, file=sys.stderr)


def printable(text: str, stand_in: str = " ") -> str:
    """What a store or a file holds never reaches the terminal as control codes."""
    return _CONTROL.sub(stand_in, text)


def line(text: str, created: int, tags: Sequence[str] = ()) -> str:
    """An entry on one line."""
    words = [*text.split(), *(f"#{tag}" for tag in tags)]
    return f"{day_of(created)}  {printable(' '.join(words), '�')}"
