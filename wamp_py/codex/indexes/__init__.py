"""What is derived from a table's rows. Each is built on first use, then follows the writes."""

from collections.abc import Callable
from typing import TypeVar, cast

from wamp_py.codex.store.table import Table, Watcher

W = TypeVar("W", bound=Watcher)


def watching(table: Table, name: str, make: Callable[[], W]) -> W:
    """The table's watcher of that name. A new one is first shown every row there is."""
    if name not in table.watchers:
        watcher = make()
        for key, serial in table.rows():
            watcher.added(key, serial)
        table.watchers[name] = watcher
    return cast(W, table.watchers[name])
