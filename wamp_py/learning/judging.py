"""Settles, with the sentence model, the statements that the rules leave open.

A linear classifier is fitted to the examples' vectors, since nearness alone follows the subject
and cannot tell "I drink coffee" from "I spilled coffee". A second one gives the topic.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from wamp_py.learning import examples
from wamp_py.learning.statements import Statement
from wamp_py.ports import Model, Vector

TEXTS_AT_ONCE = 16
RIDGE = 1.0


class Judge:
    def __init__(self, model: Model) -> None:
        self._of_clauses = _Classifier(model, examples.LASTING, examples.PASSING, margin=0.0)
        self._of_nouns = _Classifier(
            model, examples.LASTING_THINGS, examples.PASSING_THINGS, margin=0.2
        )

    async def settle(self, statements: Sequence[Statement]) -> list[Statement]:
        """The same statements. Those still without a topic are passing. Raises NotAvailable."""
        unsettled = [each for each in statements if not each.topic]
        topics = await self._of_clauses.topics([e.text for e in unsettled if not e.mention])
        topics |= await self._of_nouns.topics([e.mention for e in unsettled if e.mention])
        return [
            each._replace(topic=each.topic or topics[each.mention or each.text])
            for each in statements
        ]


class _Classifier:
    def __init__(
        self, model: Model, lasting: Mapping[str, str], passing: str, margin: float
    ) -> None:
        self._model = model
        self._margin = margin
        self._topics = list(lasting)
        self._examples = [
            (topic, " ".join(text.split()))
            for topic, texts in (*lasting.items(), (None, passing))
            for text in texts.split(";")
        ]
        self._lasts = np.array([topic is not None for topic, _ in self._examples])
        self._vectors: Vector | None = None

    async def topics(self, texts: Sequence[str]) -> dict[str, str | None]:
        """None for a text that does not last."""
        if not (texts := list(dict.fromkeys(texts))):
            return {}
        if self._vectors is None:
            vectors = await embed_all(self._model, [text for _, text in self._examples])
            self._centre = vectors.mean(axis=0)
            self._vectors = self._centred(vectors)
            among = self._vectors @ self._vectors.T
            self._weights = _fit(among, np.where(self._lasts, 1.0, -1.0))
            of_topic = [[topic == each for each in self._topics] for topic, _ in self._examples]
            self._topic_weights = _fit(among, np.array(of_topic, np.float64))
        cosines = self._centred(await embed_all(self._model, texts)) @ self._vectors.T
        scores = cosines @ self._weights + (2 * self._lasts.mean() - 1)
        is_example = cosines.max(axis=1) > 0.99
        lasts = np.where(is_example, self._lasts[cosines.argmax(axis=1)], scores > self._margin)
        likeliest = (cosines @ self._topic_weights).argmax(axis=1)
        return {
            text: self._topics[at] if is_lasting else None
            for text, at, is_lasting in zip(texts, likeliest, lasts, strict=True)
        }

    def _centred(self, vectors: Vector) -> Vector:
        """Puts models whose vectors all point much the same way on one scale with the others."""
        moved = vectors - self._centre
        scaled: Vector = moved / (np.sqrt((moved * moved).sum(axis=1, keepdims=True)) + 1e-9)
        return scaled


async def embed_all(model: Model, texts: Sequence[str]) -> Vector:
    """A few at a time, so that a search need not wait for them all."""
    starts = range(0, len(texts), TEXTS_AT_ONCE)
    return np.vstack([await model.embed(texts[at : at + TEXTS_AT_ONCE]) for at in starts])


def _fit(cosines: Vector, labels: Vector) -> Vector:
    """Ridge regression: a weight for each example, or a row of them for a row of labels."""
    steadied = cosines + RIDGE * np.eye(len(labels))
    weights: Vector = np.linalg.solve(steadied, labels - labels.mean(axis=0))
    return weights
