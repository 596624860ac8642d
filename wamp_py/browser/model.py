"""The Model and Reranker ports, on model.js and reranker.js in web/shim/worker."""

import asyncio
from collections.abc import Sequence
from typing import Any

import numpy as np

from wamp_py.browser.interop import settled
from wamp_py.models import description_from_json
from wamp_py.ports import Vector


class WebModel:
    def __init__(self, runner: Any, manifest: dict[str, Any]) -> None:
        """`manifest` is what the builder wrote of the model."""
        self._runner = runner
        self.id = manifest["id"]
        self.dimensions = manifest["dimensions"]
        self.description = description_from_json(manifest["description"])
        self.has_loaded = False

    @property
    def fault(self) -> str | None:
        reason: str | None = self._runner.fault
        return reason

    async def unavailable(self) -> str | None:
        if self.has_loaded:  # which lasts, so no embedding needs to cross over and ask again
            return None
        reason: str | None = await settled(self._runner.unavailable())
        self.has_loaded = reason is None
        return reason

    async def embed(self, texts: Sequence[str]) -> Vector:
        rows = np.empty((len(texts), self.dimensions), np.float32)
        # One text a run: the quantised model scales by the whole batch, so a text's vector
        # would otherwise depend on its neighbours.
        for position, text in enumerate(texts):
            if position:
                await asyncio.sleep(0)  # The model shares this thread with every tab's requests.
            tokens = await settled(self._runner.tokenVectors(self.description.prefixed(text)))
            matrix = np.frombuffer(tokens.to_bytes(), np.float32).reshape(-1, self.dimensions)
            rows[position] = self.description.pooled(matrix)
        return rows


class WebReranker:
    def __init__(self, runner: Any) -> None:
        self._runner = runner

    async def scores(self, question: str, texts: Sequence[str]) -> list[float] | None:
        found: list[float] = []
        for text in texts:
            if (score := await settled(self._runner.score(question, text))) is None:
                return None
            found.append(score)
            await asyncio.sleep(0)  # lets other tabs' requests in
        return found
