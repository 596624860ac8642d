"""Takes the screenshots in this folder from the real product: `python -m docs.images.capture`."""

from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from tests.browser.panel.driver import Interface
from tests.browser.support import CONFIG, Chromium, StaticHost, wait_for_model
from wamp_py.builder.site import build_site

HERE = Path(__file__).parent
ENTRIES = {  # with their tags, and how many days old they are
    "Allergic to peanuts, and carries an adrenaline pen.": (["about-me", "health"], 40),
    "Prefers a window seat, and never flies overnight before a workday.": (["about-me"], 19),
    "The shop's tests run with `make quick`. Deploys go out on Tuesdays.": (["work"], 9),
    "Lisbon, 3 to 7 May: staying with Rui in Alfama. Flights are not booked yet.": (["travel"], 4),
    "Training for a half marathon in October, on three runs a week.": (["health"], 2),
}
SHOP = """<!doctype html><title>Boots</title><link rel="stylesheet" href="/shop.css">{script}
<main><h1>Walking boots</h1>
<p>Made to measure, and resoled for as long as you own them.</p></main>"""
SHOP_STYLES = """
:root { --wamp-accent: #9a4318; --wamp-background: #fbf6ef; --wamp-radius: 4px }
main { max-width: 340px; margin: 200px 72px; font: 19px/1.5 system-ui; color: #3a2c22 }
"""
SHOP_ENTRIES = {
    "Returned the Fell boot in 42: too tight across the toes.": ["orders"],
    "Walks mostly on wet limestone, so grip matters more than weight.": ["preferences"],
    "Wears size 43 in a wide fit.": ["sizes"],
}


def capture_codex(host: StaticHost, chromium: Chromium) -> None:
    codex = Interface(chromium.open(host.base))
    page = codex.page
    page.evaluate("localStorage.setItem('wamp-py-ui:default:eviction', Date.now())")
    for text, (tags, day) in ENTRIES.items():
        codex.record(text, tags=tags, when=(date.today() - timedelta(day)).isoformat())
    codex.add("Ines turns 40 on 12 June. She would like a pottery class.", "family")
    wait_for_model(page)
    expect(codex.toast("added")).to_have_count(0)
    page.get_by_role("heading", name="Memory").click()
    page.screenshot(path=HERE / "codex.png", animations="disabled")

    page.set_viewport_size({"width": 390, "height": 780})
    page.emulate_media(color_scheme="dark")
    codex.go("assistants")
    page.get_by_role("textbox", name="Try a message").fill("Find me a flight to Lisbon")
    codex.click("Show")
    expect(codex.text("The exact text")).to_be_visible()
    page.screenshot(path=HERE / "phone.png", animations="disabled")


def capture_panel(host: StaticHost, chromium: Chromium) -> None:
    host.add("/shop.css", SHOP_STYLES)
    shop = host.add("/shop.html", SHOP.format(script=host.script_tag(store="shop")))
    panel = Interface(chromium.open(shop))
    panel.page.set_viewport_size({"width": 980, "height": 760})
    for text, tags in SHOP_ENTRIES.items():
        panel.record(text, tags=tags)
    panel.open_panel().click("Dismiss notice")
    expect(panel.cards).to_have_count(len(SHOP_ENTRIES))
    panel.page.screenshot(path=HERE / "panel.png", animations="disabled")


def main() -> None:
    expect.set_options(timeout=CONFIG.TIMEOUT_MS)
    screen = {"viewport": {"width": 1180, "height": 780}, "device_scale_factor": 2}
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        build_site(site := Path(folder, "site"))
        with (
            closing(StaticHost(site)) as host,
            closing(Chromium(playwright, Path(folder, "profile"), **screen)) as chromium,
        ):
            capture_codex(host, chromium)
            capture_panel(host, chromium)


if __name__ == "__main__":
    main()
