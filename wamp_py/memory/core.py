"""All of memory behind one object."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from wamp_py.codex.engine import Codex, Written
from wamp_py.codex.store.port import Storage
from wamp_py.memory.call import Call
from wamp_py.memory.clock import Clock, system_clock
from wamp_py.memory.imports.runs import Imports
from wamp_py.memory.ports import Tables, VectorSearch
from wamp_py.memory.store.ledger import Ledger
from wamp_py.memory.store.local import Indexes, LocalCatalog, LocalTables
from wamp_py.memory.store.view import Catalog
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.verbs.entries import Entries
from wamp_py.memory.verbs.listing import Listing
from wamp_py.memory.verbs.recall import Recall
from wamp_py.memory.verbs.settings import Settings
from wamp_py.memory.verbs.spaces import Spaces
from wamp_py.ports import Model

# These are imported on first use, since each module adds to the time a page waits for its list.
if TYPE_CHECKING:
    from wamp_py.memory.verbs.backups import Backup
    from wamp_py.memory.verbs.bin import Bin
    from wamp_py.memory.verbs.capturing import Capturing
    from wamp_py.memory.verbs.duplicates import Duplicates
    from wamp_py.memory.verbs.following import Following
    from wamp_py.memory.verbs.forgetting import Forgetting
    from wamp_py.memory.verbs.history import History
    from wamp_py.memory.verbs.names import Names
    from wamp_py.memory.verbs.relations import Relations
    from wamp_py.memory.verbs.replacements import Replacements
    from wamp_py.memory.verbs.replica import Replica
    from wamp_py.memory.verbs.sweeping import Sweeping
    from wamp_py.memory.verbs.vectors import Vectors
    from wamp_py.memory.verbs.web import Web


class MemoryCore:
    """Each attribute is a group of verbs. The four lists hold listeners."""

    def __init__(self, tables: Tables, catalog: Catalog, model: Model, clock: Clock) -> None:
        self.model = model
        self.clock = clock
        self._ledger = ledger = Ledger(tables, catalog, model, clock)
        self.on_access = ledger.on_access
        self.on_given: list[Callable[[Call, Sequence[Entry]], None]] = []
        self.before_commit = ledger.before_commit
        self.on_commit = ledger.on_commit
        self.entries = Entries(ledger, model)
        self.listing = Listing(ledger)
        self.recall = Recall(ledger, model)
        self.spaces = Spaces(ledger)
        self.settings = Settings(ledger)
        self.imports = Imports(ledger)

    @classmethod
    def outside(cls, tables: Tables, model: Model, clock: Clock = system_clock) -> "MemoryCore":
        """On tables that are not in this process."""
        from wamp_py.memory.search.shortlists import DynamoCatalog

        return cls(tables, DynamoCatalog(model), model, clock)

    async def open(self) -> None:
        """Make the tables that are missing, and make this model the store's."""
        await self._ledger.open()

    async def migrate(self) -> None:
        """The first write does this too. Reading, exporting and erasing work without it."""
        await self._ledger.migrate()

    async def stored_model(self) -> tuple[str, int | None] | None:
        """The id and size of the store's vectors, or None if it is no memory yet. It only reads."""
        return await self._ledger.stored_model()

    async def admit(self, call: Call) -> None:
        """Count as a read of memory. Raises PermissionDenied if the person allows none."""
        await self.settings.get(call, "agents")

    def gave(self, call: Call, entries: Sequence[Entry]) -> None:
        """Say that the answer to this call holds these entries."""
        for listener in self.on_given:
            listener(call, entries)

    def search_through(self, copy: VectorSearch) -> None:
        from wamp_py.memory.search.shortlists import CopyCatalog

        self._ledger.catalog = CopyCatalog(self._ledger.catalog, copy, self.model)

    async def follow_raw_writes(self, call: Call, written: Sequence[Written]) -> None:
        from wamp_py.memory.store.raw_writes import follow_up

        write = partial(follow_up, written=written)
        await self._ledger.write(replace(call, request=None), write, any_format=True)

    def backup(self, call: Call, only_space: str | None = None) -> "Backup":
        from wamp_py.memory.verbs.backups import Backup

        return Backup(self._ledger, call, only_space, self.imports.wait)

    @cached_property
    def capture(self) -> "Capturing":
        from wamp_py.memory.verbs.capturing import Capturing

        return Capturing(self._ledger, self.model)

    @cached_property
    def forget(self) -> "Forgetting":
        from wamp_py.memory.verbs.forgetting import Forgetting

        return Forgetting(self._ledger)

    @cached_property
    def history(self) -> "History":
        from wamp_py.memory.verbs.history import History

        return History(self._ledger)

    @cached_property
    def relations(self) -> "Relations":
        from wamp_py.memory.verbs.relations import Relations

        return Relations(self._ledger)

    @cached_property
    def duplicates(self) -> "Duplicates":
        from wamp_py.memory.verbs.duplicates import Duplicates

        return Duplicates(self._ledger, self.model)

    @cached_property
    def replacements(self) -> "Replacements":
        from wamp_py.memory.verbs.replacements import Replacements

        return Replacements(self._ledger, self.model)

    @cached_property
    def names(self) -> "Names":
        from wamp_py.memory.verbs.names import Names

        return Names(self._ledger, self.model)

    @cached_property
    def bin(self) -> "Bin":
        from wamp_py.memory.verbs.bin import Bin

        return Bin(self._ledger)

    @cached_property
    def vectors(self) -> "Vectors":
        from wamp_py.memory.verbs.vectors import Vectors

        return Vectors(self._ledger, self.model)

    @cached_property
    def sweep(self) -> "Sweeping":
        from wamp_py.memory.verbs.sweeping import Sweeping

        return Sweeping(self._ledger)

    @cached_property
    def following(self) -> "Following":
        from wamp_py.memory.verbs.following import Following

        return Following(self._ledger)

    @cached_property
    def replica(self) -> "Replica":
        from wamp_py.memory.verbs.replica import Replica

        return Replica(self._ledger)

    @cached_property
    def web(self) -> "Web":
        from wamp_py.memory.verbs.web import Web

        return Web(self._ledger)


def local_memory(
    storage: Storage, model: Model, clock: Clock = system_clock
) -> tuple[MemoryCore, Codex]:
    """Memory on the engine in this process, and that engine."""
    indexes = Indexes(model)
    codex = Codex(storage, indexes, lambda: clock() / 1000)
    return MemoryCore(LocalTables(codex), LocalCatalog(codex, indexes), model, clock), codex
