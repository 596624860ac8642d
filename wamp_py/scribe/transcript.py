"""A conversation as the page draws it."""

from typing import Any

from wamp_py.ranking.fusion import GOOD_MATCH
from wamp_py.scribe.replies import prose
from wamp_py.scribe.rules import matches
from wamp_py.scribe.traces import cited
from wamp_py.scribe.turns import DECLINED, Call, Entry, Turn, calls_of, entries_in, said_in

PREVIEW = 280
LISTS_OF_ENTRIES = ("pinned", "profile", "entries", "current_again")
SCRUBBED = "This exchange used an entry that was later erased, so its words were removed."


def describe(turn: Turn) -> dict[str, Any]:
    entries = _entries_seen(turn)
    used = [entries[entry_id] for entry_id in cited(said_in(turn)) if entry_id in entries]
    # Without citations, any of them may be the source. A turn that forgets has merely searched.
    only_searched = turn.get("by_rules") or any("subject" in call for call in calls_of(turn))
    # Pins and the profile come with every question, whether or not they bear on it.
    idle = {each["id"] for each in turn.get("context", ()) if each["relevance"] < GOOD_MATCH}
    idle -= {entry["id"] for call in calls_of(turn) for entry in entries_in(call)}
    seen = [] if only_searched else [each for each in entries.values() if each["id"] not in idle]
    sources = [
        _preview(entry) | {"weak": not matches(turn["question"], entry)} for entry in used or seen
    ]
    return {
        "id": turn["id"],
        "question": turn["question"],
        "state": turn["state"],
        "tab": turn["tab"],
        "notice": SCRUBBED if turn["state"] == "scrubbed" else turn["notice"],
        "rounds": [
            {
                "text": prose(round_["message"]),
                "calls": [_describe_call(call, turn) for call in round_["calls"]],
            }
            for round_ in turn["rounds"]
        ],
        "cites": bool(used),
        "sources": sources,
    }


def _describe_call(call: Call, turn: Turn) -> dict[str, Any]:
    result = call.get("result")
    if result is not None:
        state = "done" if result.get("ok") else "failed"
    elif turn["state"] != "working":
        state = "stopped"
    else:
        state = "asking" if call["state"] == "asking" else "running"
    reason = (result or {}).get("error", {}).get("message")
    return {
        "key": call["key"],
        "name": call["name"],
        "arguments": call["arguments"],
        "state": state,
        "result": result,
        "reason": None if reason == DECLINED else reason,  # That is worded for the model.
        "subject": _preview(call["subject"]) if "subject" in call else None,
        "earlier": [_preview(entry) for entry in call.get("earlier", ())],
        "current_again": [_preview(entry) for entry in (result or {}).get("current_again", ())],
    }


def _entries_seen(turn: Turn) -> dict[str, Entry]:
    """What the turn read or wrote, by id, each at its latest, less what it forgot."""
    seen = {entry["id"]: entry for entry in turn.get("context", ())}
    for call in calls_of(turn):
        result = call.get("result", {})
        if "subject" in call and result.get("ok"):
            for entry in (call["subject"], *call.get("earlier", ())):
                seen.pop(entry["id"], None)
        read = (entry for name in LISTS_OF_ENTRIES for entry in result.get(name, ()))
        written = [result["entry"], *call.get("earlier", ())] if "entry" in result else []
        for entry in (*read, *written):
            seen[entry["id"]] = entry
    return seen


def _preview(entry: Entry) -> dict[str, Any]:
    text = entry["text"] if len(entry["text"]) <= PREVIEW else entry["text"][:PREVIEW] + "…"
    shown = {name: entry.get(name) for name in ("id", "created", "relevance")}
    return shown | {"text": text}
