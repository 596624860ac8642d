"""What a check found and, if that is wrong, what to do."""

from datetime import datetime
from typing import Literal, NamedTuple


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "problem"]
    text: str


def when(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"
