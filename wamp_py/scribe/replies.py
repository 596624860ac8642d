"""Reads a model's message, in any of the shapes that servers give it."""

import json
import re
import secrets
from dataclasses import dataclass
from typing import Any

Message = dict[str, Any]

REASONING = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: dict[str, Any] | None
    """None where the model did not send a JSON object."""


@dataclass(frozen=True)
class Reply:
    message: Message
    """To be replayed whole: some servers insist on getting their own fields back."""
    calls: list[ToolCall]
    cut_short: bool


def prose(message: Message) -> str:
    """What the model said to the person, without the reasoning that local models put first."""
    content = message.get("content") or message.get("refusal")
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in content)
        content = "".join(part for part in parts if isinstance(part, str))
    return REASONING.sub("", content).strip() if isinstance(content, str) else ""


def read_reply(received: Message, *, cut_short: bool) -> Reply:
    """Keeps the message as it came, mending only what a server would refuse to take back."""
    message = {**received, "role": "assistant"}
    listed = message.pop("tool_calls", None)
    calls: list[ToolCall] = []
    for raw in listed if isinstance(listed, list) else []:
        if not (isinstance(raw, dict) and isinstance(raw.get("function"), dict)):
            continue
        call = _read_call(raw, taken={call.id for call in calls})
        function = {**raw["function"], "name": call.name}
        if call.arguments is None or not parsed(function.get("arguments")):
            function["arguments"] = json.dumps(call.arguments or {})
        mended = {**raw, "id": call.id, "type": "function", "function": function}
        message.setdefault("tool_calls", []).append(mended)
        calls.append(call)
    return Reply(message, calls, cut_short)


def _read_call(raw: dict[str, Any], taken: set[str]) -> ToolCall:
    call_id = raw.get("id")
    if not isinstance(call_id, str) or not call_id or call_id in taken:
        call_id = secrets.token_hex(5)[:9]  # Mistral takes only nine letters and digits.
    arguments = raw["function"].get("arguments") or {}
    if isinstance(arguments, str):
        arguments = parsed(arguments)
    name = str(raw["function"].get("name") or "unnamed")
    return ToolCall(call_id, name, arguments if isinstance(arguments, dict) else None)


def parsed(text: Any) -> Any:
    """The value of JSON text, or None. NaN is no JSON, and a page could not read it back."""
    try:
        value = json.loads(text)
        json.dumps(value, allow_nan=False)
    except (TypeError, ValueError, RecursionError):
        return None
    return value
