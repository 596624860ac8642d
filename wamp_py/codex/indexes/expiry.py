"""Time to live: which items are due, and their removal."""

from wamp_py.codex.indexes import watching
from wamp_py.codex.store.database import Context
from wamp_py.codex.store.records import Key
from wamp_py.codex.store.table import Table

# DynamoDB removes an expired item some time later, and programs count on reading it back first.
GRACE_SECONDS = 10
# It takes anything older for a mistake, such as a zero, and leaves it alone.
OLDEST_SECONDS = 5 * 365 * 86_400


def remove_expired(context: Context) -> None:
    """Add the removal of every item that is due to the context's changes."""
    for table in context.tables.values():
        if "TimeToLive" in table.definition:
            for key in _Deadlines.of(table).due(context.now):
                context.changes.delete(table.name, key)


class _Deadlines:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._attribute: str = table.definition["TimeToLive"]["AttributeName"]
        self._now: float = table.definition["TimeToLive"]["Since"]  # as last heard
        self._deadlines: dict[Key, float] = {}
        self._earliest = float("inf")

    @classmethod
    def of(cls, table: Table) -> "_Deadlines":
        return watching(table, "expiry", lambda: cls(table))

    def added(self, key: Key, serial: int) -> None:
        value = self._table.at(serial, packed=True).get(self._attribute, {})
        if "N" in value and (expires := float(value["N"])) > self._now - OLDEST_SECONDS:
            self._deadlines[key] = deadline = max(expires, self._now) + GRACE_SECONDS
            self._earliest = min(self._earliest, deadline)

    def removing(self, key: Key, serial: int) -> None:
        self._deadlines.pop(key, None)

    def due(self, now: float) -> list[Key]:
        """They stay due until their removal is committed."""
        self._now = now
        if now < self._earliest:
            return []
        self._earliest = min(self._deadlines.values(), default=float("inf"))
        return [key for key, deadline in self._deadlines.items() if deadline <= now]
