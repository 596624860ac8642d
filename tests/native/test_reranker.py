"""When the second model is used natively, and what happens while it is missing."""

import asyncio
import threading

import pytest

import wamp_py
from wamp_py.errors import NotAvailable
from wamp_py.models import RERANKER
from wamp_py.native import reranker
from wamp_py.native.model_files import download

QUESTION = "how long does the ferry take?"
NOTES = ("The ferry to the island is forty minutes each way", "Take a long coat on the ferry")


@pytest.fixture
def read(monkeypatch):
    """The questions that the real reranker is given."""
    download(RERANKER)
    asked, scores = [], reranker.OnnxReranker.scores
    monkeypatch.setattr(
        reranker.OnnxReranker,
        "scores",
        lambda self, question, texts: asked.append(question) or scores(self, question, texts),
    )
    return asked


def search(query, notes=NOTES, **options):
    with wamp_py.open_store(":memory:", **options) as store:
        for note in notes:
            store.store_memory(note)
        found = store.call_tool("recall_lore", {"query": query})["entries"]
    return {entry["text"]: entry["relevance"] for entry in found}


def test_it_is_on_by_default_and_favours_the_note_that_answers(read):
    without, with_it = search(QUESTION, reranker=False), search(QUESTION)
    assert read == [QUESTION]
    answer, other = NOTES
    assert without[other] > without[answer]
    assert with_it[other] - with_it[answer] < (without[other] - without[answer]) / 2


def test_it_is_off_for_a_model_that_is_an_object(read):
    assert search(QUESTION, model=wamp_py.HashEmbedder())
    assert read == []


@pytest.mark.parametrize(
    ("query", "notes"),
    [
        ("ferry", NOTES),
        ("what is the gate code?", ["The gate code is on the fridge", "Bought a mule"]),
        ("Wie lange dauert die Fähre?", ["Die Fähre dauert eine Stunde", "Die Fähre ist blau"]),
        ("how long is the Fähre?", ["Die Fähre dauert eine Stunde", "Die Fähre ist sehr blau"]),
    ],
    ids=["a word", "decisive", "German question", "German notes"],
)
def test_it_is_skipped_where_it_cannot_help(read, query, notes):
    assert search(query, notes)
    assert read == []


async def test_recall_goes_on_while_it_downloads_and_after_that_has_failed(monkeypatch):
    download(RERANKER)
    may_end, has_ended, is_there = threading.Event(), threading.Event(), []

    def failing(model):
        may_end.wait()
        has_ended.set()
        raise NotAvailable("No connection.")

    monkeypatch.setattr(reranker, "download", failing)
    monkeypatch.setattr(reranker, "is_downloaded", lambda model: bool(is_there))
    monkeypatch.setattr(reranker, "RETRY_SECONDS", 0)
    model = reranker.OnnxReranker()
    assert await model.scores(QUESTION, NOTES) is None
    assert not has_ended.is_set()
    may_end.set()
    is_there.append(True)
    async with asyncio.timeout(60):
        while (scores := await model.scores(QUESTION, NOTES)) is None:
            await asyncio.sleep(0.01)
    assert len(scores) == len(NOTES)
