"""The profile: the current entries that are tagged as facts about the person."""

from collections.abc import Iterable, Sequence

from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry
from wamp_py.tools.results import Result, size

TAG = "about-me"
TOPICS = ("basics", "home", "family", "work", "health", "food", "interests", "plans", "preferences")
"""A fact's second tag, in the order in which the profile shows them."""
OTHER = "other"
MOST_FACTS = 2000
SHORT_FACT = 200


def tags_for(topic: str | None) -> list[str]:
    return [TAG, topic] if topic in TOPICS else [TAG]


def topic_of(tags: Iterable[str]) -> str:
    return next((tag.casefold() for tag in tags if tag.casefold() in TOPICS), OTHER)


async def facts(memory: MemoryCore, call: Call, *, superseded: bool = False) -> list[Entry]:
    """Newest first."""
    tagged = Criteria(tags=(TAG,), superseded=superseded)
    return (await memory.listing.page(call, MOST_FACTS, None, tagged)).entries


def grouped(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = {topic: [] for topic in (*TOPICS, OTHER)}
    for entry in entries:
        groups[topic_of(entry.tags)].append(entry)
    return {topic: group for topic, group in groups.items() if group}


def in_turns(entries: Sequence[Entry]) -> list[Entry]:
    """The first of each topic, then the second of each, so that a cut spares every topic."""
    places = [(at, entry) for group in grouped(entries).values() for at, entry in enumerate(group)]
    return [entry for _, entry in sorted(places, key=lambda place: place[0])]


def summary(entries: Sequence[Entry], room: int) -> Result:
    """`profile`, by topic and within `room` characters, and `profile_total` if that is not all."""
    kept: dict[str, Result] = {}
    for entry in in_turns(entries):
        shown = _short(entry)
        room -= size(shown) + 1
        if room < 0:
            break
        kept[entry.id] = shown
    ordered = (entry.id for group in grouped(entries).values() for entry in group)
    total = {"profile_total": len(entries)} if len(kept) < len(entries) else {}
    return {"profile": [kept[id_] for id_ in ordered if id_ in kept], **total}


def _short(entry: Entry) -> Result:
    cut = {"excerpt": True} if len(entry.text) > SHORT_FACT else {}
    about = {"topic": topic_of(entry.tags), "created": entry.created}
    return {"id": entry.id, "text": entry.text[:SHORT_FACT], **about, **cut}
