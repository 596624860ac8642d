"""What `context` holds and leaves out: `python -m benchmarks.context FOLDER [NOTES.json ...]`.

FOLDER has `notes/` and `longmemeval/`. More notes files, such as an engineer's, may follow it.
"""

import argparse
import asyncio
import json
import random
import time
from itertools import islice
from pathlib import Path
from statistics import mean

from benchmarks import recall_sets
from wamp_py.app import loop
from wamp_py.loop.context import PINNED, PROFILE
from wamp_py.loop.tokens import estimated_tokens
from wamp_py.memory.call import Call
from wamp_py.memory.values.entry import NewEntry
from wamp_py.native.backend.backend import Backend
from wamp_py.tools import profile

PROMPTS = 200  # unrelated ones, for each kind of store
CHAT_STORES = 12
ENGINEERS = ("repositories", "engineer")


def unrelated(chats):
    return random.Random(1).sample(recall_sets.real_prompts(chats), PROMPTS)


def tasks():
    """An engineer's notes, with requests to a coding agent in place of questions."""
    notes = json.loads((recall_sets.DATA / "hard_notes/repositories.json").read_bytes())["notes"]
    row_of = {note["id"]: row for row, note in enumerate(notes)}
    questions = [
        recall_sets.Question(each["query"], "task", [{row_of[note] for note in each["notes"]}])
        for each in json.loads((recall_sets.DATA / "tasks.json").read_bytes())["tasks"]
    ]
    store = next(each for each in recall_sets.hard_notes("tuning") if each.name == "repositories")
    return store._replace(name="tasks", questions=questions)


async def filled(backend, recall_set, tags=()):
    """The call for a space that holds the set, and the ids of its rows."""
    call = Call(space=recall_set.name)
    drafts = [NewEntry(t.text, tags, t.created, session=t.session) for t in recall_set.texts]
    return call, [entry.id for entry in await backend.memory.entries.record_many(call, drafts)]


async def measure(backend, name, sets, prompts, tags=()):
    held, intruded, sizes, seconds = [], [], [], []
    for at, each in enumerate(sets):
        call, ids = await filled(backend, each, tags)
        for question in (asked for asked in each.questions if asked.answers):
            started = time.process_time()
            found = await loop.context(backend.store, call, question.query)
            seconds.append(time.process_time() - started)
            rows = [ids.index(entry.id) for entry in found.entries]
            held.append(recall_sets.is_found(question, rows))
            sizes.append(estimated_tokens(found.text))
        for prompt in prompts[at :: len(sets)]:
            found = await loop.context(backend.store, call, prompt)
            sections = {entry.section for entry in found.entries}
            intruded.append(bool(sections - {PINNED.title, PROFILE.title}))
    print(
        f"| {name} | {mean(held):.3f} of {len(held)} | {mean(intruded):.3f} of {len(intruded)} "
        f"| {mean(sizes):.0f} | {1000 * mean(seconds):.0f} |",
        flush=True,
    )


async def main(args):
    chats = next((args.folder / "longmemeval").glob("*.jsonl.gz"))
    prompts = unrelated(chats)
    print("| Store | Holds the right entry | Unrelated prompts that get more | Tokens | CPU ms |")
    print("| --- | --- | --- | --- | --- |")
    async with await Backend.open(":memory:", reranker=not args.no_reranker) as backend:
        for path in [*sorted((args.folder / "notes").glob("*.json")), *args.notes]:
            tags = [profile.TAG] if path.stem == "preferences" else []
            await measure(backend, path.stem, list(recall_sets.outside_notes(path)), prompts, tags)
        for each in recall_sets.hard_notes(args.half):
            if each.name.startswith(ENGINEERS):
                await measure(backend, f"{each.name}, written here", [each], prompts)
        await measure(backend, "tasks, written here", [tasks()], prompts)
        stores = list(islice(recall_sets.longmemeval(chats), CHAT_STORES))
        said = {turn.text for each in stores for turn in each.texts}
        await measure(backend, "LongMemEval's turns", stores, [p for p in prompts if p not in said])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("notes", type=Path, nargs="*")
    parser.add_argument("--half", choices=("tuning", "reporting"), default="tuning")
    parser.add_argument("--no-reranker", action="store_true")
    asyncio.run(main(parser.parse_args()))
