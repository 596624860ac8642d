"""How the codex scrolls through 10,000 entries: `python -m benchmarks.scrolling`.

The page scrolls 150 pixels a frame. The baseline is the same scroll through a list of 200, and
the figures are the page's main-thread time for each frame.
"""

import json
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from tests.browser.panel.driver import Interface
from tests.browser.support import Chromium, StaticHost, wait_until
from wamp_py.builder.site import build_site

FRAMES = 100
SCROLL = """async (view, frames) => {
  for (let frame = 0; frame < frames; frame++) {
    view.scrollTop -= 150;
    await new Promise(requestAnimationFrame);
  }
}"""


def measure(chromium, host, size):
    """Milliseconds a frame, and cards in the document, with all `size` entries loaded."""
    panel = Interface(chromium.open(host.page(store=f"of-{size}")))
    page = panel.page
    notes = [
        {
            "text": f"Note {number}: {'oats for the mule, ' * (number % 9)}",
            "timestamp": 1e12 + number,
        }
        for number in range(size)
    ]
    page.evaluate("(notes) => wampPy.importFile(new Blob([notes]))", json.dumps(notes))
    panel.open_panel()
    view = page.locator(".view.open")

    def at_the_oldest():
        view.evaluate("(view) => { view.scrollTop = view.scrollHeight }")
        return panel.card("Note 0:").is_visible()

    wait_until(page, at_the_oldest)
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_seconds():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration")

    before = busy_seconds()
    view.evaluate(SCROLL, FRAMES)
    return (busy_seconds() - before) * 1000 / FRAMES, panel.cards.count()


def main():
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        build_site(site := Path(folder, "site"))
        with (
            closing(StaticHost(site)) as host,
            closing(Chromium(playwright, Path(folder, "profile"))) as chromium,
        ):
            host.faults["assets/model"] = 404  # so that embedding does not compete for the CPU
            (short, _), (long, cards) = (measure(chromium, host, size) for size in (200, 10_000))
    print(f"A frame: {long:.1f} ms / {short:.1f} ms = {long / short:.2f}; {cards} cards drawn")


if __name__ == "__main__":
    main()
