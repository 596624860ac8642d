"""ChatGPT's conversations.json: each conversation is a tree of messages."""

import re
from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.findings import Finding, Notice
from wamp_py.transfer.readers.chat import NOT_A_TURN, Turn, branch, read_turns, role_named
from wamp_py.transfer.readers.chatgpt_markers import without_markers
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_list, as_object

NAME = "ChatGPT export"

_REASONING = ("thoughts", "reasoning_recap")
# The only markers that release 0.1 took out.
_CITATION = re.compile(r"\ue200(?:file)?cite\ue202[^\ue200\ue201]*\ue201")


def recognises(record: dict[str, Any]) -> bool:
    return isinstance(record.get("mapping"), dict)


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    nodes = {key: as_object(node) for key, node in record["mapping"].items()}
    parents = {key: node.get("parent") for key, node in nodes.items()}
    path = branch(parents, record.get("current_node")) or branch(parents, _latest_leaf(nodes))
    title, started = record.get("title"), record.get("create_time")
    messages = [as_object(nodes[key].get("message")) for key in path]
    if path and parents[path[0]] is not None and len(path) < len(nodes):
        lost = "A conversation's thread is broken, and what came before the break is not read"
        yield Notice(lost, context.place(line))
    yield from read_turns(
        (_turn(message, started) for message in messages if message),
        context,
        source="chatgpt",
        session=record.get("conversation_id") or record.get("id") or f"{title} {started}",
        title=title,
        line=line,
    )


def _latest_leaf(nodes: dict[str, dict[str, Any]]) -> str | None:
    def written(key: str) -> float:
        time = as_object(nodes[key].get("message")).get("create_time")
        return time if isinstance(time, int | float) else 0

    inner = {str(node.get("parent")) for node in nodes.values()}
    return max((key for key in reversed(nodes) if key not in inner), key=written, default=None)


def _turn(message: dict[str, Any], started: object) -> Turn | str:
    role = role_named(as_object(message.get("author")).get("role"))
    content = as_object(message.get("content"))
    if (
        role is None
        or as_object(message.get("metadata")).get("is_visually_hidden_from_conversation")
        or content.get("content_type") in _REASONING
        # What the assistant sends to "bio" is what it saves to its own memory.
        or message.get("recipient") not in (None, "all", "bio")
    ):
        return NOT_A_TURN
    parts = as_list(content.get("parts")) or [content.get("text")]
    texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
    text = "\n".join(text for text in texts if isinstance(text, str))
    time = message.get("create_time") or started
    return Turn(role, without_markers(text), time, earlier_text=_CITATION.sub("", text))
