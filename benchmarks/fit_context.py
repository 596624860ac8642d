"""Fits the weights of `loop/relevance.py`: `python -m benchmarks.fit_context DATA`.

A logistic regression tells questions whose entry is among the hits from unrelated prompts, on the
tuning half. Its base is then moved until a fixed share of those get through.
"""

import argparse
import asyncio
import random
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks import context, recall_sets
from wamp_py.loop.context import NOTES, TURNS
from wamp_py.loop.relevance import Signs, signs
from wamp_py.memory.limits import MAX_QUERY_CHARACTERS
from wamp_py.native.backend.backend import Backend

# The share of unrelated prompts. Turns are on any subject, so theirs varies more between stores.
PAST_NOTES, PAST_TURNS = 0.04, 0.03
POOL = 700  # unrelated prompts, none of which `benchmarks.context` asks
REMARK = 20  # characters of a later message, such as "go on"
CHAT_STORES = 45
SMALL = 3, 12  # notes


def stores(folder, chats):
    """Each with how many unrelated prompts it is asked, and whether the base is set by it."""
    written = list(recall_sets.hard_notes("tuning"))
    yield from ((each, 160, True) for each in written)
    yield context.tasks(), 0, False
    for name in ("stated", "updated"):
        outside = recall_sets.outside_notes(folder / "notes" / f"{name}.json")
        yield from ((each, 500, True) for each in outside)
    for each in written:
        yield from ((_part(each, size), 20, False) for size in SMALL)
    texts = [text for each in written if "named" not in each.name for text in each.texts]
    yield written[0]._replace(name="all", texts=texts), 160, False
    unmeasured = islice(recall_sets.longmemeval(chats), context.CHAT_STORES, None)
    yield from ((each, 25, True) for each in islice(unmeasured, CHAT_STORES))


def _part(whole, size):
    answers = sorted({min(each.answers[0]) for each in whole.questions if each.answers})
    rows = random.Random(size).sample(answers, size)
    questions = [
        each._replace(answers=[{rows.index(row) for row in each.answers[0] if row in rows}])
        for each in whole.questions
        if each.answers
    ]
    texts = [whole.texts[row] for row in rows]
    return recall_sets.RecallSet(f"{whole.name}-{size}", texts, questions)


async def examples(backend, folder):
    """The signs of each search, whether its hits are wanted, and whether the base is set by it."""
    chats = next((folder / "longmemeval").glob("*.jsonl.gz"))
    measured = set(context.unrelated(chats))
    prompts = [each for each in recall_sets.real_prompts(chats) if each not in measured]
    prompts = random.Random(2).sample(prompts, POOL)
    # Without these two kinds, the fit would take any short prompt for a related one.
    remarks = [each for each in recall_sets.real_prompts(chats, 2) if len(each) <= REMARK]
    questions = {s.name: [q.query for q in s.questions] for s in recall_sets.hard_notes("tuning")}

    for each, count, sets_base in stores(folder, chats):
        call, ids = await context.filled(backend, each)
        section, said = TURNS if each.texts[0].session else NOTES, {t.text for t in each.texts}
        others = questions["household" if each.name.startswith("repositories") else "repositories"]
        short = remarks if each.name.startswith(("all", "team")) else remarks + others
        usual = random.Random(each.name).sample(prompts, count)
        strangers = [*usual, *random.Random(each.name).sample(short, min(count // 2, 80))]
        for question in [
            *(one for one in each.questions if any(one.answers)),
            *(recall_sets.Question(prompt, "", []) for prompt in strangers if prompt not in said),
        ]:
            query = question.query.strip()[-MAX_QUERY_CHARACTERS:]
            found = await backend.memory.recall(call, query, section.most, section.where)
            rows, is_related = [ids.index(h.entry.id) for h in found.hits], bool(question.answers)
            if rows and (not is_related or recall_sets.is_found(question, rows)):
                is_usual = sets_base and question.query in usual
                yield signs(found, query, len(ids)), is_related, is_usual


def fit(inputs, wanted, sets_base):
    weights = np.zeros(inputs.shape[1])
    ridge = np.diag(inputs.var(axis=0) + 1e-6)
    for _ in range(15):  # Newton's method
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + ridge
        weights -= np.linalg.solve(curvature, inputs.T @ (chances - wanted) + ridge @ weights)
    fitted, is_turn = Signs(*weights), Signs(*inputs.T).of_turns == 1
    notes, turns = (
        np.quantile((inputs @ weights)[kind & sets_base], 1 - share)
        for kind, share in ((~is_turn, PAST_NOTES), (is_turn, PAST_TURNS))
    )
    fitted = fitted._replace(of_turns=fitted.of_turns + notes - turns, base=fitted.base - notes)
    return Signs(*np.round(fitted, 2).tolist())


async def main(folder):
    async with await Backend.open(":memory:", reranker=False) as backend:
        found = [each async for each in examples(backend, folder)]
    inputs, wanted, sets_base = map(np.array, zip(*found, strict=True))
    print("WITH_COSINE =", fit(inputs, wanted, sets_base))
    inputs[:, Signs._fields.index("cosine")] = 0
    print("WITHOUT_COSINE =", fit(inputs, wanted, sets_base))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of outside sets")
    asyncio.run(main(parser.parse_args().data))
