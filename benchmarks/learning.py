"""How well facts are picked with no chat model: `python -m benchmarks.learning`.

Each line of a half is one chat. A fact's label lists words, of which a suggestion from that message
must hold one to have found it. A suggestion is worth keeping if it finds a fact.
"""

import argparse
import asyncio
import json
from pathlib import Path

from wamp_py.learning.judging import Judge
from wamp_py.learning.sources import Message, as_themselves
from wamp_py.learning.statements import statements
from wamp_py.native.model import OnnxModel

HALVES = ("tuning", "reporting")


def messages(half):
    """Each of the person's messages, with whether learning would read it."""
    lines = (Path(__file__).parent / "data" / "learning" / f"{half}.jsonl").read_text("utf-8")
    for chat in map(json.loads, lines.splitlines()):
        turns = [turn for turn in chat["turns"] if turn["role"] == "user"]
        said = [Message(str(at), turn["text"], at) for at, turn in enumerate(turns)]
        read = list(as_themselves(said))
        yield from ((turn, message in read) for turn, message in zip(turns, said, strict=True))


def finds(suggestion, fact):
    return any(word in suggestion.casefold() for word in fact["words"])


async def measure(half, judge):
    """The facts and the suggestions, each as (whether it is right, its text)."""
    facts, suggestions = [], []
    for turn, is_read in messages(half):
        labels, picked = turn.get("facts", []), statements(turn["text"]) if is_read else []
        settled = await judge.settle(picked) if judge else picked
        texts = [each.text for each in settled if each.topic]
        facts += [(any(finds(text, fact) for text in texts), turn["text"]) for fact in labels]
        suggestions += [(any(finds(text, fact) for fact in labels), text) for text in texts]
    return facts, suggestions


def share(outcomes):
    right = sum(is_right for is_right, _ in outcomes)
    return f"{right} of {len(outcomes)} ({right / len(outcomes):.0%})"


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mistakes", action="store_true", help="list the tuning half's instead")
    wants_mistakes, judge = parser.parse_args().mistakes, Judge(OnnxModel())
    if wants_mistakes:
        measured = await measure("tuning", judge)
        for label, outcomes in zip(("Missed", "Wrong"), measured, strict=True):
            print(*(f"{label}: {text!r}" for is_right, text in outcomes if not is_right), sep="\n")
        return
    print("| Half | Method | Facts found | Suggestions worth keeping |\n| --- | --- | --- | --- |")
    for half in HALVES:
        for method, used in (("Rules and the sentence model", judge), ("Rules alone", None)):
            print("|", " | ".join([half, method, *map(share, await measure(half, used))]), "|")


if __name__ == "__main__":
    asyncio.run(main())
