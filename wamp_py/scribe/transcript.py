"""A conversation as the page draws it."""

from typing import Any

from wamp_py.scribe.completions import prose
from wamp_py.scribe.saved import Call, Turn, calls_of

PREVIEW = 280
SCRUBBED = "This exchange used an entry that was later erased, so its words were removed."


def describe(turn: Turn) -> dict[str, Any]:
    entries = _entries_used(turn)
    said = " ".join(prose(round_["message"]) for round_ in turn["rounds"])
    cited = [entry for entry in entries if f"(entry:{entry['id']})" in said]
    cited.sort(key=lambda entry: said.index(f"(entry:{entry['id']})"))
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
        # A model that cites nothing is taken to have used all that it was shown.
        "sources": [_preview(entry) for entry in cited or entries],
    }


def _describe_call(call: Call, turn: Turn) -> dict[str, Any]:
    result = call.get("result")
    if result is not None:
        state = "done" if result.get("ok") else "failed"
    elif turn["state"] != "working":
        state = "stopped"
    else:
        state = "asking" if call["state"] == "asking" else "running"
    return {
        "key": call["key"],
        "name": call["name"],
        "arguments": call["arguments"],
        "state": state,
        "result": result,
        "subject": _preview(call["subject"]) if "subject" in call else None,
    }


def _entries_used(turn: Turn) -> list[dict[str, Any]]:
    """What the turn read or wrote, each at its latest, less what it forgot."""
    used: dict[str, dict[str, Any]] = {}
    for call in calls_of(turn):
        result = call.get("result", {})
        written = [result["entry"]] if "entry" in result else []
        for entry in (*result.get("pinned", ()), *result.get("entries", ()), *written):
            used[entry["id"]] = entry
        if "subject" in call and result.get("ok"):
            used.pop(call["subject"]["id"], None)
    return list(used.values())


def _preview(entry: dict[str, Any]) -> dict[str, Any]:
    text = entry["text"] if len(entry["text"]) <= PREVIEW else entry["text"][:PREVIEW] + "…"
    return {"id": entry["id"], "text": text, "relevance": entry.get("relevance")}
