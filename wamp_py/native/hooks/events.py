"""What Claude Code, Codex and Gemini CLI send to a hook, and the form of its answer."""

import json
from pathlib import Path
from typing import Any, Literal, NamedTuple

from wamp_py.errors import InvalidInput
from wamp_py.packing import parsed

MAX_EVENT_BYTES = 16 * 2**20
TITLES = {"claude-code": "Claude Code", "codex": "Codex", "gemini-cli": "Gemini CLI"}

Moment = Literal["start", "prompt", "reply"]
_MOMENTS: dict[str, Moment] = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "BeforeAgent": "prompt",
    "Stop": "reply",
    "AfterAgent": "reply",
}


class Event(NamedTuple):
    name: str  # the client's word for the moment
    moment: Moment
    client: str  # a key of TITLES
    conversation: str  # as an import of its transcript names it too
    folder: str
    prompt: str
    reply: str
    is_resumed: bool  # the model still has what the session was given before
    compactions: int  # so far, where the client starts no new session after one


class Answer(NamedTuple):
    text: str = ""  # to add to the model's request, which is usually none
    fault: str | None = None


def read_event(sent: bytes) -> Event | None:
    """None for a moment at which memory has nothing to do. Raises InvalidInput."""
    if len(sent) > MAX_EVENT_BYTES:
        raise InvalidInput(f"The event is larger than {MAX_EVENT_BYTES // 2**20} MB.")
    members = parsed(sent.decode("utf-8-sig", "replace"))
    if not isinstance(members, dict):
        raise InvalidInput("The event on standard input is not a JSON object.")

    def text(name: str, *, required: bool = False) -> str:
        value = members.get(name)
        if required and not (value and isinstance(value, str)):
            raise InvalidInput(f"The event has no {name}.")
        return value if isinstance(value, str) else ""

    if (name := text("hook_event_name", required=True)) not in _MOMENTS:
        return None
    client = _sender(members)
    return Event(
        name,
        _MOMENTS[name],
        client,
        f"{client}:{text('session_id', required=True)}",
        text("cwd", required=True),
        text("prompt"),
        text("last_assistant_message") or text("prompt_response"),
        text("source") == "resume",
        _compactions(text("transcript_path")) if client == "gemini-cli" else 0,
    )


def printed(event: Event, text: str) -> str:
    added = {"hookEventName": event.name, "additionalContext": text}
    return json.dumps({"hookSpecificOutput": added})


def _compactions(transcript: str) -> int:
    """Gemini CLI tells of one only before it decides on it. Afterwards its summary is on file."""
    if not Path(transcript).is_file():
        return 0
    with Path(transcript).open("rb") as lines:
        return sum(b"<state_snapshot>" in line and b'"type":"user"' in line for line in lines)


def _sender(members: dict[str, Any]) -> str:
    """No event names its client, but each client names its transcripts in its own way."""
    transcript = Path(str(members.get("transcript_path")).replace("\\", "/")).name
    if transcript.startswith("session-") or members["hook_event_name"].endswith("Agent"):
        return "gemini-cli"
    is_unsaved = members.get("transcript_path", "") is None
    return "codex" if transcript.startswith("rollout-") or is_unsaved else "claude-code"
