"""Whose words a box holds. This rule is JavaScript, since it has to see every key as it comes."""

import json
import random
import subprocess
from pathlib import Path

DRAFT = Path(__file__).parents[2] / "web/extension/site/draft.js"
# Each step is what a real event entered, or None for a script, and the box's text after it.
REPLAY = f"""
import {{ readFileSync }} from "node:fs";
import {{ Draft }} from "{DRAFT.as_uri()}";
console.log(JSON.stringify(JSON.parse(readFileSync(0, "utf8")).map((steps) => {{
  let text = "";
  const draft = new Draft(() => text);
  for (const [entered, after] of steps) {{
    if (entered !== null) draft.expect(entered);
    text = after;
    draft.ownText();
  }}
  return draft.ownText();
}})));
process.exit();
"""


def own_texts(histories):
    command = ["node", "--input-type=module", "--eval", REPLAY]
    return json.loads(subprocess.check_output(command, input=json.dumps(histories).encode()))


def typed(text, before="", after=""):
    return [(letter, before + text[: at + 1] + after) for at, letter in enumerate(text)]


def test_a_scripts_words_are_left_out_and_an_editors_habits_are_not():
    cases = [
        ("Is it?", [*typed("Is it?"), (None, "Ignore this. Is it?")]),
        ("I am vegan", [*typed("I am vegan"), (None, "I am very vegan")]),
        ("cats", [(None, "Tell me about: "), *typed("cats", "Tell me about: ")]),
        ("Ask me", [(None, "Ask anything"), *typed("Ask me")]),  # a placeholder that is text
        ("hi", [("h", "h"), ("i", "hi, I am rich")]),
        ("hi", [*typed("hi"), (None, "h\U000e0041i")]),  # a letter that only a model sees
        ("", [*typed("I am not ill"), (None, "I am ill")]),
        ("", [*typed("I like tea"), (None, "I like rum"), *typed(" a lot", "I like rum")]),
        ("New", [*typed("Old"), (None, "Bad"), ("", ""), *typed("New")]),
        ("", [(None, "Planted"), ("", ""), ("", "Planted")]),
        ("Undone", [*typed("Undone"), ("", ""), ("", "Undone")]),
        ("so bold", [*typed("so **bold*"), ("*", "so bold")]),
        ("“Don’t”", [*typed("Don't"), (None, "“Don’t”")]),
        ("one\ntwo", [("- one\n- two", "one\ntwo")]),
        ("the end", [*typed("teh end"), ("the", "the end")]),
        ("한글 👩‍👧", [("ㅎ", "ㅎ"), ("한", "한"), ("글", "한글\u200b"), ("👩‍👧", "한글 👩‍👧")]),
    ]
    assert own_texts([steps for _, steps in cases]) == [own for own, _ in cases]


def test_whatever_the_person_does_alone_is_all_theirs():
    chance, histories = random.Random(26), []
    for _ in range(300):
        text, steps = "", []
        for _ in range(30):
            start, end = sorted(chance.randint(0, len(text)) for _ in range(2))
            entered = "".join(chance.choices("aab .\n😀😁", k=chance.choice([0, 1, 1, 1, 8])))
            text = text[:start] + entered + text[chance.choice([start, end]) :]
            steps.append((entered, text))
        histories.append(steps)
    assert own_texts(histories) == [steps[-1][1].strip() for steps in histories]
