"""Folders of notes: Obsidian, Logseq, Notion and Google Keep."""

import json
import subprocess
import sys

import pytest

from tests.transfer.files import Read, ms, zipped
from wamp_py.errors import InvalidInput
from wamp_py.transfer.readers import archive

ID = "0123456789abcdef" * 2


def test_a_note_keeps_its_name_its_properties_and_its_day():
    vault = {
        "2024-06-01.md": "## Morning\n- Ran\n## Evening\n- Read",
        "People/Ann.md": "---\nrole: CTO\nworks: '[[Acme]]'\n---\n",
        "People/Omar Haddad.md": "# Notes\nLikes tea",
    }
    assert Read(zipped(vault)).entries == [
        (vault["2024-06-01.md"], [], ms(2024, 6, 1)),
        ("Ann\n\nrole: CTO\nworks: Acme", [], None),
        ("Omar Haddad\n\n# Notes\nLikes tea", [], None),
    ]
    assert Read("# Notes\nLikes tea", "omar.md").texts == ["omar\n\n# Notes\nLikes tea"]


def test_a_drawing_gives_its_words_and_not_its_shapes():
    drawing = (
        "---\nexcalidraw-plugin: parsed\n---\n==⚠ Switch to the drawing's view ⚠==\n"
        "## Text Elements\nOld mill\n%%\n## Drawing\n```compressed-json\nN4KAk\n```\n%%"
    )
    read = Read(zipped({"Map.md": drawing}))
    assert read.texts == ["Map\n\n## Text Elements\nOld mill"]
    assert "only the words are read (Map.md)" in read.notices[0]


def test_odd_files_are_named_and_cost_no_other():
    odd = {"b.json": '[{"text": "half"}, {"te', "c.csv": 'text\n"open', "d.md": bytes(99)}
    read = Read(zipped({"a.md": "Likes tea", "open.md": "---\ntitle: Open", **odd}))
    assert read.texts == ["a\n\nLikes tea", "open\n\n---\ntitle: Open"]
    assert all(name in str(read.reasons) for name in odd)
    assert "never closed, and was read as text (open.md)" in read.notices[0]


@pytest.mark.parametrize(
    ("note", "tags"),
    [
        ("Paint it #ff0000 or #FFF, for the #cafe", ["cafe"]),
        ('---\ntags: ["[[A b]]", \'#c\', "d, e"]\n---\nx', ["A b", "c", "d, e"]),
        ("---\ntags:\n  - [[A]]\n  - no\n---\nx", ["A", "no"]),
        ("---\ntitle: Rome: a guide\ntags: #a #b\n---\nx", ["a", "b"]),
    ],
)
def test_tags(note, tags):
    assert Read(note, "note.md").drafts[0].tags == tags


def test_yaml_makes_no_objects_and_cannot_multiply():
    (draft,) = Read("---\na: !!python/object/apply:os.getcwd []\nb: {c: [1]}\n---\nx").drafts
    assert draft.metadata == {"b": {"c": ["1"]}}
    doubling = "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(40))
    assert Read(f"---\nk0: &k0 [a]\n{doubling}---\nx").texts == ["x"]


def test_yaml_is_loaded_only_for_front_matter():
    code = "import sys, wamp_py.transfer.reading; sys.exit('yaml' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_logseq():
    page = "tags:: [[tea]], food\nfrom:: Japan\n\n- Green\n  id:: 64f1\n-\n\t-\n- Hot"
    (draft,) = Read(
        zipped({"pages/Drinks___Sencha.md": page, "journals/2024_06_01.md": "-"})
    ).drafts
    assert (draft.text, draft.tags) == ("Drinks/Sencha\n\n- Green\n- Hot", ["tea", "food"])
    assert draft.metadata["from"] == "Japan"


def test_notions_inner_zip_with_both_kinds_of_page_and_a_database(monkeypatch):
    inner = {
        f"Trip {ID}.html": "<html><style>p{}</style><h1>Trip</h1><p>Pack &amp; go",
        f"Books/Dune {ID[::-1]}.md": "# Dune\n\nAuthor: Herbert\n\nLoved it",
        f"Books {ID}.csv": "Name,Author\nDune,Herbert\n",
        f"Books {ID}_all.csv": "Name,Author\nDune,Herbert\nEmma,Austen\n",
    }
    assert sorted(Read(zipped({"Export-Part-1.zip": zipped(inner)})).texts) == [
        "# Dune\n\nAuthor: Herbert\n\nLoved it",
        "# Trip\n\nPack & go",
        "Emma\nAuthor: Austen",
    ]
    monkeypatch.setattr(archive, "MAX_FILE", 2**20)
    with pytest.raises(InvalidInput, match="has 2 MB to read"):
        Read(zipped({"Export-Part-1.zip": zipped({"a.md": "a" * 2**21})}))


def test_a_keep_note_is_one_entry_and_nothing_else_is():
    note = {
        "title": "Shop",
        "listContent": [{"text": "milk"}, {"text": "oats", "isChecked": True}],
        "labels": [{"name": "home"}],
        "userEditedTimestampUsec": ms(2024, 6, 1) * 1000,
    }
    takeout = {
        "Keep/Shop.json": json.dumps(note),
        "Keep/Old.json": json.dumps(note | {"title": "Old", "isTrashed": True}),
        "Keep/Shop.html": "<html>Shop",
        "Keep/Labels.txt": "home\n",
    }
    read = Read(zipped(takeout))
    assert read.entries == [("Shop\n\n- [ ] milk\n- [x] oats", ["home"], ms(2024, 6, 1))]
    assert read.reasons == ["A note is in the trash (Keep/Old.json)."]
