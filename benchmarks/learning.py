"""How well facts are picked with no chat model: `python -m benchmarks.learning [--show HALF]`.

A message's label has, for each of its facts, the words that a suggestion must hold to have found
it. A suggestion is worth keeping if it finds a fact.
"""

import argparse
import asyncio
import json
from pathlib import Path

from wamp_py.learning.judging import Judge
from wamp_py.learning.statements import statements
from wamp_py.native.model import OnnxModel

HALVES = ("tuning", "reporting")


def finds(suggestion, fact):
    return all(word in suggestion.casefold() for word in fact.casefold().split())


async def measure(half, judge):
    """The facts and the suggestions, each as (whether it is right, its text)."""
    facts, suggestions = [], []
    lines = (Path(__file__).parent / "data" / "learning" / f"{half}.jsonl").read_text("utf-8")
    for message in map(json.loads, lines.splitlines()):
        picked = statements(message["text"])
        texts = [
            each.text for each in (await judge.settle(picked) if judge else picked) if each.topic
        ]
        for fact in message["facts"]:
            facts.append((any(finds(text, fact) for text in texts), f"{fact}: {message['text']}"))
        for text in texts:
            suggestions.append((any(finds(text, fact) for fact in message["facts"]), text))
    return facts, suggestions


def share(outcomes):
    right = sum(is_right for is_right, _ in outcomes)
    return f"{right} of {len(outcomes)} ({right / len(outcomes):.0%})"


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--show", choices=HALVES, help="list this half's mistakes instead")
    shown, judge = parser.parse_args().show, Judge(OnnxModel())
    if shown:
        for label, outcomes in zip(("Missed", "Wrong"), await measure(shown, judge), strict=True):
            print(*(f"{label}: {text!r}" for is_right, text in outcomes if not is_right), sep="\n")
        return
    print("| Half | Method | Facts found | Suggestions worth keeping |\n| --- | --- | --- | --- |")
    for half in HALVES:
        for method, used in (("Rules and the sentence model", judge), ("Rules alone", None)):
            print("|", " | ".join([half, method, *map(share, await measure(half, used))]), "|")


if __name__ == "__main__":
    asyncio.run(main())
