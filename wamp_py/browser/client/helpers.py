"""Builders for what a client sends, and the tool schema for agent frameworks."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from wamp_py.protocol.types import ContextType, NewMemory


def now_ms() -> int:
    return int(time.time() * 1000)


def create_memories(
    content: str | Sequence[str],
    *,
    source: str = "user-input",
    relevance: float = 0.8,
    timestamp: float | None = None,
    metadata: Mapping[str, Any] | None = None,
) -> list[NewMemory]:
    return [
        {
            "text": text.strip(),
            "relevance": relevance,
            "timestamp": now_ms() if timestamp is None else timestamp,
            "source": source,
            "metadata": dict(metadata or {}),
        }
        for text in ([content] if isinstance(content, str) else content)
    ]


def create_conversation_context(
    messages: Sequence[Mapping[str, Any]],
    *,
    context_type: ContextType = "conversation",
    categories: Sequence[str] = ("chat", "conversation"),
    relevance_score: float = 0.8,
    persistent: bool = False,
) -> dict[str, Any]:
    """A memory for each `{role, content, timestamp?}`, ending with the tab unless persistent."""
    total = len(messages)
    start = now_ms() - total
    memories = [
        {
            "text": f"{message['role']}: {message['content']}",
            "relevance": 0.7 + 0.3 * index / total,
            "timestamp": message.get("timestamp", start + index),
            "source": "conversation",
            "metadata": {"role": message["role"], "messageIndex": index, "totalMessages": total},
        }
        for index, message in enumerate(messages)
    ]
    return {
        "memories": memories,
        "contextType": context_type,
        "categories": list(categories),
        "relevanceScore": relevance_score,
        "persistent": persistent,
        "source": {"type": "user-input"},
    }


def memory_tool_schema() -> dict[str, Any]:
    """`get_user_memory_context`, under the keys "openai", "anthropic" and "langchain"."""
    from wamp_py.tools import descriptors  # brings numpy, which the rest of the client does without

    tool = next(each for each in descriptors() if each["set"] == "wamp")
    named, schema = {key: tool[key] for key in ("name", "description")}, tool["inputSchema"]
    return {
        **named,
        "parameters": schema["properties"],
        "openai": {"type": "function", "function": {**named, "parameters": schema}},
        "anthropic": {**named, "input_schema": schema},
        "langchain": {**named, "schema": schema},
    }
