"""What the page's coarser weights do to recall: `python -m benchmarks.rounding FOLDER`.

The folder is that of `recall_natively`. Each set is stored and asked with the published weights,
with the page's, and with both, as in a store that syncs between a page and a native program.
"""

import argparse
import asyncio
import re
import shutil
import zlib
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.recall_natively import RememberingModel, measures
from wamp_py.builder.model import read_model
from wamp_py.memory.call import Call
from wamp_py.memory.core import local_memory
from wamp_py.memory.values.entry import NewEntry
from wamp_py.native.model_files import DEFAULT_MODEL, find_file
from wamp_py.testing import MemoryStorage


class OneOf:
    """The default model, as a store sees it. Each text goes to one of `models`, by its hash."""

    def __init__(self, published):
        self.id, self.dimensions = published.id, published.dimensions
        self.description, self.fault = published.description, None
        self.unavailable = published.unavailable
        self.models = [published]

    async def embed(self, texts):
        chosen = [self.models[zlib.crc32(text.encode()) % len(self.models)] for text in texts]
        pairs = zip(chosen, texts, strict=True)
        return np.concatenate([await model.embed([text]) for model, text in pairs])


async def scores(model, stored_with, asked_with, sets, score, limit):
    found = []
    for each in sets:
        memory, model.models = local_memory(MemoryStorage(), model)[0], stored_with
        new = [NewEntry(t.text, t.tags, t.created, session=t.session) for t in each.texts]
        row_of = {e.id: row for row, e in enumerate(await memory.entries.record_many(Call(), new))}
        model.models = asked_with
        for question in (asked for asked in each.questions if asked.answers):
            hits = (await memory.recall(Call(), question.query, limit)).hits
            found.append(score(each, question, [row_of[hit.entry.id] for hit in hits]))
    return found


async def report(folder, page, only):
    published = RememberingModel()
    ways = {
        "Published": ([published], [published]),
        "The page's": ([page], [page]),
        "Stored natively, asked in a page": ([published], [page]),
        "Stored by both, asked natively": ([published, page], [published]),
    }
    print("| Set | Questions |", " | ".join(ways), "|\n" + "| --- " * (len(ways) + 2) + "|")
    for title, (sets, score, limit) in measures(folder).items():
        if re.search(only, title):
            asked = list(sets), score, limit
            found = [await scores(OneOf(published), *way, *asked) for way in ways.values()]
            cells = [title, str(len(found[0])), *(f"{mean(each):.3f}" for each in found)]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="a pattern for the titles of the sets to run")
    args = parser.parse_args()
    with TemporaryDirectory() as model_folder:
        Path(model_folder, "model.onnx").write_bytes(read_model(DEFAULT_MODEL).weights)
        shutil.copy(find_file(DEFAULT_MODEL, ["tokenizer.json"]), model_folder)
        asyncio.run(report(args.folder, RememberingModel(model_folder), args.only))
