"""People and places: the list of names, a page for each, and who appears with whom."""

from collections import Counter
from typing import Any

from wamp_py.app.cards import card
from wamp_py.app.routes import Call, MemoryCore, Reply, route
from wamp_py.language.names import together
from wamp_py.memory.verbs.names import Mention

MOST_LISTED = 1000
MOST_COMPANIONS = 16
# More than this cannot be read as a picture; the rest is reached by moving the centre.
MOST_DRAWN, MOST_LINES = 24, 40
BEFORE_THE_NAME = 100  # characters of a long entry that are shown


@route
async def index(memory: MemoryCore, call: Call) -> Reply:
    """The commonest first."""
    found, is_whole, _ = await memory.names.all(call)
    return {"names": _counted(found)[:MOST_LISTED], "whole": is_whole}


@route
async def show(memory: MemoryCore, call: Call, *, name: str) -> Reply:
    """One name's entries, oldest first, and the names that appear with it."""
    found, is_whole, similar = await memory.names.of(call, name)
    return {
        "entries": [
            card(entry, max(0, entry.text.find(name) - BEFORE_THE_NAME)) for entry, _ in found
        ],
        "companions": [each for each in _counted(found) if each["name"] != name][:MOST_COMPANIONS],
        "similar": [{"name": other} for other in similar[:MOST_COMPANIONS]],
        "whole": is_whole,
    }


@route
async def draw(memory: MemoryCore, call: Call, *, centre: str = "") -> Reply:
    """As `graph.draw`, with a line between names that share entries."""
    found, *_ = await (memory.names.of(call, centre) if centre else memory.names.all(call))
    pairs = together([each.names for each in found])
    linked = {name for pair in pairs for name in pair}
    counts = {each["name"]: each["count"] for each in _counted(found) if each["name"] in linked}
    drawn = set(list(counts)[:MOST_DRAWN])
    lines = sorted(
        (pair for pair in pairs if drawn.issuperset(pair)),
        key=lambda pair: (centre not in pair, -pairs[pair], -sum(map(counts.__getitem__, pair))),
    )[:MOST_LINES]
    ends = {name for pair in lines for name in pair}
    return {
        "nodes": [{"id": name, "text": name} for name in counts if name in ends],
        "edges": [
            {"id": "\n".join(pair), "source": pair[0], "target": pair[1], "shared": pairs[pair]}
            for pair in lines
        ],
        "more": len(lines) < len(pairs),
    }


def _counted(found: list[Mention]) -> list[dict[str, Any]]:
    counts = Counter(name for each in found for name in each.names)
    ordered = sorted(counts, key=lambda name: (-counts[name], name.casefold()))
    return [{"name": name, "count": counts[name]} for name in ordered]
