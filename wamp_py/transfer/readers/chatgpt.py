"""ChatGPT's and DeepSeek's conversations.json: each conversation is a tree of messages."""

import re
from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.findings import Finding, Format, Notice
from wamp_py.transfer.readers.chat import NOT_A_TURN, Turn, read_turns, role_named, shown_among
from wamp_py.transfer.readers.chatgpt_markers import without_markers
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_list, as_object, as_objects

NAME = ""  # only the messages tell whose it is

_REASONING = ("thoughts", "reasoning_recap")
_DEEPSEEK_ROLES = {"REQUEST": "user", "RESPONSE": "assistant"}


def recognises(record: dict[str, Any]) -> bool:
    return isinstance(record.get("mapping"), dict)


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    nodes = {key: as_object(node) for key, node in record["mapping"].items()}
    parents = {key: node.get("parent") for key, node in nodes.items()}
    messages = {key: as_object(node.get("message")) for key, node in nodes.items()}
    is_deepseek = any("fragments" in each for each in messages.values())
    time = "inserted_at" if is_deepseek else "create_time"
    times = {key: message.get(time) for key, message in messages.items()}
    path = shown_among(parents, times, record.get("current_node"))
    title, started = record.get("title"), record.get(time)
    yield Format("DeepSeek export" if is_deepseek else "ChatGPT export")
    if path and parents[path[0]] is not None and len(path) < len(nodes):
        lost = "A conversation's thread is broken, and what came before the break is not read"
        yield Notice(lost, context.where(line))
    turn = _deepseek_turn if is_deepseek else _turn
    yield from read_turns(
        (turn(messages[key], times[key] or started) for key in path if messages[key]),
        context,
        source="deepseek" if is_deepseek else "chatgpt",
        session=record.get("conversation_id") or record.get("id") or f"{title} {started}",
        title=title,
        line=line,
    )


def _deepseek_turn(message: dict[str, Any], time: object) -> Turn | str:
    said = [
        f for f in as_objects(message.get("fragments")) if str(f.get("type")) in _DEEPSEEK_ROLES
    ]
    text = "\n\n".join(str(fragment.get("content") or "") for fragment in said)
    cited = re.sub(r" ?\[(?:citation|reference):\d+\]", "", text)
    return Turn(_DEEPSEEK_ROLES[said[0]["type"]], cited, time) if said else NOT_A_TURN


def _turn(message: dict[str, Any], time: object) -> Turn | str:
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
    return Turn(role, without_markers(text), time)
