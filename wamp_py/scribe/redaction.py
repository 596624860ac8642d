"""Takes entries out of a conversation: out of its tool results, and the words that repeat them."""

import copy
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from wamp_py.errors import NotFound
from wamp_py.ranking.fusion import GOOD_MATCH
from wamp_py.scribe.replies import prose
from wamp_py.scribe.traces import Traces, cited
from wamp_py.scribe.turns import (
    Call,
    Entry,
    Round,
    Turn,
    calls_of,
    entries_in,
    entries_of,
    is_entry,
    refuse,
    said_in,
)

WRITES_TEXT = ("record_lore", "revise_lore")
WITHHELD = "(This answer is withheld, as what it rested on is no longer in the memory.)"


@dataclass(frozen=True)
class Gone:
    """The entries to take out: those with one of these ids, or one of these texts."""

    ids: Collection[str]
    texts: Collection[str] = ()

    def __contains__(self, entry: Entry) -> bool:
        return entry["id"] in self.ids or entry["text"] in self.texts


def erase(turns: list[Turn], gone: Gone) -> None:
    """Changes saved turns for good. One that is not over goes on without the entries."""
    for search in _searches(turns, gone):
        turn = search.turn
        is_dictated = search.is_dictated()
        is_used = turn["state"] not in ("working", "failed") and search.is_used()
        search.remove()
        if is_dictated:
            turn["question"] = ""
        if is_dictated or is_used:
            _empty(turn)


def withhold(turns: list[Turn], gone: Gone) -> list[Turn]:
    """A copy for the model. The last turn always stays, with the person's message."""
    kept = []
    for search in _searches(copy.deepcopy(turns), gone):
        turn = search.turn
        if turn["id"] != turns[-1]["id"]:
            if search.is_dictated() or search.shown.found_in(turn["question"]):
                continue
            if search.is_used() and not turn["rounds"][-1]["calls"]:
                turn["rounds"][-1]["message"] = {"role": "assistant", "content": WITHHELD}
        search.remove()
        kept.append(turn)
    return kept


def _searches(turns: list[Turn], gone: Gone) -> list["_Search"]:
    entries = entries_of(turns)
    others = [entry["text"] for entry in entries if entry not in gone]
    known = Traces((entry["text"] for entry in entries if entry in gone), others)
    searches, texts, shown = [], set[str](), Traces(())
    for turn in turns:
        if new := {entry["text"] for entry in entries_of([turn]) if entry in gone} - texts:
            texts |= new
            shown = Traces(texts, others)
        searches.append(_Search(turn, gone, known, shown))
    return searches


@dataclass(frozen=True)
class _Search:
    """The search of one turn for the entries that are gone."""

    turn: Turn
    gone: Gone
    known: Traces
    """Of all those that the conversation holds."""
    shown: Traces
    """Of those that the model had been shown by the end of this turn."""

    def is_dictated(self) -> bool:
        """Whether the person's own message gave or quotes one."""
        wrote_one = any(self._wrote_one(call) for call in calls_of(self.turn))
        return wrote_one or self.known.quoted_in(self.turn["question"])

    def is_used(self) -> bool:
        """Whether the model's answer tells of one. Merely having been shown it does not count."""
        said = said_in(self.turn)
        return bool(said) and (self._repeats(said) or self._may_paraphrase(said))

    def remove(self) -> None:
        """Removes them from the results, and each part of a message that repeats them."""
        if "context" in self.turn:
            self.turn["context"] = [each for each in self.turn["context"] if each not in self.gone]
        for round_ in self.turn["rounds"]:
            self._remove_from_message(round_)
            for call in round_["calls"]:
                self._remove_from_call(call)

    def _wrote_one(self, call: Call) -> bool:
        if call["name"] not in WRITES_TEXT:
            return False
        if call["state"] == "sent":  # It may be written already, though its result has not come.
            text, target = (str(call["arguments"].get(name)) for name in ("text", "id"))
            return {"id": target, "text": text.strip()} in self.gone
        written = call.get("result", {}).get("entry")
        return written is not None and written in self.gone

    def _repeats(self, value: Any) -> bool:
        text = "\n".join(_texts(value))
        return (
            any(entry_id in self.gone.ids for entry_id in cited(text))
            or self.known.quoted_in(text)
            or self.shown.found_in(text, question=self.turn["question"])
        )

    def _may_paraphrase(self, said: str) -> bool:
        """Whether one was the best match of a search, and the answer shows no other source."""
        calls = calls_of(self.turn)
        best = [entry for call in calls for entry in call.get("result", {}).get("entries", [])[:1]]
        best += sorted(self.turn.get("context", ()), key=lambda entry: entry["relevance"])[-1:]
        if not any(each in self.gone and each.get("relevance", 1) >= GOOD_MATCH for each in best):
            return False
        changed = (call.get("subject") or call.get("result", {}).get("entry") for call in calls)
        if cited(said) or any(entry and entry not in self.gone for entry in changed):
            return False
        others = (entry["text"] for entry in entries_of([self.turn]) if entry not in self.gone)
        return not Traces(others).found_in(said)

    def _remove_from_message(self, round_: Round) -> None:
        message = round_["message"]
        answer = prose(message)
        for name in message.keys() - {"role", "content", "tool_calls"}:
            if self._repeats(message[name]):
                del message[name]
        if self._repeats(message.get("content")):  # It may only be the reasoning before the answer.
            message["content"] = None if self._repeats(answer) else answer
        for call, wire in zip(round_["calls"], message.get("tool_calls", ()), strict=False):
            if self._repeats(call["arguments"]):
                call["arguments"], wire["function"]["arguments"] = {}, "{}"
                if call["state"] != "answered":
                    refuse(call, NotFound("This call drew on an entry that has been erased."))

    def _remove_from_call(self, call: Call) -> None:
        if "subject" in call and call["subject"] in self.gone:
            del call["subject"]
            if call["state"] in ("asking", "approved"):
                refuse(call, NotFound("That entry has been erased in the meantime."))
        if "earlier" in call:
            call["earlier"] = [entry for entry in call["earlier"] if entry not in self.gone]
        if "result" in call:
            call["result"] = _without(call["result"], self.gone)


def _without(result: dict[str, Any], gone: Gone) -> dict[str, Any]:
    def stays(value: Any) -> bool:
        return not (is_entry(value) and value in gone)

    kept = {
        name: list(filter(stays, value)) if isinstance(value, list) else value
        for name, value in result.items()
        if stays(value)
    }
    if kept != result:
        kept.pop("tags", None)  # The space's commonest tags may be theirs.
    return kept


def _empty(turn: Turn) -> None:
    """Leaves only which tools were called, and links to the entries that remain."""
    turn["state"], turn["notice"] = "scrubbed", ""
    for round_ in turn["rounds"]:
        round_["message"] = {}
        for call in round_["calls"]:
            result = {"ok": call.get("result", {}).get("ok", False), "entries": entries_in(call)}
            call["arguments"], call["state"], call["result"] = {}, "answered", result
            call.pop("subject", None)
            call.pop("earlier", None)


def _texts(value: Any) -> Iterator[str]:
    """The strings in a JSON value, apart from ids."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for member in value:
            yield from _texts(member)
    elif isinstance(value, dict):
        for name in value.keys() - {"id", "supersedes", "type"}:
            yield from _texts(value[name])
