"""Whole searches with the real model, through the tools."""

import json
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

import pytest

from tests.support import LocalApp
from wamp_py.memory.call import Call
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.values.entry import NewEntry
from wamp_py.models import RERANKER
from wamp_py.native.model import OnnxModel
from wamp_py.native.model_files import download
from wamp_py.native.reranker import OnnxReranker

FIXTURE = json.loads((Path(__file__).parent / "fixtures/questions.json").read_text("utf-8"))
BACKGROUND = FIXTURE["background"]
TRACEBACK = """Traceback (most recent call last):
  File "/srv/mill/manage.py", line 22, in <module>
    main()
{frames}  File "/srv/mill/orders/export.py", line 88, in flush
    cursor.execute(statement, rows)
{error}
During handling of the above exception, the worker was restarted."""


@pytest.fixture(scope="module")
def model():
    return OnnxModel()


@pytest.fixture(scope="module", params=["first pass", "reranked"])
def filled(request, model):
    if request.param == "reranked":
        download(RERANKER)
    reranker = OnnxReranker() if request.param == "reranked" else None
    return partial(app_with, model, reranker)


async def app_with(model, reranker, entries):
    app = LocalApp(model=model)
    app.memory.recall.reranker = reranker
    for entry in entries:
        text, when = (entry, 30) if isinstance(entry, str) else entry
        if isinstance(when, int):
            when = (datetime.now(UTC) - timedelta(when)).isoformat()
        await app.record(text, when=when)
    return app


async def recalled(app, query, **arguments):
    return (await app.tool("recall_lore", query=query, **arguments))["entries"]


@pytest.mark.parametrize("name", FIXTURE["cases"])
async def test_the_right_entry_comes_first(filled, name):
    case = FIXTURE["cases"][name]
    wanted = case["expect_first"]
    background = BACKGROUND if case.get("background", True) else []
    app = await filled([wanted, *case["others"], *background])
    for query in case["queries"]:
        (first,) = await recalled(app, query, limit=1)
        assert first["text"] == (wanted if isinstance(wanted, str) else wanted[0]), query
        assert first["relevance"] >= case.get("least_relevance", 0), query


async def test_a_near_miss_names_what_it_lacks_and_scores_lower(filled):
    app = await filled(["Aldric is the mayor of Saltmarch", "We rode to Karsthold", *BACKGROUND])
    (answered,) = await recalled(app, "who is the mayor of Saltmarch?", limit=1)
    assert "missing_names" not in answered
    for name in ("Karsthold", "karsthold", "Dunmere", "east_gate"):
        found = await recalled(app, f"who is the mayor of {name}?")
        (missed,) = (each for each in found if each["id"] == answered["id"])
        assert missed["missing_names"] == [name]
        assert missed["relevance"] < answered["relevance"]


async def test_a_missing_number_is_named_as_the_question_writes_it(filled):
    app = await filled(["Invoice 2024-013 is paid", "Invoice 2024-031 is paid"])
    found = await recalled(app, "is invoice 2024-013 paid?")
    assert [each.get("missing_names") for each in found] == [None, ["2024-013"]]


@pytest.mark.parametrize(
    ("query", "exact", "look_alike"),
    [
        ("loom-db-test", "loom-db-test is wiped nightly", "loom-db-live is now wiped never"),
        ("/v1/pots", "The API is at /v1/pots", "The API is at /v2/pots"),
        ("where is MAX_POTS set?", "MAX_POTS is set in base.py", "MAX_PANS is set in prod.py"),
        ("what is C++ used for?", "We use C++ for the engine", "We use C# for the editor"),
        ("parseKilnLog", "parseKilnLog needs UTC times", "parseLoomLog needs local times"),
        (
            "lock timeout exceeded on orders",
            "Error: lock timeout exceeded on orders. Stop the export",
            "Error: lock timeout exceeded on invoices. Stop the export",
        ),
    ],
)
async def test_an_exact_match_beats_a_newer_look_alike_unmarked(filled, query, exact, look_alike):
    app = await filled([(exact, 60), (look_alike, 1), *BACKGROUND])
    first = (await recalled(app, query))[0]
    assert (first["text"], first.get("possibly_outdated_by")) == (exact, None)


@pytest.mark.parametrize(
    ("query", "old", "new"),
    [
        ("where do I live?", "I live in Porto", "I live in Leeds"),
        ("where do I live?", "I live in Porto", "I moved to Leeds"),
        ("coffee", "I drink coffee", "I don't drink coffee anymore"),
        ("when is standup?", "Standup is at 9:30", "Standup is now at 10:15"),
        ("who rules Dunmere?", "Baron Hask rules Dunmere", "Lady Orla rules Dunmere now"),
    ],
)
async def test_a_real_update_is_marked_and_hides_nothing(filled, query, old, new):
    app = await filled([(old, 300), (new, 2), *BACKGROUND])
    found = {each["text"]: each for each in await recalled(app, query)}
    assert found[old]["possibly_outdated_by"] == found[new]["id"]
    [pair] = await app.memory.replacements.pending(Call())
    assert (pair.older.text, pair.newer.text) == (old, new)


async def test_a_projects_name_in_front_makes_no_versions(filled):
    notes = [
        "run the tests with make check",
        "the linter is strict about imports",
        "releases are cut on Thursdays",
        "staging has a copy of last week's data",
        "ask before touching the schema",
        "images are built for two architectures",
        "logs are kept for a fortnight",
        "the cache is warmed at start-up",
        "feature flags live in the database",
    ]
    app = await filled([(f"kiln-api: {note}", 90 - at) for at, note in enumerate(notes)])
    found = await recalled(app, "how do I run the tests in kiln-api?")
    assert found[0]["text"].endswith(notes[0])
    assert not any("possibly_outdated_by" in each for each in found)
    assert await app.memory.replacements.pending(Call()) == []


@pytest.mark.parametrize("depth", [0, 900])
async def test_an_error_is_found_inside_its_traceback(filled, depth):
    error = "OperationalError: too many SQL variables"
    app = await filled([f"{error} means that the batch is over 999 rows", *BACKGROUND])
    frames = "".join(f'  File "/lib/step{n}.py", line {n}, in call\n' for n in range(depth))
    first = (await recalled(app, TRACEBACK.format(frames=frames, error=error)))[0]
    assert first["text"].startswith(error)
    assert first["relevance"] > 0.9
    other = TRACEBACK.format(frames=frames, error="KeyError: 'shelf'")
    assert (await recalled(app, other))[0]["relevance"] < 0.5


async def test_a_question_at_the_end_of_a_long_prompt_is_asked_alone(filled):
    app = await filled(BACKGROUND)
    story = "The build failed again this morning and nobody has looked at the flaky step. " * 8
    first = (await recalled(app, f"{story}Anyway, what is my dog called?"))[0]
    assert first["text"] == "Has a beagle called Pepper"


@pytest.mark.parametrize(
    ("turn", "days_ago", "marks"),
    [
        ("I live in Oslo", 400, ()),
        ("I live in Oslo", 1, ("d0123",)),
        ("Fix my cover letter: Dear team, I live in Oslo and want the job", 1, ()),
        ("assistant: Dear team, I live in Oslo and love it", 1, ()),
        ("Translate this into French: I live in Oslo", 1, ()),
    ],
    ids=["older", "dismissed", "a letter", "an assistant's letter", "an exercise"],
)
async def test_the_accepted_fact_comes_before_a_turn(filled, turn, days_ago, marks):
    app = await filled(BACKGROUND)
    entries, now = app.memory.entries, app.memory.clock()
    fact = NewEntry("I live in a small flat in Leeds", ["about-me", "home"], now - 30 * DAY_MS)
    said = NewEntry(
        turn if turn.startswith("assistant") else f"user: {turn}",
        created=now - days_ago * DAY_MS,
        session="chat",
    )
    _, stored = await entries.record_many(Call(), [fact, said])
    await entries.add_decisions(Call(), {stored.id: list(marks)})
    found = await recalled(app, "where do I live?")
    assert found[0]["text"] == fact.text
    is_on_topic = any(each["id"] == stored.id and each["relevance"] > 0.5 for each in found)
    assert is_on_topic == (":" not in turn)


async def test_a_picture_is_not_on_the_topic_of_all_that_the_model_cannot_read(model):
    app = await app_with(model, None, [*BACKGROUND, "ฉันปลูกมะม่วง"])
    assert all(entry["relevance"] < 0.5 for entry in await recalled(app, "🎂"))
