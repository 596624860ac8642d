"""Export and import in the panel, with real clicks. Each test has a space of its own."""

import json
import re
import shutil
import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import axe_violations, call_tool
from tests.transfer.files import FIXTURES, fixture, ms
from tests.transfer.stores import numbered

CASES = FIXTURES.parent / "cases"


class Transfer:
    def __init__(self, page):
        self.page = page
        self.card = page.get_by_role("region", name="Import", exact=True)
        self.click("Memory")
        Interface(page).go("transfer")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.button(name).click()

    def choose(self, name, content):
        file = {
            "name": name,
            "mimeType": "",
            "buffer": content.encode() if isinstance(content, str) else content,
        }
        with self.page.expect_file_chooser() as chooser:
            self.page.get_by_text("Choose a file").click()
        chooser.value.set_files(file)

    def shows(self, text):
        expect(self.page.locator("wamp-transfer-view").get_by_text(text)).to_be_visible()

    def stored(self):
        return call_tool(self.page, "list_lore")


@pytest.fixture
def ui(chromium, module_host):
    return Transfer(chromium.open(module_host.page(space=uuid.uuid4().hex)))


def test_preview_import_report_and_undo(ui):
    ui.choose("facts.csv", fixture("table.csv") + ",no text,\n<b>bold</b>,,\n")
    ui.shows("Zoë prefers café au lait")
    ui.shows("It has no text (line 8: no text).")
    expect(ui.card).to_contain_text("CSV")
    assert ui.stored()["total"] == 0
    assert axe_violations(ui.page) == []

    ui.click("Import 6 entries")
    ui.shows("Imported 6 entries.")
    ui.shows("It has no text (line 8: no text).")
    assert call_tool(ui.page, "recall_lore", query="boiler")["entries"][0]["created"] == ms(
        2025, 2, 1
    )

    ui.click("Undo import of facts.csv")
    expect(ui.page.get_by_text("takes back the 6 entries imported from facts.csv")).to_be_visible()
    assert ui.stored()["total"] == 6
    ui.click("Undo import")
    ui.shows("Undone: 6 entries removed.")
    expect(ui.page.get_by_role("combobox", name="Space")).not_to_have_value("default")
    assert ui.stored()["total"] == 0


def test_the_preview_offers_what_the_file_leaves_open(ui):
    sample = ui.page.get_by_role("list", name="Sample").get_by_role("listitem")
    ui.choose("chatgpt.json", fixture("chatgpt.json"))
    expect(sample.filter(has_text="assistant")).not_to_have_count(0)
    ui.page.get_by_label("Only my messages").check()
    expect(sample.filter(has_text="assistant")).to_have_count(0)
    ui.click("Cancel")

    ui.choose("trip.md", "---\ntags: [travel, 'Rome, Italy']\n---\nPack light")  # needs PyYAML
    expect(sample.get_by_text("Rome, Italy", exact=True)).to_be_visible()
    ui.click("Cancel")

    ui.choose("addresses.txt", "Ann Weber\n4 Quay Street\n\nBob Stone\n9 Mill Lane\n")
    expect(sample).to_have_count(4)
    ui.page.get_by_label("An entry for each").select_option("Paragraph")
    expect(sample).to_have_count(2)
    ui.click("Cancel")

    ui.choose("people.csv", "Name,City,Notes\nAnn,Oslo,Wifi password: tr0ub4dor\nBob,Rome,Sails\n")
    ui.shows("looks like a key or password was masked")
    expect(ui.page.get_by_label("Mask keys and passwords")).to_be_checked()
    ui.page.get_by_label("Mask keys and passwords").uncheck()
    ui.shows("tr0ub4dor")
    ui.page.get_by_label("Mask keys and passwords").check()
    ui.page.get_by_label("City").uncheck()
    expect(sample.first).not_to_contain_text("Oslo")
    assert axe_violations(ui.page) == []
    ui.click("Import 2 entries")
    ui.shows("Imported 2 entries.")
    stored = sorted(entry["text"] for entry in ui.stored()["entries"])
    assert stored == ["Ann\nWifi password: [masked]", "Bob\nSails"]


def test_a_file_dropped_on_the_panel_is_previewed(ui):
    def drop(*files):
        Interface(ui.page).go("codex")
        box = ui.page.get_by_role("textbox", name="New entry", exact=True).bounding_box()
        session = ui.page.context.new_cdp_session(ui.page)
        data = {"items": [], "files": list(map(str, files)), "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            event = {"type": kind, "x": box["x"] + 5, "y": box["y"] + 5, "data": data}
            session.send("Input.dispatchDragEvent", event)

    drop(FIXTURES / "chatgpt.json", __file__)
    ui.shows("Dropped files")
    ui.shows("Take the Öresund train.")
    drop(FIXTURES.parent / "readers")
    ui.shows("A file is not a note")
    drop(FIXTURES / "chatgpt.json")
    ui.shows("ChatGPT export")
    ui.click("Import 2 entries")
    ui.click("Review what these chats say about you")
    expect(ui.page.get_by_role("heading", name="Review", exact=True)).to_be_visible()


def test_a_folder_is_compared_with_its_earlier_import(ui, tmp_path):
    def choose():
        with ui.page.expect_file_chooser() as chooser:
            ui.page.get_by_text("Choose a folder").click()
        chooser.value.set_files(vault)

    vault = tmp_path / "Vault"
    (vault / "People").mkdir(parents=True)
    for name, text in {
        "People/Zoë": "Sails",
        "Todo": "Wax skis",
        "Old": "Sell the trailer",
    }.items():
        (vault / f"{name}.md").write_text(text, "utf-8")
    shutil.copy(CASES / "evernote-a.enex", vault)  # needs the XML parser
    choose()
    ui.click("Import 4 entries")
    ui.click("Done")

    (vault / "People/Zoë.md").rename(vault / "Zoë Berg.md")
    (vault / "Todo.md").write_text("Descale the boiler")
    (vault / "Old.md").unlink()
    choose()
    ui.shows("Compared with the earlier import of Vault")
    expect(ui.card).to_contain_text(re.compile(r"Changed\s*1\s*Renamed\s*1\s*Gone\s*1"))
    expect(ui.page.get_by_role("list", name="Gone")).to_contain_text("Sell the trailer")
    ui.page.get_by_label("Move what is gone to the bin").check()
    expect(ui.card).to_contain_text(re.compile(r"Removed\s*1"))
    assert axe_violations(ui.page) == []
    ui.click("Import 2 entries")
    ui.click("Done")
    assert ui.stored()["total"] == 3

    ui.choose("notes.jex", (CASES / "joplin-a.jex").read_bytes())  # needs tarfile
    ui.shows("The tandem takes 26 inch tubes")


def test_a_restore_opens_a_space_with_entries_and_undoing_it_leaves_that(chromium, host):
    ui = Transfer(chromium.open(host.page()))  # a site of its own, since the choice is remembered
    space = {"kind": "space", "id": "0123456789ab", "name": "Boat"}
    dates = {"created": 1, "updated": 1, "version": 1}
    entry = {"kind": "entry", "space": space["id"], "id": "1-a", "text": "Oars", **dates}
    ui.choose("b.json", json.dumps({"format": "wamp-py", "version": 1, "records": [space, entry]}))
    ui.click("Import 1 entry")
    picker = ui.page.get_by_role("combobox", name="Space")
    expect(picker).to_have_value(space["id"])
    ui.click("Undo import of b.json")
    ui.click("Undo import")
    expect(picker).to_have_value("default")
    expect(picker).not_to_contain_text(space["id"])


def test_a_pasted_list_stays_text_and_is_kept_until_it_is_imported(ui):
    ui.page.get_by_text("Paste a list").click()
    box = ui.page.get_by_label("One memory a line")
    box.fill("- Likes tea\n- <img src=x onerror=alert(1)>")
    ui.page.reload()
    ui = Transfer(ui.page)
    ui.click("Preview")
    ui.click("Cancel")
    ui.click("Preview")
    ui.shows("<img src=x onerror=alert(1)>")
    ui.click("Import 2 entries")
    ui.click("Done")
    assert ui.stored()["total"] == 2
    expect(box).to_have_value("")


def test_an_ambiguous_date_asks_and_an_unreadable_file_is_an_error(ui):
    ui.choose("empty.json", "[]")
    expect(ui.card.get_by_role("alert")).to_contain_text("Nothing could be read")
    ui.click("Choose another file")
    ui.choose("dates.csv", "text;date\r\nSailed to Malmö;01/02/2024\r\n".encode("utf-16"))
    ui.shows('The date "01/02/2024" (line 2) is ambiguous')
    ui.click("Day first")
    ui.click("Import 1 entry")
    ui.shows("Imported 1 entry.")
    assert ui.stored()["entries"][0]["created"] == ms(2024, 2, 1)


def test_another_code_page_is_read_and_can_be_corrected(ui):
    ui.choose("notes.txt", "お茶が好きです".encode("cp932"))
    ui.shows("お茶が好きです")
    ui.page.get_by_label("Encoding").select_option("Western (Windows)")
    expect(ui.card).not_to_contain_text("お茶")


def test_cancel_in_mid_import_leaves_nothing(ui):
    ui.choose("many.txt", numbered(5000))
    ui.click("Import 5,000 entries")
    expect(ui.card).to_contain_text(re.compile(r"Importing…\s+[\d,]+ entries"))
    assert 0 < ui.stored()["total"] < 5000
    ui.click("Cancel")
    ui.shows("Cancelled. Nothing was imported.")
    assert ui.stored()["total"] == 0


def test_a_backup_is_downloaded_dated_and_flags_what_was_forgotten_since(ui):
    entry = call_tool(ui.page, "record_lore", text="The innkeeper sold our route")["entry"]
    ui.shows("Last backup: never")
    with ui.page.expect_download() as download:
        ui.click("Export")
    ui.shows("Last backup: Just now")
    backup = download.value.path().read_bytes()
    assert download.value.suggested_filename.endswith(".json")
    assert entry["id"] in [record.get("id") for record in json.loads(backup)["records"]]

    call_tool(ui.page, "forget_lore", id=entry["id"])
    ui.choose("backup.json", backup)
    expect(ui.page.get_by_role("list", name="Forgotten here")).to_contain_text("The innkeeper")
    expect(ui.button("Import 1 entry")).to_be_enabled()
    ui.page.get_by_label("Leave them forgotten").check()
    expect(ui.button("Nothing new to import")).to_be_disabled()


def test_one_space_as_csv_and_a_replacement(ui):
    call_tool(ui.page, "record_lore", text="=1+1")
    ui.page.get_by_role("radio", name="CSV").check()
    ui.page.get_by_label("Only this space").check()
    with ui.page.expect_download() as download:
        ui.click("Export")
    _, row = download.value.path().read_text("utf-8-sig").splitlines()
    assert row.startswith('"\'=1+1"')

    ui.choose("new.txt", "Likes tea")
    ui.page.get_by_label("Replace instead of merging").check()
    expect(ui.card).to_contain_text(re.compile(r"Removed\s*1"))
    ui.click("Replace with 1 entry")
    ui.shows("Imported 1 entry.")
    assert [entry["text"] for entry in ui.stored()["entries"]] == ["Likes tea"]


def test_the_preview_names_the_spaces_that_our_own_table_goes_to(ui):
    ui.choose("memory.csv", fixture("two-spaces-0.1.csv"))
    ui.shows("Into the spaces Work (new), Default")
    ui.page.get_by_label("Put every entry into the open space").check()
    ui.shows(re.compile(r"Into the space [0-9a-f]{32}"))
    ui.click("Import 3 entries")
    ui.shows("Imported 3 entries.")
    assert ui.stored()["total"] == 2  # the third is superseded
