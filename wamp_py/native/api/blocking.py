"""The one blocking wrapper: the same store, for code that has no event loop."""

import asyncio
import copy
import functools
import os
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from wamp_py.errors import NotAvailable
from wamp_py.memory.call import DEFAULT_SPACE
from wamp_py.native.api.unified import UnifiedStore, open_async_store
from wamp_py.native.stores.interfaces import Embedder, GraphStore, VectorStore

if TYPE_CHECKING:
    from langgraph.store.base import BaseStore

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[UnifiedStore, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["BlockingStore", P], T]:
    @functools.wraps(method)
    def call(self: "BlockingStore", /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._wait(method(self._store, *args, **kwargs))

    return call


class BlockingStore:
    """A UnifiedStore whose methods wait for their results. Threads may share one.

    Its event loop has a thread to itself, so it also works where one is already running, as in a
    notebook.
    """

    def __init__(self, opening: Coroutine[Any, Any, UnifiedStore]) -> None:
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, name="wamp-py", daemon=True)
        self._thread.start()
        self._owns_loop = True
        try:
            self._store = self._wait(opening)
        except BaseException:
            self._stop()
            raise

    def space(self, id: str) -> Self:
        """The same store on another space, such as one user's. It costs nothing to make.

        It needs no closing, and ends with the store that was opened.
        """
        other = copy.copy(self)
        other._store, other._owns_loop = self._store.space(id), False
        return other

    def for_langgraph(self) -> "BaseStore":
        """This memory as the `store` of a LangGraph graph, blocking or asynchronous."""
        from wamp_py.native.api.langgraph import LangGraphStore

        return LangGraphStore(functools.partial(self._store._core, searching=True), self._submit)

    spaces = _blocking(UnifiedStore.spaces)
    delete_space = _blocking(UnifiedStore.delete_space)
    observe = _blocking(UnifiedStore.observe)
    context = _blocking(UnifiedStore.context)
    store_memory = _blocking(UnifiedStore.store_memory)
    store_memories = _blocking(UnifiedStore.store_memories)
    get_memory = _blocking(UnifiedStore.get_memory)
    update_memory = _blocking(UnifiedStore.update_memory)
    list_memories = _blocking(UnifiedStore.list_memories)
    search_similar = _blocking(UnifiedStore.search_similar)
    delete_memory = _blocking(UnifiedStore.delete_memory)
    create_relation = _blocking(UnifiedStore.create_relation)
    delete_relation = _blocking(UnifiedStore.delete_relation)
    find_related = _blocking(UnifiedStore.find_related)
    query_graph = _blocking(UnifiedStore.query_graph)
    call_tool = _blocking(UnifiedStore.call_tool)
    ping = _blocking(UnifiedStore.ping)

    def close(self) -> None:
        if self._thread.is_alive():
            try:
                self._wait(self._store.close())
            finally:
                if self._owns_loop:
                    self._stop()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _wait(self, call: Coroutine[Any, Any, T]) -> T:
        return self._submit(call).result()

    def _submit(self, call: Coroutine[Any, Any, T]) -> Future[T]:
        if not self._thread.is_alive():  # which a fork does not copy
            call.close()
            raise NotAvailable(
                "This store has been closed. Open it again with open_store."
                if self._loop.is_closed()
                else "This store was opened before the process forked. Open one in each process."
            )
        return asyncio.run_coroutine_threadsafe(call, self._loop)

    def _stop(self) -> None:
        self._wait(self._loop.shutdown_default_executor())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()


def open_store(
    db: str | os.PathLike[str],
    *,
    space: str = DEFAULT_SPACE,
    model: str | os.PathLike[str] | Embedder | None = None,
    vectors: str | VectorStore | None = None,
    graph: str | GraphStore | None = None,
    reembed: bool = False,
    reranker: bool = True,
) -> BlockingStore:
    """Open a memory for blocking use. The arguments are those of `open_async_store`."""
    return BlockingStore(
        open_async_store(
            db,
            space=space,
            model=model,
            vectors=vectors,
            graph=graph,
            reembed=reembed,
            reranker=reranker,
        )
    )
