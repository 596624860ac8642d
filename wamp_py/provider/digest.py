"""What a set of memories is about: its topics, a summary, and the whole as prose."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import groupby

from wamp_py.language.english import STOP_WORDS
from wamp_py.language.secrets import MASK
from wamp_py.protocol.types import Memory

MAX_TOPICS = 8
OPENING_CHARACTERS = 200
# A long document's topics show early, and a hundred of them must not hold up the answer.
SAMPLED_CHARACTERS = 2000
NOTHING = "No memories match."

_WORD = re.compile(r"\b[^\W\d_]{3,24}\b")
_NOT_TOPICS = STOP_WORDS | {"user", "assistant", "system", "don", "didn", "isn", "doesn"}


def topics_of(memories: Sequence[Memory]) -> list[str]:
    """Tags, then words, each by how many memories have it. A tie goes to the better memory."""
    tags = Counter(tag for memory in memories for tag in memory.get("tags", []) if MASK not in tag)
    words = Counter(word for memory in memories for word in _distinct_words(memory["text"]))
    topics: dict[str, str] = {}
    for topic, _ in [*tags.most_common(MAX_TOPICS), *words.most_common(2 * MAX_TOPICS)]:
        topics.setdefault(topic.casefold(), topic)
    return list(topics.values())[:MAX_TOPICS]


def summary_of(memories: Sequence[Memory], topics: Sequence[str], *, ranked: bool) -> str:
    if not memories:
        return NOTHING
    days = sorted(map(_day, memories))
    count = "1 memory" if len(memories) == 1 else f"{len(memories)} memories"
    period = f"{days[0]}" if days[0] == days[-1] else f"{days[0]} to {days[-1]}"
    about = f", about {', '.join(topics[:3])}" if topics else ""
    opening = " ".join(memories[0]["text"].split())
    if len(opening) > OPENING_CHARACTERS:
        opening = f"{opening[:OPENING_CHARACTERS]}…"
    return f"{count} from {period}{about}. Most {'relevant' if ranked else 'recent'}: {opening}"


def narrative_of(memories: Sequence[Memory]) -> str:
    """Oldest first, a paragraph for each day."""
    in_order = sorted(memories, key=lambda memory: (memory["timestamp"], memory.get("id")))
    paragraphs = [
        f"On {day}: {' '.join(_as_sentence(memory['text']) for memory in that_day)}"
        for day, that_day in groupby(in_order, _day)
    ]
    return "\n\n".join(paragraphs) or NOTHING


def _distinct_words(text: str) -> list[str]:
    words = _WORD.findall(text[:SAMPLED_CHARACTERS].replace(MASK, " ").lower())
    return [word for word in dict.fromkeys(words) if word not in _NOT_TOPICS]


def _day(memory: Memory) -> date:
    return date(1970, 1, 1) + timedelta(milliseconds=memory["timestamp"])


def _as_sentence(text: str) -> str:
    text = text.strip()
    return text if text.endswith(tuple(".!?…。！？")) else f"{text}."
