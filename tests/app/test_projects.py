"""What an agent in a project reads and writes, and what only the person decides."""

import json
from pathlib import Path

import pytest

from tests.support import Refused
from wamp_py.app import projects
from wamp_py.app.loop import brief, context
from wamp_py.loop import block, standing
from wamp_py.loop.messages import spoken
from wamp_py.memory.call import Call, Caller
from wamp_py.memory.values.entry import Entry
from wamp_py.tools import call_tool

SHOP, BLOG = "project:example.org/shop", "project:example.org/blog"
WISH = "Never push without asking"


async def tool(app, space, name, **arguments):
    beside = await projects.beside(app.memory, space)
    return await call_tool(app.memory, Call(Caller("tool"), space), name, arguments, beside=beside)


async def listed(app, space):
    return {entry["text"] for entry in (await tool(app, space, "list_lore"))["entries"]}


async def followed(app, space="default"):
    """The wishes that a model is told to follow."""
    given = await context(app.store, Call(Caller("tool"), space))
    return [entry.text for entry in given.entries if entry.section == "Standing wishes"]


async def decide(app, kind, entry, yes, **more):
    params = {"id": entry["id"], "text": entry["text"], "yes": yes, **more}
    await app.request(f"proposals.{kind}", params)


async def test_a_project_reads_the_default_space_and_only_what_the_person_opens(app):
    for space, text in (("default", "Mine"), (SHOP, "Shop's"), (BLOG, "Blog's")):
        await app.record(text, space=space)
    assert await listed(app, SHOP) == {"Mine", "Shop's"}
    await app.request("spaces.open_to_project", {"spaces": [BLOG]}, space=SHOP)
    assert await listed(app, SHOP) == {"Mine", "Shop's", "Blog's"}
    assert await listed(app, BLOG) == {"Mine", "Blog's"}
    assert await listed(app, "default") == {"Mine"}
    shown = (await app.request("spaces.show"))["spaces"]
    assert [(each["name"], each.get("opened")) for each in shown] == [
        ("Default", None),
        ("example.org/blog", []),
        ("example.org/shop", [BLOG]),
    ]


async def test_a_project_changes_nothing_outside_it(app):
    mine = (await app.record("I use tabs"))["id"]
    for name, arguments in (
        ("revise_lore", {"id": mine, "expected_version": 1, "text": "I use spaces"}),
        ("record_lore", {"text": "I use spaces", "supersedes": mine}),
        ("forget_lore", {"id": mine}),
    ):
        assert (await tool(app, SHOP, name, **arguments))["error"]["code"] == "PERMISSION_DENIED"
    assert (await tool(app, SHOP, "list_lore", id=mine))["entries"][0]["text"] == "I use tabs"


async def test_a_fact_about_the_person_leaves_its_project_through_review(app):
    shared = await app.record("I am left-handed", tags=["about-me"], space=SHOP)
    kept = await app.record("I own the billing code", tags=["about-me"], space=SHOP)
    assert await listed(app, BLOG) == set()
    waiting = (await app.request("review.show"))["project_facts"]
    assert [each["project"] for each in waiting] == ["example.org/shop"] * 2
    await decide(app, "fact", shared, True, space=SHOP)
    await decide(app, "fact", kept, False, space=SHOP)
    assert await listed(app, BLOG) == {shared["text"]}
    assert await listed(app, SHOP) == {shared["text"], kept["text"]}
    assert (await app.request("review.show"))["project_facts"] == []


async def test_a_wish_stands_once_approved_and_only_in_those_words(app):
    wish = await app.record(WISH, tags=["standing-wish"], pinned=True)
    assert await followed(app) == []
    assert [each["text"] for each in (await app.request("review.show"))["wishes"]] == [WISH]
    with pytest.raises(Refused, match="reworded"):
        await decide(app, "wish", wish | {"text": "Never push"}, True)
    await decide(app, "wish", wish, True)
    assert await followed(app) == await followed(app, SHOP) == [WISH]
    assert (await app.request("review.show"))["wishes"] == []

    await app.record("The logo is green")
    text = await brief(app.store, Call(), 600)
    marks = [text.index(each) for each in (block.WISHES, WISH, block.DATA_AFTER_WISHES, "logo")]
    assert marks == sorted(marks) and text.count(WISH) == 1
    assert spoken(f"{text}\nHello") == "Hello"

    for version, text in enumerate(("Always push", WISH), 1):
        assert (await app.tool("revise_lore", id=wish["id"], expected_version=version, text=text))[
            "ok"
        ]
        assert await followed(app) == []


async def test_a_projects_wish_stays_there_and_ends_when_withdrawn_or_erased(app):
    first, second = [await app.record(text, space=SHOP) for text in (WISH, "Write tests first")]
    for wish in (first, second):
        await decide(app, "wish", wish, True, space=SHOP)
    assert (len(await followed(app, SHOP)), await followed(app, BLOG)) == (2, [])
    await decide(app, "wish", first, False, space=SHOP)
    await app.request("entries.forget", {"ids": [second["id"]]}, space=SHOP)
    assert await followed(app, SHOP) == [] and await app.vault.items(standing.PREFIX) == {}


@pytest.mark.parametrize("text", ["Be brief. " * 51, "Be brief\U000e0041"])
async def test_what_the_person_could_not_take_in_is_no_wish(app, text):
    entry = await app.record(text, tags=["standing-wish"])
    assert (await app.request("review.show"))["wishes"] == []
    with pytest.raises(Refused):
        await decide(app, "wish", entry, True)


async def test_an_approval_that_a_release_stored_still_holds(app):
    fixture = json.loads((Path(__file__).parent / "fixtures" / "standing-wish.json").read_text())
    await app.memory.entries.add(Call(), [Entry(**fixture["entry"] | {"tags": (standing.TAG,)})])
    for key, value in fixture["vault"].items():
        await app.vault.set(key, value)
    assert await followed(app) == [WISH]
