"""The full page: loading, the sample campaign, the wire, and axe-core on every view."""

import re
import threading

import pytest
from playwright.sync_api import expect

from tests.browser.panel.driver import WAYS, Interface
from tests.browser.support import all_texts, axe_violations, wait_for_model
from wamp_py.app.campaign import NOTES, QUERIES

CURRENT_NOTES = sum(not note.supersedes for note in NOTES)
ENGINE_FILE = "assets/libraries"


@pytest.fixture
def codex(module_host, chromium):
    """The codex page with its sample. Tests that share it leave the sample in place."""
    codex = Interface(chromium.open(module_host.base))
    expect(codex.composer).to_be_visible()
    codex.choose("Try the sample")
    expect(codex.button("Clear sample")).to_be_visible()
    wait_for_model(codex.page)
    return codex


def test_a_first_visit_shows_progress_then_the_ways_in_and_a_sample_that_clears_for_good(
    host, chromium
):
    host.faults[ENGINE_FILE] = held_back = threading.Event()
    codex = Interface(chromium.open(host.base))
    expect(codex.text(re.compile(r"Loading the engine, [\d.]+ [kM]B of [\d.]+ MB"))).to_be_visible()
    bar = codex.page.get_by_role("progressbar", name="Loading the engine")
    expect(bar).to_have_attribute("value", re.compile(r"^0\.\d+$"))
    assert axe_violations(codex.page) == []
    held_back.set()

    expect(codex.text("One memory for your AI assistants")).to_be_visible()
    assert axe_violations(codex.page) == []
    for way, heading in (("Connect an assistant",) * 2, ("Bring your chats", "Import and export")):
        codex.click(way)
        expect(codex.page.get_by_role("heading", name=heading)).to_be_visible()
        codex.page.go_back()
    codex.click("Try the sample")
    expect(codex.text(f"{CURRENT_NOTES} entries")).to_be_visible()
    dates = [entry["created"] for entry in codex.tool("list_lore")["entries"]]
    assert max(dates) - min(dates) > 30 * 86_400_000

    codex.expect_space("Sample")
    site = chromium.open(host.page())
    assert all_texts(site) == []

    codex.add("My own note")
    codex.page.reload()
    other = Interface(chromium.open(host.base))
    other.click("Try the sample")
    other.choose("Pin", other.cards.nth(3))
    other.composer.fill("Begun next door")
    codex.composer.fill("Begun before")
    codex.hold("sample.clear")
    codex.click("Clear sample")
    codex.composer.press_sequentially(", and during")
    codex.release()
    for tab, typed in ((codex, "Begun before, and during"), (other, "Begun next door")):
        tab.expect_space("Default")
        tab.expect_cards("My own note")
        expect(tab.composer).to_have_value(typed)
        expect(tab.space_picker).not_to_contain_text("Sample")
    codex.click("Forget")
    codex.expect_cards()
    codex.page.reload()
    expect(codex.text("One memory for your AI assistants")).to_be_visible()


def test_a_failed_start_says_why_and_a_failed_model_leaves_keywords(host, chromium):
    host.faults.update({ENGINE_FILE: 404, "model": 404})
    codex = Interface(chromium.open(host.base))
    expect(codex.page.get_by_role("alert")).to_contain_text("could not be downloaded")
    expect(codex.text("NOT_AVAILABLE")).to_be_hidden()
    codex.text("For the site's owner").click()
    expect(codex.text("NOT_AVAILABLE")).to_be_visible()
    assert axe_violations(codex.page) == []

    del host.faults[ENGINE_FILE]
    codex.click("Try again")
    codex.click("Try the sample")
    codex.search_box.fill("rosemary")
    expect(codex.cards.first).to_contain_text("burning rosemary")
    expect(codex.text("keywords").first).to_be_visible()


def test_suggested_queries_find_their_answers_by_meaning(codex):
    for query, answer in zip(QUERIES, ("broken ribs", "rosemary", "by boat"), strict=True):
        codex.click(query)
        expect(codex.search_box).to_have_value(query)
        expect(codex.cards.first).to_contain_text(re.compile(f"% match.*{answer}", re.S))
        expect(codex.text("Only weak matches")).to_have_count(0)
        codex.click("Clear search")


def test_the_wire_shows_a_search_with_its_distances_and_folded_vector(codex):
    codex.tool("recall_lore", query="who lent us silver?")
    codex.go("wire")
    calls = codex.page.get_by_role("list", name="Calls").get_by_role("listitem")
    search = calls.filter(has_text="SearchVectors").first
    expect(search).to_contain_text(re.compile(r"distance 0\.\d+\s+200\s+[\d.]+ ms"))
    search.locator("summary").click()
    expect(search).to_contain_text("[vector of 384]")

    codex.page.evaluate("wampPy.dispatch('DescribeTable', { TableName: 'missing' })")
    expect(calls.filter(has_text="DescribeTable missing")).to_contain_text("400")


@pytest.mark.parametrize(("width", "scheme"), [(1360, "light"), (320, "dark")])
def test_every_view_passes_axe_and_fits_the_screen(codex, width, scheme):
    page = codex.page
    page.set_viewport_size({"width": width, "height": 800})
    page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
    codex.tool("forget_lore", id=codex.record("For the bin")["id"])
    overflow = "(view) => view.scrollWidth - view.clientWidth"

    def check(where):
        assert axe_violations(page) == [], where
        assert page.locator(".view.open").evaluate(overflow) == 0, where
        assert page.locator("html").evaluate(overflow) == 0, where

    expect(codex.places.get_by_role("button")).to_have_count(5)
    assert codex.cards.first.bounding_box()["y"] < 400
    for control, awaited in [
        ("Select", "Select all"),
        ("Done", "Edit"),
        ("Edit", "Save"),
        ("Cancel", "Filters"),
        ("Filters", "clues"),
        ("More", "History and relations"),
        ("History and relations", "Add relation"),
        ("Add relation", "Relate"),
        ("Back", QUERIES[0]),
        (QUERIES[0], "Clear search"),
        ("Manage spaces", "New space"),
        ("New space", "Create"),
        ("Cancel", "Edit"),
    ]:
        codex.control(control).click()
        expect(codex.control(awaited)).to_be_visible()
        check(control)
    awaited = {"duplicates": "Merge", "bin": "Empty bin", "graph": "Zoom in", "wire": "Clear"}
    awaited |= {"privacy": "Ask the browser to keep it", "assistants": "Show profile"}
    for view in WAYS:
        expect(codex.go(view).control(awaited.get(view, "Entries"))).to_be_visible()
        check(view)


def test_the_person_sees_what_assistants_were_given_and_what_a_message_would_get(codex):
    codex.tool("recall_lore", query=QUERIES[1], limit=1)
    given = codex.go("assistants").page.get_by_role("region", name="Given to assistants")
    given.get_by_text("1 entry").first.click()
    expect(given.get_by_role("button", name="rosemary")).to_be_visible()

    trial = codex.page.get_by_role("region", name="Try a message")
    trial.get_by_role("textbox").fill(QUERIES[2])
    codex.click("Show")
    trial.get_by_role("button", name="by boat").click()
    expect(codex.page.get_by_role("region", name="History")).to_be_visible()


def test_a_first_import_stays_out_of_the_sample(host, chromium):
    codex = Interface(chromium.open(host.base))
    codex.click("Try the sample")
    codex.expect_space("Sample")
    codex.go("transfer")
    file = {"name": "notes.txt", "mimeType": "", "buffer": b"- Likes tea\n- Rows on Sundays"}
    codex.page.locator("input[type=file]:not([webkitdirectory])").set_input_files(file)
    codex.click("Import 2 entries")
    codex.click("Done")
    codex.expect_space("Default")
    assert codex.stored().keys() == {"Likes tea", "Rows on Sundays"}

    codex.space_picker.select_option(label="Sample")
    codex.page.reload()
    codex.expect_space("Sample")
    expect(codex.page.locator(".view.open")).not_to_be_focused()
