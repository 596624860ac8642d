"""Judges which of a message's statements are facts worth keeping, and gives each its topic.

The judge is a linear classifier, which `benchmarks/fit_learning.py` fits. It reads a statement's
words, and its vector too if there are weights for the store's sentence model.
"""

import math
import zlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wamp_py.language.own_words import LONG_MESSAGE
from wamp_py.language.patterns import phrases
from wamp_py.learning.matching import plain_words
from wamp_py.learning.statements import is_mention, statements
from wamp_py.ports import Model, Vector
from wamp_py.tools.profile import TOPICS

BUCKETS = 8192  # of words and pairs of words
WORDS_ALONE = "words"
VECTOR_SCALE = 5
STEP = 0.02
"""A file of weights is a table of signed bytes, in these steps of log-odds. Its rows are the
buckets and then the dimensions of a vector. Its columns are for being a fact, then the topics."""
TEXTS_AT_ONCE = 16
USUAL_MESSAGE = 200  # characters

# In log-odds, chosen on the tuning halves of benchmarks/learning.py.
LEAST_ODDS = 0.0
HOPELESS = -4.0  # by its words, so that it is not embedded
IN_SMALL_TALK = 2.0
IN_A_LONG_MESSAGE = -1.0
OF_ANOTHER_SUBJECT = -1.0

# An exclamation, or a question about the listener that is not "can you…?".
_SMALL_TALK = phrases(r"!|(?<!can )(?<!could )(?<!would )(?<!will )\byour?\b[^.!?\n]{0,80}\?")


class Fact(NamedTuple):
    text: str
    topic: str


async def facts_in(
    messages: Sequence[str], model: Model | None, odds: float = 0
) -> list[list[Fact]]:
    """For each message, with these log-odds in favour. Raises NotAvailable, if given a model."""
    said = [(at, text) for at, message in enumerate(messages) for text in statements(message)]
    scores = np.zeros((len(said), 1 + len(TOPICS)), np.float32)
    for row, (_, text) in enumerate(said):
        scores[row] = _by_words(text, WORDS_ALONE)
    setting = np.array([odds + _setting(text, messages[at]) for at, text in said])
    if model and knows(model):
        rows = np.flatnonzero(scores[:, 0] + setting > HOPELESS).tolist()
        vectors = VECTOR_SCALE * await embed_all(model, [said[row][1] for row in rows])
        for row, by_vector in zip(rows, vectors @ _weights(model.id)[BUCKETS:], strict=True):
            scores[row] = by_vector + _by_words(said[row][1], model.id)
    facts: list[list[Fact]] = [[] for _ in messages]
    for (at, text), score, prior in zip(said, scores, setting, strict=True):
        if score[0] + prior > LEAST_ODDS:
            facts[at].append(Fact(text, TOPICS[int(score[1:].argmax())]))
    return [_fullest(*pair) for pair in zip(facts, messages, strict=True)]


def knows(model: Model) -> bool:
    """Whether there are weights for its vectors."""
    return model.id in _fitted()


def features(text: str) -> dict[int, float]:
    """The value of each bucket that it fills. Its opening counts the same at any length."""
    words = ["0" if word.isdigit() else word for word in plain_words(text)]
    grams = {*words, *map(" ".join, pairwise([*words, "$"]))}
    values = dict.fromkeys(sorted(grams), math.sqrt(15 / max(1, len(grams))))
    values |= {"^" + " ".join(words[:length]): 1.0 for length in range(4)}
    values |= {f"^^{word}": 1.0 for word in words[1:5]}
    return {zlib.crc32(gram.encode(errors="replace")) % BUCKETS: it for gram, it in values.items()}


async def embed_all(model: Model, texts: Sequence[str]) -> Vector:
    """A few at a time, so that a search need not wait for them all."""
    vectors = np.zeros((len(texts), model.dimensions), np.float32)
    for at in range(0, len(texts), TEXTS_AT_ONCE):
        vectors[at : at + TEXTS_AT_ONCE] = await model.embed(texts[at : at + TEXTS_AT_ONCE])
    return vectors


def _by_words(text: str, weights: str) -> Vector:
    values = features(text)
    scores: Vector = np.array([*values.values()], np.float32) @ _weights(weights)[list(values)]
    return scores


def _setting(statement: str, message: str) -> float:
    """In small talk, "I" is about the person's life. In a long message it is about a task."""
    length = 1 if "\n" in message.strip() else math.log2(max(1, len(message) / USUAL_MESSAGE))
    return (
        IN_SMALL_TALK * bool(_SMALL_TALK.search(message, 0, LONG_MESSAGE))
        + IN_A_LONG_MESSAGE * min(1, length)
        + OF_ANOTHER_SUBJECT * {"i", "my", "we", "our"}.isdisjoint(plain_words(statement)[:2])
    )


def _fullest(facts: list[Fact], message: str) -> list[Fact]:
    """Without a first clause beside its sentence, or "I have a dog" beside "My dog is a pug"."""

    def is_in_another(text: str) -> bool:
        part = text.split()[-1] if is_mention(text, message) else text
        return any(part in other for other, _ in facts if other != text)

    return [fact for fact in facts if not is_in_another(fact.text)]


@cache
def _fitted() -> set[str]:
    return {file.name.removesuffix(".bin") for file in (files(__package__) / "weights").iterdir()}


@cache
def _weights(name: str) -> Vector:
    table = np.frombuffer((files(__package__) / "weights" / f"{name}.bin").read_bytes(), np.int8)
    return table.reshape(-1, 1 + len(TOPICS)) * np.float32(STEP)
