"""A model's tokenizer and its ONNX graph, run on one text or one pair of texts."""

import asyncio
import os
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

from wamp_py.errors import NotAvailable
from wamp_py.models import NamedModel
from wamp_py.native.encodable import encodable
from wamp_py.native.extras import check_onnxruntime
from wamp_py.native.model_files import find_file, find_weights, name_of
from wamp_py.ports import Vector

T = TypeVar("T")

# Short texts gain more from a thread each than from several threads on one.
WORKERS = min(8, os.cpu_count() or 1)


async def on_workers(run: Callable[[str], T], texts: Sequence[str]) -> list[T]:
    """`run` for each text. A worker takes the next that waits, so a long text holds up no other."""
    results: dict[int, T] = {}
    waiting = iter(list(enumerate(texts)))

    def work() -> None:
        for place, text in waiting:
            results[place] = run(text)

    await asyncio.gather(*(asyncio.to_thread(work) for _ in texts[:WORKERS]))
    return [results[place] for place in range(len(texts))]


class Network:
    """Threads may share one. It raises NotAvailable if it cannot load."""

    def __init__(self, source: str | NamedModel, max_tokens: int) -> None:
        check_onnxruntime()
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        weights, vocabulary = find_weights(source), find_file(source, ["tokenizer.json"])
        try:
            tokenizer = Tokenizer.from_file(vocabulary)
            tokenizer.padding = None
            tokenizer.truncation = Truncation(max_length=max_tokens)
            self._tokenizer = tokenizer.compile()
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1
            self._session = onnxruntime.InferenceSession(
                str(weights), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # onnxruntime's errors share no other base
            raise NotAvailable(f"The model {name_of(source)} did not load: {error}") from error
        self._input_names = [tensor.name for tensor in self._session.get_inputs()]

    def run(self, text: str, second: str | None = None) -> Vector:
        """The first output. A quantised model scales by the whole batch, so each run takes one."""
        given = encodable(text) if second is None else (encodable(text), encodable(second))
        encoded = self._tokenizer.encode(given)
        ids = np.array([encoded.ids], np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.array([encoded.type_ids], np.int64),
        }
        outputs = self._session.run(None, {name: inputs[name] for name in self._input_names})
        return np.asarray(outputs[0][0], np.float32)
