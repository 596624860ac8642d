import textwrap

import pytest

from tests.transfer.files import Read, fixture, ms, zipped

DAY = ms(2024, 3, 25)


def test_a_note_with_front_matter_tags_and_a_link():
    read = Read(fixture("note.md"))
    ((text, tags, created),) = read.entries
    assert text.startswith("# Café shortlist\n\nAsk [[Zoë]]")
    assert (tags, created) == (["food", "malmö", "todo"], DAY)
    assert read.reasons == ["A link names something that is not in the file (line 1: Zoë)."]


@pytest.mark.parametrize(
    "properties",
    [
        "---\ntags:\n  - a\n  - 'b'\ndate: \"2024-03-25\"\n---",
        "---\nTags: a, b\nCreated: March 25, 2024 # by hand\n---",
        "---\ntags: #a #b\ndate created: Monday, March 25th 2024, 12:00:00 am\n---",
        '\n---\ntags: [\n  "a",\n  "#b"\n]\nnested:\n  key: value\ncreated_at: 1711324800\n...',
        '+++\ntags = ["a", "b"]\ndate = 2024-03-25T00:00:00Z\n+++',
    ],
)
def test_front_matter_in_other_spellings(properties):
    assert Read(f"{properties}\nLikes tea.\n").entries == [("Likes tea.", ["a", "b"], DAY)]


def test_prose_between_rules_is_not_front_matter():
    assert Read("---\nLikes tea.\n---\nSails.\n").texts == ["Likes tea.", "Sails."]


def test_what_only_looks_like_a_tag():
    note = "# Hi\n#real #a/b C# #12 [top](#top) x.org/#frag\n```\n#include\n```\n"
    assert Read(note).drafts[0].tags == ["real", "a/b"]


def test_a_zip_of_notes_keeps_its_links():
    read = Read(
        zipped(
            {
                "vault/People/Zoe\u0308.md": "---\naliases: [Z]\n---\nRuns [[harbour books|it]].",
                "vault/Harbour Books.md": "- Opens at 9\n- Ask [[People/Zoë#Hours]] ![[map.png]]",
                "vault/2024-03-25.md": "Met [[Z]] at [the shop](Harbour%20Books.md). `[[no]]`",
                "vault/map.png": b"\x89PNG",
                "vault/.obsidian/app.json": '{"text": "a setting"}',
                "__MACOSX/vault/._Harbour Books.md": b"\0\5\x16\7",
            }
        )
    )
    diary = "Met [[Z]] at [the shop](Harbour%20Books.md). `[[no]]`"
    assert [draft.created for draft in read.drafts] == [DAY, None, None]
    assert read.texts[2] == "Zoë\n\nRuns [[harbour books|it]]."
    assert [(source, target) for source, _, target in read.links] == [
        (diary, "Zoë"),
        (diary, "Harbour Books"),
        ("Harbour Books", "Zoë"),
        ("Zoë", "Harbour Books"),
    ]
    assert read.reasons == ["A file is not a note, a table or JSON (vault/map.png)."]


def test_a_journal_is_one_entry_a_day():
    read = Read(
        "# Journal\n\n## 2024-03-25\nSailed.\n\n### Later\nAte.\n\n## 26 March 2024\nSlept."
    )
    assert read.entries == [
        ("# Journal\n## 2024-03-25\nSailed.\n\n### Later\nAte.", [], DAY),
        ("# Journal\n## 26 March 2024\nSlept.", [], ms(2024, 3, 26)),
    ]


def test_a_markdown_list_is_one_entry_an_item():
    read = Read("# Memory\n## Food\n- Likes tea\n  - green\n## 2024-03-25\n* Sailed #boat\n")
    assert read.entries == [
        ("Food: Likes tea\n  - green", [], None),
        ("Sailed #boat", ["boat"], DAY),
    ]
    assert read.drafts[0].metadata == {"section": "Memory: Food"}


def test_a_note_too_long_for_one_entry_is_cut_and_loses_nothing():
    note = "# Long\n\n" + "\n\n".join(f"Paragraph {number} goes on." for number in range(9000))
    texts = Read(note).texts
    assert len(texts) == 3
    assert "\n\n".join(texts) == note


def test_a_list_with_a_title_and_a_date():
    assert Read(fixture("list.txt")).entries == [
        ("Things to remember: Zoë prefers café au lait, never espresso", [], None),
        ("Things to remember: The boiler code is 0451 #home", ["home"], None),
        ("Things to remember: Paid invoice INV-2041", [], DAY),
    ]


@pytest.mark.parametrize(
    "content",
    [
        "Likes tea, green\nSails, often\n-5 is cold",
        "\nLikes tea, green  \n\n\nSails, often\n-5 is cold\n\n",
        "1. Likes tea, green\n2) Sails, often\n(3) -5 is cold",
        "•\tLikes tea, green\n•Sails, often\n• -5 is cold",
        "  - Likes tea,\n    green\n  - Sails, often\n  -\n  - -5 is cold",
        "```\nLikes\xa0tea, green\n-----\n\x1b[1mSails, often\x1b[0m\n-5 is cold\0\n```\x1a",
    ],
)
def test_a_list_however_it_is_typed(content):
    assert Read(content).texts == ["Likes tea, green", "Sails, often", "-5 is cold"]


@pytest.mark.parametrize(
    "lines",
    [
        ["[ ] buy tea", "[x] call Ann"],
        ["[[Ann]] likes tea", "[link](https://example.com)"],
        ["[1] is the first source", "{braces} are fine"],
        ["Note, the door sticks in wet weather", "Then again, it is an old door"],
        ["Text me when you land", "Notes are in the drawer"],
        ["Rent is 1,200 a month", "Saved 3,400 so far"],
        ['"Quoted," she said', "Plain"],
        [
            "prefers to be called by her middle name at work",
            "dislikes meetings before ten in the day",
        ],
    ],
)
def test_lines_that_only_look_like_another_format(lines):
    assert Read("\n".join(lines)).texts == lines


def test_wrapped_paragraphs_are_joined():
    first = "The innkeeper sold our route to the bandits, or so the stable boy told us. " * 3
    second = "We left before dawn and took the river road instead of going over the high pass."
    wrapped = f"{textwrap.fill(first, 72)}\n\n{textwrap.fill(second, 72)}\n"
    assert Read(wrapped).texts == [first.strip(), second]


def test_a_date_in_front_of_a_line_is_its_date():
    assert Read("2024-03-25: Sailed\n25 March 2024 - Ate\n3 of us: went").entries == [
        ("2024-03-25: Sailed", [], DAY),
        ("25 March 2024 - Ate", [], DAY),
        ("3 of us: went", [], None),
    ]


@pytest.mark.parametrize(
    ("title", "carried"), [("Notes\n=====\n", ""), ("Of Zoë:", "Of Zoë: "), ("# Zoë", "Zoë: ")]
)
def test_a_title_above_bare_lines(title, carried):
    texts = Read(f"{title}\nLikes tea\nSails\n", "a.txt").texts
    assert texts == [f"{carried}Likes tea", f"{carried}Sails"]


def test_front_matter_that_is_not_valid_stays_in_the_text_with_a_notice():
    read = Read(zipped({"Odd.md": "---\ntags: [a, b\n: :\n---\nBody"}))
    assert "tags: [a, b" in read.texts[0]
    assert read.notices == ["A note's front matter is not valid, and was read as text (Odd.md)."]


def test_a_picture_inside_a_note_is_left_out_and_the_note_stays_whole():
    note = "# Roof\n\n![tile](data:image/png;base64,{})\n\nThe leak is by the chimney."
    read = Read(note.format("iVBO+w/0" * 40_000 + "=="), "roof.md")
    assert read.texts == [note.format("…")]
    assert "picture" in read.notices[0]


def test_a_tag_keeps_its_vowel_signs_and_accents():
    read = Read("#यात्रा #บ้าน, #கோயில் #کتاب\u200cها #e\u0301te\u0301.")
    assert read.drafts[0].tags == ["यात्रा", "บ้าน", "கோயில்", "کتاب\u200cها", "été"]
