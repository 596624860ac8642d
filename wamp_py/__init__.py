"""Memory for AI agents that lives in the person's own browser.

The names here are the Python API for use outside a browser. Each loads when first used, so that
the page, which imports this package too, pays for none of them.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from wamp_py._version import __version__

if TYPE_CHECKING:
    from wamp_py.app.loop import Observed
    from wamp_py.errors import (
        Conflict,
        InvalidInput,
        NotAvailable,
        NotFound,
        PermissionDenied,
        StorageFull,
        WampError,
    )
    from wamp_py.loop.fitting import Context
    from wamp_py.native.api.blocking import BlockingStore, open_store
    from wamp_py.native.api.unified import UnifiedStore, open_async_store
    from wamp_py.native.stores.by_url import open_embedder, open_graph_store, open_vector_store
    from wamp_py.native.stores.embedders import HashEmbedder
    from wamp_py.native.stores.in_memory import InMemoryGraphStore, InMemoryVectorStore
    from wamp_py.native.stores.interfaces import Embedder, GraphStore, VectorStore
    from wamp_py.native.stores.values import Filter, Memory, OutOfStep, Relation, SearchParams

__all__ = [
    "BlockingStore",
    "Conflict",
    "Context",
    "Embedder",
    "Filter",
    "GraphStore",
    "HashEmbedder",
    "InMemoryGraphStore",
    "InMemoryVectorStore",
    "InvalidInput",
    "Memory",
    "NotAvailable",
    "NotFound",
    "Observed",
    "OutOfStep",
    "PermissionDenied",
    "Relation",
    "SearchParams",
    "StorageFull",
    "UnifiedStore",
    "VectorStore",
    "WampError",
    "__version__",
    "open_async_store",
    "open_embedder",
    "open_graph_store",
    "open_store",
    "open_vector_store",
]

_HOMES = (
    "errors",
    "native.stores.values",
    "native.stores.interfaces",
    "native.stores.embedders",
    "native.stores.in_memory",
    "native.stores.by_url",
    "native.api.blocking",
    "app.loop",
)

if not TYPE_CHECKING:  # a type checker that saw this would accept any misspelt name

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            if home.startswith("native") and not find_spec(f"{__name__}.native"):
                raise ImportError(
                    f"This is a built site's wheel, for Pyodide, and has no {name}. Install "
                    "wamp-py from its repository, or the wheel that `make dist` writes."
                )
            if value := getattr(import_module(f"{__name__}.{home}"), name, None):
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
