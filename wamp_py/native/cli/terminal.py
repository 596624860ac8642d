"""What the commands share in talking to a person."""

import json
import re
import sys
from collections.abc import Sequence

from wamp_py.memory.clock import day_of

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def remark(text: object) -> None:
    """For the person, where the output may be for a program."""
    print(text, file=sys.stderr)


def printable(text: str, stand_in: str = " ") -> str:
    """What a store or a file holds never reaches the terminal as control codes."""
    return _CONTROL.sub(stand_in, text)


def json_line(value: object) -> str:
    """A person sees every script as it is written, and a program gets ASCII."""
    written = json.dumps(value, ensure_ascii=not sys.stdout.isatty())
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", written)


def line(text: str, created: int, tags: Sequence[str] = ()) -> str:
    """An entry on one line."""
    words = [*text.split(), *(f"#{tag}" for tag in tags)]
    return f"{day_of(created)}  {printable(' '.join(words), '�')}"
