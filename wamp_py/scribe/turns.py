"""How a turn and its calls change. Nothing here waits or stores."""

import secrets
from collections.abc import Collection
from typing import Any

from wamp_py.errors import InvalidInput, WampError
from wamp_py.scribe.completions import Reply, ToolCall, prose
from wamp_py.scribe.saved import Call, Round, Turn, calls_of

MAX_MESSAGE = 20_000
MAX_ROUNDS = 8
MAX_CALLS = 32


def new_turn(turn_id: str, text: Any, tab: str | None) -> Turn:
    if not isinstance(text, str) or not text.strip():
        raise InvalidInput("Type a message first.")
    if len(text) > MAX_MESSAGE:
        raise InvalidInput(f"A message may have {MAX_MESSAGE:,} characters. Send it in parts.")
    return Turn(id=turn_id, question=text.strip(), state="working", tab=tab, rounds=[], notice="")


def new_call(asked: ToolCall) -> Call:
    key, arguments = secrets.token_hex(8), asked.arguments or {}
    return Call(key=key, id=asked.id, name=asked.name, arguments=arguments, state="queued")


def working(turns: list[Turn]) -> Turn | None:
    return turns[-1] if turns and turns[-1]["state"] == "working" else None


def find_call(turns: list[Turn], key: str, state: str) -> Call | None:
    calls = (call for turn in turns for call in calls_of(turn))
    return next((call for call in calls if (call["key"], call["state"]) == (key, state)), None)


def forgets(call: Call) -> bool:
    return call["name"] == "forget_lore"


def answer(call: Call, result: dict[str, Any]) -> None:
    call["state"], call["result"] = "answered", result


def refuse(call: Call, error: WampError) -> None:
    answer(call, {"ok": False, "error": error.to_json()})


def hold_for_person(call: Call, found: dict[str, Any]) -> None:
    """Binds a forget_lore to the version they are shown. `found` is list_lore's result for it."""
    if not found["ok"]:
        answer(call, found)
        return
    entry = found["entries"][0]
    call["state"], call["subject"] = "asking", entry
    call["arguments"] = {"id": entry["id"], "expected_version": entry["version"]}


def add_reply(turn: Turn, reply: Reply, offered: Collection[str]) -> None:
    turn["notice"] = ""
    if not reply.calls and not prose(reply.message):
        turn["state"], turn["notice"] = "failed", "The model's reply was empty. Try again."
        return
    round_ = Round(message=reply.message, calls=[])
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
