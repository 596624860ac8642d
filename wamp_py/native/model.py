"""The browser's sentence model on onnxruntime, so that vectors mean the same in both places."""

import asyncio
import os
import threading
from collections.abc import Sequence

import numpy as np

from wamp_py.errors import NotAvailable
from wamp_py.models import Description
from wamp_py.native.encodable import encodable
from wamp_py.native.extras import needs_extra
from wamp_py.native.model_files import DEFAULT_MODEL, find_file, find_weights, identify, named_model
from wamp_py.ports import Vector

__all__ = ["DEFAULT_MODEL", "OnnxModel"]


class OnnxModel:
    """`source` is a tested model's name, which loads on first use, a repository or a folder."""

    fault = None  # A failure shows when it is asked to load, and each call tries anew.

    def __init__(self, source: str | os.PathLike[str] | None = None) -> None:
        self._source = os.fspath(source or DEFAULT_MODEL)
        self._encoder: _Encoder | None = None
        self._lock = threading.Lock()
        self.id, self.description = identify(self._source)
        named = named_model(self._source)
        self.dimensions = named.dimensions if named else len(self._encode(""))

    async def unavailable(self) -> str | None:
        try:
            if self._encoder is None:
                await asyncio.to_thread(self._load)
        except NotAvailable as error:
            return str(error)
        return None

    async def embed(self, texts: Sequence[str]) -> Vector:
        rows = np.empty((len(texts), self.dimensions), np.float32)
        # One text a run: the quantised model scales by the whole batch, so a text's vector
        # would otherwise depend on its neighbours.
        for position, text in enumerate(texts):
            rows[position] = await asyncio.to_thread(self._encode, text)
        return rows

    def _encode(self, text: str) -> Vector:
        return self._load().encode(text)

    def _load(self) -> "_Encoder":
        with self._lock:
            if self._encoder is None:
                self._encoder = _Encoder(self._source, self.description)
            return self._encoder


class _Encoder:
    def __init__(self, source: str, description: Description) -> None:
        with needs_extra("native", "Recall by meaning"):
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

        self._description, weights = description, find_weights(source)
        vocabulary = find_file(source, ["tokenizer.json"])
        try:
            tokenizer = Tokenizer.from_file(vocabulary)
            tokenizer.padding = None
            tokenizer.truncation = Truncation(max_length=description.max_tokens)
            self._tokenizer = tokenizer.compile()
            options = onnxruntime.SessionOptions()
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            self._session = onnxruntime.InferenceSession(
                str(weights), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no other base
            raise NotAvailable(f"The model {source} did not load: {error}") from error
        self._input_names = [tensor.name for tensor in self._session.get_inputs()]

    def encode(self, text: str) -> Vector:
        text = encodable(self._description.prefixed(text))
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        tokens = self._session.run(None, {name: inputs[name] for name in self._input_names})[0][0]
        return self._description.pooled(np.asarray(tokens, np.float32))
