"""All of memory behind one object."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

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


def _on_first_use(module: str, name: str, *, with_model: bool = False) -> Any:
    """Each module that is imported adds to the time a page waits for its list."""

    def make(core: "MemoryCore") -> Any:
        group = getattr(import_module(f"wamp_py.memory.verbs.{module}"), name)
        return group(core._ledger, core.model) if with_model else group(core._ledger)

    return cached_property(make)


class MemoryCore:
    """Each attribute is a group of verbs. The four lists hold listeners."""

    capture: "Capturing" = _on_first_use("capturing", "Capturing", with_model=True)
    forget: "Forgetting" = _on_first_use("forgetting", "Forgetting")
    history: "History" = _on_first_use("history", "History")
    relations: "Relations" = _on_first_use("relations", "Relations")
    duplicates: "Duplicates" = _on_first_use("duplicates", "Duplicates", with_model=True)
    replacements: "Replacements" = _on_first_use("replacements", "Replacements", with_model=True)
    names: "Names" = _on_first_use("names", "Names", with_model=True)
    bin: "Bin" = _on_first_use("bin", "Bin")
    vectors: "Vectors" = _on_first_use("vectors", "Vectors", with_model=True)
    sweep: "Sweeping" = _on_first_use("sweeping", "Sweeping")
    following: "Following" = _on_first_use("following", "Following")
    replica: "Replica" = _on_first_use("replica", "Replica")
    web: "Web" = _on_first_use("web", "Web")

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


def local_memory(
    storage: Storage, model: Model, clock: Clock = system_clock
) -> tuple[MemoryCore, Codex]:
    """Memory on the engine in this process, and that engine."""
    indexes = Indexes(model)
    codex = Codex(storage, indexes, lambda: clock() / 1000)
    return MemoryCore(LocalTables(codex), LocalCatalog(codex, indexes), model, clock), codex
