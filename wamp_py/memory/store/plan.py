"""One atomic write to memory's tables, while it is being put together."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable
from typing import Any

from wamp_py.memory.call import Call
from wamp_py.memory.changes import Change, SettingChange
from wamp_py.memory.store import schema
from wamp_py.memory.store.items import CLOCK, json_value
from wamp_py.memory.store.schema import BIN, ENTRIES, META, SETTINGS, Item
from wamp_py.memory.store.tables import Tables
from wamp_py.memory.store.view import Catalog, Span, View, could_be_key
from wamp_py.memory.values.entry import Entry, Ref
from wamp_py.memory.values.merge import Key

Address = tuple[str, str, str]  # table, pk and sk
Action = dict[str, dict[str, Any]]  # of TransactWriteItems

MANY_KEYS = 16
# A write to these tables is conditional on these attributes being as the plan read them.
_GUARDS = {
    ENTRIES: ("version", CLOCK, "batch"),
    BIN: ("forgotten",),
    META: ("value", "batch", "label"),
}


class Plan(View):
    """Reads see what the plan has written so far. Of two writes to one item the later counts."""

    def __init__(self, tables: Tables, catalog: Catalog, call: Call, now: int) -> None:
        super().__init__(tables, catalog, call, now)
        self.changes: list[Change] = []
        self.other_actions: dict[str, Action] = {}  # on a site's own tables, by the item's key
        self.broken_chains: set[Ref] = set()  # entries whose neighbours succession must look at
        self.replaced: dict[Ref, Entry | None] = {}  # the entries that it writes, as they were
        self.archived: dict[Ref, list[str]] = defaultdict(list)  # the ids of their new revisions
        self.adopted: set[Ref] = set()  # duplicates whose texts it puts into another's history
        self.erased_batches: list[str] = []  # once for each entry that an import no longer holds
        self.known_to: dict[str, set[Key]] = {}  # by follower: the states that came from it
        self.amended: set[Key] = set()  # states that now have more than a follower gave
        self._read: dict[Address, Item | None] = {}
        self._written: dict[Address, Item | None] = {}
        self._required: set[Address] = set()
        self._put_keys: dict[tuple[str, str], list[str]] = defaultdict(list)  # in order

    @property
    def size(self) -> int:
        """How many items it writes."""
        return len(self._written) + len(self.other_actions)

    def put(self, table: str, item: Item) -> None:
        pk, sk = item["pk"]["S"], item["sk"]["S"]
        keys = self._put_keys[table, pk]
        if bisect_left(keys, sk) == bisect_right(keys, sk):
            insort(keys, sk)
        self._written[table, pk, sk] = item

    def delete(self, table: str, pk: str, sk: str) -> None:
        if self._read.get((table, pk, sk), True) is None:
            self._written.pop((table, pk, sk), None)
        else:
            self._written[table, pk, sk] = None

    def require(self, entry: Entry) -> None:
        """Commit only while the entry is still as it was read."""
        self._required.add((ENTRIES, schema.partition(entry.space), entry.id))

    def put_setting(self, name: str, value: Any) -> None:
        self.put(META, schema.key(SETTINGS, name) | {"value": json_value(value)})
        self._settings[name] = value
        self.changes.append(SettingChange(name))

    def abandon(self) -> None:
        """Write nothing after all."""
        for planned in (self._written, self.other_actions, self.changes, self.broken_chains):
            planned.clear()

    def actions(self) -> list[Action]:
        planned: list[Action] = []
        for address, item in self._written.items():
            verb, body = ("Put", {"Item": item}) if item else ("Delete", _key(address))
            planned.append({verb: {"TableName": address[0], **body, **self._guard(address)}})
        for address in self._required - self._written.keys():
            check = {"TableName": address[0], **_key(address), **self._guard(address)}
            planned.append({"ConditionCheck": check})
        return [*planned, *self.other_actions.values()]

    async def get(self, table: str, pk: str, sk: str) -> Item | None:
        address = table, pk, sk
        if address not in self._written and address not in self._read:
            self._read[address] = await super().get(table, pk, sk)
        return self._latest(address)

    async def get_many(self, table: str, pk: str, sks: Iterable[str]) -> dict[str, Item]:
        addresses = [(table, pk, sk) for sk in sks]
        unread = [at[2] for at in addresses if at not in self._written and at not in self._read]
        if unread:
            stored = await self._in_one_query(table, pk, unread)
            if stored is None:
                stored = await super().get_many(table, pk, unread)
            self._read.update(((table, pk, sk), stored.get(sk)) for sk in unread)
        return {at[2]: item for at in addresses if (item := self._latest(at))}

    async def query(
        self,
        table: str,
        pk: str,
        span: Span = Span(),
        *,
        after: str | None = None,
        reverse: bool = False,
        page: int = 500,
    ) -> AsyncIterator[Item]:
        def precedes(one: str, other: str) -> bool:
            return one > other if reverse else one < other

        keys = self._put_keys.get((table, pk), [])
        first, last = span.first or span.prefix, span.last or f"{span.prefix}\U0010ffff"
        planned = keys[bisect_left(keys, first) : bisect_right(keys, last)]
        planned = sorted(
            (sk for sk in planned if not after or precedes(after, sk)), reverse=not reverse
        )
        async for stored in super().query(table, pk, span, after=after, reverse=reverse, page=page):
            sk = stored["sk"]["S"]
            while planned and not precedes(sk, planned[-1]):
                if (own := planned.pop()) != sk and (item := self._written.get((table, pk, own))):
                    yield item
            if table in _GUARDS:
                self._read.setdefault((table, pk, sk), stored)
            if item := self._written.get((table, pk, sk), stored):
                yield item
        for sk in reversed(planned):
            if item := self._written.get((table, pk, sk)):
                yield item

    async def _in_one_query(self, table: str, pk: str, sks: list[str]) -> dict[str, Item] | None:
        """An import asks for many keys that lie close together, and most of them are not there."""
        if len(sks) < MANY_KEYS or not all(map(could_be_key, sks)):
            return None
        # In the codex a key costs less than a row, so there it only pays if none is in between.
        found, most = {}, len(sks) if self.tables.most_actions else 0
        span = Span(first=min(sks), last=max(sks))
        async for item in super().query(table, pk, span, page=most + 1):
            found[item["sk"]["S"]] = item
            if len(found) > most:
                return None
        return found

    def _latest(self, address: Address) -> Item | None:
        return self._written[address] if address in self._written else self._read[address]

    def _guard(self, address: Address) -> dict[str, Any]:
        if address[0] not in _GUARDS or address not in self._read:
            return {}
        if (item := self._read[address]) is None:
            return {"ConditionExpression": "attribute_not_exists(sk)"}
        if not (names := [name for name in _GUARDS[address[0]] if name in item]):
            return {"ConditionExpression": "attribute_exists(sk)"}
        return {
            "ConditionExpression": " AND ".join(f"#{name} = :{name}" for name in names),
            "ExpressionAttributeNames": {f"#{name}": name for name in names},
            "ExpressionAttributeValues": {f":{name}": item[name] for name in names},
        }


def _key(address: Address) -> dict[str, Item]:
    return {"Key": schema.key(*address[1:])}
