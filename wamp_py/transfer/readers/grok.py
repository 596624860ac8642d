"""Grok's prod-grok-backend.json."""

import re
from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.findings import Finding
from wamp_py.transfer.readers.chat import REPLACED, Turn, read_turns, replaced_among, role_named
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_object, as_objects

NAME = "Grok export"

_CARD = re.compile(r"<(grok:render|xai:tool_usage_card)\b.*?(?:</\1>|\Z)", re.DOTALL)


def recognises(record: dict[str, Any]) -> bool:
    return isinstance(record.get("conversation"), dict) and "responses" in record


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    about = record["conversation"]
    listed = (as_object(each.get("response", each)) for each in as_objects(record["responses"]))
    messages = {str(m.get("response_id") or m.get("_id") or n): m for n, m in enumerate(listed)}
    times = {key: _time(each) or _time(about) for key, each in messages.items()}
    parents = {key: each.get("parent_response_id") for key, each in messages.items()}
    replaced = replaced_among(parents, times, about.get("leaf_response_id"))
    turns = (
        REPLACED
        if key in replaced
        else Turn(
            role_named(each.get("sender")) or "assistant",  # some name the model there
            _CARD.sub("", str(each.get("message") or "")),
            times[key],
        )
        for key, each in messages.items()
    )
    title = about.get("title")
    session = about.get("conversation_id") or about.get("id") or f"{title} {_time(about)}"
    return read_turns(turns, context, source="grok", session=session, title=title, line=line)


def _time(record: dict[str, Any]) -> object:
    """Some are written as MongoDB does: {"$date": {"$numberLong": "1770797700000"}}."""
    time = record.get("create_time")
    while isinstance(time, dict):
        time = next(iter(time.values()), None)
    return time
