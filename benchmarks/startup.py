"""Start-up time and download size, in Chromium.

Each run starts a new browser on a profile that has the files cached, once for this product and
once for a page that only calls stock Pyodide's `loadPyodide()` in a worker. Times run from
navigation, and are medians. Sizes are from a host with no compression and no cache headers.
"""

import gzip
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.rows import Row, timed
from tests.browser.support import Chromium, StaticHost, call_tool, wait_for_model
from wamp_py.builder.downloads import PYODIDE
from wamp_py.builder.site import build_site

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
LIST, RECALL = "?list_lore", "?recall_lore:who betrayed us"
ENTRIES = ["The innkeeper sold our route to the bandits"] + [
    f"On day {day} we bought {day + 2} sacks of oats" for day in range(12)
]


def measure(runs: int = 9) -> list[Row]:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        site = Path(folder, "site")
        build_site(site)
        with (
            closing(StaticHost(site)) as host,
            closing(StaticHost(site, headers={"Cache-Control": "max-age=86400"})) as caching,
            closing(Chromium(playwright, Path(folder, "profile"))) as chromium,
        ):
            return [*_times(chromium, caching, runs), *_sizes(chromium, host)]


def _times(chromium: Chromium, host: StaticHost, runs: int) -> list[Row]:
    ours, stock = _our_page(host), _stock_page(host)
    _fill(chromium.open(host.page()))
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

    stock_times = samples["stock"]
    return [
        timed("New browser, to the first list_lore", samples["list"], stock_times, 0.6),
        timed("New browser, to the first recall by meaning", samples["recall"], stock_times, 0.9),
        timed("Next page, to the first recall", samples["next page"], stock_times, 0.1),
        timed("Second tab, to the first recall", samples["second tab"], stock_times, 0.1),
        Row("Page tasks over 50 ms during start-up", len(long_tasks), 0),
    ]


def _sizes(chromium: Chromium, host: StaticHost) -> list[Row]:
    def sent() -> int:
        total = sum(size for _, size in host.requests)
        host.requests.clear()
        return total

    page = chromium.open(host.page())
    call_tool(page, "list_lore")
    call_tool(page, "recall_lore", query="anything")
    page.wait_for_timeout(2000)  # for what is fetched in the background
    empty = sent()
    _fill(page)
    page.evaluate("() => wampPy.open()")
    everything = empty + sent()
    tag = gzip.compress((host.folder / "agent-memory.js").read_bytes())
    chromium.restart()
    _time(chromium.open(_our_page(host) + RECALL))
    return [
        Row("The script tag, gzipped (KB)", len(tag) / 1e3, 13),
        Row("Listing and searching an empty store, sent (MB)", empty / 1e6, 8),
        Row("Using everything, sent (MB)", everything / 1e6, 28),
        Row("A later visit, sent (KB)", sent() / 1e3, 100),
    ]


def _our_page(host: StaticHost) -> str:
    script = host.add("/measure.js", OUR_PAGE)
    return str(host.page(head=f'{host.script_tag()}<script src="{script}"></script>'))


def _stock_page(host: StaticHost) -> str:
    for name in STOCK_FILES:
        host.add(f"/stock/{name}", PYODIDE.member(name))
    host.add("/stock/worker.js", STOCK_WORKER)
    return str(host.page(head=f'<script src="{host.add("/stock/page.js", STOCK_PAGE)}"></script>'))


def _fill(page: Any) -> None:
    for text in ENTRIES:
        call_tool(page, "record_lore", text=text)
    wait_for_model(page)


def _time(page: Any) -> float:
    return float(page.evaluate("window.measured"))
