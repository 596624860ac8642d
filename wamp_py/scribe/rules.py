"""Stands in for the model when there is none: it carries out a plain request by fixed steps.

It writes the replies that a model would, so its calls are shown, confirmed and bound by the
person's switch like any others. Its answers cite entries and never repeat them. It supersedes
nothing by itself: `offers` leaves that to a press.
"""

import re
from typing import Any

from wamp_py.language.words import terms
from wamp_py.memory.values.turns import CAPTURED
from wamp_py.ranking.fusion import GOOD_MATCH
from wamp_py.scribe.replies import Reply, ToolCall
from wamp_py.scribe.turns import Call, Entry, Turn, add_reply, calls_of
from wamp_py.scribe.wishes import Wish, wish_in
from wamp_py.tools import profile

SPEAKER = "rules"
TOOLS = ("recall_lore", "record_lore", "revise_lore", "forget_lore")
CANDIDATES = 10
MAX_QUERY = 300


def next_reply(turns: list[Turn]) -> Reply:
    """The next step of the last turn."""
    wish, calls = wish_in(turns[-1]["question"]), calls_of(turns[-1])
    if calls and not calls[-1]["result"].get("ok"):
        return _say("Nothing was changed.")
    if calls and calls[-1]["name"] != "recall_lore":
        return _say(_outcome(wish, calls))
    if wish.verb == "forget everything":
        return _say("I forget one entry at a time. To erase everything, open Privacy.")
    if wish.verb == "forget the last":
        last = _last_entry(turns[:-1])
        return _call("forget_lore", id=last) if last else _say("Say which entry to forget.")
    if not calls:
        return _call("recall_lore", query=(wish.old or wish.text)[:MAX_QUERY], limit=CANDIDATES)
    found = calls[0]["result"]["entries"]
    return _swap(wish, found) if wish.verb == "swap" else _forget(wish, found)


def record(turn: Turn, text: str, topic: str | None, replaced: Entry | None = None) -> None:
    """Makes saving this text the turn's next step. With a topic, it joins the profile."""
    tags = {"tags": profile.tags_for(topic)} if topic else {}
    supersedes = {"supersedes": replaced["id"]} if replaced else {}
    turn["by_rules"], turn["state"] = True, "working"
    add_reply(turn, _call("record_lore", text=text, **tags, **supersedes), SPEAKER, TOOLS)
    if replaced:
        calls_of(turn)[-1]["earlier"] = [replaced]


def matches(query: str, entry: Entry) -> bool:
    """Whether a result of a search is more than the best of a bad lot."""
    return _has_the_words(query, entry) or entry.get("relevance", 1) >= GOOD_MATCH


def _has_the_words(query: str, entry: Entry) -> bool:
    wanted = set(terms(query))
    return bool(wanted) and wanted <= set(terms(entry["text"]))


def _forget(wish: Wish, found: list[Entry]) -> Reply:
    entry = next((entry for entry in found if matches(wish.text, entry)), None)
    return _call("forget_lore", id=entry["id"]) if entry else _say("I have nothing on that.")


def _swap(wish: Wish, found: list[Entry]) -> Reply:
    words = re.compile(rf"(?<!\w){re.escape(wish.old)}(?!\w)", re.IGNORECASE)
    holding = [entry for entry in found if words.search(entry["text"])]
    # A learnt fact shares its words with the message that it came from, which stays as it was said.
    match holding := [entry for entry in holding if not _is_message(entry)] or holding:
        case []:
            return _say("I have no entry with those words, so nothing was changed.")
        case [entry] if not entry.get("excerpt"):
            text = words.sub(lambda _: wish.text, entry["text"])
            return _call(
                "revise_lore", id=entry["id"], expected_version=entry["version"], text=text
            )
    cited = " ".join(_cite(entry["id"]) for entry in holding)
    return _say(f"Nothing was changed, as those words are in several places. Edit one: {cited}")


def _is_message(entry: Entry) -> bool:
    """A tool's result tells that only by its tags."""
    return CAPTURED in entry["tags"] and not {"user", "assistant"}.isdisjoint(entry["tags"])


def _outcome(wish: Wish, calls: list[Call]) -> str:
    call = calls[-1]
    if call["name"] == "forget_lore":
        found = calls[0]["result"].get("entries", ())
        more = sum(_has_the_words(wish.text, entry) for entry in found) > 1
        return "Forgotten." + " Other entries mention that too. I forget one at a time." * more
    entry = _cite(call["result"]["entry"]["id"])
    if call["name"] == "revise_lore":
        return f"Corrected {entry}."
    if replaced := call["arguments"].get("supersedes"):
        return f"Saved {entry}. It replaces {_cite(replaced)}."
    return f"I already have that {entry}." if call["result"].get("duplicate") else f"Saved {entry}."


def _last_entry(turns: list[Turn]) -> str | None:
    """The id of the entry that the previous turn wrote, or else found first."""
    for call in reversed(calls_of(turns[-1]) if turns else []):
        result = call.get("result", {})
        if call["name"] == "forget_lore":
            break
        if entry := result.get("entry") or next(iter(result.get("entries", ())), None):
            return str(entry["id"])
    return None


def _call(name: str, **arguments: Any) -> Reply:
    return Reply({}, [ToolCall(name, name, arguments)], cut_short=False)


def _say(text: str) -> Reply:
    return Reply({"role": "assistant", "content": text}, [], cut_short=False)


def _cite(entry_id: str) -> str:
    return f"[1](entry:{entry_id})"
