"""The session files of Claude Code, Codex and Gemini CLI. None has a published schema.

Only what the person typed and what the agent answered is read: no tool output, no commands, and
none of the text that the program adds to a prompt.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

from wamp_py.transfer.decoding import Text
from wamp_py.transfer.findings import Finding, Format
from wamp_py.transfer.json_stream import JsonStream
from wamp_py.transfer.readers.chat import Turn, read_turns, text_of
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_object, as_objects
from wamp_py.transfer.source import Source

Records = Iterable[dict[str, Any]]

_ELEMENT = r"\s*+<(?P<tag>[a-z]+(?:[-_][a-z]+)+)(?: [^<>]*)?>.*?</(?P=tag)>"
# The programs keep adding tags, so any of several words counts if nothing was typed beside it.
_ONLY_TAGGED = re.compile(rf"(?>{_ELEMENT})++\s*", re.DOTALL)
_ADDED = re.compile(
    r"\A(?:(?=\s*<(?:ide_|(?:local-)?command-|bash-|task-notification|\w+_context>))"
    rf"{_ELEMENT})+"
    r"|<(system-reminder|hook_context)>.*?(?:</\2>|\Z)"
    r"|\A\[Request interrupted by user.*|--- Content from referenced files ---.*",
    re.DOTALL,
)
_COMMAND = re.compile(r"/[\w:-]+(?:\s|$)")
_CLAUDES_OWN = ("isSidechain", "isMeta", "isCompactSummary", "isApiErrorMessage")
_CODEX_ROLES = {"usermessage": "user", "agentmessage": "assistant"}


@dataclass
class Session:
    client: str  # "claude-code", "codex" or "gemini-cli"
    id: str = ""  # what the client's hooks call `session_id`
    cwd: str | None = None  # where it began. Gemini CLI does not say
    turns: list[Turn] = field(default_factory=list)


def recognises(head: str) -> bool:
    return head.lstrip().startswith("{") and any(mark.search(head) for _, mark, _ in _CLIENTS)


def session_in(source: Source) -> Session | None:
    """None for a file that is no transcript."""
    text = Text(source.open(), "utf-8")
    return _session(text)[1] if recognises(text.head) else None


def read(text: Text, context: Context) -> Iterator[Finding]:
    name, session = _session(text)
    yield Format(name)
    named = session.id or next((turn.time for turn in session.turns), "")
    # These programs delete old sessions by themselves, so one that is missing is not "gone".
    yield from read_turns(
        session.turns, context, source=session.client, session=named, is_followed=False
    )


def _session(text: Text) -> tuple[str, Session]:
    name, parse = next((name, parse) for name, mark, parse in _CLIENTS if mark.search(text.head))
    # A session that is still running may end in half a line.
    session = parse(as_object(value) for _, value in JsonStream(text.blocks()).lines(may_end=True))
    session.turns = [turn for turn in session.turns if turn.text.strip()]
    return name, session


def typed(prompt: str) -> str:
    """What the person typed of a prompt, or of a part of one. Nothing, if it is a command."""
    text = _ADDED.sub("", prompt).strip()
    return "" if _COMMAND.match(text) or _ONLY_TAGGED.fullmatch(text) else text


def _turn(role: str, content: object, time: object) -> Turn:
    return Turn(role, text_of(content, typed if role == "user" else str), time)


def _claude_code(records: Records) -> Session:
    session = Session("claude-code")
    prompts: dict[str, int] = {}  # where each is among the turns, by the line that it follows
    for record in records:
        session.id = str(record.get("sessionId") or session.id)
        session.cwd = session.cwd or record.get("cwd")
        role, message = record.get("type"), as_object(record.get("message"))
        if (queued := as_object(record.get("attachment"))).get("type") == "queued_command":
            role, message, record = "user", {"content": queued.get("prompt")}, record | queued
        if (
            role not in ("user", "assistant")
            or any(map(record.get, _CLAUDES_OWN))
            or as_object(record.get("origin")).get("kind", "human") != "human"
            or message.get("model") == "<synthetic>"
        ):
            continue
        turn = _turn(role, message.get("content"), record.get("timestamp"))
        if role == "user" and turn.text and (parent := record.get("parentUuid")):
            # A second prompt at one place is a rewind, which takes back the first and all since.
            del session.turns[prompts.setdefault(str(parent), len(session.turns)) :]
        session.turns.append(turn)
    return session


def _codex(records: Records) -> Session:
    """Its `response_item` lines repeat the events, with added text among them."""
    session = Session("codex")
    for record in records:
        payload = as_object(record.get("payload"))
        if record.get("type") == "session_meta" and not session.id:
            session.id, session.cwd = str(payload.get("id") or ""), payload.get("cwd")
            if "subagent" in as_object(payload.get("source")):
                break  # its prompts are another agent's
        item = (
            as_object(payload.get("item")) if payload.get("type") == "item_completed" else payload
        )
        role = _CODEX_ROLES.get(str(item.get("type")).replace("_", "").lower())
        if role and record.get("type") == "event_msg":
            content = item.get("message") or item.get("content") or item.get("text")
            turn = _turn(role, content, record.get("timestamp"))
            # Some versions write each event in the older form and in the newer.
            if not session.turns or replace(session.turns[-1], time=turn.time) != turn:
                session.turns.append(turn)
    return session


def _gemini_cli(records: Records) -> Session:
    session, messages = Session("gemini-cli"), dict[str, dict[str, Any]]()
    for record in records:
        session.id = session.id or str(record.get("sessionId") or "")
        if record.get("kind") == "subagent":
            return session
        while "$rewindTo" in record and str(record["$rewindTo"]) in messages:
            messages.popitem()
        # A message is written again as it grows. Older files are one object that lists them.
        listed = as_object(record.get("$set", record)).get("messages")
        for message in as_objects(listed) or [record]:
            if message.get("type") in ("user", "gemini"):
                messages[str(message.get("id", len(messages)))] = message
    turns = (
        _turn(
            "user" if each["type"] == "user" else "assistant",
            each.get("displayContent") or each.get("content"),
            each.get("timestamp"),
        )
        for each in messages.values()
    )
    for role, run in groupby((turn for turn in turns if turn.text), lambda turn: turn.role):
        same = list(run)
        # Its hooks give all that was said between two prompts as one answer.
        answer = replace(same[0], text="\n".join(turn.text for turn in same))
        session.turns += same if role == "user" else [answer]
    return session


_CLIENTS: tuple[tuple[str, re.Pattern[str], Callable[[Records], Session]], ...] = (
    ("Codex session", re.compile(r'"type":\s*"(?:session_meta|event_msg)"'), _codex),
    ("Claude Code session", re.compile(r'"(?:isSidechain|leafUuid|userType)":'), _claude_code),
    ("Gemini CLI session", re.compile(r'"projectHash":|"type":\s*"gemini"'), _gemini_cli),
)
