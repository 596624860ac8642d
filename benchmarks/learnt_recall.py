"""What facts add to the recall of their turns: `python -m benchmarks.learnt_recall LOCOMO`.

It runs natively. Each speaker counts as the person, and only turns are returned and scored.
"""

import argparse
import asyncio
import json
import re
from pathlib import Path
from statistics import mean

from benchmarks.recall_sets import locomo, share_found
from wamp_py.learning.judging import facts_in
from wamp_py.memory.call import Call
from wamp_py.memory.core import local_memory
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.values.entry import NewEntry
from wamp_py.native.model import OnnxModel
from wamp_py.testing import MemoryStorage
from wamp_py.tools.profile import TAG


async def by_rules(recall_set, model):
    """Each fact with the rows of its turns. It names its speaker, as the questions do."""
    facts = []
    for row, turn in enumerate(recall_set.texts):
        speaker, _, said = turn.text.partition(": ")
        (found,) = await facts_in([said], model)
        facts += [(f"{speaker}: {each.text}", [row]) for each in found]
    return facts


def observations(path):
    """The facts that the set's authors had a language model write."""
    data = json.loads(path.read_text("utf-8"))
    sessions = data.get("conversation", data).items()
    turns = [turn for name, some in sessions if re.fullmatch(r"session_\d+", name) for turn in some]
    row_of = {turn["dia_id"]: row for row, turn in enumerate(turns)}
    noted = (each for name, each in data.get("observation", data).items() if "observation" in name)
    facts = [
        (text, [row_of[id_] for id_ in re.findall(r"D\d+:\d+", str(cited)) if id_ in row_of])
        for speakers in noted
        for some in speakers.values()
        for text, cited in some
    ]
    return [(text, rows) for text, rows in facts if rows]


async def scores(recall_set, methods, model):
    """By method, each question's share of its evidence turns among the first ten."""
    memory, call = local_memory(MemoryStorage(), model)[0], Call()
    await memory.open()
    new = [NewEntry(e.text, created=e.created, session=e.session) for e in recall_set.texts]
    turns = await memory.entries.record_many(call, new)
    row_of, found = {turn.id: row for row, turn in enumerate(turns)}, {}
    for method, facts in methods.items():
        new = [
            NewEntry(
                text,
                [TAG],
                turns[rows[-1]].created,
                metadata={"sources": [turns[row].id for row in rows]},
            )
            for text, rows in facts
        ]
        stored = await memory.entries.record_many(call, new)
        found[method] = []
        for question in recall_set.questions:
            hits, *_ = await memory.recall(call, question.query, 10, Criteria(turns=True))
            found[method].append(share_found(question, [row_of[hit.entry.id] for hit in hits]))
        await memory.forget.many(call, [fact.id for fact in stored])
    return found


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo", type=Path, help="a folder of conversations, one to a file")
    folder, model, totals = parser.parse_args().locomo, OnnxModel(), {}
    for path, recall_set in zip(sorted(folder.glob("*.json")), locomo(folder), strict=True):
        methods = {
            "None": [],
            "By rules": await by_rules(recall_set, model),
            "The set's observations": observations(path),
        }
        for method, shares in (await scores(recall_set, methods, model)).items():
            totals.setdefault(method, []).extend(shares)
    print("| Facts | Recall@10 |\n| --- | --- |")
    for method, shares in totals.items():
        print(f"| {method} | {mean(shares):.3f} |")


if __name__ == "__main__":
    asyncio.run(main())
