"""What the small cases do not show of Bear, Standard Notes, Roam, Evernote, Joplin and chats."""

import io
import json
import tarfile

import pytest

from tests.transfer.files import Read, ms, zipped
from wamp_py.errors import InvalidInput

AT, LATER = "2026-02-11T08:15:00Z", "2026-02-11T08:16:00Z"


def test_bears_pin_tags_and_links():
    about = json.dumps({"net.shinyfrog.bear": {"pinned": 1, "uniqueIdentifier": "1"}})
    files = {
        "Boat.textbundle/text.md": "# Boat\nSee [[Oars]] #sea trips# #wood",
        "Boat.textbundle/info.json": about,
        "Boat.textbundle/assets/list.txt": "An attachment",
        "Oars.textbundle/text.md": "# Oars",
        "tags.json": "{}",
    }
    read = Read(zipped(files), "a.bear2bk")
    assert [(each.tags, each.pinned) for each in read.drafts] == [
        (["sea trips", "wood"], True),
        ([], False),
    ]
    assert (read.links, read.reasons) == ([("# Boat", "links_to", "# Oars")], [])


def test_standard_notes_editors_trash_and_tags():
    def note(uuid, text, **more):
        return {
            "uuid": uuid,
            "content_type": "Note",
            "content": {"title": uuid, "text": text, **more},
        }

    item = {"type": "listitem", "checked": True, "children": [{"type": "text", "text": "Wax"}]}
    tag = {"title": "boat", "references": [{"uuid": "Super"}]}
    items = [
        {"uuid": "s", "content_type": "SN|UserPreferences", "content": {"text": "A setting"}},
        note("Super", json.dumps({"root": {"children": [{"type": "list", "children": [item]}]}})),
        note("Rich", "<p>Oars &amp; rope</p>"),
        note("Old", "Sell it", trashed=True),
        {"uuid": "t", "content_type": "Tag", "content": tag},
    ]
    read = Read(json.dumps({"version": "004", "items": items}), "backup.txt")
    assert read.entries == [
        ("Super\n\n- [x] Wax", ["boat"], None),
        ("Rich\n\nOars & rope", [], None),
    ]
    with pytest.raises(InvalidInput, match="encrypted"):
        Read(json.dumps({"items": [items[1] | {"content": "004:abc"}]}))


def test_roams_quotes_tasks_links_and_days():
    day = {"title": "March 25th, 2024", "children": [{"string": "{{[[DONE]]}} ((b)) at [[Club]]"}]}
    club = {
        "title": "Club",
        "edit-time": ms(2024, 1, 2),
        "children": [{"string": "Fence", "uid": "b"}],
    }
    read = Read(json.dumps([day, club, {"title": "Foil"}]))
    assert read.entries[0] == ("- [x] Fence at [[Club]]", [], ms(2024, 3, 25))
    assert (read.texts[2], len(read.links)) == ("Foil", 1)


def test_evernotes_checklists_links_and_damage():
    def note(title, html, more=""):
        content = f"<content><![CDATA[<en-note>{html}</en-note>]]></content>"
        return f"<note><title>{title}</title>{content}{more}</note>"

    ticked = '<div><en-todo checked="true"/>Fire <a href="evernote:///view/1/">Glazes</a></div>'
    task = "<task><title>Order clay</title></task><resource><data>AAAA</data></resource>"
    notes = note("Kiln", ticked, task) + note("Glazes", "<en-crypt>QUJD</en-crypt>")
    file = f"<en-export>{notes}</en-export>"
    read = Read(file)
    assert read.texts == ["Kiln\n\n[x] Fire Glazes\n- [ ] Order clay", "Glazes"]
    assert (read.links, len(read.notices)) == ([("Kiln", "links_to", "Glazes")], 1)
    with pytest.raises(InvalidInput, match="cut short"):
        Read(file[:-20])


def test_joplins_tags_links_and_trash():
    a, b, tag, old = (letter * 32 for letter in "abcd")
    items = {
        a: f"Bike\n\nSee [the pump](:/{b})\n\nid: {a}\ntype_: 1",
        b: f"Pump\n\nid: {b}\ntype_: 1",
        old: f"Old\n\nSell it\n\nid: {old}\ndeleted_time: 1770797700000\ntype_: 1",
        tag: f"gear\n\nid: {tag}\ntype_: 5",
        "e" * 32: f"id: e\nnote_id: {a}\ntag_id: {tag}\ntype_: 6",
    }
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as tar:
        for name, text in items.items():
            (member := tarfile.TarInfo(f"{name}.md")).size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    read = Read(file.getvalue())
    assert read.entries == [("Bike\n\nSee the pump", ["gear"], None), ("Pump", [], None)]
    assert read.links == [("Bike", "links_to", "Pump")]
    for end in (700, 1024, 1100):
        with pytest.raises(InvalidInput, match="cut short"):
            Read(file.getvalue()[:end])


def test_groks_zip_with_mongodbs_dates_and_a_second_answer():
    def said(id_, parent, sender, text, time):
        when = {"$date": {"$numberLong": str(ms(2026, 2, 11) + time)}}
        about = {"_id": id_, "parent_response_id": parent, "create_time": when}
        return {"response": {"sender": sender, "message": text, **about}}

    responses = [
        said("1", None, "human", "Which knot?", 0),
        said("2", "1", "assistant", "A granny.", 1),
        said("3", "1", "grok-4", 'A bowline.<grok:render type="x">7</grok:render>', 2),
    ]
    backend = json.dumps({"conversations": [{"conversation": {"id": "c"}, "responses": responses}]})
    read = Read(zipped({"a/prod-grok-backend.json": backend, "a/billing.json": '{"note": "x"}'}))
    assert read.texts == ["Which knot?", "A bowline."]
    assert read.drafts[0].created == ms(2026, 2, 11)


def test_copilots_rows_become_turns_in_order():
    rows = [
        ("Dinner", LATER, "AI", "Risotto."),
        ("Dinner", LATER, "Human", "And today?"),
        ("Dinner", AT, "Human", "Hi"),
    ]
    table = "\n".join(map(",".join, [("Conversation", "Time", "Author", "Message"), *rows]))
    read = Read(table, "copilot-activity-history.csv")
    assert [(each.text, each.position) for each in read.drafts] == [
        ("Hi", 0),
        ("And today?", 1),
        ("Risotto.", 2),
    ]
    assert Read(table, only_my_messages=True).texts == ["Hi", "And today?"]
    assert Read(table.replace("Human", "Ann").replace("AI", "Bob")).format == "CSV"


MESSAGES = [
    {"role": "system", "content": "Be brief"},
    {"role": "user", "content": [{"type": "text", "text": "yes"}, {"type": "image_url"}]},
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
    {"role": "tool", "content": "42"},
    {"role": "assistant", "content": "Sure?"},
    {"role": "user", "content": "yes"},
]


@pytest.mark.parametrize(
    "file",
    [
        json.dumps(MESSAGES),
        "\n".join(map(json.dumps, MESSAGES)),
        json.dumps({"model": "any", "messages": MESSAGES}),
        json.dumps([{"title": "Chat", "messages": MESSAGES}]),
    ],
    ids=["list", "lines", "request", "chats"],
)
def test_a_plain_list_of_messages(file):
    turns = [(each.text, each.metadata["role"]) for each in Read(file).drafts]
    assert turns == [("yes", "user"), ("Sure?", "assistant"), ("yes", "user")]


def test_lists_of_messages_in_one_file_are_separate_chats():
    other = [{"role": "user", "content": "yes"}, {"role": "assistant", "content": "To what?"}]
    drafts = Read(json.dumps([MESSAGES, other])).drafts
    assert (len(drafts), len({each.session for each in drafts})) == (5, 2)
