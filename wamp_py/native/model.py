"""The browser's sentence model on onnxruntime, so that vectors mean the same in both places."""

import asyncio
import hashlib
import os
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wamp_py.errors import NotAvailable
from wamp_py.native.encodable import encodable
from wamp_py.native.extras import needs_extra
from wamp_py.ports import Vector

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# Known beforehand, so that a store opens, and is searched by keyword, without the download.
DEFAULT_IDENTITY = ("afdb6f1a0e45b715", 384)
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
MAX_TOKENS = 256


class OnnxModel:
    """`source` is a Hugging Face name or a folder. The default model loads on first use."""

    fault = None  # A failure shows when it is asked to load, and each call tries anew.

    def __init__(self, source: str | os.PathLike[str] | None = None) -> None:
        self._source = os.fspath(source or DEFAULT_MODEL)
        self._encoder: _Encoder | None = None
        self._lock = threading.Lock()
        if self._source == DEFAULT_MODEL:
            self.id, self.dimensions = DEFAULT_IDENTITY
        else:
            encoder = self._load()
            self.id, self.dimensions = encoder.identity(), len(encoder.encode(""))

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
                self._encoder = _Encoder(self._source)
            return self._encoder


class _Encoder:
    def __init__(self, source: str) -> None:
        with needs_extra("native", "Recall by meaning"):
            import onnxruntime
            from tokenizers import Tokenizer, Truncation

        self._weights = find_file(source, WEIGHTS)
        vocabulary = find_file(source, ["tokenizer.json"])
        try:
            tokenizer = Tokenizer.from_file(vocabulary)
            tokenizer.padding = None
            tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
            self._tokenizer = tokenizer.compile()
            options = onnxruntime.SessionOptions()
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            self._session = onnxruntime.InferenceSession(
                str(self._weights), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no other base
            raise NotAvailable(f"The model {source} did not load: {error}") from error
        self._input_names = [tensor.name for tensor in self._session.get_inputs()]

    def identity(self) -> str:
        with self._weights.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:16]

    def encode(self, text: str) -> Vector:
        ids = np.array([self._tokenizer.encode(encodable(text)).ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        tokens = self._session.run(None, {name: inputs[name] for name in self._input_names})[0][0]
        mean = tokens.mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)


def find_file(source: str, names: Sequence[str]) -> Path:
    """The first of `names` that the folder or the Hugging Face repository has."""
    folder = Path(source).expanduser()
    for name in names:
        path = folder / name if folder.is_dir() else _download(source, name)
        if path and path.is_file():
            return path
    raise NotAvailable(f"The model {source} has no {' or '.join(names)}. Name an ONNX model.")


def _download(repository: str, name: str) -> Path | None:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    revision = DEFAULT_REVISION if repository == DEFAULT_MODEL else None
    try:
        return Path(hf_hub_download(repository, name, revision=revision))
    except RemoteEntryNotFoundError:
        return None
    except Exception as error:  # the hub passes on its HTTP library's errors
        cause = str(error).partition("\n")[0]
        raise NotAvailable(
            f"The model {repository} is not a folder and could not be downloaded ({cause}). "
            "Check the name and the connection, or name a folder that holds the model."
        ) from error
