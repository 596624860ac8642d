"""Start-up time and download size, in Chromium: `python -m benchmarks.startup [RUNS]`.

Each run starts a new browser on a profile that has the files cached, once for this product and
once for a page that only calls stock Pyodide's `loadPyodide()` in a worker. Times run from
navigation, and are medians. Sizes are from a host with no compression and no cache headers.
"""

import sys
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from playwright.sync_api import sync_playwright

from tests.browser.support import Chromium, StaticHost, call_tool, wait_for_model
from wamp_py.native.builder.downloads import PYODIDE
from wamp_py.native.builder.site import build_site

STOCK_FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)
STOCK_WORKER = """import { loadPyodide } from "./pyodide.mjs";
loadPyodide().then(() => postMessage("ready"));"""
STOCK_PAGE = """window.measured = new Promise((resolve) => {
  new Worker("/stock/worker.js", { type: "module" }).onmessage = () => resolve(performance.now());
});"""
# The call is made by the page as it loads, so that the driver's own delay is not measured.
OUR_PAGE = """window.longTasks = [];
new PerformanceObserver((list) => longTasks.push(...list.getEntries().map((t) => t.duration)))
  .observe({ type: "longtask", buffered: true });
const [name, query] = decodeURIComponent(location.search.slice(1)).split(":");
window.measured = wampPy.callTool(name, query ? { query } : {}).then((result) => {
  if (!result.ok || result.degraded || !result.entries.length) throw Error(JSON.stringify(result));
  return performance.now();
});"""
IMPORT = """(length) => {
  const notes = Array.from({ length }, (_, at) => `- Crate ${at} holds candles\\n`);
  return wampPy.importFile(new Blob(notes));
}"""
LIST, RECALL = "?list_lore", "?recall_lore:who betrayed us"
ENTRIES = ["The innkeeper sold our route to the bandits"] + [
    f"On day {day} we bought {day + 2} sacks of oats" for day in range(12)
]


class Row(NamedTuple):
    """Without a baseline, `ours` itself is held to the target; otherwise `ratio` is."""

    measure: str
    ours: float
    baseline: float | None
    ratio: float | None
    target: float


def measure(runs: int = 5) -> list[Row]:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Path(folder, "site")
        build_site(site)
        with (
            closing(StaticHost(site)) as host,
            closing(StaticHost(site, headers={"Cache-Control": "max-age=86400"})) as caching,
            closing(Chromium(playwright, Path(folder, "profile"))) as chromium,
        ):
            times = _times(chromium, caching, runs)
            chromium.restart()  # Ends the embedding of what was imported.
            return [*times, *_sizes(chromium, host)]


def _times(chromium: Chromium, host: StaticHost, runs: int) -> list[Row]:
    ours, stock = _our_page(host), _stock_page(host)
    _fill(chromium, host)
    _time(chromium.open(stock))
    samples: dict[str, list[float]] = defaultdict(list)
    long_tasks: list[float] = []
    for _ in range(runs):
        for name, url in {"stock": stock, "list": ours + LIST, "recall": ours + RECALL}.items():
            chromium.restart()
            page = chromium.open(url)
            samples[name].append(_time(page))
            long_tasks += page.evaluate("window.longTasks ?? []")
        page.goto(ours + RECALL + " again")
        samples["next page"].append(_time(page))
        samples["second tab"].append(_time(chromium.open(ours + RECALL)))

    long_tasks += _long_tasks_in_use(chromium, ours + LIST)
    baseline = median(samples["stock"])

    def row(title: str, name: str, target: float) -> Row:
        time = median(samples[name])
        return Row(f"{title} (ms)", time, baseline, time / baseline, target)

    return [
        row("New browser, to the first list_lore", "list", 1.0),
        row("New browser, to the first recall by meaning", "recall", 1.25),
        row("Next page, to the first recall", "next page", 0.1),
        row("Second tab, to the first recall", "second tab", 0.1),
        Row("Page tasks over 50 ms in start-up, search and import", len(long_tasks), None, None, 0),
    ]


def _long_tasks_in_use(chromium: Chromium, url: str) -> list[float]:
    """With the panel open, while a file is imported and a search is typed."""
    page = chromium.open(url)
    page.get_by_role("button", name="Memory").click()
    search = page.get_by_role("searchbox", name="Search entries")
    search.wait_for()
    assert page.evaluate(IMPORT, 2000)["ok"]
    search.press_sequentially("who betrayed us", delay=60)
    page.get_by_text(ENTRIES[0]).wait_for()
    return list(page.evaluate("longTasks"))


def _sizes(chromium: Chromium, host: StaticHost) -> list[Row]:
    def sent() -> int:
        total = sum(size for _, size in host.requests)
        host.requests.clear()
        return total

    _fill(chromium, host)
    first = sent()
    chromium.restart()
    _time(chromium.open(_our_page(host) + RECALL))
    return [
        Row("First use, sent (MB)", first / 1e6, None, None, 33),
        Row("A later visit, sent (KB)", sent() / 1e3, None, None, 100),
    ]


def _our_page(host: StaticHost) -> str:
    script = host.add("/measure.js", OUR_PAGE)
    return str(host.page(head=f'{host.script_tag()}<script src="{script}"></script>'))


def _stock_page(host: StaticHost) -> str:
    for name in STOCK_FILES:
        host.add(f"/stock/{name}", PYODIDE.member(name))
    host.add("/stock/worker.js", STOCK_WORKER)
    return str(host.page(head=f'<script src="{host.add("/stock/page.js", STOCK_PAGE)}"></script>'))


def _fill(chromium: Chromium, host: StaticHost) -> None:
    page = chromium.open(host.page())
    for text in ENTRIES:
        call_tool(page, "record_lore", text=text)
    wait_for_model(page)


def _time(page: Any) -> float:
    return float(page.evaluate("window.measured"))


if __name__ == "__main__":
    for result in measure(*map(int, sys.argv[1:])):
        against = f" / {result.baseline:.0f} = {result.ratio:.2f}" if result.baseline else ""
        print(f"{result.measure}: {result.ours:.1f}{against} (target {result.target})")
