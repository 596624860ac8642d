"""Whether a word that only ever starts a sentence is a name, which its capital cannot tell."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from wamp_py.errors import NotAvailable
from wamp_py.ports import Model, Vector

# The two ends of a scale, on which the model places any other word.
NAMES = "Maria John Ahmed Priya Chen Olga Dave Emma Kofi Luis Ben Yuki Lisbon Toronto Kenya Siemens"
OTHERS = """Table Rice Payment Licence Teacher Customers Everyone Grandad Buy Remember Likes
    Swimming Usually Friendly Tomorrow Garlic"""
LEAST = 0.55  # where the others' mean is 0, and the names' 1
MOST_JUDGED = 120  # in one call
MOST_REMEMBERED = 2000


class NameJudge:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._ends: Vector | None = None
        self._scores: dict[str, float] = {}

    async def names_among(self, words: Sequence[str]) -> set[str]:
        """Of the first few. While there is no model, only those judged before."""
        if len(self._scores) > MOST_REMEMBERED:
            self._scores = {}
        words, scores = words[:MOST_JUDGED], self._scores
        if (new := [word for word in words if word not in scores]) and not self._model.fault:
            with suppress(NotAvailable):
                scores |= zip(new, await self._scored(new), strict=True)
        return {word for word in words if scores.get(word, 0) > LEAST}

    async def _scored(self, words: Sequence[str]) -> list[float]:
        if self._ends is None:
            ends = [await self._embedded(each.split()) for each in (OTHERS, NAMES)]
            self._ends = np.stack(ends).mean(axis=1)
        start, scale = self._ends[0], self._ends[1] - self._ends[0]
        return list((await self._embedded(words) - start) @ scale / (scale @ scale))

    async def _embedded(self, words: Sequence[str]) -> Vector:
        return await self._model.embed([f"I know {word}" for word in words])
