"""Claude's conversations.json and memories."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from wamp_py.transfer.findings import Draft, Finding
from wamp_py.transfer.readers import front_matter
from wamp_py.transfer.readers.chat import NOT_A_TURN, Turn, branch, read_turns, role_named
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_list, as_object, as_words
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
    if messages := [as_object(message) for message in as_list(record.get("chat_messages"))]:
        title, started = record.get("name"), record.get("created_at")
        replaced = _replaced(messages, record.get("current_leaf_message_uuid"))
        yield from read_turns(
            (_turn(each, started, str(each.get("uuid")) not in replaced) for each in messages),
            context,
            source="claude",
            session=record.get("uuid") or f"{title} {started}",
            title=title,
            line=line,
        )
    memories = {"": record.get("conversations_memory"), **as_object(record.get("project_memories"))}
    for project, text in memories.items():
        if isinstance(text, str) and text.strip():
            yield _memory(text, context.place(line), {"project": project} if project else {})
    for file in map(as_object, as_list(record.get("memory_files"))):
        yield from _read_memory_file(file, context)


def _read_memory_file(file: dict[str, Any], context: Context) -> Iterator[Finding]:
    path = str(file.get("path") or "")
    properties, body = front_matter.split(str(file.get("content") or ""))
    text = body.strip() or as_words((properties or {}).get("description", ""))
    # Its lines often leave out whom or what the file is about.
    title = as_words((properties or {}).get("name") or PurePosixPath(path).stem)
    draft = _memory(
        text and titled(title, text), context.place(path), (properties or {}) | {"file": path}
    )
    draft.identity = path and f"claude {path}"
    return context.dated(draft, file.get("created_at"), file.get("updated_at"))


def _memory(text: str, where: str, metadata: dict[str, Any]) -> Draft:
    return Draft(text, where, ["claude", "memory"], source="claude", metadata=metadata)


def _replaced(messages: list[dict[str, Any]], leaf: object) -> set[str]:
    """The messages that are not on the branch last shown. Older exports name no parents."""
    parents = {str(each.get("uuid")): each.get("parent_message_uuid") for each in messages}
    if not any(parents.values()):
        return set()
    inner = set(map(str, parents.values()))
    ends = [each for each in reversed(messages) if str(each.get("uuid")) not in inner]
    latest = max(ends, key=lambda each: str(each.get("created_at") or ""), default=messages[-1])
    shown = branch(parents, leaf) or branch(parents, str(latest.get("uuid")))
    # Where a parent is missing from the file, the thread is broken and no branch can be told.
    is_whole = parents[shown[0]] in (None, messages[0].get("parent_message_uuid"))
    return parents.keys() - shown if is_whole else set()


def _turn(message: dict[str, Any], started: object, is_shown: bool) -> Turn | str:
    role = role_named(message.get("sender"))
    if role is None:
        return NOT_A_TURN
    # `text` repeats the blocks, with reasoning and placeholders for tool calls mixed in.
    blocks = [as_object(block) for block in as_list(message.get("content"))]
    texts = [block.get("text") for block in blocks if block.get("type", "text") == "text"]
    if not any(texts) and len(texts) == len(blocks):
        texts = [message.get("text")]
    text = "\n\n".join(text for text in texts if isinstance(text, str) and text.strip())
    shown = text if role == "user" else _UNSHOWN.sub("", text)
    return Turn(role, shown, message.get("created_at") or started, text, is_shown)
