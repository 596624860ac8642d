"""The MCP memory server's knowledge graph: an entity becomes one entry, and keeps its relations."""

from collections.abc import Iterator
from typing import Any

from wamp_py.memory.values.entry import as_words
from wamp_py.transfer.findings import Draft, Finding, Link, Place, Skip
from wamp_py.transfer.readers.context import Context
from wamp_py.transfer.readers.fields import as_list, roles_among

NAME = "MCP memory server"


def recognises(record: dict[str, Any]) -> bool:
    return _is_relation(record) or (
        "name" in record
        and ("entityType" in record or "observations" in record or record.get("type") == "entity")
    )


def read(record: dict[str, Any], line: str, context: Context) -> Iterator[Finding]:
    where = context.where(line)
    if _is_relation(record):
        source, target, kind = record["from"], record["to"], record.get("relationType")
        if all(isinstance(part, str) and part.strip() for part in (source, target, kind)):
            yield Link(source, target, str(kind), where)
        else:
            yield Skip("A relation needs from, to and relationType", where)
        return
    name, kind = record["name"], record.get("entityType")
    if not isinstance(name, str) or not name.strip():
        yield Skip("An entity has no name", where)
        return
    tags = [kind] if isinstance(kind, str) and kind.strip() else []
    observations = record.get("observations")
    listed = [observations] if isinstance(observations, str) else as_list(observations)
    facts = (f"- {_observed(fact)}" for fact in listed if fact)
    text = "\n".join([f"{name} ({kind})" if tags else name, *facts])
    draft = Draft(text, where, tags, source="mcp-memory", metadata={"name": name})
    draft.names, draft.place = (name,), Place("note", context.path, name)
    yield from context.dated(draft, record.get("createdAt"), record.get("updatedAt"))


def _observed(fact: object) -> str:
    """Forks of the server store an object with the text, a time and the like."""
    if isinstance(fact, dict):
        names = [*roles_among(fact).get("text", ()), "value"]
        fact = next((fact[name] for name in names if fact.get(name)), fact)
    return as_words(fact)


def _is_relation(record: dict[str, Any]) -> bool:
    return {"from", "to"} <= record.keys() and (
        "relationType" in record or record.get("type") == "relation"
    )
