"""The array types that ranking speaks in. A row is one entry of a space."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
Mask = NDArray[np.bool_]
Rows = NDArray[np.integer[Any]]


def best(scores: Scores, count: int, above: float = 0.0) -> Rows:
    """The rows of the highest scores, best first; of equal ones, the later row first."""
    floor = above
    if len(scores) > 8 * count:
        # The count-th best of any sample is at most the true one, and a sample is quick to search.
        stride = max(1, int((len(scores) / count) ** 0.5))
        floor = np.partition(scores[::stride], -count)[-count]
    rows = (scores >= floor if floor > above else scores > above).nonzero()[0]
    found = scores[rows]
    if len(rows) > 4 * count:
        rows = rows[found >= np.partition(found, -count)[-count]]
        found = scores[rows]
    return rows[found.argsort(kind="stable")[: -count - 1 : -1]]
