"""Fits the ranking's weights for a model: `python -m benchmarks.fit [--model NAME]`.

It prints them for the model's `wamp-model.json`. It uses nothing of the reporting half.
"""

import argparse
import asyncio
import json
from collections import Counter
from datetime import datetime
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import recall_sets
from wamp_py.language.replacing import RELATED_COSINE, Signs, signs
from wamp_py.language.words import latin_share
from wamp_py.memory.index.space_index import SpaceIndex
from wamp_py.memory.search.embedding import embed, embed_query
from wamp_py.memory.search.rivals import Judge
from wamp_py.memory.search.scoring import Query, gather, score
from wamp_py.memory.values.entry import Entry
from wamp_py.models import description_of
from wamp_py.native.model import OnnxModel
from wamp_py.ranking.fusion import Clues
from wamp_py.ranking.meaning import centre_of
from wamp_py.ranking.question import understand
from wamp_py.ranking.shortlist import holdings, loss_for_names
from wamp_py.ranking.weights import Weights

# How sharply a difference in evidence turns into a preference. Fixing it fixes the scale.
SHARPNESS = 12
STEPS = (0.08, 0.04, 0.02, 0.01)
# The sets are small, so the fit pays for straying from the default model's weights.
SHRINKAGE = 0.6


class Case(NamedTuple):
    index: SpaceIndex
    clues: Clues
    holds: np.ndarray
    answers: list[set[int]]


async def index_of(model, texts):
    embeddings, turns, entries = await embed(model, [each.text for each in texts]), Counter(), []
    for row, (each, embedding) in enumerate(zip(texts, embeddings, strict=True)):
        said = {"text": each.text, "session": each.session, "position": turns[each.session]}
        when = {"created": each.created, "updated": each.created}
        entries.append(
            Entry(id=f"{row:06}", space="", tags=each.tags, embedding=embedding, **said, **when)
        )
        turns[each.session] += 1
    return SpaceIndex.of(model, entries)


async def cases_of(model, sets):
    cases, reads_all = [], description_of(model).languages != "english"
    for each in sets:
        index = await index_of(model, each.texts)
        for asked in each.questions:
            if asked.answers and (asked.kind != "translation" or reads_all):
                question = understand(asked.query, datetime.now().astimezone())
                vector = await embed_query(model, question.topic)
                trust = 1 if reads_all else max(0.15, latin_share(question.topic))
                clues = gather(index, Query(question, vector, trust), index.cosines(vector))
                holds = holdings(clues.matches, np.arange(len(each.texts)))
                cases.append(Case(index, clues, holds, asked.answers))
    return cases


def loss(case, weights):
    """How unlikely each item of the answer is, if entries are picked by their evidence."""
    columns = case.index.columns
    evidence = score(case.index, case.clues, columns["live"], weights)
    evidence -= loss_for_names(case.clues.matches, case.holds, columns["session"] != 0, weights)
    odds = np.exp(SHARPNESS * (evidence - evidence.max()))
    wrong = np.delete(odds, list(set().union(*case.answers))).sum()
    right = np.array([odds[list(item)].sum() for item in case.answers])
    return -np.log(right / (right + wrong) + 0.01).mean()


def descend(start, names, cases):
    """Moves one weight at a time for as long as that helps, in ever smaller steps.

    A weight keeps its sign, which is the idea behind its signal.
    """

    def cost(weights):
        straying = np.square(np.subtract(weights, start)).sum()
        return np.mean([loss(case, weights) for case in cases]) + SHRINKAGE * straying

    weights, lowest = start, cost(start)
    for step in STEPS:
        for name in names:
            for move in (step, -step):
                while True:
                    moved = weights._replace(**{name: round(getattr(weights, name) + move, 2)})
                    turns_sign = getattr(moved, name) * getattr(start, name) < 0
                    if turns_sign or (found := cost(moved)) >= lowest:
                        break
                    weights, lowest = moved, found
    return weights


async def change_examples(model, sets):
    """The signs of pairs of notes, and whether the newer one replaces the older."""
    examples = []
    for each in sets:
        index, rows = await index_of(model, each.texts), range(len(each.texts))
        vectors, is_common = index.centred_vectors(np.array(rows)), Judge(index, Signs()).is_common
        for old, new in combinations(sorted(rows, key=lambda row: each.texts[row].created), 2):
            if (cosine := float(vectors[old] @ vectors[new])) > RELATED_COSINE:
                older, newer = each.texts[old], each.texts[new]
                is_change = older.fact is not None and older.fact == newer.fact
                examples.append((signs(older.text, newer.text, cosine, is_common), is_change))
    written = json.loads((recall_sets.DATA / "changes.json").read_text(encoding="utf-8"))
    pairs = written["changed"] + written["unchanged"]
    embeddings = await embed(model, [text for pair in pairs for text in pair])
    vectors = np.array([each.vector for each in embeddings])
    vectors -= centre_of(vectors, len(vectors))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    for at, pair in enumerate(pairs):
        cosine = float(vectors[2 * at] @ vectors[2 * at + 1])
        examples.append((signs(*pair, cosine, lambda stem: False), at < len(written["changed"])))
    return [
        ([found.get(sign, 0) for sign in Signs._fields], is_change)
        for found, is_change in examples
        if found
    ]


def fit_changes(examples):
    """Logistic regression, by Newton's method."""
    found, is_change = (np.array(column, float) for column in zip(*examples, strict=True))
    weights = np.zeros(found.shape[1])
    penalty = np.diag([0, 0.02] + [0.3] * (len(weights) - 2))
    for _ in range(20):
        chance = 1 / (1 + np.exp(-found @ weights))
        curvature = (found.T * (chance * (1 - chance))) @ found + penalty
        weights -= np.linalg.solve(curvature, found.T @ (chance - is_change) + penalty @ weights)
    return Signs(*weights.round(1).tolist())


async def fit(model, locomo, notes):
    sets = [*recall_sets.hard_notes("tuning"), recall_sets.simple_notes()]
    if notes:
        sets += recall_sets.outside_notes(notes / "stated.json")
        sets += recall_sets.updated_notes(notes / "updated.json")
    of_turns = [name for name in Weights._fields if name.startswith("turn_")]
    of_notes = [name for name in Weights._fields if name not in of_turns]
    weights = descend(Weights(), of_notes, await cases_of(model, sets))
    if locomo:
        weights = descend(weights, of_turns, await cases_of(model, recall_sets.locomo(locomo)))
    return weights, fit_changes(await change_examples(model, sets))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="as for `wamp-py build`")
    parser.add_argument("--locomo", help="without it, the weights of turns stay as they are")
    parser.add_argument("--notes", type=Path, help="a folder with stated.json and updated.json")
    args = parser.parse_args()
    weights, change_weights = asyncio.run(fit(OnnxModel(args.model), args.locomo, args.notes))
    fitted = {"weights": weights._asdict(), "change_weights": change_weights._asdict()}
    print(json.dumps(fitted, indent=2))


if __name__ == "__main__":
    main()
