"""Whole searches with the real model, through the tools."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.support import LocalApp
from wamp_py.native.model import OnnxModel

FIXTURE = json.loads((Path(__file__).parent / "fixtures/questions.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def model():
    return OnnxModel()


async def filled(model, entries):
    app = LocalApp(model=model)
    for entry in entries:
        text, when = (entry, 30) if isinstance(entry, str) else entry
        if isinstance(when, int):
            when = (datetime.now(UTC) - timedelta(when)).isoformat()
        await app.record(text, when=when)
    return app


async def recalled(app, query, **arguments):
    return (await app.tool("recall_lore", query=query, **arguments))["entries"]


@pytest.mark.parametrize("name", FIXTURE["cases"])
async def test_the_right_entry_comes_first(model, name):
    case = FIXTURE["cases"][name]
    wanted = case["expect_first"]
    background = FIXTURE["background"] if case.get("background", True) else []
    app = await filled(model, [wanted, *case["others"], *background])
    for query in case["queries"]:
        (first,) = await recalled(app, query, limit=1)
        assert first["text"] == (wanted if isinstance(wanted, str) else wanted[0]), query
        assert first["relevance"] >= case.get("least_relevance", 0), query


async def test_a_name_that_the_entry_lacks_lowers_its_relevance(model):
    app = await filled(
        model, ["Aldric is the mayor of Saltmarch", "We rode to Karsthold", *FIXTURE["background"]]
    )
    (answered,) = await recalled(app, "who is the mayor of Saltmarch?", limit=1)
    for query in ("who is the mayor of Karsthold?", "who is the mayor of karsthold?"):
        (missed,) = await recalled(app, query, limit=1)
        assert missed["relevance"] < answered["relevance"] - 0.2


async def test_a_question_for_a_list_gets_different_items(model):
    again = [
        "We owe Mira 50 gold for the boat",
        "We still owe Mira 50 gold",
        "Mira reminded us that we owe her 50 gold",
        "We owe Mira her fifty gold pieces",
        "Told Mira we know we owe her the 50 gold",
    ]
    others = ["We owe the temple a diamond for raising Pip", "Fenwick says we owe him a favour"]
    app = await filled(model, [*others, *again, *FIXTURE["background"]])
    found = await recalled(app, "what do we owe, and to whom?", limit=4)
    assert {entry["text"] for entry in found} >= set(others)
