"""The same entries, seen with their type, metadata and relations, or as WAMP's context."""

from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import Entry, NewEntry
from wamp_py.memory.verbs.relations import Related
from wamp_py.tools.lore import Arguments, filters_test
from wamp_py.tools.results import Result, fitted, part, present, shown, standing
from wamp_py.tools.view import ToolView


async def memory_unified_store(view: ToolView, args: Arguments) -> Result:
    draft = NewEntry(
        args["content"], args.get("tags") or (), type=args["type"], metadata=args["metadata"]
    )
    done = await view.record(draft)
    return {"id": done.entry.id, **present(duplicate=done.duplicate, degraded=done.degraded)}


async def memory_unified_retrieve(view: ToolView, args: Arguments) -> Result:
    entry = await view.get(args["id"])
    found, rest = part(_as_memory(view, entry), args["offset"], "content")
    return {"memory": found, **rest}


async def memory_unified_search(view: ToolView, args: Arguments) -> Result:
    where = Criteria(
        types=tuple(args["types"] or ()),
        tags=tuple(args.get("tags") or ()),
        test=filters_test(args),
    )
    hits, degraded, _ = await view.recall(args["query"], args["limit"], where)
    memories = [
        shown(_as_memory(view, hit.entry), hit.focus, "content") | standing(hit) for hit in hits
    ]
    return _counted(memories, present(degraded=degraded))


async def memory_unified_relate(view: ToolView, args: Arguments) -> Result:
    ends = args["source_id"], args["target_id"]
    relation_id = await view.memory.relations.add(
        view.call, *ends, args["relation_type"], args["properties"]
    )
    return {"relation_id": relation_id}


async def memory_unified_get_related(view: ToolView, args: Arguments) -> Result:
    related = await view.related(
        args["id"],
        types=args["relation_types"] or (),
        direction=args["direction"],
        depth=args["depth"],
        limit=args["limit"],
    )
    return _counted([_with_relation(view, each) for each in related], {})


async def get_user_memory_context(view: ToolView, args: Arguments) -> Result:
    from wamp_py.provider.context import read_context  # WAMP's types are not worth a slower start

    options = {name: value for name, value in args.items() if value is not None}
    context: Result = dict(await read_context(view.memory, view.call, options, view.spaces))
    memories = [shown(each) for each in context.pop("memories")]
    degraded = context.pop("degraded", None)
    context = fitted("memories", memories, context)
    more = context.pop("more", False)
    return {"context": context, **present(more=more, degraded=degraded)}


def _as_memory(view: ToolView, entry: Entry) -> Result:
    return {
        "id": entry.id,
        "content": entry.text,
        "type": entry.type,
        "metadata": entry.metadata or {},
        "version": entry.version,
        **({"tags": list(entry.tags)} if view.shows_all else {}),
        **present(superseded_by=entry.superseded_by, client=entry.client),
    }


def _with_relation(view: ToolView, related: Related) -> Result:
    relation = {
        "id": related.relation.id,
        "type": related.relation.type,
        "direction": related.direction,
        "properties": related.relation.properties,
    }
    memory = shown(_as_memory(view, related.entry), field="content")
    return memory | {"relation": relation, "depth": related.depth}


def _counted(memories: list[Result], beside: Result) -> Result:
    result = fitted("memories", memories, beside)
    return result | {"count": len(result["memories"])}
