"""Every word of a table or a list is in an entry's text, is on its card, or is in a notice."""

import csv
import io
import json
import random

import pytest

from tests.transfer.files import Read, zipped
from tests.transfer.stores import bring, texts
from wamp_py.errors import InvalidInput
from wamp_py.transfer.dates import written

NAMES = [
    *("text", "Notes", "Title", "Name", "Plant", "Dose", "id", "Tags", "Type", "Source"),
    *("Date", "Time", "Day", "Created", "Updated", "Due", "Starred", "Description", "metadata"),
]


class Words:
    """Each is new, so that no other place can stand in for it."""

    def __init__(self, seed):
        self.chance, self.given = random.Random(seed), []

    def word(self):
        letters = "".join(self.chance.choices("bcdfgklmpqrvxz", k=7))
        return self._noted(self.chance.choice([letters, letters.title(), f"{letters}é"]))

    def phrase(self):
        return " ".join(self.word() for _ in range(self.chance.randint(1, 5)))

    def time(self):
        return self._noted(f"{self.chance.randint(10, 23)}:{self.chance.randint(10, 59)}")

    def day(self):
        return self._noted(f"20{self.chance.randint(10, 25)}-0{self.chance.randint(1, 9)}-15")

    def number(self):
        return self._noted(str(self.chance.randint(1000, 9999)))

    def _noted(self, word):
        self.given.append(word)
        return word

    def missing_from(self, content, name):
        try:
            read = Read(content, name)
        except InvalidInput:
            pytest.skip("A file that is refused loses nothing")
        told = [*read.notices, *read.reasons]
        for draft in read.drafts:
            dates = [written(each) for each in (draft.created, draft.updated) if each]
            told += [draft.text, *draft.tags, *dates, str(draft.source), str(draft.metadata)]
        return [word for word in self.given if word not in "\n".join(told)]


@pytest.mark.parametrize("seed", range(300))
def test_a_table(seed):
    words = Words(seed)
    chance = words.chance
    names = [*chance.sample(NAMES, chance.randint(1, 5)), chance.choice(["Spot", "memory"])]
    chance.shuffle(names)
    kinds = [words.word, words.phrase, words.time, words.day, words.number]
    columns = [chance.choice(kinds) for _ in names]
    rows = ([[words.phrase()]] if chance.random() < 0.2 else []) + [names] * (chance.random() < 0.9)
    for _ in range(chance.randint(1, 8)):
        cells = (chance.choices([own, words.word, str], [8, 1, 1])[0]() for own in columns)
        rows.append([*cells, *([words.word()] if chance.random() < 0.05 else [])])
    out = io.StringIO()
    csv.writer(out, delimiter=chance.choice(",;\t")).writerows(rows)
    assert words.missing_from(out.getvalue(), chance.choice(["a.csv", ""])) == [], out.getvalue()


@pytest.mark.parametrize("seed", range(300))
def test_a_list(seed):
    words = Words(seed)
    shapes = [
        "- {}",
        "- {}",
        "  - {}",
        "1. {}",
        "{}",
        "{}.",
        "{}:",
        "- {}:",
        "# {}",
        "## {}",
        "**{}**",
    ]
    lines = []
    for _ in range(words.chance.randint(1, 14)):
        line = words.chance.choices([words.phrase, words.day, str], [8, 1, 2])[0]()
        lines.append(line and words.chance.choice(shapes).format(line))
    content = "\n".join(lines if any(lines) else [words.phrase()])
    assert words.missing_from(content, words.chance.choice(["a.txt", "a.md", ""])) == [], content


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (
            "Medicine,Dose,Time\nMetformin,500 mg,08:00\nMetformin,500 mg,20:00",
            [f"Medicine: Metformin\nDose: 500 mg\nTime: {time}" for time in ("08:00", "20:00")],
        ),
        ("Date,Time,What\n2024-03-25,17:05,Dentist", ["Time: 17:05\nWhat: Dentist"]),
        ("Date,Weight\n2025-01-01,81\n2025-01-08,80", ["Weight: 81", "Weight: 80"]),
        ("Allergic to:\n- peanuts\nLoves:\n- mango", ["Allergic to: peanuts", "Loves: mango"]),
        (
            "# Ana\nAllergic to:\n- peanuts\n\nSails\n# Tom\n- mango",
            ["Ana: Allergic to: peanuts", "Ana: Sails", "Tom: mango"],
        ),
        (
            "Ana\nAllergic to:\n- peanuts\n\nLoves:\n- figs\n\nTom\nLoves:\n- mango",
            ["Ana: Allergic to: peanuts", "Ana: Loves: figs", "Tom: Loves: mango"],
        ),
        (
            "What my sister cannot eat\n- eggs\nThe car is blue",
            ["What my sister cannot eat: eggs", "The car is blue"],
        ),
        ("Pack:\noars\nrope\n\nThe car is blue", ["Pack: oars", "Pack: rope", "The car is blue"]),
        (
            "Plant;Spot;Care\nFern;Hall;Mist\nBasil;Kitchen;Daily\nAloe;Porch;Rarely",
            [
                "Plant: Fern\nSpot: Hall\nCare: Mist",
                "Plant: Basil\nSpot: Kitchen\nCare: Daily",
                "Plant: Aloe\nSpot: Porch\nCare: Rarely",
            ],
        ),
        ("# Ana\n| Name | Notes |\n|--|--|\n| Peanuts | Allergy |", ["Ana: Peanuts\nAllergy"]),
    ],
)
def test_an_entry_says_what_it_is_about(content, texts):
    assert Read(content, "a.txt").texts == texts


def test_a_note_with_only_a_title_is_an_entry():
    vault = zipped({"Call the plumber.md": "", "Untitled.md": "", "a.md": "# Buy a kiln"})
    assert Read(vault).texts == ["Call the plumber", "# Buy a kiln"]
    assert Read("# Buy a kiln\n\n# Boat\nWax it", "a.md").texts == [
        "# Buy a kiln",
        "# Boat\nWax it",
    ]


@pytest.mark.parametrize(
    "tags", ['"[a, b]"', '["[a", "b]"]', "\n  - '[a'\n  - 'b]'", '["[a, b]"]', '"[[a]], [[b]]"']
)
def test_tags_keep_no_bracket_of_their_list(tags):
    assert Read(f"---\ntags: {tags}\n---\nText").drafts[0].tags == ["a", "b"]


async def test_a_cell_that_is_not_in_the_text_is_on_the_card_and_finds_its_entry(app):
    await bring(app, "text,Client\nVegetarian,Okonkwo\nLikes jazz,Berg\n")
    (found, *_) = (await app.tool("recall_lore", query="Okonkwo"))["entries"]
    card = (await app.request("entries.get", {"id": found["id"]}))["entry"]
    assert (card["text"], card["metadata"]) == ("Vegetarian", {"Client": "Okonkwo"})


@pytest.mark.parametrize(
    "records",
    [
        [{"title": "Boat", "date": "2024-03-25", "children": [{"line": "Wax the hull"}]}],
        [{"text": "Boat", "replies": [{"text": "Wax it"}]}],
        [{"title": "Boat", "content": {"blocks": ["Wax"]}}],
        [{"name": "Ana", "notes": [{"text": "Peanuts"}]}],
    ],
)
def test_a_nested_shape_that_is_not_understood_is_refused(records):
    with pytest.raises(InvalidInput, match="nested in a way that is not understood"):
        Read(json.dumps(records))


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ("| Boat | Berth |\n|---|:-:|\n| Tern | East |\n", "Boat: Tern\nBerth: East"),
        ("Box,Login,Password\nnas,root,in a jar\n", "Box: nas\nLogin: root\nPassword: [masked]"),
    ],
)
async def test_a_header_is_known_by_its_rule_or_by_a_password_column(app, table, text):
    await bring(app, table, maskSecrets=True)
    assert await texts(app) == [text]
