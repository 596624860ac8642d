"""Search, writes, opening and memory in large stores, through `window.wampPy` in Chromium.

Our times are whole round trips from the page. Orama's and the model's are calls in their own page.
"""

from collections import defaultdict
from statistics import median

from benchmarks import vectors
from benchmarks.peer import Peer
from benchmarks.processes import worker_megabytes
from benchmarks.rows import Row, timed
from tests.browser.support import call_tool, wait_for_model
from wamp_py.memory.store.schema import search_request

SIZES = SMALL, MEDIUM, LARGE = 1_000, 10_000, 100_000
HYBRID_TARGETS = {MEDIUM: 0.5, LARGE: 0.2}
QUERIES = 101
OPENINGS = 3

TIMED = """async ([method, first, second]) => {
  const started = performance.now();
  const result = await wampPy[method](first, second);
  const ms = performance.now() - started;
  if (result.degraded || !(result.ok || result.status === 200)) throw Error(JSON.stringify(result));
  return { ms, sinceNavigation: performance.now(), result };
}"""
WHILE_WATCHING_TASKS = """async (lines) => {
  window.longTasks = 0;
  new PerformanceObserver((list) => { longTasks += list.getEntries().length; })
    .observe({ type: "longtask" });
  window.imported = wampPy.importFile(new Blob([lines]));
  await wampPy.open();
}"""


def measure(chromium, serve, corpora):
    """`serve()` starts a host, and so an origin with an empty store."""
    hosts = {size: _filled(chromium, serve(), corpora[size]) for size in SIZES}
    opening = _opening(chromium, hosts, corpora)
    chromium.restart()
    pages = {size: chromium.open(host.page()) for size, host in hosts.items()}
    peer = Peer(chromium, serve(csp=None))
    return [
        *_searching(pages[LARGE], peer, corpora[LARGE], exact=True),
        *_searching(pages[MEDIUM], peer, corpora[MEDIUM]),
        *_against_embedding(pages[MEDIUM], peer, corpora[MEDIUM]),
        _committing(pages),
        vectors.measure(chromium.open(serve().page()), peer, corpora[SMALL]),
        *opening,
        _long_tasks(chromium, hosts[MEDIUM], corpora[MEDIUM]),
    ]


def _filled(chromium, host, corpus):
    page = chromium.open(host.page())
    call_tool(page, "record_lore", text="Makes the database, and has the model downloaded")
    wait_for_model(page)
    page.evaluate("() => wampPy.erase()")
    chromium.restart()
    corpus.copy_into(chromium.open(host.page(head="")), host)
    return host


def _opening(chromium, hosts, corpora):
    times, peaks = defaultdict(list), defaultdict(list)
    for _ in range(OPENINGS):
        for size in (SMALL, LARGE):
            chromium.restart()
            page = chromium.open(hosts[size].page())
            first = _tool(page, "recall_lore", query=corpora[size].question())
            times[size].append(first["sinceNavigation"])
            for _ in range(5):
                _tool(page, "recall_lore", query=corpora[size].question())
            peaks[size].append(worker_megabytes(chromium.cdp(), peak=True))
    more = median(peaks[LARGE]) - median(peaks[SMALL])
    return [
        timed(
            "Opening 100,000 entries to the first recall, against 1,000",
            times[LARGE],
            times[SMALL],
            3,
        ),
        Row("Peak RSS at 100,000 entries, above that at 1,000 (MB)", more, 120),
    ]


def _searching(page, peer, corpus, exact=False):
    """A query's second asking finds its vector kept, which leaves the embedding out."""
    peer.fill(corpus.texts, corpus.vectors)
    ms = defaultdict(list)
    for _ in range(QUERIES):
        query = corpus.question()
        vector = peer.embed(query)["vector"]
        _tool(page, "recall_lore", query=query, limit=10)
        ms["hybrid"].append(_tool(page, "recall_lore", query=query, limit=10)["ms"])
        ms["their hybrid"].append(peer.find(mode="hybrid", term=query, vector=vector)["ms"])
        ms["their merging"].append(
            peer.find(mode="hybrid", term=query, vector=vector, similarity=0)["ms"]
        )
        if exact:
            request = search_request("default", [{"N": str(value)} for value in vector], 10)
            ms["exact"].append(page.evaluate(TIMED, ["dispatch", "SearchVectors", request])["ms"])
            ms["their exact"].append(peer.find(mode="vector", vector=vector)["ms"])
    size = f"{len(corpus.texts):,}"
    hybrid = HYBRID_TARGETS[len(corpus.texts)]
    comparisons = [
        (f"Exact vector search in {size}, against Orama", "exact", "their exact", 1 / 3),
        (f"Hybrid search in {size}, against Orama", "hybrid", "their hybrid", hybrid),
        ("The same, with Orama set as in the recall table", "hybrid", "their merging", hybrid),
    ]
    return [
        timed(title, ms[ours], ms[theirs], target)
        for title, ours, theirs, target in comparisons
        if ms[ours]
    ]


def _against_embedding(page, peer, corpus):
    rows = []
    for tool, argument, make, target in (
        ("recall_lore", "query", corpus.question, 1.5),
        ("record_lore", "text", corpus.sentence, 2),
    ):
        texts = [make() for _ in range(QUERIES)]
        pairs = [(_tool(page, tool, **{argument: t})["ms"], peer.embed(t)["ms"]) for t in texts]
        title = f"{tool} at 10,000 entries, against embedding alone"
        rows.append(timed(title, *zip(*pairs, strict=True), target))
    return rows


def _committing(pages):
    """Retagging is a conditional write with its revision, and embeds nothing."""
    ms = defaultdict(list)
    entries = {
        size: _tool(pages[size], "list_lore")["result"]["entries"] for size in (SMALL, LARGE)
    }
    for turn in range(QUERIES):
        for size, known in entries.items():
            at = turn % len(known)
            where = {"id": known[at]["id"], "expected_version": known[at]["version"]}
            done = _tool(pages[size], "revise_lore", **where, tags=[f"turn {turn}"])
            known[at] = done["result"]["entry"]
            ms[size].append(done["ms"])
    return timed("One write at 100,000 entries, against 1,000", ms[LARGE], ms[SMALL], 1.3)


def _long_tasks(chromium, host, corpus):
    """The panel is opened and a search is typed, while a file is imported."""
    chromium.restart()  # Orama's page would compete for the processor.
    page = chromium.open(host.page())
    _tool(page, "recall_lore", query=corpus.question())
    page.evaluate(WHILE_WATCHING_TASKS, "\n".join(f"- {corpus.sentence()}" for _ in range(5000)))
    page.get_by_role("searchbox").press_sequentially(corpus.question(), delay=120)
    assert page.evaluate("window.imported")["imported"] == 5000
    return Row("Page tasks over 50 ms during search and import", page.evaluate("longTasks"), 0)


def _tool(page, name, **arguments):
    return page.evaluate(TIMED, ["callTool", name, arguments])
