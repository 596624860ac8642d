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
