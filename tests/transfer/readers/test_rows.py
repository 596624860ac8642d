"""An entry holds what its row says."""

import pytest

from tests.transfer.files import Read
from wamp_py.errors import InvalidInput


@pytest.mark.parametrize("name", ["", "table.csv"])
@pytest.mark.parametrize(
    ("table", "texts"),
    [
        ("Name,Notes\nAnn,Vegetarian\nBob,Vegetarian", ["Ann\nVegetarian", "Bob\nVegetarian"]),
        ("Title,Author,Notes\nDune,Herbert,Loved it", ["Dune\nAuthor: Herbert\nLoved it"]),
        (
            "Name,Email,Phone\nAnn,a@b.example,12\nBob,b@b.example",
            ["Ann\nEmail: a@b.example\nPhone: 12", "Bob\nEmail: b@b.example"],
        ),
        ("First name,Last name,City\nAnn,Weber,Oslo", ["Ann Weber\nCity: Oslo"]),
        ("Name,Tags\nAnn,a\nBob,\nCy,\n", ["Ann", "Bob", "Cy"]),
        (
            "Plant,Water\nFern,weekly\nCactus,monthly",
            ["Plant: Fern\nWater: weekly", "Plant: Cactus\nWater: monthly"],
        ),
    ],
)
def test_a_row_stays_whole(table, name, texts):
    assert Read(table, name).texts == texts


def test_the_person_chooses_columns_and_the_rest_is_metadata():
    (draft,) = Read("Name,City,Notes\nAnn,Oslo,Sails\n", text_column=["name", "Notes"]).drafts
    assert (draft.text, draft.metadata["City"]) == ("Ann\nSails", "Oslo")


@pytest.mark.parametrize(
    ("chosen", "text"), [(3, "Sails"), ("3", "Sails"), ([1, "Notes"], "Ann\nSails")]
)
def test_a_column_is_chosen_by_its_number(chosen, text):
    assert Read("Name,City,Notes\nAnn,Oslo,Sails\n", text_column=chosen).texts == [text]


@pytest.mark.parametrize("chosen", [0, 4, True, [1.5]])
def test_what_is_no_columns_number_is_refused(chosen):
    with pytest.raises(InvalidInput, match="number"):
        Read("Name,City,Notes\nAnn,Oslo,Sails\n", text_column=chosen)


def test_beside_a_column_named_text_only_a_title_joins_it():
    read = Read("Name,text,Remarks\nAnn,Sails,checked\n")
    assert (read.texts, read.drafts[0].metadata["Remarks"]) == (["Ann\nSails"], "checked")
    assert "details, and not in its text (Remarks)" in read.notices[0]


def test_a_guess_about_the_first_row_is_told_and_can_be_corrected():
    table = "Fern,Kitchen\nCactus,Hall\n"
    assert "first row was taken for an entry" in Read(table, "a.csv").notices[0]
    assert Read(table, "a.csv", header=True).texts == ["Fern: Cactus\nKitchen: Hall"]


def test_rows_of_one_text_are_repeats_only_if_nothing_but_an_id_differs():
    read = Read("id,text,Client\n1,Vegetarian,Ann\n2,Vegetarian,Bob\n3,Vegetarian,Bob\n")
    assert [draft.metadata["Client"] for draft in read.drafts] == ["Ann", "Bob"]
    assert read.reasons == ["It repeats an earlier entry of the file (line 4)."]


def test_our_own_table_is_known_by_a_tidied_header():
    (draft,) = Read("Text,Tags,Created,Space,Superseded By,ID\nTea,a;b,,Work,2-b,1-a\n").drafts
    assert (draft.tags, draft.home.id, draft.home.superseded_by) == (["a;b"], "1-a", "2-b")


def test_a_birthday_is_not_when_the_row_was_written():
    assert Read("Name,Birthday\nAnn,1990-04-02\n").entries == [
        ("Ann\nBirthday: 1990-04-02", [], None)
    ]


def test_a_line_of_very_many_commas_is_text():
    line = "a," * 40_000
    assert Read(line, "a.csv").texts == [line]
