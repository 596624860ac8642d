"""Fits the weights by which facts are judged: `python -m benchmarks.fit_learning DATA`.

The examples are our own, and the labelled statements in the tuning part of LongMemEval.
"""

import argparse
import asyncio
from pathlib import Path

import numpy as np

from benchmarks import learning_sets as sets
from wamp_py.learning import judging
from wamp_py.learning.statements import statements
from wamp_py.models import NAMED_MODELS
from wamp_py.native.model import OnnxModel
from wamp_py.tools.profile import TOPICS

OWN_EXAMPLE = 2  # how much one counts
RIDGE = 2
ROUNDS = 200


def examples(folder):
    """Each statement with its label and how much it counts."""
    labels, chats = sets.labels(), sets.chats(folder, "tuning").values()
    said = dict.fromkeys(text for chat in chats for message in chat for text in statements(message))
    return [
        *((text, labels[sets.key_of(text)], 1) for text in said if sets.key_of(text) in labels),
        *((text, label, OWN_EXAMPLE) for text, label in sets.sections("examples.txt")),
    ]


def fit(inputs, wanted, counts):
    """Logistic regression by accelerated gradient descent. `wanted` has a column for each class."""
    direction = np.ones(inputs.shape[1], np.float32)
    for _ in range(10):
        direction = (counts * (inputs @ direction)) @ inputs
        direction /= (steepness := np.linalg.norm(direction))
    weights = ahead = np.zeros((inputs.shape[1], wanted.shape[1]), np.float32)
    for done in range(ROUNDS):
        odds = np.exp(inputs @ ahead)
        chances = odds / (odds.sum(axis=1, keepdims=True) if wanted.shape[1] > 1 else 1 + odds)
        slope = inputs.T @ (counts[:, None] * (chances - wanted)) + RIDGE * ahead
        weights, before = ahead - slope / (steepness / 3 + RIDGE), weights
        ahead = weights + done / (done + 3) * (weights - before)
    return weights


def table(given, vectors):
    """As `judging` reads it."""
    inputs = np.zeros((len(given), judging.BUCKETS), np.float32)
    for row, (text, _, _) in zip(inputs, given, strict=True):
        values = judging.features(text)
        row[list(values)] = list(values.values())
    inputs = np.hstack([inputs, judging.VECTOR_SCALE * vectors])
    counts = np.array([count for _, _, count in given], np.float32)
    lasts = np.array([[{"passing": 0, "doubtful": 0.5}.get(label, 1)] for _, label, _ in given])
    topics = np.array([[label == topic for topic in TOPICS] for _, label, _ in given], np.float32)
    facts = topics.any(axis=1)
    of_topics = fit(inputs[facts], topics[facts], counts[facts])
    weights = np.hstack([fit(inputs, lasts.astype(np.float32), counts), of_topics])
    return np.rint(weights / judging.STEP).clip(-127, 127).astype(np.int8)


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of outside sets")
    given = examples(parser.parse_args().data)
    vectors = {judging.WORDS_ALONE: np.zeros((len(given), 0), np.float32)}
    for model in map(OnnxModel, NAMED_MODELS):
        vectors[model.id] = await model.embed([text for text, _, _ in given])
    for name, matrix in vectors.items():
        path = Path(judging.__file__).parent / "weights" / f"{name}.bin"
        path.write_bytes(table(given, matrix).tobytes())


if __name__ == "__main__":
    asyncio.run(main())
