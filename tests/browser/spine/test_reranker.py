"""A site that is built with the second model."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.browser.support import call_tool, wait_for_model, wait_until
from tests.support import LocalApp
from wamp_py.native.cli import main
from wamp_py.native.model import OnnxModel
from wamp_py.native.reranker import OnnxReranker

QUESTION = "how long does the ferry take?"
NOTES = ("The ferry to the island is forty minutes each way", "Take a long coat on the ferry")


async def natively():
    app = LocalApp(model=OnnxModel())
    app.memory.recall.reranker = OnnxReranker()
    for note in NOTES:
        await app.record(note)
    return relevances(await app.tool("recall_lore", query=QUESTION))


def relevances(result):
    return {entry["text"]: entry["relevance"] for entry in result["entries"]}


def test_recall_works_without_it_and_then_ranks_as_it_does_natively(chromium, serve, tmp_path):
    main(["build", str(tmp_path), "--reranker"])
    assert "ms-marco-MiniLM-L6-v2" in (tmp_path / "LICENSES.txt").read_text("utf-8")
    with ThreadPoolExecutor() as pool:  # Playwright's event loop holds this thread.
        expected = pytest.approx(pool.submit(asyncio.run, natively()).result(), abs=0.03)
    host = serve(tmp_path)
    may_arrive = host.faults["assets/reranker-"] = threading.Event()
    page = chromium.open(host.page())
    for note in NOTES:
        call_tool(page, "record_lore", text=note)
    wait_for_model(page)

    def recalled():
        return relevances(call_tool(page, "recall_lore", query=QUESTION))

    assert recalled().keys() == set(NOTES)
    assert recalled() != expected
    may_arrive.set()
    wait_until(page, lambda: recalled() == expected)

    chromium.restart()  # It now loads into a runtime that was restored from a snapshot.
    page = chromium.open(host.page())
    wait_until(page, lambda: recalled() == expected)
