"""Joins the signals into one relevance between 0 and 1."""

import numpy as np

from wamp_py.ranking.arrays import Scores


def relevance(evidence: Scores) -> Scores:
    return np.asarray(1 / (1 + np.exp(-5 * (evidence - 0.4))), np.float32)
