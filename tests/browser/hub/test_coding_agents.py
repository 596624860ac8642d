"""What only the person decides for coding agents, on the hub's page."""

from playwright.sync_api import expect

import wamp_py
from tests.browser.panel.driver import Interface
from tests.browser.support import axe_violations, wait_until

SHOP, BLOG = "project:example.org/acme/shop", "project:example.org/acme/blog"
WISH, FACT, SECRET = (
    "Never push without asking",
    "I am colour-blind",
    "The staging password is plum-4412",
)


def test_the_person_approves_a_wish_shares_a_fact_and_opens_an_entry_and_a_project(chromium, hub):
    with wamp_py.open_store(hub.db, space=SHOP) as shop:
        blog = shop.space(BLOG)
        shop.call_tool("record_lore", {"text": WISH, "tags": ["standing-wish"]})
        shop.call_tool("record_lore", {"text": FACT, "tags": ["about-me"]})
        blog.call_tool("record_lore", {"text": SECRET, "pinned": True})
        page = chromium.open(hub.url)
        ui = Interface(page)

        ui.go("review")
        approve = ui.button("Have assistants follow it")
        approve.evaluate("(button) => button.click()")  # which is no press
        assert axe_violations(page) == []
        ui.click("Tell every project")
        wait_until(page, lambda: FACT in blog.context().text)
        assert WISH not in shop.context().text
        approve.click()
        wait_until(page, lambda: WISH in shop.context().text)

        ui.space_picker.select_option(label="example.org/acme/shop")
        ui.choose("Rename or delete space")
        ui.question.get_by_label("example.org/acme/blog").check()
        ui.click("Save")
        wait_until(page, lambda: "password is [masked]" in shop.context().text)

        ui.space_picker.select_option(label="example.org/acme/blog")
        ui.go("codex")
        ui.choose("History and relations", ui.card(SECRET))
        page.get_by_text("Make this a standing wish").evaluate("(label) => label.click()")
        page.get_by_role("switch", name="Let assistants read this entry in full").click()
        wait_until(page, lambda: SECRET in shop.context().text)
        expect(page.get_by_role("switch", name="Make this a standing wish")).not_to_be_checked()
        assert "standing wishes" not in blog.context().text
