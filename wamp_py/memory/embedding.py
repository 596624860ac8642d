"""Text to its embedding. A model that cannot answer never stops a write."""

import asyncio
from collections.abc import Sequence

import numpy as np

from wamp_py.errors import NotAvailable
from wamp_py.memory.entry import Embedding
from wamp_py.ports import Model
from wamp_py.ranking.passages import passages

PASSAGE_SCALE = 254  # int8 steps; no part of a unit vector from a sentence model nears 0.5
PASSAGE_BYTES = 48 * 1024  # what an item of 400 KB has left beside the longest text and metadata
TEXTS_AT_ONCE = 16


def passages_for(model: Model, text: str) -> list[str]:
    return passages(text, max(1, min(128, PASSAGE_BYTES // model.dimensions)))


async def embed(model: Model, texts: Sequence[str]) -> list[Embedding]:
    """Raises NotAvailable."""
    if reason := await model.unavailable():
        raise NotAvailable(reason)
    cut = [passages_for(model, text) for text in texts]
    pieces = [piece for text in cut for piece in text]
    batches = []
    for start in range(0, len(pieces), TEXTS_AT_ONCE):
        if start:
            await asyncio.sleep(0)  # lets other calls in
        batches.append(await model.embed(pieces[start : start + TEXTS_AT_ONCE]))
    rows = (row for batch in batches for row in np.asarray(batch, np.float32))
    embeddings = []
    for text in cut:
        matrix = np.array([next(rows) for _ in text])
        if len(text) == 1:
            embeddings.append(Embedding(model.id, matrix[0]))
        else:
            whole = matrix.sum(axis=0)
            packed = np.clip(np.rint(matrix * PASSAGE_SCALE), -127, 127).astype(np.int8)
            embeddings.append(Embedding(model.id, whole / np.linalg.norm(whole), packed.tobytes()))
    return embeddings


async def try_embed(
    model: Model, texts: Sequence[str]
) -> tuple[Sequence[Embedding | None], str | None]:
    """The embeddings; or None for each, and the reason."""
    try:
        return await embed(model, texts), None
    except NotAvailable as error:
        return [None] * len(texts), str(error)
