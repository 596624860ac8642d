"""Stands in for the model when there is none: it carries out a plain request by fixed steps.

It writes the replies that a model would, so its calls are shown, confirmed and bound by the
person's switch like any others. Its answers cite entries and never repeat them.
"""

import re
from typing import Any

from wamp_py.language.words import terms
from wamp_py.learning import matching
from wamp_py.scribe.replies import Reply, ToolCall
from wamp_py.scribe.turns import GOOD_MATCH, Call, Entry, Turn, calls_of
from wamp_py.scribe.wishes import Wish, topic_of, wish_in
from wamp_py.tools import profile

SPEAKER = "rules"
TOOLS = ("recall_lore", "record_lore", "revise_lore", "forget_lore")
CANDIDATES = 10
MAX_QUERY = 300


def next_reply(turns: list[Turn]) -> Reply:
    """The next step of the last turn."""
    wish, calls = wish_in(turns[-1]["question"]), calls_of(turns[-1])
    if wish is None or (calls and not calls[-1]["result"].get("ok")):
        return _say("Nothing was changed.")
    if calls and calls[-1]["name"] != "recall_lore":
        return _say(_outcome(wish, calls))
    if wish.verb == "unclear":
        return _say(
            "Nothing was changed. Say the whole fact, as in “Remember that the key is in the "
            "shed”, or the words to change, as in “Change shed to barn”."
        )
    if wish.verb == "forget everything":
        return _say("I forget one entry at a time. To erase everything, open Privacy.")
    last = _last_entry(turns[:-1])
    if wish.verb == "forget the last":
        return _call("forget_lore", id=last) if last else _say("Say which entry to forget.")
    if not calls:
        query = wish.old if wish.verb == "swap" else f"{wish.text} {wish.old}".strip()
        return _call("recall_lore", query=query[:MAX_QUERY], limit=CANDIDATES)
    found = calls[0]["result"]["entries"]
    if wish.verb == "forget":
        return _forget(wish, found)
    return _swap(wish, found, last) if wish.verb == "swap" else _record(wish, found)


def matches(query: str, entry: Entry) -> bool:
    """Whether a result of a search is more than the best of a bad lot."""
    return _has_the_words(query, entry) or entry.get("relevance", 1) >= GOOD_MATCH


def _has_the_words(query: str, entry: Entry) -> bool:
    wanted = set(terms(query))
    return bool(wanted) and wanted <= set(terms(entry["text"]))


def _forget(wish: Wish, found: list[Entry]) -> Reply:
    entry = next((entry for entry in found if matches(wish.text, entry)), None)
    return _call("forget_lore", id=entry["id"]) if entry else _say("I have nothing on that.")


def _record(wish: Wish, found: list[Entry]) -> Reply:
    outdated = [entry for entry in found if _makes_outdated(wish, entry["text"])]
    # A fact about the person comes before the turn of a conversation that it was learnt from.
    outdated.sort(key=lambda entry: profile.TAG not in entry["tags"])
    topic = topic_of(wish.text)
    return _call(
        "record_lore",
        text=wish.text,
        **({"tags": profile.tags_for(topic)} if topic else {}),
        **({"supersedes": outdated[0]["id"]} if outdated else {}),
    )


def _makes_outdated(wish: Wish, old: str) -> bool:
    if matching.are_rivals(wish.text, old):
        return True
    ours, theirs = set(terms(wish.text)), set(terms(old))
    shared = len(ours & theirs)
    if wish.verb != "correct" or not shared or old == wish.text:
        return False
    if wish.old:
        wrong = set(terms(wish.old))
        return wrong <= theirs and 2 * len(theirs & (ours | wrong)) > len(theirs)
    same_subject = terms(wish.text)[0] == terms(old)[0]
    return same_subject and shared > 1 and 2 * shared >= max(len(ours), len(theirs))


def _swap(wish: Wish, found: list[Entry], last: str | None) -> Reply:
    if re.match(r"(?i)(?:my|our) ", wish.old):  # "Change my address to ..." names no old words.
        fact = f"{wish.old[0].upper()}{wish.old[1:]} is {wish.text}"
        return _record(Wish("correct", fact), found)
    words = re.compile(rf"(?<!\w){re.escape(wish.old)}(?!\w)", re.IGNORECASE)
    holding = [entry for entry in found if words.search(entry["text"])]
    match [entry for entry in holding if entry["id"] == last] or holding:
        case []:
            return _say("I have no entry with those words, so nothing was changed.")
        case [entry] if not entry.get("excerpt"):
            text = words.sub(lambda _: wish.text, entry["text"])
            return _call(
                "revise_lore", id=entry["id"], expected_version=entry["version"], text=text
            )
    cited = " ".join(_cite(entry["id"]) for entry in holding)
    return _say(f"Nothing was changed, as those words are in several places. Edit one: {cited}")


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
    if call["result"].get("duplicate"):
        return f"I already have that {entry}."
    return f"Saved {entry}." + (
        "" if wish.verb == "remember" else " I found nothing that it replaces."
    )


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
