"""What memory costs a coding agent: `python -m benchmarks.agents DATA [results|prompts|speed]`.

DATA is a folder with `notes/*.json` and `longmemeval/tuning.jsonl.gz`.
"""

import asyncio
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import recall_sets
from wamp_py.language.secrets import find_secrets
from wamp_py.loop.tokens import estimated_tokens
from wamp_py.memory.call import Call, Caller
from wamp_py.memory.values.entry import NewEntry
from wamp_py.native.backend.backend import Backend
from wamp_py.native.hooks.answering import answer
from wamp_py.native.hooks.events import read_event
from wamp_py.native.projects import project_of
from wamp_py.packing import to_json
from wamp_py.tools import call_tool
from wamp_py.tools.lean import lean

QUESTIONS = 120  # of each set
PROMPTS = 200
RUNS = 9


def event(prompt, session, folder="/"):
    members = {"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": str(folder)}
    return json.dumps(members | {"prompt": prompt}).encode()


async def fill(memory, space, texts):
    drafts = [
        NewEntry(
            t.text, created=t.created, session=t.session, metadata=t.session and {"role": "user"}
        )
        for t in texts
    ]
    return await memory.entries.record_many(Call(space=space), drafts)


async def results(data):
    """A model's text against the whole result, and how often each holds the right note."""
    for path in sorted(data.glob("notes/*.json")):
        costs, holds, asked = [0, 0], [0, 0], 0
        async with await Backend.open(":memory:") as backend:
            for each in recall_sets.outside_notes(path):
                if asked >= QUESTIONS:
                    break
                stored = await fill(backend.memory, each.name, each.texts)
                call = Call(Caller("tool"), each.name)
                for question in each.questions[: QUESTIONS - asked]:
                    whole = await call_tool(
                        backend.memory, call, "recall_lore", {"query": question.query}
                    )
                    asked += 1
                    for at, text in enumerate((json.dumps(whole), to_json(lean(whole)).decode())):
                        costs[at] += estimated_tokens(text)
                        holds[at] += any(stored[row].id in text for row in question.answers[0])
        print(
            f"{path.stem}, {asked} questions: {costs[1] / costs[0]:.2f} of the tokens; the right "
            f"note is in {holds[1] / asked:.2f} of texts and {holds[0] / asked:.2f} of results"
        )


async def prompts(data):
    """Real people's first messages, which have nothing to do with the stored conversations."""
    path = data / "longmemeval/tuning.jsonl.gz"
    unrelated = list(recall_sets.real_prompts(path))
    texts = {text.text for each in recall_sets.longmemeval(path) for text in each.texts}
    masked = sum(bool(find_secrets(text)) for text in texts)
    print(f"Something is masked in {masked} of {len(texts):,} messages")
    async with await Backend.open(":memory:") as backend:
        own = next(recall_sets.longmemeval(path)).texts
        await fill(backend.memory, "project:a", own)
        await backend.memory.settings.set(Call(), "agents", "read")  # so that none is stored
        held = {text.text for text in own}
        asked = [prompt for prompt in unrelated if prompt.strip() not in held][:PROMPTS]
        added = [
            (await answer(backend.store, read_event(event(prompt, str(at))), "project:a")).text
            for at, prompt in enumerate(asked)
        ]
    tokens = sum(map(estimated_tokens, filter(None, added))) / len(added)
    print(f"Added to {sum(map(bool, added))} of {len(added)} prompts: {tokens:.0f} tokens a prompt")


async def speed(data):
    """A prompt's hook beside a server, and alone, against `wamp-py search`, taking turns."""
    chats = next(recall_sets.longmemeval(data / "longmemeval/tuning.jsonl.gz"))
    notes = next(recall_sets.outside_notes(data / "notes/stated.json"))
    with TemporaryDirectory() as folder:
        db, program = Path(folder, "memory.db"), [sys.executable, "-m", "wamp_py"]
        async with await Backend.open(db) as backend:
            for space in ("default", project_of(folder)):
                await fill(backend.memory, space, [*chats.texts, *notes.texts])

        def seconds(*words, sent=b""):
            started = time.perf_counter()
            subprocess.run(
                [*program, *words, "--db", db], input=sent, capture_output=True, check=True
            )
            return time.perf_counter() - started

        def ratio(label):
            pairs = [
                (
                    seconds("hook", sent=event(each.query, label, folder)),
                    seconds("search", each.query),
                )
                for each in notes.questions[:RUNS]
            ]
            hook, search = map(statistics.median, zip(*pairs, strict=True))
            print(f"A hook {label}: {hook:.2f} s, {hook / search:.2f} of a search's {search:.2f} s")

        print(f"{2 * len(chats.texts + notes.texts):,} entries")
        ratio("alone")
        with subprocess.Popen([*program, "mcp", "--db", db], stdin=subprocess.PIPE):
            while not list(Path(folder).glob("*.hooks/*.socket")):
                time.sleep(0.1)
            ratio("beside a server")


if __name__ == "__main__":
    for part in (results, prompts, speed):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            asyncio.run(part(Path(sys.argv[1])))
