"""A turn and its calls, and how they change. Nothing here waits or stores."""

import secrets
import time
from collections.abc import Collection, Iterable
from typing import Any, Literal, NotRequired, TypedDict, TypeGuard

from wamp_py.errors import InvalidInput, WampError
from wamp_py.scribe.replies import Message, Reply, ToolCall, prose

MAX_MESSAGE = 20_000
MAX_ROUNDS = 8
MAX_CALLS = 32
DECLINED = "The person declined: the entry is kept."

Result = dict[str, Any]
Entry = dict[str, Any]
"""As the tools show it."""


class Call(TypedDict):
    key: str
    """Ours, and unique: endpoints reuse their own ids."""
    id: str
    name: str
    arguments: dict[str, Any]
    state: Literal["queued", "asking", "approved", "sent", "answered"]
    result: NotRequired[Result]
    subject: NotRequired[Entry]
    """The entry that the person is asked about before it is forgotten."""
    earlier: NotRequired[list[Entry]]
    """What that entry superseded, which they may have forgotten with it; or what it replaces."""


class Round(TypedDict):
    message: Message
    calls: list[Call]
    speaker: NotRequired[str]
    """The model that wrote the message. No other can be relied on to take it back."""


class Turn(TypedDict):
    """One message from the person, and all that followed from it."""

    id: str
    question: str
    state: Literal["working", "done", "stopped", "failed", "searched", "scrubbed"]
    tab: str | None
    """The tab that runs its tool calls."""
    rounds: list[Round]
    notice: str
    at: NotRequired[int]
    """When it began, in epoch milliseconds."""
    context: NotRequired[list[Entry]]
    """The entries that the model was given with the question, as `context` chose them."""
    by_rules: NotRequired[bool]
    """It was begun with no model, and is never sent to one."""
    erased: NotRequired[list[str]]
    """Erased while it worked: a reply or a result that is on its way may still hold them."""


def new_turn(turn_id: str, text: Any, tab: str | None) -> Turn:
    if not isinstance(text, str) or not text.strip():
        raise InvalidInput("Type a message first.")
    if len(text) > MAX_MESSAGE:
        raise InvalidInput(f"A message may have {MAX_MESSAGE:,} characters. Send it in parts.")
    turn = Turn(id=turn_id, question=text.strip(), state="working", tab=tab, rounds=[], notice="")
    turn["at"] = int(time.time() * 1000)
    return turn


def new_call(asked: ToolCall) -> Call:
    key, arguments = secrets.token_hex(8), asked.arguments or {}
    return Call(key=key, id=asked.id, name=asked.name, arguments=arguments, state="queued")


def working(turns: list[Turn]) -> Turn | None:
    return turns[-1] if turns and turns[-1]["state"] == "working" else None


def calls_of(turn: Turn) -> list[Call]:
    return [call for round_ in turn["rounds"] for call in round_["calls"]]


def said_in(turn: Turn) -> str:
    """All that the model said to the person."""
    return "\n".join(prose(round_["message"]) for round_ in turn["rounds"]).strip()


def is_entry(value: Any) -> TypeGuard[Entry]:
    return isinstance(value, dict) and "id" in value and "text" in value


def entries_in(call: Call) -> list[Entry]:
    """Every entry that a call holds, under whichever name."""
    values = (*call.get("result", {}).values(), call.get("subject"), call.get("earlier"))
    lists = (value if isinstance(value, list) else [value] for value in values)
    return [member for members in lists for member in members if is_entry(member)]


def entries_of(turns: Iterable[Turn]) -> list[Entry]:
    return [
        entry
        for turn in turns
        for some in (turn.get("context", ()), *map(entries_in, calls_of(turn)))
        for entry in some
    ]


def find_call(turns: list[Turn], key: str, state: str) -> Call | None:
    calls = (call for turn in turns for call in calls_of(turn))
    return next((call for call in calls if (call["key"], call["state"]) == (key, state)), None)


def forgets(call: Call) -> bool:
    return call["name"] == "forget_lore"


def answer(call: Call, result: Result) -> None:
    call["state"], call["result"] = "answered", result


def refuse(call: Call, error: WampError) -> None:
    answer(call, {"ok": False, "error": error.to_json()})


def hold_for_person(call: Call, entry: Entry, earlier: list[Entry]) -> None:
    """Binds a forget_lore to the version they are shown."""
    with_earlier = call["arguments"].get("with_earlier") is True
    call["state"], call["subject"], call["earlier"] = "asking", entry, earlier
    call["arguments"] = {"id": entry["id"], "expected_version": entry["version"]}
    choose_earlier(call, with_earlier)


def choose_earlier(call: Call, with_earlier: bool) -> None:
    call["arguments"].pop("with_earlier", None)
    if with_earlier and call.get("earlier"):
        call["arguments"]["with_earlier"] = True


def add_reply(turn: Turn, reply: Reply, speaker: str, offered: Collection[str]) -> None:
    turn["notice"] = ""
    if not reply.calls and not prose(reply.message):
        turn["state"], turn["notice"] = "failed", "The model's reply was empty. Try again."
        return
    round_ = Round(message=reply.message, calls=[], speaker=speaker)
    turn["rounds"].append(round_)
    for asked in reply.calls:
        call = new_call(asked)
        if objection := _objection(asked, offered, turn):
            refuse(call, InvalidInput(objection))
        round_["calls"].append(call)
    if not reply.calls:
        turn["state"] = "done"
        turn["notice"] = "The reply was cut short at the model's limit." if reply.cut_short else ""
    elif len(turn["rounds"]) >= MAX_ROUNDS:
        turn["state"] = "stopped"
        turn["notice"] = f"Stopped at the limit of {MAX_ROUNDS} rounds, with no answer yet."


def _objection(call: ToolCall, offered: Collection[str], turn: Turn) -> str | None:
    """Why the call cannot be run, in words that let the model mend it."""
    if call.name not in offered:
        return f"Unknown tool {call.name!r}. The tools are: {', '.join(offered)}."
    if call.arguments is None:
        return "The arguments were not a valid JSON object. Send the call again."
    if len(calls_of(turn)) >= MAX_CALLS:
        return f"A turn may make {MAX_CALLS} tool calls. Answer with what you have."
    return None
