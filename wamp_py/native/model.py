"""The browser's sentence model on onnxruntime, so that vectors mean the same in both places."""

import asyncio
import os
import threading
from collections.abc import Sequence
from weakref import WeakValueDictionary

import numpy as np

from wamp_py.errors import NotAvailable
from wamp_py.native.model_files import DEFAULT_MODEL, identify, is_downloaded, named_model
from wamp_py.native.onnx_network import WORKERS, Network, on_workers
from wamp_py.ports import Vector

FIRST_WAIT_SECONDS = 2.0
ON_ITS_WAY = "The model is being downloaded."

# The stores of a process share each model, which is let go once the last of them has closed.
_networks = WeakValueDictionary[str, Network]()
_loading = threading.Lock()


class OnnxModel:
    """`source` is a tested model's name, which loads on first use, a repository or a folder."""

    fault = None  # A failure shows when it is asked to load, and each call tries anew.
    waits_for_download = True
    workers = WORKERS

    def __init__(self, source: str | os.PathLike[str] | None = None) -> None:
        self._source = os.fspath(source or DEFAULT_MODEL)
        self._network: Network | None = None
        self._download: threading.Thread | None = None
        self._download_fault = ""
        self.id, self.description = identify(self._source)
        named = named_model(self._source)
        self.dimensions = named.dimensions if named else len(self._encode(""))

    async def unavailable(self) -> str | None:
        try:
            if self._network is None:
                if not self.waits_for_download:
                    await asyncio.to_thread(self._download_aside)
                await asyncio.to_thread(self._load)
        except NotAvailable as error:
            return str(error)
        return None

    async def embed(self, texts: Sequence[str]) -> Vector:
        rows = await on_workers(self._encode, texts)
        return np.array(rows, np.float32).reshape(len(texts), self.dimensions)

    def close(self) -> None:
        """Let go of the model. Its next use loads it again."""
        self._network = None

    def is_downloaded(self) -> bool:
        named = named_model(self._source)
        return not named or is_downloaded(named)

    def _download_aside(self) -> None:
        """Raises NotAvailable until the files are here. Only the call that begins it waits."""
        if self._download and self._download.is_alive():
            raise NotAvailable(ON_ITS_WAY)
        if not self.is_downloaded():
            self._download_fault = ON_ITS_WAY
            # A daemon, so that the process can end in the middle of it.
            self._download = threading.Thread(target=self._try_to_load, daemon=True)
            self._download.start()
            self._download.join(FIRST_WAIT_SECONDS)
            if self._network is None:
                raise NotAvailable(self._download_fault)

    def _try_to_load(self) -> None:
        try:
            self._load()
        except NotAvailable as error:
            self._download_fault = str(error)

    def _encode(self, text: str) -> Vector:
        return self.description.pooled(self._load().run(self.description.prefixed(text)))

    def _load(self) -> Network:
        if network := self._network:
            return network
        with _loading:
            if self._network is None:
                self._network = _networks.get(self.id) or Network(
                    self._source, self.description.max_tokens
                )
                _networks[self.id] = self._network
            return self._network
