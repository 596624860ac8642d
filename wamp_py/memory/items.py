"""An entry as an item of the codex table, and back.

Reading is lenient, since a site may write items itself: whatever is not understood is kept in
`Entry.extra`, and so survives a revision.
"""

import base64
import json
import zlib
from collections.abc import Callable
from typing import Any

from wamp_py.memory import schema
from wamp_py.memory.entry import Embedding, Entry
from wamp_py.memory.limits import EARLIEST_MS, LATEST_MS
from wamp_py.memory.schema import VECTOR_ATTRIBUTE, Item
from wamp_py.packing import to_json

VECTOR_ATTRIBUTES = (VECTOR_ATTRIBUTE, "embedded", "passages")

_STRINGS = (
    *("text", "author", "editor", "type", "source", "session"),
    *("batch", "tab", "origin", "agent", "superseded_by"),
)
_NUMBERS = ("created", "updated", "version", "position", "expires", "superseded_at")
_LISTS = ("tags", "supersedes")


def to_item(entry: Entry) -> Item:
    item = {**entry.extra, **schema.key(schema.partition(entry.space), entry.id)}
    for name in _STRINGS:
        if (text := getattr(entry, name)) is not None:
            item[name] = {"S": text}
    for name in _NUMBERS:
        if (number := getattr(entry, name)) is not None:
            item[name] = {"N": str(number)}
    for name in _LISTS:
        if texts := getattr(entry, name):
            item[name] = {"L": [{"S": text} for text in texts]}
    if entry.pinned:
        item["pinned"] = {"BOOL": True}
    if entry.metadata is not None:
        item["metadata"] = json_value(entry.metadata)
    if entry.embedding:
        item[VECTOR_ATTRIBUTE] = {"V": entry.embedding.vector}
        item["embedded"] = {"S": f"{entry.embedding.model}:{_checksum(entry.text)}"}
        if entry.embedding.passages:
            item["passages"] = {"B": base64.b64encode(entry.embedding.passages).decode()}
    return item


def is_entry(item: Item) -> bool:
    """False for whatever else a site keeps in the codex table."""
    in_a_space = item.get("pk", {}).get("S", "").startswith(schema.PARTITION_PREFIX)
    return in_a_space and "S" in item.get("sk", {}) and bool(item.get("text", {}).get("S"))


def from_item(item: Item) -> Entry:
    fields: dict[str, Any] = {}
    extra = {}
    for name, value in item.items():
        if name in ("pk", "sk", *VECTOR_ATTRIBUTES):
            continue
        try:
            fields[name] = _READERS[name](value)
        except (KeyError, ValueError, RecursionError):
            extra[name] = value
    entry_id = item["sk"]["S"]
    fields.setdefault("created", int(entry_id[:13]) if entry_id[:13].isdecimal() else 0)
    fields.setdefault("updated", fields["created"])
    fields.setdefault("editor", fields.setdefault("author", "site"))
    return Entry(
        id=entry_id,
        space=item["pk"]["S"].removeprefix(schema.PARTITION_PREFIX),
        extra=extra,
        embedding=_embedding(item),
        **fields,
    )


def without_vectors(item: Item) -> Item:
    return {name: value for name, value in item.items() if name not in VECTOR_ATTRIBUTES}


def json_value(value: Any) -> Item:
    """JSON is stored as text, which gives back every number and key order as it came."""
    return {"S": to_json(value).decode("utf-8", "surrogatepass")}


def _embedding(item: Item) -> Embedding | None:
    """None too when the text was changed beneath the vector."""
    model, _, checksum = item.get("embedded", {}).get("S", "").rpartition(":")
    if "V" not in item.get(VECTOR_ATTRIBUTE, {}) or checksum != _checksum(item["text"]["S"]):
        return None
    vector = item[VECTOR_ATTRIBUTE]["V"]
    passages = base64.b64decode(item.get("passages", {}).get("B", ""))
    return None if len(passages) % len(vector) else Embedding(model, vector, passages)


def _checksum(text: str) -> str:
    return f"{zlib.crc32(text.encode('utf-8', 'surrogatepass')):08x}"


def _read_number(value: Item) -> int:
    number = int(value["N"].partition(".")[0])
    if not EARLIEST_MS <= number <= LATEST_MS:
        raise ValueError(number)
    return number


def _read_list(value: Item) -> tuple[str, ...]:
    return tuple(value["SS"] if "SS" in value else (part["S"] for part in value["L"]))


def _read_metadata(value: Item) -> dict[str, Any]:
    metadata = json.loads(value["S"]) if "S" in value else _plain(value)
    if not isinstance(metadata, dict):
        raise ValueError(metadata)
    return metadata


def _plain(value: Item) -> Any:
    ((kind, content),) = value.items()
    if kind == "M":
        return {name: _plain(member) for name, member in content.items()}
    if kind == "L":
        return [_plain(member) for member in content]
    if kind not in ("S", "N", "BOOL", "NULL"):
        raise ValueError(kind)
    return json.loads(content) if kind == "N" else None if kind == "NULL" else content


_READERS: dict[str, Callable[[Item], Any]] = {
    **dict.fromkeys(_STRINGS, lambda value: value["S"]),
    **dict.fromkeys(_NUMBERS, _read_number),
    **dict.fromkeys(_LISTS, _read_list),
    "pinned": lambda value: value["BOOL"],
    "metadata": _read_metadata,
}
