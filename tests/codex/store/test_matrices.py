"""Rounded vectors take a byte a number, and no vector changes by being stored."""

import numpy as np
import pytest

from benchmarks.recall_sets import hard_notes, simple_notes
from wamp_py.codex.store.matrices import factored, rounded
from wamp_py.memory.search.embedding import embed
from wamp_py.native.model import OnnxModel


@pytest.mark.parametrize("length", [1e-12, 1, 1e12])
def test_a_rounded_vector_keeps_its_length_and_fits_in_bytes(length):
    vectors = np.random.default_rng(0).standard_normal((200, 384), np.float32) * np.float32(length)
    matrix = np.array([rounded(vector) for vector in vectors])
    values, steps = factored(matrix)
    assert values.dtype == np.int8
    np.testing.assert_array_equal(values * steps[:, None], matrix)
    np.testing.assert_allclose(*np.linalg.norm([matrix, vectors], axis=2), rtol=1e-4)


@pytest.mark.parametrize("odd", [[0, 0], [1, 0.3], [np.inf, 1], [np.nan, 1], [1e-45, 3e38]])
def test_any_other_vector_comes_back_as_it_was(odd):
    matrix = np.array([[127, 5], odd], np.float32)
    values, steps = factored(matrix)
    np.testing.assert_array_equal(values * steps[:, None], matrix)


async def test_rounding_keeps_the_top_ten_of_real_sentences():
    model, sets = OnnxModel(), [*hard_notes("tuning"), simple_notes()]
    texts = [each.text for notes in sets for each in notes.texts]
    queries = await model.embed([each.query for notes in sets for each in notes.questions])
    stored = np.array([each.vector for each in await embed(model, texts)])
    assert factored(stored)[0].dtype == np.int8

    exact, found = (
        np.argsort(-queries @ each.T)[:, :10] for each in (await model.embed(texts), stored)
    )
    assert (exact[:, :, None] == found[:, None]).any(axis=2).mean() >= 0.99
