"""The labelled statements and messages that learning is fitted on and measured with."""

import gzip
import hashlib
import json
from pathlib import Path

LABELS = Path(__file__).parent / "data" / "learning"


def sections(name):
    """Each line of one of our files, with the heading that it stands under."""
    heading = None
    for line in (LABELS / name).read_text("utf-8").splitlines():
        if line.startswith("["):
            heading = line.strip("[]")
        elif line and heading:
            yield line, heading


def labels():
    """A topic, "passing" or "doubtful", by the `key_of` a statement in LongMemEval."""
    return {key: label for line, label in sections("labels.txt") for key in line.split()}


def key_of(statement):
    return hashlib.sha256(statement.encode()).hexdigest()[:8]


def chats(folder, part):
    """The person's messages in each of LongMemEval's sessions, by its name.

    A third of the conversations are for reporting, and nothing is fitted on those.
    """
    found = {}
    with gzip.open(folder / "longmemeval" / "tuning.jsonl.gz") as lines:
        for data in map(json.loads, lines):
            found |= zip(data["haystack_session_ids"], data["haystack_sessions"], strict=True)
    return {
        name: [turn["content"] for turn in turns]
        for name, turns in sorted(found.items())
        if part == ("tuning" if _first_byte(_conversation(name)) % 3 else "reporting")
    }


def real_chats(folder, part):
    return [texts for name, texts in chats(folder, part).items() if name.startswith("sharegpt")]


def small_talk(folder, part):
    """MSC's turns, each with whether its annotators found a fact in it."""
    turns = json.loads((folder / "msc" / "turns.json").read_text("utf-8"))
    return [(turn["text"], bool(turn["fact"])) for turn in turns if _half(turn["text"]) == part]


def preferences(folder, part):
    stores = json.loads((folder / "notes" / "preferences.json").read_text("utf-8"))
    texts = (note["text"] for store in stores for note in store["notes"])
    return [text for text in texts if _half(text) == part]


def _conversation(session):
    """Several sessions may be cut from one."""
    first, *rest = session.split("_")
    return rest[0] if first in ("sharegpt", "ultrachat", "answer") else first


def _half(text):
    return "reporting" if _first_byte(text) % 2 else "tuning"


def _first_byte(text):
    return hashlib.sha256(text.encode()).digest()[0]
