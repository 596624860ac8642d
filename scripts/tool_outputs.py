"""What each tool adds to `{ok: true, space}`. The TypeScript types are generated from these."""

from typing import Annotated, Any, Literal, NotRequired, TypedDict

from wamp_py.protocol.types import MemoryContext

Degraded = Annotated[str, "Why keywords stood in for meaning."]
More = Annotated[Literal[True], "Some were left out to keep the result short."]
Relevance = Annotated[float, "From 0 to 1. It measures the topic, not whether it answers."]
Newer = Annotated[str, "The id of a newer entry that seems to change this one. It is a guess."]
Missing = Annotated[list[str], "Names in the query that this entry lacks: it may be about another."]


class _MayBeCut(TypedDict):
    excerpt: NotRequired[Annotated[Literal[True], "The text is only a passage of a longer one."]]
    length: NotRequired[Annotated[int, "Of the whole text."]]
    offset: NotRequired[Annotated[int, "Where in the whole text the passage starts."]]


class Entry(_MayBeCut):
    id: str
    text: str
    tags: list[str]
    created: Annotated[int, "Milliseconds since 1970, as is `updated`."]
    updated: int
    version: int
    author: str
    pinned: bool
    superseded_by: NotRequired[str]
    client: NotRequired[Annotated[str, "The MCP client that wrote its text."]]


class RankedEntry(Entry):
    relevance: Relevance
    possibly_outdated_by: NotRequired[Newer]
    missing_names: NotRequired[Missing]


class TagCount(TypedDict):
    tag: str
    count: int


class UnifiedMemory(_MayBeCut):
    id: str
    content: str
    type: str
    metadata: dict[str, Any]
    version: int
    superseded_by: NotRequired[str]
    client: NotRequired[Annotated[str, "The MCP client that wrote its text."]]


class RankedMemory(UnifiedMemory):
    relevance: Relevance
    possibly_outdated_by: NotRequired[Newer]
    missing_names: NotRequired[Missing]


class FollowedRelation(TypedDict):
    id: str
    type: str
    direction: Literal["out", "in"]
    properties: dict[str, Any]


class RelatedMemory(UnifiedMemory):
    relation: FollowedRelation
    depth: int


class RemoteMemory(_MayBeCut):
    domain: str
    content: str
    untrusted: Literal[True]


class Recorded(TypedDict):
    entry: Entry
    similar: list[RankedEntry]
    duplicate: NotRequired[Annotated[Literal[True], "That text was already current."]]
    more: NotRequired[More]
    degraded: NotRequired[Degraded]


class Recalled(TypedDict):
    entries: list[RankedEntry]
    more: NotRequired[More]
    degraded: NotRequired[Degraded]


class Fact(TypedDict):
    id: str
    text: str
    topic: str
    created: int
    excerpt: NotRequired[Literal[True]]


class Listed(TypedDict):
    entries: list[Entry]
    cursor: NotRequired[Annotated[str, "For the next page, while more remain."]]
    pinned: NotRequired[
        Annotated[list[Entry], "On the first page, as are `profile`, `total` and `tags`."]
    ]
    profile: NotRequired[Annotated[list[Fact], "The current facts about the person, by topic."]]
    profile_total: NotRequired[Annotated[int, "How many there are, if `profile` was cut."]]
    total: NotRequired[int]
    tags: NotRequired[list[TagCount]]
    next_offset: NotRequired[Annotated[int, "With `id`, while more of the text remains."]]
    more: NotRequired[More]
    degraded: NotRequired[Degraded]


class Revised(TypedDict):
    entry: Entry


class Forgotten(TypedDict):
    current_again: NotRequired[Annotated[list[Entry], "The facts that it had superseded."]]
    earlier_forgotten: NotRequired[Annotated[int, "How many of those went with it."]]
    more: NotRequired[More]


class Stored(TypedDict):
    id: str
    duplicate: NotRequired[Literal[True]]
    degraded: NotRequired[Degraded]


class Retrieved(TypedDict):
    memory: UnifiedMemory
    next_offset: NotRequired[int]


class Searched(TypedDict):
    memories: list[RankedMemory]
    count: int
    more: NotRequired[More]
    degraded: NotRequired[Degraded]


class Related(TypedDict):
    relation_id: str


class Followed(TypedDict):
    memories: list[RelatedMemory]
    count: int
    more: NotRequired[More]


class ContextGiven(TypedDict):
    context: MemoryContext
    more: NotRequired[More]
    degraded: NotRequired[Degraded]


class RemotelyRecalled(TypedDict):
    results: list[RemoteMemory]


OUTPUTS: dict[str, Any] = {
    "record_lore": Recorded,
    "recall_lore": Recalled,
    "list_lore": Listed,
    "revise_lore": Revised,
    "forget_lore": Forgotten,
    "memory_unified_store": Stored,
    "memory_unified_retrieve": Retrieved,
    "memory_unified_search": Searched,
    "memory_unified_relate": Related,
    "memory_unified_get_related": Followed,
    "get_user_memory_context": ContextGiven,
    "recall_memcode": RemotelyRecalled,
}
