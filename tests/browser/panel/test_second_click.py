"""One action changes one item, says which, and can be taken back."""

from playwright.sync_api import expect


def test_a_double_click_forgets_or_pins_one_entry(panel):
    for text in ("Ants", "Bees", "Cats"):
        panel.record(text)
    panel.expect_cards("Cats", "Bees", "Ants")
    panel.double_click(panel.button("Forget", panel.card("Cats")))
    panel.double_click(panel.button("Pin", panel.card("Ants")))
    panel.expect_cards("Ants", "Bees")
    entries = panel.tool("list_lore")["entries"]
    assert [entry["text"] for entry in entries if entry.get("pinned")] == ["Ants"]


def test_a_double_click_on_the_launcher_presses_nothing_in_the_panel(panel):
    panel.page.emulate_media(reduced_motion="reduce")
    panel.click("Close")
    panel.page.locator("wamp-app").evaluate("""(app) => {
      window.pressed = [];
      app.addEventListener("click", (event) => pressed.push(event.composedPath()[0].popover));
    }""")
    panel.double_click(panel.button("Memory"))
    assert panel.page.evaluate("pressed") == ["manual"]


def test_each_forget_keeps_an_undo_that_names_its_entry(panel):
    texts = [f"Note {number}" for number in range(5)]
    for text in texts:
        panel.record(text)
    with panel.timers_stopped():
        for text in texts:
            panel.button("Forget", panel.card(text)).press("Enter")
            expect(panel.toast(text)).to_contain_text("Entry forgotten")
        panel.button("Undo", panel.toast("Note 0")).press("Enter")
        expect(panel.button("Undo")).to_have_count(4)
    panel.expect_cards("Note 0")
