"""Puts a streamed chat completion together from its server-sent events."""

import re
from typing import Any

from wamp_py.scribe.faults import error_in
from wamp_py.scribe.replies import Message, parsed

EVENT_END = re.compile(r"\r?\n\r?\n")
DATA_LINE = re.compile(r"^data: ?(.*?)\r?$", re.MULTILINE)
REPEATED_FIELDS = ("role", "id", "type", "name")
"""Some servers send these again with every piece."""
STREAM_FIELDS = ("index", "channel")
"""These only place a piece in the stream, and servers refuse them in a request."""


class Stream:
    def __init__(self) -> None:
        self.message: Message = {}
        self.pieces = 0
        self.finish_reason: str | None = None
        self.error: dict[str, Any] | None = None
        self.closed = False
        self._unread = ""
        self._calls_by_index: dict[str, dict[str, Any]] = {}

    @property
    def is_whole(self) -> bool:
        return not self.error and (self.closed or self.finish_reason is not None)

    def feed(self, text: str) -> None:
        """Takes the next stretch of the body, which may end anywhere."""
        *events, self._unread = EVENT_END.split(self._unread + text)
        for event in events:
            self._take("\n".join(DATA_LINE.findall(event)))

    def end(self) -> None:
        """The body is over. Its last event may lack the blank line."""
        self.feed("\n\n")

    def _take(self, data: str) -> None:
        chunk = parsed(data)
        self.error = self.error or error_in(chunk)
        self.closed = self.closed or bool(self.error) or data.strip() == "[DONE]"
        match chunk:
            case {"choices": [dict(choice), *_]}:
                self.pieces += 1
                self.finish_reason = choice.get("finish_reason") or self.finish_reason
                if isinstance(delta := choice.get("delta"), dict):
                    self._add(delta)

    def _add(self, delta: Message) -> None:
        calls = delta.pop("tool_calls", None)
        _extend(self.message, delta)
        for piece in calls if isinstance(calls, list) else []:
            if isinstance(piece, dict):
                index = str(piece.get("index"))
                call = self._calls_by_index.get(index)
                if call is None or _begins_another(piece, call):
                    call = self._calls_by_index[index] = {}
                    self.message.setdefault("tool_calls", []).append(call)
                _extend(call, piece)


def _begins_another(piece: dict[str, Any], call: dict[str, Any]) -> bool:
    """Gemini and Ollama may give all their calls one index, or none."""
    if piece.get("id") and call.get("id") and piece["id"] != call["id"]:
        return True
    match piece, call:
        case {"function": {"name": str(name), "arguments": more}}, {"function": {"arguments": had}}:
            return bool(name and more) and (isinstance(had, dict) or parsed(had) is not None)
    return False


def _extend(whole: dict[str, Any], piece: dict[str, Any]) -> None:
    for name, more in piece.items():
        had = whole.get(name)
        if name in STREAM_FIELDS or (had and not more) or (name in REPEATED_FIELDS and more == had):
            continue
        match had, more:
            case dict(), dict():
                _extend(had, more)
            case str(), str():
                whole[name] = had + more
            case list() | str(), list() | str() if had:
                whole[name] = _as_parts(had) + _as_parts(more)
            case _:
                whole[name] = more


def _as_parts(content: list[Any] | str) -> list[Any]:
    """Mistral streams its reasoning as a list of parts, and then its answer as text."""
    return content if isinstance(content, list) else [{"type": "text", "text": content}]
