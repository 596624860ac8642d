"""A result as a model reads it, and pays for it: without what only a program needs."""

from typing import Any

from wamp_py.memory.clock import day_of
from wamp_py.tools.results import Result, present

ON_TOPIC = 0.5
FAR_BEHIND = 0.2  # of relevance, behind the best match
_FOR_PROGRAMS = {"space", "created", "updated", "timestamp", "author", "client", "relevance"}
_FOR_PROGRAMS |= {"count", "topic", "source"}


def lean(result: Result, *, keeps_weak: bool = False) -> Result:
    """Matches far behind the best are only counted, unless the caller asked for that many."""
    shown: Result = {}
    for name, value in result.items():
        if name == "context":
            shown[name] = lean(value, keeps_weak=True)
        elif name in ("entry", "current", "memory"):
            shown[name] = _entry(value) | {"version": value["version"]}
        elif name == "tags":
            shown[name] = {each["tag"]: each["count"] for each in value}
        elif name in ("entries", "memories"):
            kept = value if keeps_weak else _close_to_best(value)
            shown[name] = [_entry(each) for each in kept]
            if left_out := len(value) - len(kept):
                shown["weaker"] = f"{left_out} left out; pass limit to see them"
        elif name in ("similar", "pinned", "profile", "current_again"):
            shown |= present(**{name: [_entry(each) for each in value]})
        elif name not in _FOR_PROGRAMS:
            shown[name] = value
    return shown


def _close_to_best(entries: list[Result]) -> list[Result]:
    """If the person's own turn is among them, so are the replies: one may be what is wanted."""
    least = max((each.get("relevance", 1) for each in entries), default=0) - FAR_BEHIND
    close = [each for each in entries if each.get("relevance", 1) >= least]
    is_asked = any("user" in each.get("tags", ()) for each in close)
    return [e for e in entries if e in close or (is_asked and "assistant" in e.get("tags", ()))]


def _entry(entry: Result) -> Result:
    usual: dict[str, Any] = {"version": 1, "type": "knowledge", "depth": 1}
    shown = {
        name: value
        for name, value in entry.items()
        if value and name not in _FOR_PROGRAMS and value != usual.get(name)
    }
    if (moment := entry.get("created", entry.get("timestamp"))) is not None:
        shown["day"] = day_of(moment).isoformat()
    return shown | present(weak=entry.get("relevance", 1) < ON_TOPIC)
