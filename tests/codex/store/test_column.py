"""A column gives each serial its own vector, however they were added and removed."""

import numpy as np
import pytest

from wamp_py.codex.store.column import VectorColumn
from wamp_py.codex.store.matrices import factored, rounded
from wamp_py.codex.store.records import SEGMENT_SIZE


@pytest.mark.parametrize("rounded_share", [0, 0.999, 1])
@pytest.mark.parametrize("in_order", [True, False])
@pytest.mark.parametrize(("discarded", "asked"), [(0, 1), (0.2, 1), (0, 0.1), (0.2, 0.7)])
def test_bulk_methods_agree_with_a_plain_matrix(rounded_share, in_order, discarded, asked):
    chance = np.random.default_rng(0)
    matrix = chance.standard_normal((2 * SEGMENT_SIZE + 50, 4), np.float32)
    for row in np.flatnonzero(chance.random(len(matrix)) < rounded_share):
        matrix[row] = rounded(matrix[row])
    column, serials = VectorColumn(4), np.arange(len(matrix))
    column.add_segment(serials[100:600], *factored(matrix[100:600].copy()))
    later = serials[600:] if in_order else chance.permutation([*serials[:100], *serials[600:]])
    for serial in later.tolist():
        column.add(serial, matrix[serial])
    for serial in serials[chance.random(len(serials)) < discarded].tolist():
        column.discard(serial)

    wanted = np.array([each for each in serials if each in column and chance.random() < asked])
    np.testing.assert_array_equal(column.take(wanted), matrix[wanted])
    np.testing.assert_allclose(column.dot(matrix[0], wanted), matrix[wanted] @ matrix[0], atol=1e-5)
    lengths = np.square(matrix[wanted]).sum(axis=1)
    np.testing.assert_allclose(column.squared_lengths(wanted), lengths, rtol=1e-5)
