"""A large chat export, imported in Chromium: `python -m benchmarks.chat_import [MEGABYTES]`.

The file is made here, in ChatGPT's shape: most of its bytes are structure and tool output, and
about a fifth is what the two said. While it is imported, the page keeps recalling from another
space. Recall and memory are set against the idle engine's, in the same run.
"""

import json
import random
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.processes import worker_megabytes
from tests.browser.support import Chromium, StaticHost, call_tool, wait_for_model
from wamp_py.builder.site import build_site

PAGE = """window.longTasks = [];
new PerformanceObserver((list) => longTasks.push(...list.getEntries()))
  .observe({ type: "longtask" });
window.timeRecall = async () => {
  const started = performance.now();
  const query = `who betrayed us ${Math.round(started)}`;
  const result = await wampPy.callTool("recall_lore", { query }, { space: "notes" });
  if (!result.entries?.length) throw Error(JSON.stringify(result));
  return performance.now() - started;
};
window.start = () => {
  window.result = null;
  wampPy.importFile(document.querySelector("input").files[0]).then((done) => { result = done; });
};"""


def conversations(chance: random.Random) -> Iterator[dict[str, Any]]:
    syllables = [first + last for first in "bdfgklmnprstv" for last in ("a", "e", "in", "or", "u")]
    words = ["".join(chance.choices(syllables, k=chance.randint(1, 3))) for _ in range(30_000)]
    zipf = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))

    def prose(length: int) -> str:
        return " ".join(chance.choices(words, cum_weights=zipf, k=chance.randint(3, 2 * length)))

    moment = 1_690_000_000.0
    while True:
        mapping, parent = {}, None
        for role, length in [("user", 25), ("tool", 500), ("assistant", 180)] * chance.randint(
            1, 12
        ):
            node, moment = chance.randbytes(16).hex(), moment + chance.uniform(1, 600)
            message = {
                "id": node,
                "author": {"role": role, "name": None, "metadata": {}},
                "create_time": moment,
                "content": {"content_type": "text", "parts": [prose(length)]},
                "status": "finished_successfully",
                "metadata": {"request_id": node, "citations": [], "finish_details": prose(30)},
                "recipient": "all",
            }
            mapping[node] = {"id": node, "parent": parent, "message": message}
            parent = node
        yield {"title": prose(3), "id": parent, "current_node": parent, "mapping": mapping}


def write_export(path: Path, size: int) -> None:
    with path.open("w") as file:
        for number, conversation in enumerate(conversations(random.Random(7))):
            file.write(("," if number else "[") + json.dumps(conversation))
            if file.tell() > size:
                break
        file.write("]")


def watch_import(
    browser: Any, page: Any, path: Path
) -> tuple[dict[str, Any], list[float], float, float]:
    """The result, the time of each recall made meanwhile, the most memory seen, and the seconds."""
    page.set_input_files("input", path)
    started, recalls, peak = time.monotonic(), [], 0.0
    page.evaluate("start()")
    while not (result := page.evaluate("window.result")):
        recalls.append(page.evaluate("timeRecall()"))
        peak = max(peak, worker_megabytes(browser))
        page.wait_for_timeout(1000)
    return result, recalls, peak, time.monotonic() - started


def measure(megabytes: int = 200) -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        site, whole, cut = (Path(folder, name) for name in ("site", "whole.json", "cut.json"))
        build_site(site)
        write_export(whole, megabytes * 10**6)
        cut.write_bytes(whole.read_bytes()[:-10])
        with (
            closing(StaticHost(site)) as host,
            closing(Chromium(playwright, Path(folder, "profile"))) as chromium,
        ):
            script = f'<script src="{host.add("/measure.js", PAGE)}"></script>'
            page = chromium.open(host.page(f'<input type="file">{script}'))
            call_tool(page, "record_lore", "notes", text="The innkeeper sold our route")
            wait_for_model(page, "notes")
            idle = median(page.evaluate("timeRecall()") for _ in range(20))
            browser = chromium.cdp()
            baseline = worker_megabytes(browser)
            print(f"Idle: recall {idle:.0f} ms, memory {baseline:.0f} MB")
            # The truncated file is read to its end and stores nothing: the reader's own cost.
            for title, path, succeeds in (("Truncated", cut, False), ("Whole", whole, True)):
                result, recalls, peak, seconds = watch_import(browser, page, path)
                if result["ok"] is not succeeds:
                    raise SystemExit(f"{title}: {result}")
                middle, high = median(recalls), quantiles([*recalls, *recalls], n=20)[-1]
                print(
                    f"{title}: {result['imported']:,} entries in {seconds:.0f} s; "
                    f"peak memory {peak:.0f} MB ({peak / baseline:.2f} x idle); "
                    f"recall median {middle:.0f} ms ({middle / idle:.1f} x idle), "
                    f"95th percentile {high:.0f} ms, longest {max(recalls):.0f} ms; "
                    f"page tasks over 50 ms: {page.evaluate('longTasks.splice(0).length')}"
                )


if __name__ == "__main__":
    measure(*map(int, sys.argv[1:]))
