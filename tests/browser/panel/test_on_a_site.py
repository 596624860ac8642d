"""The panel as a guest: the site's styles and keys, other people's text, and a large space."""

import json

from playwright.sync_api import expect

from tests.browser.panel.driver import Interface
from tests.browser.support import axe_violations, wait_until
from tests.browser.support.wamp import begin_request

MARKUP = '<img src="/planted.png"><b>bold</b>'


def with_stylesheet(site_page, host, name, rules):
    link = f'<link rel="stylesheet" href="{host.add(f"/{name}.css", rules)}">'
    return Interface(site_page(link))


def test_the_panel_seeds_nothing_and_opens_and_closes_by_keyboard(site_page):
    panel = Interface(site_page())
    panel.page.evaluate("keys = []; addEventListener('keydown', ({ key }) => keys.push(key))")
    panel.button("Memory").press("Enter")
    drawer = panel.page.get_by_role("dialog", name="Memory")
    expect(drawer).to_be_focused()
    expect(panel.text("One memory for your AI assistants")).to_be_visible()
    for page_only in ("Try the sample", "Connect an assistant"):
        expect(panel.button(page_only)).to_be_hidden()
    assert axe_violations(panel.page) == []

    panel.composer.press_sequentially("s/n")
    panel.page.keyboard.press("Escape")
    expect(drawer).to_be_hidden()
    expect(panel.button("Memory")).to_be_focused()
    assert panel.page.evaluate("keys") == ["Enter"], "the site's shortcuts saw typing"


def test_the_site_themes_it_with_custom_properties(site_page, module_host):
    theme = """:root {
        --wamp-accent: rgb(90, 20, 160); --wamp-color-scheme: dark; --wamp-font: Arial
    }"""
    panel = with_stylesheet(site_page, module_host, "theme", theme).open_panel()

    panel.composer.fill("Likes purple")
    expect(panel.button("Add entry")).to_have_css("background-color", "rgb(90, 20, 160)")
    expect(panel.composer).to_have_css("color", "rgb(235, 234, 230)")
    expect(panel.composer).to_have_css("font-family", "Arial")

    begin_request(panel.page)
    consent = panel.page.get_by_role("dialog", name="asks to use your memory")
    expect(consent).to_have_css("background-color", "rgb(32, 34, 37)")


def test_the_sites_own_css_changes_nothing_in_it(panel, site_page, module_host):
    rough = """
        html { font-size: 40px; direction: rtl }
        body { transform: scale(0.9); overflow: hidden; height: 100px }
        * { color: red !important; letter-spacing: 5px !important; text-transform: uppercase }
        button, dialog, textarea, wamp-panel { display: none !important }
    """
    styled = with_stylesheet(site_page, module_host, "rough", rough)
    styled.page.evaluate("wampPy.open()")
    styles = """(element) => {
        const { color, font, letterSpacing, textTransform } = getComputedStyle(element);
        return [color, font, letterSpacing, textTransform];
    }"""

    def look(each):
        each.page.emulate_media(reduced_motion="reduce")
        hint = each.text("One memory for your AI assistants")
        return hint.evaluate(styles), hint.bounding_box()

    assert look(styled) == look(panel)


def test_markup_shows_as_text_wherever_it_is_written(panel, module_host):
    panel.create_space(MARKUP)
    panel.allow_app(MARKUP)
    entry = panel.record(MARKUP, tags=[MARKUP])
    panel.relate(entry, "<b>near</b>", panel.record("Plain"))
    panel.tool("forget_lore", id=panel.record(f"{MARKUP} forgotten")["id"])

    for view, shown in [
        ("bin", MARKUP),
        ("graph", "<b>near</b>"),
        ("assistants", MARKUP),
        ("privacy", MARKUP),
        ("codex", MARKUP),
    ]:
        panel.go(view)
        expect(panel.page.locator(".view.open").get_by_text(shown).first).to_be_visible()
        expect(panel.page.locator("img, b")).to_have_count(0)
    assert not [path for path, _ in module_host.requests if "planted" in path]


def test_changes_during_a_scribe_turn_cost_one_refresh(panel):
    expect(panel.text("One memory for your AI assistants")).to_be_visible()
    app = panel.page.locator("wamp-app")
    turn = "(app, active) => app.emit('wamp-turn', { active })"
    before = app.evaluate("(app) => app.revision")

    app.evaluate(turn, True)
    for text in ("One", "Two", "Three"):
        panel.record(text)
    app.evaluate(turn, False)

    panel.expect_cards("Three", "Two", "One")
    assert app.evaluate("(app) => app.revision") == before + 1


def test_a_closed_panel_catches_up_when_it_opens(panel):
    panel.click("Close")
    panel.record("While closed")
    panel.open_panel().expect_cards("While closed")


def test_a_dropped_file_is_previewed_from_any_view(panel):
    # Playwright cannot drag a file in from the desktop, so this one event is made by hand.
    dropped = panel.page.evaluate_handle("new DataTransfer()")
    dropped.evaluate("(data) => data.items.add(new File(['- Likes tea'], 'notes.txt'))")
    panel.composer.dispatch_event("drop", {"dataTransfer": dropped})
    expect(panel.page.locator("wamp-transfer-view").get_by_text("Likes tea")).to_be_visible()


def test_a_long_list_scrolls_to_its_end_with_few_cards_drawn(panel):
    notes = json.dumps(
        [{"text": f"Note {number}", "timestamp": 1e12 + number} for number in range(700)]
    )
    imported = panel.page.evaluate("(notes) => wampPy.importFile(new Blob([notes]))", notes)
    assert imported["imported"] == 700
    expect(panel.text("700 entries")).to_be_visible()

    def scrolled_to_the_oldest():
        panel.page.mouse.wheel(0, 20_000)
        assert panel.cards.count() < 60
        return panel.page.get_by_role("article", name="Note 0", exact=True).is_visible()

    panel.cards.first.hover()
    wait_until(panel.page, scrolled_to_the_oldest)

    oldest = panel.page.get_by_role("article", name="Note 0", exact=True)
    oldest.scroll_into_view_if_needed()
    panel.record("Arrives at the top")
    expect(panel.text("701 entries")).to_be_attached()
    expect(oldest).to_be_in_viewport()
