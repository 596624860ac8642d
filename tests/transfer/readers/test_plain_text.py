import pytest

from tests.transfer.files import Read, ms

SENTENCES = [
    "My sister lives in Lisbon with her two cats",
    "The car needs new tyres before the winter",
    "I am allergic to penicillin and to shellfish",
    "Our anniversary is on the fourteenth of June.",
]


@pytest.mark.parametrize("bullet", ["", "- "])
@pytest.mark.parametrize(
    "lines",
    [
        SENTENCES,
        ["# of kids is 3", "Likes jazz", "Lives in Oslo"],
        ["Anniversary", "14 June 2015", "Likes jazz"],
    ],
)
def test_each_line_of_a_list_is_an_undated_entry(lines, bullet):
    read = Read("\n".join(bullet + line for line in lines))
    assert read.entries == [(line, [], None) for line in lines]


def test_a_guess_between_lines_and_paragraphs_is_told_and_can_be_switched():
    pasted = "\n".join(SENTENCES)
    assert "read as an entry each" in Read(pasted).notices[0]
    joined = Read(pasted, split="paragraphs")
    assert (joined.texts, joined.notices) == ([" ".join(SENTENCES)], [])

    wrapped = "We sailed from the harbour at dawn and kept to the\ncoast until the wind turned."
    assert "joined into one entry" in Read(wrapped).notices[0]
    assert Read(wrapped, split="lines").texts == wrapped.split("\n")


@pytest.mark.parametrize("journal", ["14 June 2015\nRan\nRead", "- 2015-06-14\n  - Ran\n  - Read"])
def test_a_date_above_a_days_lines_dates_them_and_says_so(journal):
    read = Read(journal)
    assert read.entries == [(text, [], ms(2015, 6, 14)) for text in ("Ran", "Read")]
    assert "taken for the day of those below" in read.notices[0]


@pytest.mark.parametrize("step", ["  ", "    ", "\t", "\u3000"])
def test_what_is_indented_carries_the_lines_above_it(step):
    outline = "Ines\n>Avoids\n>>shellfish\n>>kiwi\n>plays oboe\nRavi\n>keeps bees\nBins on Friday"
    assert Read(outline.replace(">", step)).texts == [
        *("Ines: Avoids: shellfish", "Ines: Avoids: kiwi", "Ines: plays oboe"),
        *("Ravi: keeps bees", "Bins on Friday"),
    ]
    assert Read(f"- Ravi\n{step}- keeps bees\n- Ines").texts == [
        f"Ravi\n{step}- keeps bees",
        "Ines",
    ]


def test_a_rule_as_long_as_its_line_underlines_it_and_any_other_parts_entries():
    assert Read("Ines\n----\nplays oboe\n\nRavi\n----\nkeeps bees").texts == [
        "Ines: plays oboe",
        "Ravi: keeps bees",
    ]
    assert Read("Plays oboe\n---\nKeeps bees\n---\n").texts == ["Plays oboe", "Keeps bees"]


def test_a_year_of_two_digits_is_not_put_decades_ahead():
    assert [created for *_, created in Read("25/03/68 Married\n25/03/31 Loan ends").entries] == [
        ms(1968, 3, 25),
        ms(2031, 3, 25),
    ]


@pytest.mark.parametrize("gap", ["", "\n"])
def test_an_item_keeps_its_code_as_it_is(gap):
    item = f"Reset it:\n{gap}  ```sh\n  if up; then\n\n      - stop\n  fi\n  ```\n  and wait"
    assert Read(f"- {item}\n- Use pnpm\n", "notes.md").texts == [item, "Use pnpm"]


def test_a_quotation_above_a_rule_is_no_heading():
    quotes = ["the sea was calm that whole week", "It held.", "Nobody came back"]
    assert Read("\n==========\n".join(quotes)).texts == quotes
