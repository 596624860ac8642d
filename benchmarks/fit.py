"""Fits the ranking's weights for a model: `python -m benchmarks.fit [--model NAME] [--locomo DIR]`.

It prints them for the model's `wamp-model.json`. It asks no question of the reporting half.
"""

import argparse
import asyncio
import json
from datetime import datetime
from itertools import combinations
from typing import NamedTuple

import numpy as np

from benchmarks import recall_sets
from wamp_py.language.words import latin_share
from wamp_py.memory.search.embedding import embed
from wamp_py.memory.search.index import SpaceIndex
from wamp_py.memory.search.scoring import RULED_OUT, Query, gather, score, shortlist, with_updates
from wamp_py.memory.values.entry import Entry
from wamp_py.models import description_of
from wamp_py.native.model import OnnxModel
from wamp_py.ranking.arrays import best
from wamp_py.ranking.changes import signs
from wamp_py.ranking.fusion import Clues
from wamp_py.ranking.meaning import centre_of
from wamp_py.ranking.question import understand
from wamp_py.ranking.shortlist import RELATED_COSINE, SHORTLIST
from wamp_py.ranking.weights import ChangeWeights, Weights

# How sharply a difference in evidence turns into a preference. Fixing it fixes the scale.
SHARPNESS = 10
NO_ANSWER = 0.49  # the evidence of "no entry answers this", which competes with the entries
STEPS = (0.08, 0.04, 0.02, 0.01)
# The sets are small, so the fit starts from plain guesses and pays for straying from them.
SHRINKAGE = 0.6
GUESSES = Weights(
    keywords=0.42,
    all_words=0.1,
    in_period=0.45,
    in_episode=0.55,
    lacks_name=0.25,
    best_lacks_name=0.3,
    best_has_only_names=0.2,
    lacks_trait=0.05,
    not_now=0.02,
    not_latest=0.3,
    not_earliest=0.3,
    not_earlier=0.1,
    repeats=0.4,
    turn=-0.3,
    turn_own=0.35,
    turn_question_before=0.3,
    turn_reply=0.05,
    turn_goes_on=0.1,
    turn_first_mention=0.2,
    turn_best_nearby=0.5,
    turn_best_nearby_in_list=0.25,
    turn_words_nearby=0.35,
    turn_other_speaker=0.35,
    turn_length=0.05,
    turn_opens=0.05,
    turn_asks=-0.05,
    turn_of_self=0.05,
    turn_has_name=0.05,
    turn_tells_time=0.05,
    turn_wanted_time=0.3,
    turn_wanted_name=0.1,
    turn_in_period=0.55,
)


class Case(NamedTuple):
    index: SpaceIndex
    texts: list[str]
    clues: Clues
    answers: list[set[int]]


async def index_of(model, texts):
    embeddings = await embed(model, [each.text for each in texts])
    entries = (
        Entry(
            id=f"{row:06}",
            space="",
            text=each.text,
            created=each.created,
            updated=each.created,
            tags=each.tags,
            session=each.session,
            position=sum(earlier.session == each.session for earlier in texts[:row]),
            embedding=embedding,
        )
        for row, (each, embedding) in enumerate(zip(texts, embeddings, strict=True))
    )
    return SpaceIndex.of(model, entries)


async def cases_of(model, sets):
    cases, reads_all = [], description_of(model).languages != "english"
    for each in sets:
        index, texts = await index_of(model, each.texts), [text.text for text in each.texts]
        for asked in each.questions:
            if asked.kind != "translation" or reads_all:
                question = understand(asked.query, datetime.now().astimezone())
                (embedding,) = await embed(model, [question.topic])
                trust = 1 if reads_all else max(0.15, latin_share(question.topic))
                query = Query(question, embedding.vector, trust)
                clues = gather(index, query, index.cosines(embedding.vector))
                cases.append(Case(index, texts, clues, asked.answers))
    return cases


def note_loss(case, weights, change_weights):
    """How unlikely the right answer is, if one of the entries or "none" is picked by its score."""
    evidence = score(case.index, case.clues, case.index.columns["live"], weights)
    rows = with_updates(case.index, evidence, best(evidence, SHORTLIST, above=RULED_OUT))
    candidates = shortlist(case.index, case.clues, evidence, rows, weights)
    texts = dict(enumerate(case.texts[row] for row in rows))
    ranked = candidates.ranked(candidates.odds(candidates.pairs(1), texts, change_weights))
    odds = {rows[each.place]: np.exp(SHARPNESS * each.evidence) for each in ranked}
    none, total = np.exp(SHARPNESS * NO_ANSWER), sum(odds.values())
    if not case.answers:
        return -np.log(none / (none + total) + 0.01)
    items = [max(odds.get(row, 0) for row in item) for item in case.answers]
    right = np.mean(np.log(np.array(items) / (none + total) + 0.01))
    return -right if case.clues.question.is_list else -np.log(sum(items) / (none + total) + 0.01)


def turn_loss(case, weights):
    evidence = SHARPNESS * score(case.index, case.clues, case.index.columns["live"], weights)
    right = [row for item in case.answers for row in item]
    chances = np.exp(evidence[right]) / np.exp(evidence).sum()
    # About the share of them that would miss the top ten.
    missed = 1 / (1 + np.exp(evidence[right] - np.partition(evidence, -10)[-10]))
    return 4 * missed.mean() - 0.5 * np.log(chances + 0.002).mean()


def descend(start, names, loss):
    """Moves one weight at a time for as long as that helps, in ever smaller steps.

    A weight keeps its sign, which is the idea behind its signal.
    """

    def cost(weights):
        return loss(weights) + SHRINKAGE * np.square(np.subtract(weights, start)).sum()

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


async def change_examples(model):
    """The signs of pairs of notes, and whether the newer one changes the older."""
    examples, reported = [], recall_sets.reported_facts()
    for each in [*recall_sets.hard_notes("tuning"), recall_sets.simple_notes()]:
        vectors = (await index_of(model, each.texts)).centred_vectors(np.arange(len(each.texts)))
        rows = [
            row for row, text in enumerate(each.texts) if (each.name, text.fact) not in reported
        ]
        for old, new in combinations(sorted(rows, key=lambda row: each.texts[row].created), 2):
            if (cosine := float(vectors[old] @ vectors[new])) > RELATED_COSINE:
                older, newer = each.texts[old], each.texts[new]
                is_change = older.fact is not None and older.fact == newer.fact
                examples.append((signs(older.text, newer.text, cosine), is_change))
    written = json.loads((recall_sets.DATA / "changes.json").read_text(encoding="utf-8"))
    pairs = written["changed"] + written["unchanged"]
    embeddings = await embed(model, [text for pair in pairs for text in pair])
    vectors = np.array([each.vector for each in embeddings])
    vectors -= centre_of(vectors, len(vectors))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    for at, pair in enumerate(pairs):
        cosine = float(vectors[2 * at] @ vectors[2 * at + 1])
        examples.append((signs(*pair, cosine), at < len(written["changed"])))
    return [example for example in examples if example[0]]


def fit_changes(examples):
    """Logistic regression, by Newton's method."""
    found, is_change = (np.array(column, float) for column in zip(*examples, strict=True))
    weights = np.zeros(found.shape[1])
    penalty = np.diag([0, 0.02] + [0.2] * (len(weights) - 2))
    for _ in range(20):
        chance = 1 / (1 + np.exp(-found @ weights))
        curvature = (found.T * (chance * (1 - chance))) @ found + penalty
        weights -= np.linalg.solve(curvature, found.T @ (chance - is_change) + penalty @ weights)
    return ChangeWeights(*weights.round(1).tolist())


def mixed(conversations, notes):
    """Spaces that hold a conversation and notes, asked about each as often."""
    for talk, written in zip(conversations, notes, strict=False):
        asked = [each for each in written.questions if each.answers]
        shifted = [
            each._replace(answers=[{row + len(written.texts) for row in a} for a in each.answers])
            for each in talk.questions[: len(asked)]
        ]
        yield written._replace(texts=written.texts + talk.texts, questions=asked + shifted)


async def fit(model, locomo):
    weights = GUESSES
    change_weights = fit_changes(await change_examples(model))
    of_turns = [name for name in weights._fields if name.startswith("turn_")]
    of_notes = [name for name in weights._fields if not name.startswith("turn")]
    notes = await cases_of(model, [*recall_sets.hard_notes("tuning"), recall_sets.simple_notes()])
    weights = descend(
        weights, of_notes, lambda w: np.mean([note_loss(c, w, change_weights) for c in notes])
    )
    if locomo:
        conversations = list(recall_sets.locomo(locomo))
        turns = await cases_of(model, conversations)
        weights = descend(weights, of_turns, lambda w: np.mean([turn_loss(c, w) for c in turns]))
        both = await cases_of(model, mixed(conversations, recall_sets.hard_notes("tuning")))
        weights = descend(
            weights, ["turn"], lambda w: np.mean([note_loss(c, w, change_weights) for c in both])
        )
    return weights, change_weights


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="as for `wamp-py build`")
    parser.add_argument("--locomo", help="without it, the weights of turns stay guesses")
    args = parser.parse_args()
    weights, change_weights = asyncio.run(fit(OnnxModel(args.model), args.locomo))
    fitted = {"weights": weights._asdict(), "change_weights": change_weights._asdict()}
    print(json.dumps(fitted, indent=2))


if __name__ == "__main__":
    main()
