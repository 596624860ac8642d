"""What chat exports have in common: a turn becomes an entry that knows its conversation."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from wamp_py.transfer.findings import Draft, Finding, Skip
from wamp_py.transfer.readers.context import Context

NOT_A_TURN = "A system, tool or hidden message is not part of the conversation"

_ROLES = {"user": "user", "human": "user", "assistant": "assistant"}


@dataclass(frozen=True)
class Turn:
    role: str  # "user" or "assistant"
    text: str
    time: object


def read_turns(
    turns: Iterable[Turn | str],
    context: Context,
    *,
    source: str,
    session: object,
    title: object,
    line: str,
) -> Iterator[Finding]:
    """`turns` has, in the place of a message that is left out, the reason why."""
    named = {"conversation": title} if isinstance(title, str) and title else {}
    where = context.place(f'conversation "{title!s:.60}"' if named else line)
    position = 0
    for turn in turns:
        if isinstance(turn, str):
            yield Skip(turn, where)
        elif not turn.text.strip():
            yield Skip("A message has no text (it may be a picture or a file)", where)
        else:
            draft = Draft(
                turn.text,
                where,
                tags=[source, turn.role],
                source=source,
                metadata={"role": turn.role, **named},
                session=f"{source}:{session!s:.100}",
                position=position,
            )
            yield from context.dated(draft, turn.time)
            position += 1


def role_named(name: object) -> str | None:
    """None for a speaker who is neither the person nor the assistant."""
    return _ROLES.get(unicodedata.normalize("NFKC", str(name)).strip(" .").lower())


def as_object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []
