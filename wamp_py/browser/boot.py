"""Where the worker's JavaScript meets the App."""

import json
from typing import TYPE_CHECKING, Any

from pyodide.ffi import to_js

from wamp_py.app.app import App
from wamp_py.app.first_answers import FirstAnswers
from wamp_py.app.open_store import OpenStore
from wamp_py.app.routes import handle
from wamp_py.browser.http import FetchHttp
from wamp_py.browser.indexeddb import IndexedDbShelf, IndexedDbStorage, IndexedDbVault
from wamp_py.browser.interop import BlobReader
from wamp_py.browser.model import WebModel, WebReranker
from wamp_py.codex.store import matrices

if TYPE_CHECKING:
    from wamp_py.sync.ports import Platform


class Bridge:
    """`worker` is the object that web/shim/worker/engine.js passes in."""

    def __init__(self, worker: Any) -> None:
        matrices.kernel = worker.dot
        model = WebModel(worker.model, json.loads(worker.modelManifest))
        storage = IndexedDbStorage(worker.database, lambda: self._answers.note_commit())
        store = OpenStore.on(storage, IndexedDbVault(worker.database), model)
        self._answers: FirstAnswers = FirstAnswers(store, IndexedDbShelf(worker.firstAnswers))
        self._app = App(
            store,
            http=FetchHttp(),
            origin=worker.origin,
            emit=lambda event, data: worker.emit(event, json.dumps(data)),
        )
        store.sync_platform = _sync_platform
        if worker.reranker:
            self._app.memory.recall.reranker = WebReranker(worker.reranker)

    async def handle(self, message: str, origin: str, blob: Any = None, waited: int = 0) -> Any:
        reader = None if blob is None else BlobReader(blob)
        reply = await handle(self._app, message, origin=origin, blob=reader, waited=waited)
        return to_js(reply, create_pyproxies=False)

    def note_request(self, message: str) -> None:
        self._answers.note_request(message)

    def hear(self, event: str, data: str) -> None:
        self._app.hear(event, json.loads(data))

    def model_arrived(self) -> None:
        self._app.store.look_for_work()

    def came_online(self) -> None:
        self._app.store.start_sync()


def _sync_platform() -> "Platform":
    from wamp_py.browser.sync import WebPlatform  # kept out of the start-up time

    return WebPlatform()
