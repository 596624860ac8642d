"""What the panel's routes share: how an entry is shown, and how typed tags are read."""

from typing import Any

from wamp_py.learning import facts
from wamp_py.loop.fitting import role_of
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.turns import is_captured

EXCERPT_CHARACTERS = 600


def whole(entry: Entry) -> dict[str, Any]:
    # A turn's role is among its tags, and a fact's sources are ids, which the profile links to.
    hidden = {"role"} if entry.session else set()
    hidden |= {"sources", facts.OBSERVED} if entry.source == facts.SOURCE else set()
    told = {name: value for name, value in (entry.metadata or {}).items() if name not in hidden}
    return entry.to_json() | {
        **({"metadata": told} if told else {}),
        "editor": entry.writer,
        "speaker": _speaker(entry),
        "source": entry.source,
        "conflict": bool(entry.conflicts),
    }


def _speaker(entry: Entry) -> str | None:
    """Who said a kept message, if it is in their words still. Its author only stored it."""
    if not is_captured(entry) or entry.lineage.replaces:
        return None
    if role_of(entry) == "user":
        return "person"
    return "tool" if entry.author == "person" else None  # an assistant's own name says more


def card(entry: Entry, focus: int = 0) -> dict[str, Any]:
    """Of a long text, only the part that starts at `focus`, so that lists stay light."""
    shown = whole(entry)
    if told := shown.get("metadata"):
        details = entry.details.items()
        shown["metadata"] = {n: words[:EXCERPT_CHARACTERS] for n, words in details if n in told}
    if len(entry.text) <= EXCERPT_CHARACTERS * 1.25:
        return shown
    part = entry.text[focus : focus + EXCERPT_CHARACTERS].strip()
    return shown | {"text": f"…{part}" if focus else part, "excerpt": True}


def split_tags(typed: str) -> list[str]:
    """Tags as a person types them into one field."""
    return [tag.strip() for tag in typed.split(",") if tag.strip()]
