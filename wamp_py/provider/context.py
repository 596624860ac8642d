"""getContext: entries as WAMP memories, with their secrets masked."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from wamp_py.errors import InvalidInput
from wamp_py.language.secrets import mask_json, mask_text
from wamp_py.memory.call import Call
from wamp_py.memory.core import MemoryCore
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.pages import is_from_web
from wamp_py.memory.verbs.recall import Hit
from wamp_py.protocol import types
from wamp_py.protocol.types import DEFAULT_TOP_K, MAX_TOP_K, ContextOptions, MemoryContext
from wamp_py.protocol.validation import validate
from wamp_py.provider.digest import narrative_of, summary_of, topics_of

# The attribute that keeps the relevance an app gave, which stands when there is no query.
GIVEN_RELEVANCE = "given_relevance"


async def read_context(
    memory: MemoryCore, call: Call, given: object, spaces: Sequence[str] | None = None
) -> MemoryContext:
    """Reads `spaces`, or the call's own. Checks the options, but no grant."""
    options = validate({} if given is None else given, ContextOptions, "options")
    query = options.get("relevanceQuery", "").strip()
    limit = min(options.get("topK", DEFAULT_TOP_K), MAX_TOP_K)
    where = _filter(options, memory.clock())

    hits: list[Hit] = []
    degraded = None
    for space in [call.space] if spaces is None else spaces:
        if query:
            found = await memory.recall(replace(call, space=space), query, limit, where)
            hits += found.hits
            degraded = degraded or found.degraded
        else:
            listed = where if where.any_tags else replace(where, captured=False)
            page = await memory.listing.page(replace(call, space=space), limit, where=listed)
            hits += [Hit(entry, _given_relevance(entry)) for entry in page.entries]
    hits.sort(key=lambda hit: hit.relevance if query else hit.entry.created, reverse=True)

    memory.gave(call, [hit.entry for hit in hits[:limit]])
    context = _formatted([_masked(hit) for hit in hits[:limit]], options, ranked=bool(query))
    if degraded:
        context["degraded"] = degraded
    return context


def _filter(options: ContextOptions, now: int) -> Criteria:
    where = Criteria(any_tags=tuple(options.get("categories", ())))
    if not (period := options.get("timeRange")):
        return where
    start, end = period.get("start"), period.get("end")
    if start is not None and end is not None and start > end:
        raise InvalidInput("options.timeRange starts after it ends. Swap the two.")
    return replace(
        where,
        since=None if start is None else math.ceil(start),
        until=now if end is None else math.floor(end),
    )


def _given_relevance(entry: Entry) -> float:
    with suppress(KeyError, ValueError):
        return float(entry.extra[GIVEN_RELEVANCE]["N"])
    return 1.0


def _masked(hit: Hit) -> types.Memory:
    entry = hit.entry
    shown: types.Memory = {
        "id": entry.id,
        "text": mask_text(entry.text),
        "relevance": round(min(max(hit.relevance, 0), 1), 6),
        "timestamp": entry.created,
        "source": mask_text(entry.author if entry.source is None else entry.source),
        "tags": [mask_text(tag) for tag in entry.tags],
    }
    if entry.metadata is not None:
        shown["metadata"] = mask_json(entry.metadata)
    if is_from_web(entry):
        shown["metadata"] = {**shown.get("metadata", {}), "url": shown["source"]}
        shown["source"] = "browsing"
    return shown


def _formatted(
    memories: list[types.Memory], options: ContextOptions, *, ranked: bool
) -> MemoryContext:
    """All that is derived comes from the masked memories, so none of it can leak a secret."""
    topics = topics_of(memories)
    context: MemoryContext = {
        "memories": memories,
        "topics": topics,
        "summary": summary_of(memories, topics, ranked=ranked),
    }
    style = options.get("format", "structured")
    if style == "narrative":
        context["narrative"] = narrative_of(memories)
    for each in memories:
        if style != "structured":
            del each["id"], each["tags"]
        if not options.get("includeMetadata", True):
            each.pop("metadata", None)
    return context
