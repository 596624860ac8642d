"""How well facts are found with no chat model: `python -m benchmarks.learning DATA`.

Weights and thresholds were chosen on each set's tuning part, and never on its reporting part.
"""

import argparse
import asyncio
from pathlib import Path
from statistics import mean

from benchmarks import learning_sets as sets
from wamp_py.learning.judging import facts_in
from wamp_py.learning.sources import Message, as_themselves
from wamp_py.learning.statements import is_mention
from wamp_py.native.model import OnnxModel

MEASURES = (
    "MSC: turns whose fact is found",
    "MSC: turns with a suggestion that have a fact",
    "PrefEval: preferences found",
    "Real chats: suggestions",
    "Of those, clearly worth keeping",
    "Of those, worth keeping or doubtful",
)


async def from_real_chats(folder, part, model):
    """Each suggestion with its label, which is None if it has none."""
    messages = [
        message.text
        for chat in sets.real_chats(folder, part)
        for message in as_themselves(Message("", text, 0) for text in chat)
    ]
    labels, found = sets.labels(), {}
    for message, facts in zip(messages, await facts_in(messages, model), strict=True):
        for text, _ in facts:
            # The label of "I have a son" depends on the message that it is taken from.
            found[text] = labels.get(sets.key_of(message if is_mention(text, message) else text))
    return found


async def measure(folder, part, model):
    texts, have_facts = zip(*sets.small_talk(folder, part), strict=True)
    turns = list(zip(map(bool, await facts_in(texts, model)), have_facts, strict=True))
    labels = (await from_real_chats(folder, part, model)).values()
    return (
        mean(is_found for is_found, has_fact in turns if has_fact),
        mean(has_fact for is_found, has_fact in turns if is_found),
        mean(map(bool, await facts_in(sets.preferences(folder, part), model))),
        len(labels),
        mean(label not in (None, "passing", "doubtful") for label in labels),
        mean(label not in (None, "passing") for label in labels),
    )


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of outside sets")
    parser.add_argument("--part", choices=("tuning", "reporting"), default="reporting")
    parser.add_argument("--model", help="the sentence model, if not the default")
    args = parser.parse_args()
    columns = [await measure(args.data, args.part, used) for used in (OnnxModel(args.model), None)]
    print("| Measure | With the sentence model | By words alone |\n| --- | --- | --- |")
    for name, *figures in zip(MEASURES, *columns, strict=True):
        print("|", " | ".join([name, *(f"{figure:.3g}" for figure in figures)]), "|")


if __name__ == "__main__":
    asyncio.run(main())
