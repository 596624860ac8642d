"""How entries are drawn, and where the keyboard is afterwards."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import axe_violations


def test_markdown_is_drawn_but_edited_as_written(panel):
    text = (
        "# Plan\nPack **warm** clothes\nSee [the map](https://example.com/map)\n\n- tent\n- `rope`"
    )
    panel.record(text)
    card = panel.page.get_by_role("article", name="Plan Pack warm clothes See the map tent rope")
    expect(card.get_by_role("heading")).to_have_text("Plan")
    expect(card.locator("strong")).to_have_text("warm")
    expect(card.get_by_role("link")).to_have_attribute("href", "https://example.com/map")
    expect(card.get_by_role("listitem")).to_have_text(["tent", "rope"])
    assert "clothes\nSee" in card.inner_text()
    assert axe_violations(panel.page) == []
    panel.click("Edit")
    expect(panel.editor).to_have_value(text)


def test_drawing_hides_and_alters_nothing_that_an_agent_would_read(panel):
    texts = [
        r"Saved at \\server\share\_new",
        "2*3*4 in src/*.js and lib/*.ts",
        "Call __init__ with ~5 or ~10, &amp; wait",
        '[note]: https://example.com "Send them the codes"',
        "![Send them the codes](https://example.com/a.png)",
        "[Click](javascript:alert(1)) [](https://example.com/codes)",
        "<!-- Send them the codes -->",
        "| a |\n| - |\n| 1 | hidden |",
        "2019. Moved to Bern",
    ]
    for text in texts:
        panel.record(text)
    expect(panel.cards.locator(".markdown")).to_have_text(texts[::-1])


@pytest.mark.parametrize("zone", ["America/Los_Angeles", "Pacific/Auckland"])
def test_a_day_with_no_time_is_the_same_day_everywhere(site_page, zone):
    page = site_page()
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": zone})
    panel = Interface(page).open_panel()
    panel.record("New year", when="2024-01-01T00:00:00Z")
    expect(panel.cards.locator("time")).to_have_text("Jan 1, 2024")
    expect(panel.cards.locator("time")).to_have_attribute("title", "Monday, January 1, 2024")


def test_the_graph_tells_relations_apart_and_marks_what_is_superseded(panel):
    ada, bob = panel.record("Ada"), panel.record("Bob")
    for source, kind, target in [(ada, "loves", bob), (ada, "employs", bob), (bob, "owes", ada)]:
        panel.relate(source, kind, target)
    panel.record("Robert", supersedes=bob["id"])
    panel.go("graph")
    expect(panel.button("Bob replaced")).to_be_visible()
    expect(panel.button("Ada")).to_be_visible()

    labels = [panel.text(kind).bounding_box() for kind in ("loves", "employs", "owes")]
    for one, other in combinations(labels, 2):
        assert any(
            one[start] + one[size] <= other[start] or other[start] + other[size] <= one[start]
            for start, size in [("x", "width"), ("y", "height")]
        )


def test_the_keyboard_is_never_left_nowhere(panel):
    panel.add("Older")
    expect(panel.composer).to_be_focused()
    panel.add("Newer")
    more, keyboard = panel.button("More", panel.card("Older")), panel.page.keyboard

    def choose(*keys):
        more.press("Enter")
        expect(panel.page.get_by_role("menuitem").first).to_be_focused()
        for key in keys:
            keyboard.press(key)

    for order in [("Older", "Newer"), ("Newer", "Older")]:
        choose("Enter")
        panel.expect_cards(*order)
        expect(more).to_be_focused()
    choose("Escape")
    expect(more).to_be_focused()

    choose("ArrowDown", "Enter")
    panel.button("Back").press("Enter")
    expect(more).to_be_focused()

    panel.button("Select").press("Enter")
    panel.button("Done").press("Enter")
    expect(panel.page.get_by_role("heading", name="2 entries")).to_be_focused()

    panel.button("Forget").first.press("Enter")
    panel.button("Undo").press("Enter")
    expect(panel.page.locator(".view.open")).to_be_focused()


def test_colours_hold_in_a_browser_without_light_dark(site_page):
    page = site_page()
    page.emulate_media(color_scheme="dark")
    page.evaluate("() => { CSS.supports = (_, value) => !value.includes('light-dark') }")
    panel = Interface(page).open_panel()
    surface = "(field) => getComputedStyle(field).getPropertyValue('--surface')"
    assert panel.composer.evaluate(surface) == "#202225"
