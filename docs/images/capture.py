"""Takes the screenshots in this folder from the real product: `python -m docs.images.capture`."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

from tests.browser.panel.driver import Interface
from tests.browser.support import CONFIG, Chromium, StaticHost, wait_for_model
from wamp_py.app.campaign import QUERIES
from wamp_py.builder.site import build_site

HERE = Path(__file__).parent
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
    expect(codex.button("Clear sample")).to_be_visible()
    wait_for_model(page)
    page.get_by_role("textbox", name="Your message").fill(QUERIES[1])
    codex.click("Send")
    expect(page.get_by_role("list", name="Best matching entries")).to_be_visible()
    codex.click(QUERIES[2])
    expect(codex.cards.first).to_contain_text("% match")
    page.get_by_role("heading", name="Memory").click()
    page.screenshot(path=HERE / "codex.png", animations="disabled")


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
    screen = {"viewport": {"width": 1400, "height": 920}, "device_scale_factor": 2}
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
