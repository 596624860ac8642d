"""An entry as an item of the codex table, and back.

Reading is lenient, since a site may write items itself: whatever is not understood is kept in
`Entry.extra`, and so survives a revision.

The attribute `wamp_clock` starts with a seal: checksums of the text and of the other attributes.
An item that no longer matches its seal was changed by a raw request. If the entry has ever
changed, its clock follows as JSON, behind a checksum that ties it to the item's key.
"""

import base64
import json
import re
from collections.abc import Callable
from operator import itemgetter
from typing import Any

from wamp_py.memory.limits import EARLIEST_MS, LATEST_MS
from wamp_py.memory.store import schema
from wamp_py.memory.store.schema import VECTOR_ATTRIBUTE, Item
from wamp_py.memory.values import clocks
from wamp_py.memory.values.entry import (
    STAMPED,
    STORED,
    Embedding,
    Entry,
    Kind,
    checksum,
    checksum_in,
    stamp_in,
)
from wamp_py.memory.values.registers import canonical
from wamp_py.memory.values.versions import SITE, rewritten_outside
from wamp_py.packing import to_json

CLOCK = "wamp_clock"
PASSAGE_LENGTHS = "wamp_passages"
VECTOR_ATTRIBUTES = (VECTOR_ATTRIBUTE, "embedded", "passages", PASSAGE_LENGTHS)

# Every other field's attribute has a prefix, since a site may be using the plain name. Add none.
_PLAIN = {
    *("text", "tags", "created", "updated", "version", "author", "editor", "type", "source"),
    *("origin", "agent", "session", "pinned", "metadata", "position", "expires", "batch", "tab"),
    *("superseded_at", "supersedes", "superseded_by"),
}
_FIELDS = {
    name if name in _PLAIN else f"wamp_{name}": (name, kind)
    for name, kind in STORED.items()
    if kind != "attributes"
}
_SEAL = re.compile("[0-9a-f]{16}")
_NOT_FIELDS = {"pk", "sk", CLOCK, *VECTOR_ATTRIBUTES}
_UNSEALED = _NOT_FIELDS | {
    attribute
    for attribute, (name, _) in _FIELDS.items()
    if name not in (*STAMPED, "tags", "superseded_by")
}


def to_item(entry: Entry) -> Item:
    item = attributes_of(entry) | schema.key(schema.partition(entry.space), entry.id)
    text_sum = checksum(entry.text)
    clock = clocks.of_entry(entry)
    clock.pop("binned_by", None)  # the table that holds the item says so
    # A raw request may change the attributes from which a backup's reader works the wording out.
    clock.pop("wording", None)
    if stamp_in(entry.lineage.wording):
        clock["wording"] = entry.lineage.wording
    if entry.highest_version > entry.version:
        clock["highest_version"] = entry.highest_version
    written = json_value(clock)["S"] if clock else ""
    item[CLOCK] = {"S": text_sum + _content_sum(item) + (written and _tie(item, written) + written)}
    if embedding := entry.embedding:
        item[VECTOR_ATTRIBUTE] = {"V": embedding.vector}
        item["embedded"] = {"S": f"{embedding.model}:{text_sum}"}
        if embedding.passages:
            item["passages"] = {"B": base64.b64encode(embedding.passages).decode()}
        if embedding.lengths:
            item[PASSAGE_LENGTHS] = {"S": ",".join(map(str, embedding.lengths))}
    return item


def attributes_of(entry: Entry) -> Item:
    """Its fields, without the key, the clock and the vectors."""
    item = dict(entry.extra)
    for attribute, (name, kind) in _FIELDS.items():
        value = getattr(entry, name)
        if value is not None and value is not False and value != ():
            item[attribute] = _WRITERS[kind](value)
    return item


def is_entry(item: Item) -> bool:
    """False for whatever else a site keeps in the codex table."""
    in_a_space = item.get("pk", {}).get("S", "").startswith(schema.PARTITION_PREFIX)
    return in_a_space and "S" in item.get("sk", {}) and bool(item.get("text", {}).get("S"))


def from_item(item: Item) -> Entry:
    entry = without_clock(item)
    stored = item.get(CLOCK, {}).get("S", "")
    text_sum, content_sum, tie, written = stored[:8], stored[8:16], stored[16:24], stored[24:]
    if not _SEAL.match(stored):
        return entry
    clock = json.loads(written) if written and tie == _tie(item, written) else {}
    is_reworded = text_sum != checksum_in(entry.lineage.wording)
    if is_reworded or stamp_in(entry.lineage.wording):
        clock.setdefault("wording", f"{0:013d}-{text_sum}")
    if clock:
        highest = clock.get("highest_version", 0)
        entry = entry.but(highest_version=highest, **clocks.entry_fields(entry, clock))
    is_changed = content_sum != _content_sum(item)
    if is_reworded or is_changed:
        return rewritten_outside(entry, SITE, text=is_reworded, content=is_changed)
    return entry


def for_index(item: Item) -> Entry:
    """Reads the clock only of the few entries that may be in conflict."""
    has_rivals = '"rivals"' in item.get(CLOCK, {}).get("S", "")
    return from_item(item) if has_rivals else without_clock(item)


def without_clock(item: Item) -> Entry:
    """Quicker than `from_item`, for those that never write the entry back."""
    fields: dict[str, Any] = {}
    extra = {}
    for attribute, value in item.items():
        if attribute not in _NOT_FIELDS:
            try:
                name, kind = _FIELDS[attribute]
                fields[name] = _READERS[kind](value)
            except (KeyError, ValueError, RecursionError):
                extra[attribute] = value
    entry_id = item["sk"]["S"]
    fields.setdefault("created", int(entry_id[:13]) if entry_id[:13].isdecimal() else 0)
    fields.setdefault("updated", fields["created"])
    fields.setdefault("editor", fields.setdefault("author", SITE))
    space = schema.space_of(item)
    return Entry(id=entry_id, space=space, extra=extra, embedding=_embedding(item), **fields)


def json_value(value: Any) -> Item:
    """JSON is stored as text, which gives back every number and key order as it came."""
    return {"S": to_json(value).decode("utf-8", "surrogatepass")}


def _content_sum(item: Item) -> str:
    return checksum(canonical({name: item[name] for name in item if name not in _UNSEALED}))


def _tie(item: Item, clock: str) -> str:
    return checksum(item["pk"]["S"] + item["sk"]["S"] + clock)


def _embedding(item: Item) -> Embedding | None:
    """None too when the text was changed beneath the vector."""
    model, _, text_sum = item.get("embedded", {}).get("S", "").rpartition(":")
    if "V" not in item.get(VECTOR_ATTRIBUTE, {}) or text_sum != checksum(item["text"]["S"]):
        return None
    vector = item[VECTOR_ATTRIBUTE]["V"]
    if "passages" not in item:
        return Embedding(model, vector)
    passages = base64.b64decode(item["passages"].get("B", ""))
    if len(passages) % len(vector):
        return None
    listed = item.get(PASSAGE_LENGTHS, {}).get("S", "").split(",")
    lengths = tuple(int(length) for length in listed if length.isdecimal())
    fits = len(lengths) * len(vector) == len(passages) and sum(lengths) == len(item["text"]["S"])
    return Embedding(model, vector, passages, lengths if fits else ())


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


_READERS: dict[Kind, Callable[[Item], Any]] = {
    "string": itemgetter("S"),
    "number": _read_number,
    "strings": _read_list,
    "flag": itemgetter("BOOL"),
    "json": _read_metadata,
}
_WRITERS: dict[Kind, Callable[[Any], Item]] = {
    "string": lambda text: {"S": text},
    "number": lambda number: {"N": str(number)},
    "strings": lambda texts: {"L": [{"S": text} for text in texts]},
    "flag": lambda flag: {"BOOL": flag},
    "json": json_value,
}
