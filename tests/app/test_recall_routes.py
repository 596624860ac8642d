"""Changed facts, dates, weak matches and names, as the panel asks for them."""

import time
from datetime import datetime
from string import ascii_lowercase

import pytest

from tests.support import Refused


def texts(listing):
    return [entry["text"] for entry in listing["entries"]]


async def search(app, query, **params):
    return (await app.request("entries.browse", {"query": query, **params}))["entries"]


@pytest.fixture(params=["America/Los_Angeles", "Pacific/Auckland"])
def zone(request, monkeypatch):
    monkeypatch.setenv("TZ", request.param)
    time.tzset()
    yield "-08:00" if "America" in request.param else "+13:00"
    monkeypatch.undo()
    time.tzset()


async def test_a_new_entry_is_offered_the_earlier_ones_that_it_resembles(app):
    await app.record("The party reached level 3")
    await app.record("The party reached level 9", when="2200-01-01")
    await app.record("Bought a mule")
    added = await app.request("entries.add", {"text": "The party reached level 4"})
    assert [each["text"] for each in added["similar"]] == ["The party reached level 3"]
    again = await app.request("entries.add", {"text": "The party reached level 4"})
    assert again["similar"] == []


async def test_replacing_can_be_repeated_and_undone_but_never_loops(app):
    old, new = [await app.record(text) for text in ("I live in Porto", "Moved to Leeds")]
    await app.record("Live music is loud")
    offered = await app.request("replacing.candidates", {"id": new["id"], "query": "Porto"})
    assert texts(offered)[0] == "I live in Porto"
    assert new["text"] not in texts(offered)

    for _ in range(2):
        done = await app.request("replacing.replace", {"old": old["id"], "new": new["id"]})
    assert (await search(app, "where do I live?"))[0]["text"] == "Moved to Leeds"
    with pytest.raises(Refused, match="replaced itself"):
        await app.request("replacing.replace", {"old": new["id"], "new": old["id"]})

    await app.request("replacing.undo", done)
    assert "I live in Porto" in texts(await app.tool("list_lore"))


async def test_the_person_can_say_that_both_are_true(app):
    old, new = [await app.record(f"The party reached level {number}") for number in (3, 4)]
    assert (await search(app, "level"))[1]["newer"]["text"] == new["text"]
    for_agents = (await app.tool("recall_lore", query="level"))["entries"]
    assert [each.get("possibly_outdated_by") for each in for_agents] == [None, new["id"]]

    await app.request("duplicates.keep_apart", {"ids": [new["id"], old["id"]]})
    assert [each["newer"] for each in await search(app, "level")] == [None, None]


async def test_weak_matches_are_told_from_good_ones(app):
    await app.record("red fox")
    await app.record("blue whale")
    assert [each["weak"] for each in await search(app, "fox")] == [False, True]
    assert [each["weak"] for each in await search(app, "tractor")] == [True, True]


async def test_days_are_the_persons_own_and_a_bare_day_is_the_same_everywhere(app, zone):
    for text, moment in [
        ("ate before", f"2023-12-31T23:30{zone}"),
        ("ate early", f"2024-01-01T00:30{zone}"),
        ("ate late", f"2024-01-01T23:30{zone}"),
        ("ate after", f"2024-01-02T00:30{zone}"),
        ("ate the next day", "2024-01-02"),
    ]:
        await app.record(text, when=moment)
    await app.request("entries.add", {"text": "ate that day", "day": "2024-01-01"})
    that_day, days = {"ate early", "ate late", "ate that day"}, {"since": "2024-01-01"}
    assert len(texts(await app.request("entries.browse", days))) == 5
    days["until"] = "2024-01-01"
    assert set(texts(await app.request("entries.browse", days))) == that_day
    assert {each["text"] for each in await search(app, "ate", **days)} == that_day
    assert len((await app.request("entries.ids", days))["ids"]) == 3
    asked = await app.tool("recall_lore", query="ate on 1 January 2024", limit=3)
    assert set(texts(asked)) == that_day


@pytest.mark.parametrize("month", [1, 7])
async def test_a_day_in_a_question_has_its_own_summer_or_winter_time(app, zone, month):
    for day in (9, 10, 11):
        for hour in (0, 23):
            moment = datetime(2024, month, day, hour, 30).astimezone()
            await app.record(f"ate {ascii_lowercase[day]}{hour}", when=moment.isoformat())
    asked = await app.tool("recall_lore", query=f"ate on 2024-{month:02}-10", limit=2)
    assert set(texts(asked)) == {"ate k0", "ate k23"}


@pytest.mark.parametrize(
    ("days", "cause"),
    [({"since": "soon"}, "not a day"), ({"since": "2024-02-01", "until": "2024-01-01"}, "Swap")],
)
async def test_days_that_make_no_sense_are_refused(app, days, cause):
    with pytest.raises(Refused, match=cause):
        await app.request("entries.browse", days)


async def test_list_lore_pages_between_two_dates(app):
    for day in range(1, 6):
        await app.record(f"day {day}", when=f"2024-03-0{day}T12:00Z")
    dates = {"since": "2024-03-02", "until": "2024-03-04", "limit": 2}
    first = await app.tool("list_lore", **dates)
    second = await app.tool("list_lore", cursor=first["cursor"], **dates)
    assert (texts(first), texts(second), first["total"]) == (["day 4", "day 3"], ["day 2"], 3)
    assert "Swap" in (await app.tool("list_lore", since="2025", until="2024"))["error"]["message"]


async def test_a_name_has_its_own_entries_and_leads_to_similar_names(app):
    for text in ("A train to York", "Flew to New York", "Taxes are due in April", "An IBM laptop"):
        await app.record(text)

    york = await app.request("names.show", {"name": "York"})
    assert (texts(york), york["similar"]) == (["A train to York"], [{"name": "New York"}])
    for name in ("April", "IBM", "New York"):
        assert len(texts(await app.request("names.show", {"name": name}))) == 1


async def test_names_follow_the_entries(app):
    await app.record("Mira's boat left Saltmarch", when="2024-03-01")
    met = await app.record("We met Mira in Saltmarch", when="2024-01-01")
    await app.record("We paid Mira and Pip at [[the mill]]", when="2024-02-01")
    await app.record("We admire the miracle")
    await app.record("We met Odo", space="other")

    listed = (await app.request("names.index"))["names"]
    counts = [("Mira", 3), ("Saltmarch", 2), ("Pip", 1), ("the mill", 1)]
    assert [(each["name"], each["count"]) for each in listed] == counts
    page = await app.request("names.show", {"name": "Mira"})
    assert [text[:7] for text in texts(page)] == ["We met ", "We paid", "Mira's "]
    assert page["companions"][0] == {"name": "Saltmarch", "count": 2}
    assert (await app.request("entries.browse", {"query": "all about mira"}))["names"] == ["Mira"]
    graph = await app.request("names.draw")
    assert [graph["edges"][0][key] for key in ("source", "target", "shared")] == [
        "Mira",
        "Saltmarch",
        2,
    ]
    around = await app.request("names.draw", {"centre": "Pip"})
    assert {node["id"] for node in around["nodes"]} == {"Mira", "Pip", "the mill"}

    await app.request("entries.forget", {"ids": [met["id"]]})
    assert len(texts(await app.request("names.show", {"name": "mira"}))) == 2
    assert texts(await app.request("names.show", {"name": "Odo"})) == []
