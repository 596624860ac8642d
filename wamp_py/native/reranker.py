"""The Reranker port on onnxruntime. A process has one, whatever stores it opens."""

import asyncio
import logging
import threading
import time
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from weakref import WeakValueDictionary

from wamp_py.errors import NotAvailable
from wamp_py.models import RERANKER
from wamp_py.native.model_files import download, is_downloaded
from wamp_py.native.onnx_network import Network, on_workers

RETRY_SECONDS = 600

log = logging.getLogger("wamp_py")


class OnnxReranker:
    """It waits for a model that is downloaded, and answers None while one is on its way."""

    def __init__(self) -> None:
        self._network: Network | None = None
        self._loading = threading.Lock()
        self._next_try = 0.0 if find_spec("onnxruntime") else float("inf")

    async def scores(self, question: str, texts: Sequence[str]) -> list[float] | None:
        if not (network := self._network or await asyncio.to_thread(self._load)):
            return None
        return [score.item() for score in await on_workers(partial(network.run, question), texts)]

    def close(self) -> None:
        """Let go of the model. Its next use loads it again."""
        self._network = None

    def _load(self) -> Network | None:
        with self._loading:
            if self._network is None and time.monotonic() >= self._next_try:
                if is_downloaded(RERANKER):
                    self._get_ready()
                else:
                    self._next_try = float("inf")
                    threading.Thread(target=self._download, daemon=True).start()
            return self._network

    def _get_ready(self) -> None:
        try:
            self._network = Network(RERANKER, RERANKER.description.max_tokens)
        except NotAvailable as error:
            self._go_without(error)

    def _download(self) -> None:
        try:
            download(RERANKER)
            self._next_try = 0
        except (NotAvailable, OSError) as error:
            self._go_without(error)

    def _go_without(self, error: Exception) -> None:
        self._next_try = time.monotonic() + RETRY_SECONDS
        log.info("Recall goes without its reranker for now. %s", error)


_shared = WeakValueDictionary[None, OnnxReranker]()


def shared_reranker() -> OnnxReranker:
    """It is let go once no open store holds it."""
    return _shared.setdefault(None, OnnxReranker())
