"""All of memory behind one object."""

from wamp_py.codex.engine import Codex
from wamp_py.codex.store.port import Storage
from wamp_py.memory.bin import Bin
from wamp_py.memory.duplicates import Duplicates
from wamp_py.memory.entries import Entries
from wamp_py.memory.history import History
from wamp_py.memory.ledger import Ledger
from wamp_py.memory.listing import Listing
from wamp_py.memory.local import Indexes, LocalCatalog, LocalTables
from wamp_py.memory.ports import Catalog, Tables
from wamp_py.memory.recall import Recall
from wamp_py.memory.relations import Relations
from wamp_py.memory.settings import Settings
from wamp_py.memory.spaces import Spaces
from wamp_py.memory.upkeep import Upkeep
from wamp_py.ports import Model


class Memory:
    """Await `ledger.open()` before the rest."""

    def __init__(self, tables: Tables, catalog: Catalog, model: Model) -> None:
        self.model = model
        self.ledger = ledger = Ledger(tables, catalog, model)
        self.entries = Entries(ledger, model)
        self.listing = Listing(ledger)
        self.recall = Recall(ledger, model)
        self.history = History(ledger)
        self.relations = Relations(ledger)
        self.duplicates = Duplicates(ledger)
        self.bin = Bin(ledger)
        self.spaces = Spaces(ledger)
        self.settings = Settings(ledger)
        self.upkeep = Upkeep(ledger, model)


def local_memory(storage: Storage, model: Model) -> tuple[Memory, Codex]:
    """Memory on the engine in this process, and that engine."""
    indexes = Indexes(model)
    codex = Codex(storage, indexes)
    return Memory(LocalTables(codex), LocalCatalog(codex, indexes), model), codex
