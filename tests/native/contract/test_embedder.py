"""What every Embedder does."""

import numpy as np
import pytest

import wamp_py


@pytest.fixture(params=["hash", "onnx", "endpoint"])
def embedder(request):
    if request.param == "endpoint":
        return wamp_py.open_embedder(request.getfixturevalue("endpoint").url)
    return wamp_py.HashEmbedder() if request.param == "hash" else wamp_py.open_embedder()


async def test_a_text_has_one_embedding_alone_or_in_a_batch(embedder):
    assert isinstance(embedder, wamp_py.Embedder)
    assert await embedder.generate_embeddings([]) == []
    texts = ["灯台 🕯", "a long story " * 300, *(f"room {number}" for number in range(70))]
    batch = await embedder.generate_embeddings(texts)
    assert np.shape(batch) == (len(texts), len(batch[0]))
    for position in (0, 1, -1):
        assert await embedder.generate_embedding(texts[position]) == batch[position]


async def test_texts_on_one_subject_are_closest(embedder):
    query, near, far = np.array(
        await embedder.generate_embeddings(["the old mill", "the old mill burned", "tax is due"])
    )
    assert query @ near > query @ far
