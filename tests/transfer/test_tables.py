import csv
import io

import pytest

from tests.transfer.files import Read, fixture, ms
from tests.transfer.stores import bring
from wamp_py.errors import InvalidInput
from wamp_py.memory.call import Call

CLEAN = fixture("table.csv")
HEADER, *ROWS = csv.reader(io.StringIO(CLEAN))
BODY = CLEAN.partition("\n")[2]
ENTRIES = [
    ("Zoë prefers café au lait, never espresso", ["food", "people"], ms(2024, 3, 2)),
    ("The invoice INV-2041 came to €1,250.50", ["work"], ms(2024, 3, 25)),
    ('She said "ship it" on Friday', [], ms(2024, 11, 5)),
    ("Packing list:\npassport; charger", ["travel"], ms(2025, 1, 17)),
    ("The boiler code is 0451", ["home"], ms(2025, 2, 1)),
]


def table(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


SAVED = {
    "clean": CLEAN,
    "semicolons": table([HEADER, *ROWS], delimiter=";"),
    "tabs": table([HEADER, *ROWS], delimiter="\t"),
    "all quoted": table([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
    "excel's sep line": "sep=;\n" + table([HEADER, *ROWS], delimiter=";"),
    "title": f"My notes\nExported 2024-03-25, by hand\n\n{CLEAN}",
    "title that is a column's name": f"Notes,,\n{CLEAN}",
    "comment": f"# exported by hand\n{CLEAN}",
    "empty rows": table([[], HEADER, ["", "", ""], *ROWS[:2], [], [" "], *ROWS[2:], []]),
    "empty first column": table([["", *row] for row in [HEADER, *ROWS]]),
    "index column": table([["", *HEADER], *([n, *row] for n, row in enumerate(ROWS))]),
    "trailing delimiter": table([[*row, ""] for row in [HEADER, *ROWS]]),
    "other order": table([row[::-1] for row in [HEADER, *ROWS]]),
    "header again": table([HEADER, *ROWS[:2], HEADER, *ROWS[2:]]),
    "capitals": f" TEXT , Tags ,CREATED\n{BODY}",
    "synonyms": f"Memory,Labels,Date Created (UTC)\n{BODY}",
    "camel case": f"noteText,categories,createdAt\n{BODY}",
    "german": f"Notiz,Schlagwörter,Datum\n{BODY}",
    "fenced": f"```csv\n{CLEAN}```\n",
    "no last line end": CLEAN.rstrip(),
}


@pytest.mark.parametrize("name", ["notes.csv", "notes.txt"])
@pytest.mark.parametrize("way", SAVED)
def test_a_table_as_people_save_it(way, name):
    read = Read(SAVED[way], name)
    assert (read.entries, read.reasons) == (ENTRIES, [])
    has_a_title = way.startswith(("title", "comment"))
    assert ["above the header" in notice for notice in read.notices] == [True] * has_a_title


def test_a_markdown_table():
    read = Read("# Facts\n\n| Fact | Tags |\n| --- | :-- |\n| Likes tea, green | food |\n", "a.md")
    assert read.entries == [("Likes tea, green", ["food"], None)]


def test_a_note_with_a_table_in_it_stays_a_note():
    note = (
        "# Shop\n\nWe met on the quay.\n\n| Note | Date |\n|--|--|\n| Paid | 2024-03-25 |\n\nBye."
    )
    assert Read(note, "shop.md").texts == [note]


def test_an_entry_holds_its_row_and_keeps_the_cells_as_metadata():
    (draft,) = Read("id,Title,Body,Mood\n7,Tea,Likes green tea,calm\n").drafts
    assert draft.text == "Tea\nLikes green tea\nMood: calm"
    assert draft.metadata == {"id": "7", "Title": "Tea", "Mood": "calm"}


def test_date_and_time_in_two_columns():
    (draft,) = Read("Date,Time,Note\n2024-03-25,17:05,Paid\n").drafts
    assert draft.created == ms(2024, 3, 25, 17, 5)


@pytest.mark.parametrize("cell", ['"a, b c"', "a;b c", "a|b c", "#a #b c", "\"['a', 'b c']\""])
def test_ways_to_list_tags(cell):
    assert Read(f"text,tags\nhello,{cell}\n").drafts[0].tags == ["a", "b c"]


def test_commas_typed_without_quotes():
    assert Read("date,text\n2024-03-25,Eggs, milk, and tea\n").texts == ["Eggs, milk, and tea"]
    assert Read('text\nEggs, milk\n"Tea, green"\n').texts == ["Eggs, milk", "Tea, green"]
    read = Read("text,date\nEggs, milk,2024-03-25\nTea,2024-03-26\n")
    assert read.texts == ["Eggs, milk, 2024-03-25", "Tea"]
    assert "more cells than the header" in read.notices[0]


def test_unknown_names_are_guessed_aloud_and_can_be_given():
    content = "Who,Thought,Noted\nAnn Marie Smith,Likes her tea very green,2024-03-25\n"
    content += "Bo,Sails on most weekends,2024-03-26\n"
    read = Read(content)
    text = "Ann Marie Smith\nThought: Likes her tea very green\nNoted: 2024-03-25"
    assert read.entries[0] == (text, [], ms(2024, 3, 25))
    assert 'The column "Noted" was taken for the date.' in read.notices
    assert Read(content, text_column="who").texts == ["Ann Marie Smith", "Bo"]
    with pytest.raises(InvalidInput, match="Who, Thought, Noted"):
        Read(content, text_column="Idea")


def test_a_table_with_no_header_loses_no_row():
    read = Read(BODY, "notes.csv")
    assert [(text, created) for text, _, created in read.entries] == [
        (f"{text}\n{row[1]}".strip(), created)
        for (text, _, created), row in zip(ENTRIES, ROWS, strict=True)
    ]


def test_a_table_without_text_is_refused():
    with pytest.raises(InvalidInput, match="no column of text"):
        Read("tags,created\nfood,2024-03-25\n", "a.csv")


def test_a_table_that_ends_inside_quotes_is_refused():
    with pytest.raises(InvalidInput, match="cut short"):
        Read(CLEAN[: CLEAN.index(" charger")])


def test_a_short_last_row_is_read_and_is_pointed_out_if_no_other_is_short():
    read = Read("text,tags\nLikes tea,food\nSails")
    assert (read.texts, read.notices) == (["Likes tea", "Sails"], [])
    read = Read(CLEAN[: CLEAN.index("51,")])
    assert read.texts[-1] == "The boiler code is 04"
    assert "not cut short" in read.notices[0]


def test_skipped_rows_are_counted_by_reason():
    read = Read(f"text,tags\nkept,a\n,b\n,c\nkept,a\n{'long ' * 30_000},d\n")
    assert read.texts == ["kept"]
    assert read.reasons == [
        "It has no text (2 times: line 3: b; line 4: c).",
        "It repeats an earlier entry of the file (line 5).",
        "The text is past the limit of 100,000 characters or 300 KB (line 6).",
    ]


def test_one_column_with_a_title_or_without_a_header():
    assert Read("My notes\n\nText\nLikes tea\nSails\n", "a.csv").texts == ["Likes tea", "Sails"]
    assert Read('"Likes tea, green"\nSails, often\n', "a.csv").texts == [
        "Likes tea, green",
        "Sails, often",
    ]


def test_a_cell_that_says_note_does_not_make_its_row_the_header():
    rows = "Who,Thought,Kind\nAnn,Likes her tea very green,wish\nBo,Sails on most weekends,note\n"
    assert Read(rows, "a.csv").texts == [
        "Ann\nThought: Likes her tea very green\nKind: wish",
        "Bo\nThought: Sails on most weekends\nKind: note",
    ]


def test_stray_quotes_neither_vanish_nor_swallow_rows():
    assert Read('text\ttags\n"Go" she said\ta\n5" nail\tb\n').texts == ['"Go" she said', '5" nail']
    with pytest.raises(InvalidInput, match=r"Line 2 .* quote"):
        Read('text,tags\n"Never closed,a\nSwallowed,b\n"Third",c\n')


def test_lines_that_a_spreadsheet_saved_as_one_cell_each():
    read = Read('"text,tags,created";;\n"""Tea, green"",food,2024-03-25";;\n')
    assert read.entries == [("Tea, green", ["food"], ms(2024, 3, 25))]


def test_a_due_date_is_not_when_it_was_written():
    assert Read("text,Due date\nPay,2024-03-25\n").entries == [("Pay", [], None)]


@pytest.mark.parametrize(("second_day", "guesses"), [("2024-05-01", 0), ("2024-06-01", 1)])
async def test_a_row_outdates_no_other_of_its_date(app, second_day, guesses):
    rows = f"The party reached level 3,2024-05-01\nThe party reached level 4,{second_day}"
    await bring(app, f"text,date\n{rows}\n")
    await app.memory.vectors.make_all()
    found = (await app.tool("recall_lore", query="what level is the party?"))["entries"]
    assert sum("possibly_outdated_by" in entry for entry in found) == guesses
    assert len(await app.memory.replacements.pending(Call())) == guesses


def test_a_statements_header_is_found_below_its_particulars():
    read = Read(
        "Rekening;NL12\nPeriode;maart\n\nBoekdag;Omschrijving post;Bedrag\n"
        "15.03.2024;Huur van het atelier;-800,00\n25.03.2024;Loon;2.500,00\n",
        "maart.csv",
    )
    assert [draft.created for draft in read.drafts] == [ms(2024, 3, 15), ms(2024, 3, 25)]
    assert "Bedrag: -800,00" in read.texts[0]
    assert "Rekening NL12" in read.notices[0]
