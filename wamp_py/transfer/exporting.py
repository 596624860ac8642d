"""Reads the store a page at a time, so that other calls go on, and hands it to a writer."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from wamp_py.errors import InvalidInput, NotFound, StorageFull
from wamp_py.memory import schema
from wamp_py.memory.call import DEFAULT_SPACE, Call, now_ms
from wamp_py.memory.filters import is_visible
from wamp_py.memory.history import Revision, revision_from_item
from wamp_py.memory.items import from_item, is_entry
from wamp_py.memory.memory import Memory
from wamp_py.memory.relations import relation_from_item
from wamp_py.memory.schema import ENTRIES, META, RELATIONS, REVISIONS, Item
from wamp_py.memory.spaces import space_names
from wamp_py.memory.view import SPACES, View
from wamp_py.transfer import format, site_tables
from wamp_py.transfer.dates import written
from wamp_py.transfer.findings import Saved
from wamp_py.transfer.recovery import recover
from wamp_py.transfer.writers import backup, markdown, table

T = TypeVar("T")

WRITERS = {"wamp": backup, "markdown": markdown, "csv": table}
LAST_BACKUP = "last_backup"

_PAGE = 200
_CHUNK_CHARACTERS = 2**19


class Export:
    """One file. It holds no bin, nothing expired or meant for one tab, and nothing of the vault."""

    def __init__(
        self,
        memory: Memory,
        format_name: str = "wamp",
        space: str | None = None,
        *,
        open_space: str = DEFAULT_SPACE,
    ) -> None:
        """`open_space` is the page's, which exists even before anything is stored in it."""
        if not isinstance(format_name, str) or format_name not in WRITERS:
            raise InvalidInput(f"The format is one of {', '.join(WRITERS)}.")
        self._memory = memory
        self._writer = WRITERS[format_name]
        self._space = space
        self._call = Call(space=open_space) if space == open_space else Call()
        self._exported: dict[str, set[str]] = {}  # ids, by space
        self.name = f"memory-{written(now_ms())[:10]}.{self._writer.EXTENSION}"
        self.media_type: str = self._writer.MEDIA_TYPE
        self.is_full_backup = self._writer is backup and space is None
        self.damaged = 0

    @property
    def entries(self) -> int:
        return sum(map(len, self._exported.values()))

    async def chunks(self) -> AsyncIterator[bytes]:
        pieces, size = [], 0
        async for piece in self._writer.write(self._records()):
            pieces.append(piece)
            size += len(piece)
            if size > _CHUNK_CHARACTERS:
                yield _encoded(pieces)
                pieces, size = [], 0
        yield _encoded(pieces)

    async def note_saved(self) -> None:
        """Remember the date of a full backup. A store at its quota needs one most, and cannot."""
        if self.is_full_backup:
            with suppress(StorageFull):
                await self._memory.settings.set(Call(), LAST_BACKUP, now_ms())

    async def _records(self) -> AsyncIterator[Saved]:
        await recover(self._memory)  # half of a dead import is not worth keeping
        spaces = await self._memory.ledger.read(self._call, self._spaces)
        for fields in spaces:
            yield Saved("space", fields)
            async for record in self._entries(fields["id"]):
                yield record
        if self._writer is backup:
            for fields in spaces:
                async for record in self._relations(fields["id"]):
                    yield record
        if self.is_full_backup:
            async for record in self._site_tables():
                yield record

    async def _spaces(self, view: View) -> list[format.Fields]:
        self.damaged = view.damaged()
        ids = sorted(await space_names(view))
        if self._space is not None and self._space not in ids:
            raise NotFound(f"There is no space {self._space!r:.80}. There are: {', '.join(ids)}.")
        stored = await view.get_many(META, SPACES, ids)
        names = {space: item.get("name", {}).get("S") for space, item in stored.items()}
        return [
            {"id": space} | ({"name": names[space]} if names.get(space) else {})
            for space in ids
            if self._space in (None, space)
        ]

    async def _entries(self, space: str) -> AsyncIterator[Saved]:
        exported = self._exported[space] = set()
        async for items in self._pages("Query", _partition(ENTRIES, space)):
            entries = [from_item(item) for item in items if is_entry(item)]
            entries = [entry for entry in entries if is_visible(entry, Call())]
            history = await self._history(space, [entry.id for entry in entries])
            for entry in entries:
                exported.add(entry.id)
                yield Saved("entry", format.entry_fields(entry, history.get(entry.id, ())))

    async def _history(self, space: str, ids: list[str]) -> dict[str, list[Revision]]:
        history: dict[str, list[Revision]] = {}
        if ids and self._writer is backup:
            body = _partition(REVISIONS, space)
            body["KeyConditionExpression"] += " AND sk BETWEEN :first AND :last"
            last = max(f"{entry_id}$" for entry_id in ids)  # "$" comes after the "#" in their keys
            body["ExpressionAttributeValues"] |= {":first": {"S": ids[0]}, ":last": {"S": last}}
            async for items in self._pages("Query", body):
                rows = [item for item in items if "revision" in item]
                for revision in self._readable(revision_from_item, rows):
                    history.setdefault(revision.entry.id, []).append(revision)
        return history

    async def _relations(self, space: str) -> AsyncIterator[Saved]:
        seen = set()  # each has a row under both of its ends
        async for items in self._pages("Query", _partition(RELATIONS, space)):
            for relation in self._readable(relation_from_item, items):
                ends = (relation.source, relation.target)
                whole = all(any(end in ids for ids in self._exported.values()) for end in ends)
                if whole and relation.id not in seen:
                    seen.add(relation.id)
                    yield Saved("relation", format.relation_fields(space, relation))

    async def _site_tables(self) -> AsyncIterator[Saved]:
        ledger = self._memory.ledger
        for name in [ENTRIES, *await ledger.read(Call(), View.site_tables)]:
            if name != ENTRIES:
                described = await ledger.read(Call(), partial(site_tables.describe, name=name))
                yield Saved("table", described)
            async for items in self._pages("Scan", {"TableName": name}):
                for item in items:
                    if name != ENTRIES or not is_entry(item):
                        yield Saved("item", {"table": name, "item": site_tables.as_wire(item)})

    async def _pages(self, target: str, body: dict[str, Any]) -> AsyncIterator[list[Item]]:
        body = body | {"Limit": _PAGE, "ConsistentRead": True}
        while True:
            reply = await self._memory.ledger.read(
                Call(), partial(View.request, target=target, body=body)
            )
            yield reply["Items"]
            if "LastEvaluatedKey" not in reply:
                return
            body = body | {"ExclusiveStartKey": reply["LastEvaluatedKey"]}
            await asyncio.sleep(0)  # lets other calls in

    def _readable(self, read: Callable[[Item], T], items: list[Item]) -> list[T]:
        """A row that a raw write has spoilt is counted, and must not cost the person the rest."""
        found = []
        for item in items:
            try:
                found.append(read(item))
            except (KeyError, ValueError):
                self.damaged += 1
        return found


def _partition(table_name: str, space: str) -> dict[str, Any]:
    return {
        "TableName": table_name,
        "KeyConditionExpression": "pk = :pk",
        "ExpressionAttributeValues": {":pk": {"S": schema.partition(space)}},
    }


def _encoded(pieces: list[str]) -> bytes:
    # Half a surrogate pair becomes \udXXX, which is also how JSON writes it.
    return "".join(pieces).encode("utf-8", "backslashreplace")
