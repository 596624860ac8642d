"""Text to its embedding. A model that cannot answer never stops a write."""

import asyncio
from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np

from wamp_py.codex.store.matrices import rounded
from wamp_py.errors import NotAvailable
from wamp_py.memory.values.entry import PASSAGE_SCALE, Embedding, Entry
from wamp_py.models import description_of
from wamp_py.ports import Model, Vector
from wamp_py.ranking.passages import passages, passages_keeping

PASSAGE_BYTES = 48 * 1024  # what an item of 400 KB has left beside the longest text and metadata
TEXTS_AT_ONCE = 16
TEXTS_FOR_THREADS = 512  # for a model that has its own, and so holds up no other call


def passages_of(model: Model, entry: Entry) -> list[str]:
    """The entry's text, cut as it was for its embedding."""
    if not (entry.embedding and entry.embedding.lengths):
        return passages(entry.text, _most_passages(model))
    ends = pairwise(accumulate(entry.embedding.lengths, initial=0))
    return [entry.text[start:end] for start, end in ends]


async def embed(
    model: Model, texts: Sequence[str], earlier: Entry | None = None
) -> list[Embedding]:
    """Passages that the `earlier` entry has too are not embedded again. Raises NotAvailable."""
    embeddings = await _unrounded(model, texts, earlier)
    if not description_of(model).rounds_vectors:
        return embeddings
    return [each._replace(vector=rounded(each.vector)) for each in embeddings]


async def try_embed(
    model: Model, texts: Sequence[str], earlier: Entry | None = None
) -> tuple[Sequence[Embedding | None], str | None]:
    """The embeddings; or None for each, and the reason."""
    try:
        return await embed(model, texts, earlier), None
    except NotAvailable as error:
        return [None] * len(texts), str(error)


async def embed_query(model: Model, query: str) -> Vector:
    """Raises NotAvailable."""
    (embedding,) = await _unrounded(model, [description_of(model).query_prefix + query], None)
    return embedding.vector


async def _unrounded(model: Model, texts: Sequence[str], earlier: Entry | None) -> list[Embedding]:
    if reason := await model.unavailable():
        raise NotAvailable(reason)
    vectors = _passage_vectors(model, earlier) if earlier else {}
    most = _most_passages(model)
    usual = [passages(text, most) for text in texts]
    cut = [passages_keeping(text, list(vectors), most) for text in texts] if vectors else usual
    pieces = list(dict.fromkeys(piece for text in cut for piece in text if piece not in vectors))
    step = TEXTS_FOR_THREADS if hasattr(model, "workers") else TEXTS_AT_ONCE
    for start in range(0, len(pieces), step):
        if start:
            await asyncio.sleep(0)  # lets other calls in
        some = pieces[start : start + step]
        vectors.update(zip(some, np.asarray(await model.embed(some), np.float32), strict=True))
    embeddings = []
    for text, as_usual in zip(cut, usual, strict=True):
        matrix = np.array([vectors[piece] for piece in text])
        if len(text) == 1:
            embeddings.append(Embedding(model.id, matrix[0]))
            continue
        whole = matrix.sum(axis=0)
        packed = np.clip(np.rint(matrix * PASSAGE_SCALE), -127, 127).astype(np.int8).tobytes()
        lengths = () if text == as_usual else tuple(map(len, text))
        embeddings.append(Embedding(model.id, whole / np.linalg.norm(whole), packed, lengths))
    return embeddings


def _most_passages(model: Model) -> int:
    return max(1, min(128, PASSAGE_BYTES // model.dimensions))


def _passage_vectors(model: Model, entry: Entry) -> dict[str, Vector]:
    """In the order of the text."""
    embedding = entry.embedding
    if not embedding or embedding.model != model.id or not embedding.passages:
        return {}
    pieces = passages_of(model, entry)
    matrix = np.frombuffer(embedding.passages, np.int8).reshape(-1, model.dimensions)
    if len(matrix) != len(pieces):
        return {}
    return dict(zip(pieces, matrix * np.float32(1 / PASSAGE_SCALE), strict=True))
