"""Cosines taken around a space's mean vector.

What all of a space's entries have in common says nothing about which one is wanted. Only dot
products are needed, so the stored vectors are never shifted.
"""

import numpy as np

from wamp_py.ports import Vector
from wamp_py.ranking.arrays import Scores

# The mean of a few entries is mostly those entries, so a small space is centred only partly.
PRIOR_ENTRIES = 50


def centre_of(sample: Vector, population: int) -> Vector:
    centre: Vector = sample.mean(axis=0) * np.float32(population / (population + PRIOR_ENTRIES))
    return centre


def centred_scales(with_centre: Scores, centre: Vector) -> Scores:
    """One over the length of each unit vector once it is centred. No query changes these."""
    scales: Scores = 1 / np.sqrt(np.abs(1 + float(centre @ centre) - 2 * with_centre) + 1e-6)
    return scales


def centred_cosines(
    with_query: Scores,
    with_centre: Scores,
    query: Vector,
    centre: Vector,
    scales: Scores | None = None,
) -> Scores:
    """From unit vectors' dot products with the query and with the centre."""
    centre_squared, query_on_centre = float(centre @ centre), float(query @ centre)
    cosines = with_query - with_centre
    cosines += centre_squared - query_on_centre
    cosines *= centred_scales(with_centre, centre) if scales is None else scales
    cosines *= (abs(1 - 2 * query_on_centre + centre_squared) + 1e-6) ** -0.5
    return cosines
