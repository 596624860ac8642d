"""A chat as models' interfaces take it: a list of `{role, content}`, bare or in an object."""

import hashlib
from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.findings import Finding
from wamp_py.transfer.readers.chat import NOT_A_TURN, Turn, read_turns, role_named, text_of
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_objects, roles_among

NAME = "Chat messages"


def is_message(record: dict[str, Any]) -> bool:
    role = record.get("role")
    has_a_role = bool(role_named(role)) or role in ("system", "developer", "tool", "function")
    return has_a_role and ("content" in record or "parts" in record)


def recognises(record: dict[str, Any]) -> bool:
    return "memory" not in record and "text" not in record and bool(_list_in(record))


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    turns = [_turn(message, _time(record)) for message in as_objects(_list_in(record))]
    title = record.get("title") or record.get("name")
    # Such a chat seldom has an id that is unique. How it opens stays the same as it grows.
    opening = repr([record.get("id") or title, *[t for t in turns if isinstance(t, Turn)][:2]])
    session = hashlib.blake2s(opening.encode(), digest_size=8).hexdigest()
    return read_turns(turns, context, source="chat", session=session, title=title, line=line)


def read_bare(messages: list[dict[str, Any]], context: Context) -> Iterator[Finding]:
    return read({"messages": messages}, "", context)


def _list_in(record: dict[str, Any]) -> list[Any]:
    lists = (value for value in record.values() if isinstance(value, list))
    return next((each for each in lists if any(map(is_message, as_objects(each[:3])))), [])


def _turn(message: dict[str, Any], started: object) -> Turn | str:
    role, content = role_named(message.get("role")), message.get("content") or message.get("parts")
    return Turn(role, text_of(content), _time(message) or started) if role else NOT_A_TURN


def _time(record: dict[str, Any]) -> object:
    return next((record[name] for name in roles_among(record).get("created", ())), None)
