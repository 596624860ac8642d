"""Recall on other people's data: `python -m benchmarks.recall_natively FOLDER`.

The folder has `notes/`, `longmemeval/tuning.jsonl.gz` and `locomo/`, as docs/performance.md says.
Each set is ranked by plain cosine, by a plain hybrid, and by recall without and with its reranker.
"""

import argparse
import asyncio
import math
import re
import time
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from statistics import mean

import numpy as np

from benchmarks import recall_sets
from benchmarks.recall_sets import is_found, share_found
from wamp_py.memory.call import Call
from wamp_py.memory.core import local_memory
from wamp_py.memory.limits import MAX_RESULTS
from wamp_py.memory.values.entry import NewEntry
from wamp_py.models import RERANKER
from wamp_py.native import reranker
from wamp_py.native.model import OnnxModel
from wamp_py.native.model_files import download
from wamp_py.testing import MemoryStorage

METHODS = ("Cosine", "Plain hybrid", "First pass", "Reranked")


class RememberingModel(OnnxModel):
    """Many of LongMemEval's stores share sessions, and every method needs the same vectors."""

    def __init__(self, source=None):
        super().__init__(source)
        self._encode = cache(self._encode)


class Plain:
    """The baselines: cosine, and the sum of cosine and BM25 as z-scores."""

    def __init__(self, texts, vectors):
        self._vectors, self._counts = vectors, [Counter(self._words(text)) for text in texts]
        self._holders = Counter(word for counts in self._counts for word in counts)
        lengths = np.array([counts.total() for counts in self._counts])
        self._damping = 1.2 * (0.25 + 0.75 * lengths / lengths.mean())

    def ranked(self, query, vector):
        cosines, keywords = self._vectors @ vector, np.zeros(len(self._counts))
        for word in set(self._words(query)) & self._holders.keys():
            holders, counts = self._holders[word], np.array([each[word] for each in self._counts])
            rarity = math.log(1 + (len(counts) - holders + 0.5) / (holders + 0.5))
            keywords += rarity * counts * 2.2 / (counts + self._damping)
        hybrid = sum((each - each.mean()) / (each.std() or 1) for each in (cosines, keywords))
        return [np.argsort(-each)[:MAX_RESULTS].tolist() for each in (cosines, hybrid)]

    @staticmethod
    def _words(text):
        return re.findall(r"\w+", text.lower())


def first(recall_set, question, rows):
    return is_found(question, rows[:1])


def top_ten(recall_set, question, rows):
    return share_found(question, rows[:10])


def five_sessions(recall_set, question, rows):
    sessions = list(dict.fromkeys(recall_set.texts[row].session for row in rows))[:5]
    kept = [row for row in rows if recall_set.texts[row].session in sessions]
    return share_found(question, kept) == 1


async def measure(model, sets, score, limit):
    """Lists by name: each method's scores, the times of recall, and which hits were marked."""
    found = defaultdict(list)
    for each in sets:
        memory, texts = local_memory(MemoryStorage(), model)[0], [text.text for text in each.texts]
        new = [NewEntry(t.text, t.tags, t.created, session=t.session) for t in each.texts]
        row_of = {e.id: row for row, e in enumerate(await memory.entries.record_many(Call(), new))}
        plain = Plain(texts, await model.embed(texts))
        for question in (asked for asked in each.questions if asked.answers):
            ranked = plain.ranked(question.query, (await model.embed([question.query]))[0])
            for name, second_pass in (
                ("First pass", None),
                ("Reranked", reranker.shared_reranker()),
            ):
                memory.recall.reranker, started = second_pass, time.perf_counter()
                hits = (await memory.recall(Call(), question.query, limit)).hits
                found[f"{name} ms"].append(1000 * (time.perf_counter() - started))
                ranked.append([row_of[hit.entry.id] for hit in hits])
            for name, rows in zip(METHODS, ranked, strict=True):
                found[name].append(score(each, question, rows))
            for hit, row in zip(hits, ranked[-1], strict=True):
                if not each.texts[row].session:
                    found["outdated" if each.is_outdated(row) else "current"].append(
                        bool(hit.newer)
                    )
    return found


def measures(folder):
    """By title: the sets, how a ranking is scored, and how many results are asked for."""
    own = {each.name: each for each in recall_sets.hard_notes("reporting")}
    notes = folder / "notes"
    return {
        "Preferences, first": (recall_sets.outside_notes(notes / "preferences.json"), first, 5),
        "Stated, first": (recall_sets.outside_notes(notes / "stated.json"), first, 5),
        "Updated, first": (recall_sets.updated_notes(notes / "updated.json"), first, 5),
        **{f"Ours: {name}, first": ([each], first, 5) for name, each in own.items()},
        "LoCoMo, recall@10": (recall_sets.locomo(folder / "locomo"), top_ten, 10),
        "LongMemEval-S, all in five sessions": (
            recall_sets.longmemeval(folder / "longmemeval/tuning.jsonl.gz"),
            five_sessions,
            MAX_RESULTS,
        ),
    }


async def report(folder, model, only=""):
    download(RERANKER)
    await reranker.shared_reranker().scores("loads", ["the model"])
    header = ["Set", "Questions", *METHODS, "Reranker, ms", "Outdated, marked", "Current, marked"]
    print("|", " | ".join(header), "|\n" + "| --- " * len(header) + "|")
    for title, (sets, score, limit) in measures(folder).items():
        if re.search(only, title):
            found = await measure(model, sets, score, limit)
            cells = [title, str(len(found["Cosine"])), *(f"{mean(found[m]):.3f}" for m in METHODS)]
            cells.append(f"{mean(found['Reranked ms']) - mean(found['First pass ms']):.0f}")
            cells += (f"{mean(found[k]):.1%}" if found[k] else "" for k in ("outdated", "current"))
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--model", help="as for `wamp-py build`")
    parser.add_argument("--only", default="", help="a pattern for the titles of the sets to run")
    args = parser.parse_args()
    asyncio.run(report(args.folder, RememberingModel(args.model), args.only))
