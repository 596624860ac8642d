"""Claude's conversations.json and memories."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from wamp_py.memory.values.entry import as_words
from wamp_py.transfer.findings import Draft, Finding, Place
from wamp_py.transfer.readers import front_matter
from wamp_py.transfer.readers.chat import (
    NOT_A_TURN,
    REPLACED,
    Turn,
    read_turns,
    replaced_among,
    role_named,
)
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_object, as_objects
from wamp_py.transfer.readers.notes import titled

NAME = "Claude export"

# Older exports have these inside an answer's text.
_UNSHOWN = re.compile(
    r"<antThinking>.*?(?:</antThinking>|\Z)\s*|<antArtifact\b[^<>]*>\n?|\n?</antArtifact>"
    r"|```\n(?:This block|Viewing artifacts)[^\n`]* supported on [^\n`]*\n```\s*",
    re.DOTALL,
)


def recognises(record: dict[str, Any]) -> bool:
    return not record.keys().isdisjoint(
        ("chat_messages", "conversations_memory", "project_memories", "memory_files")
    )


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    if messages := as_objects(record.get("chat_messages")):
        title, started = record.get("name"), record.get("created_at")
        parents = {str(each.get("uuid")): each.get("parent_message_uuid") for each in messages}
        times = {str(each.get("uuid")): each.get("created_at") for each in messages}
        replaced = replaced_among(parents, times, record.get("current_leaf_message_uuid"))
        yield from read_turns(
            (REPLACED if str(m.get("uuid")) in replaced else _turn(m, started) for m in messages),
            context,
            source="claude",
            session=record.get("uuid") or f"{title} {started}",
            title=title,
            line=line,
        )
    memories = {"": record.get("conversations_memory"), **as_object(record.get("project_memories"))}
    for project, text in memories.items():
        if isinstance(text, str) and text.strip():
            about = {"project": project} if project else {}
            yield _memory(text, context.where(line), about, Place("note", name=f"claude {project}"))
    for file in as_objects(record.get("memory_files")):
        yield from _read_memory_file(file, context)


def _read_memory_file(file: dict[str, Any], context: Context) -> Iterator[Finding]:
    path = str(file.get("path") or "")
    properties, body = front_matter.split(str(file.get("content") or ""))
    text = body.strip() or as_words((properties or {}).get("description", ""))
    # Its lines often leave out whom or what the file is about.
    title = as_words((properties or {}).get("name") or PurePosixPath(path).stem)
    about, place = (properties or {}) | {"file": path}, Place("note", path)
    draft = _memory(titled(title, text), context.where(path), about, place)
    return context.dated(draft, file.get("created_at"), file.get("updated_at"))


def _memory(text: str, where: str, metadata: dict[str, Any], place: Place) -> Draft:
    return Draft(text, where, ["claude", "memory"], source="claude", metadata=metadata, place=place)


def _turn(message: dict[str, Any], started: object) -> Turn | str:
    role = role_named(message.get("sender"))
    if role is None:
        return NOT_A_TURN
    # `text` repeats the blocks, with reasoning and placeholders for tool calls mixed in.
    blocks = as_objects(message.get("content"))
    texts = [block.get("text") for block in blocks if block.get("type", "text") == "text"]
    if not any(texts) and len(texts) == len(blocks):
        texts = [message.get("text")]
    text = "\n\n".join(text for text in texts if isinstance(text, str) and text.strip())
    shown = text if role == "user" else _UNSHOWN.sub("", text)
    return Turn(role, shown, message.get("created_at") or started)
