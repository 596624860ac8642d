"""Claude's conversations.json and memories.json."""

from collections.abc import Iterator
from typing import Any

from wamp_py.transfer.findings import Draft, Finding
from wamp_py.transfer.readers.chat import (
    NOT_A_TURN,
    Turn,
    as_list,
    as_object,
    read_turns,
    role_named,
)
from wamp_py.transfer.readers.context import Context

NAME = "Claude export"


def recognises(record: dict[str, Any]) -> bool:
    return not record.keys().isdisjoint(
        ("chat_messages", "conversations_memory", "project_memories")
    )


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    title, started = record.get("name"), record.get("created_at")
    yield from read_turns(
        (_turn(as_object(message), started) for message in as_list(record.get("chat_messages"))),
        context,
        source="claude",
        session=record.get("uuid") or f"{title} {started}",
        title=title,
        line=line,
    )
    memories = {"": record.get("conversations_memory"), **as_object(record.get("project_memories"))}
    for project, text in memories.items():
        if isinstance(text, str) and text.strip():
            metadata = {"project": project} if project else {}
            tags = ["claude", "memory"]
            yield Draft(text, context.place(line), tags, source="claude", metadata=metadata)


def _turn(message: dict[str, Any], started: object) -> Turn | str:
    role = role_named(message.get("sender"))
    if role is None:
        return NOT_A_TURN
    # `text` repeats the blocks, with reasoning and placeholders for tool calls mixed in.
    blocks = [as_object(block) for block in as_list(message.get("content"))]
    texts = [block.get("text") for block in blocks if block.get("type", "text") == "text"]
    if not any(texts) and len(texts) == len(blocks):
        texts = [message.get("text")]
    text = "\n\n".join(text for text in texts if isinstance(text, str) and text.strip())
    return Turn(role, text, message.get("created_at") or started)
