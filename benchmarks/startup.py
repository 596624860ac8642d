"""Start-up time, a chat's two calls, and download size, in Chromium.

Each run starts a new browser on a profile that has the files cached, once for this product and
once for a page that only calls stock Pyodide's `loadPyodide()` in a worker. Times run from
navigation, and are medians. Sizes are from a host with no compression and no cache headers.
"""

import gzip
import json
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks import recall_sets
from benchmarks.rows import Row, timed
from tests.browser.support import Chromium, StaticHost, call_tool, wait_for_model
from wamp_py.builder.downloads import PYODIDE
from wamp_py.builder.site import build_site
from wamp_py.loop.context import FOR_A_PROMPT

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
const asked = name === "context"
  ? wampPy.context(query, { conversation: crypto.randomUUID() })
  : wampPy.callTool(name, query ? { query } : {});
window.measured = asked.then((result) => {
  if (!result.ok || result.degraded || !result.entries.length) throw Error(JSON.stringify(result));
  return performance.now();
});"""
TIMED = """async ([method, first, second]) => {
  const started = performance.now();
  const result = await wampPy[method](first, second);
  if (!result.ok || result.degraded) throw Error(JSON.stringify(result));
  return performance.now() - started;
}"""
RECALL = "?recall_lore:who betrayed us"
# By title: the page's first call, and its target.
FIRST_CALLS = {
    "list_lore": ("?list_lore", 0.1),
    "context with no prompt": ("?context", 0.1),
    "context for a prompt": ("?context:who betrayed us", 0.55),
    "recall by meaning": (RECALL, 0.55),
}
CHAT_SIZES = (80, 800)  # notes in the store
EXCHANGES = 25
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
            rows = [*_times(chromium, caching, runs), *_sizes(chromium, host)]
            return rows + [row for size in CHAT_SIZES for row in _chat(chromium, caching, size)]


def _times(chromium: Chromium, host: StaticHost, runs: int) -> list[Row]:
    ours, stock = _our_page(host), _stock_page(host)
    _fill(page := chromium.open(host.page()))
    page.wait_for_timeout(3000)  # The visitor stays a moment after their last entry.
    _time(chromium.open(stock))
    urls = {"stock": stock} | {title: ours + call for title, (call, _) in FIRST_CALLS.items()}
    samples: dict[str, list[float]] = defaultdict(list)
    long_tasks: list[float] = []
    for _ in range(runs):
        for name, url in urls.items():
            chromium.restart()
            page = chromium.open(url)
            samples[name].append(_time(page))
            long_tasks += page.evaluate("window.longTasks ?? []")
        page.goto(ours + RECALL + " again")
        samples["next page"].append(_time(page))
        samples["second tab"].append(_time(chromium.open(ours + RECALL)))

    stock_times = samples["stock"]
    return [
        *(
            timed(f"New browser, to the first {title}", samples[title], stock_times, target)
            for title, (_, target) in FIRST_CALLS.items()
        ),
        timed("Next page, to the first recall", samples["next page"], stock_times, 0.1),
        timed("Second tab, to the first recall", samples["second tab"], stock_times, 0.1),
        Row("Page tasks over 50 ms during start-up", len(long_tasks), 0),
        Row("The longest page task, in processor time (ms)", _longest_task(chromium, ours), 50),
    ]


def _longest_task(chromium: Chromium, ours: str) -> float:
    """From a new browser to a search in the panel. It leaves out waiting for a core."""
    chromium.restart()
    browser = chromium.context.browser
    browser.start_tracing(categories=["devtools.timeline", "disabled-by-default-devtools.timeline"])
    _time(page := chromium.open(ours + RECALL))
    page.evaluate("() => wampPy.open()")
    page.get_by_role("searchbox").press_sequentially("sacks of oats", delay=120)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    scripts = (event for event in events if event["name"] == "EvaluateScript")
    tag = next(event for event in scripts if "agent-memory.js" in str(event["args"]))
    on_its_thread = (e for e in events if (e["pid"], e["tid"]) == (tag["pid"], tag["tid"]))
    return float(max(e.get("tdur", 0) for e in on_its_thread if e["name"] == "RunTask") / 1000)


def _chat(chromium: Chromium, host: StaticHost, size: int) -> list[Row]:
    """Each exchange of a chat, in turn with the tool calls that would do its work by hand."""
    sets = [*recall_sets.hard_notes("tuning"), recall_sets.simple_notes()]
    notes = list(dict.fromkeys(text.text for each in sets for text in each.texts))
    questions = [asked.query for each in sets for asked in each.questions]
    Random(0).shuffle(notes)
    Random(0).shuffle(questions)
    stored, replies = notes[:size], notes[-2 * EXCHANGES :]
    assert len(notes) >= len(stored) + len(replies)
    chromium.restart()
    page = chromium.open(host.page(store=f"chat-{size}"))
    backup = json.dumps([{"text": note} for note in stored])
    page.evaluate("(notes) => wampPy.importFile(new Blob([notes]))", backup)
    wait_for_model(page)

    def ms(*call: Any) -> float:
        return float(page.evaluate(TIMED, call))

    samples: dict[str, list[float]] = defaultdict(list)
    chat, history = {"conversation": "chat"}, []
    for _ in range(EXCHANGES):
        prompt, other = questions.pop(), questions.pop()
        samples["context"].append(ms("context", prompt, chat))
        samples["recall"].append(ms("callTool", "recall_lore", {"query": other}))
        history.append({"role": "user", "content": prompt})
        history.append({"role": "assistant", "content": replies.pop()})
        samples["observe"].append(ms("observe", history, chat))
        by_hand = [ms("callTool", "record_lore", {"text": t}) for t in (other, replies.pop())]
        samples["record"].append(sum(by_hand))
    context = samples["context"], samples["recall"]
    observe = samples["observe"], samples["record"]
    return [
        timed(f"context in {size:,} notes, against recall_lore", *context, len(FOR_A_PROMPT)),
        timed(f"observe in {size:,} notes, against two record_lore", *observe, 1.2),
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
    page.evaluate("() => wampPy.importFile(new Blob(['- The mule is called Pepper']))")
    wait_for_model(page)
    everything = empty + sent()
    tag = gzip.compress((host.folder / "agent-memory.js").read_bytes())
    chromium.restart()
    _time(chromium.open(_our_page(host) + RECALL))
    return [
        Row("The script tag, gzipped (KB)", len(tag) / 1e3, 13),
        Row("Listing and searching an empty store, sent (MB)", empty / 1e6, 8),
        Row("Using everything, sent (MB)", everything / 1e6, 21),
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
        call_tool(page, "record_lore", text=text, pinned=text == ENTRIES[0])
    wait_for_model(page)


def _time(page: Any) -> float:
    return float(page.evaluate("window.measured"))
