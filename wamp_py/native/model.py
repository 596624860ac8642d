"""The browser's sentence model on onnxruntime, so that vectors mean the same in both places."""

import asyncio
import os
import threading
from collections.abc import Sequence

import numpy as np

from wamp_py.errors import NotAvailable
from wamp_py.native.model_files import DEFAULT_MODEL, identify, named_model
from wamp_py.native.onnx_network import Network
from wamp_py.ports import Vector

__all__ = ["DEFAULT_MODEL", "OnnxModel"]


class OnnxModel:
    """`source` is a tested model's name, which loads on first use, a repository or a folder."""

    fault = None  # A failure shows when it is asked to load, and each call tries anew.

    def __init__(self, source: str | os.PathLike[str] | None = None) -> None:
        self._source = os.fspath(source or DEFAULT_MODEL)
        self._network: Network | None = None
        self._lock = threading.Lock()
        self.id, self.description = identify(self._source)
        named = named_model(self._source)
        self.dimensions = named.dimensions if named else len(self._encode(""))

    async def unavailable(self) -> str | None:
        try:
            if self._network is None:
                await asyncio.to_thread(self._load)
        except NotAvailable as error:
            return str(error)
        return None

    async def embed(self, texts: Sequence[str]) -> Vector:
        rows = np.empty((len(texts), self.dimensions), np.float32)
        for position, text in enumerate(texts):
            rows[position] = await asyncio.to_thread(self._encode, text)
        return rows

    def _encode(self, text: str) -> Vector:
        return self.description.pooled(self._load().run(self.description.prefixed(text)))

    def _load(self) -> Network:
        with self._lock:
            if self._network is None:
                self._network = Network(self._source, self.description.max_tokens)
            return self._network
