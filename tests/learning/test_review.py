"""Suggestions by rules, and the person's decisions on them."""

import asyncio
import json
from pathlib import Path

import pytest

from tests.learning.conftest import DAY, NEW_YEAR, Review
from tests.support import LocalApp, Refused
from tests.sync.devices import decrypted, linked, rounds
from tests.transfer.stores import bring, export
from wamp_py.app import loop, open_store
from wamp_py.learning import by_rules
from wamp_py.memory.call import Call, Caller
from wamp_py.memory.values.entry import NewEntry
from wamp_py.memory.values.turns import TURN_DAYS
from wamp_py.native.model import OnnxModel

VEGETARIAN = "I'm vegetarian"
DINNER = f"{VEGETARIAN}, give me a quick dinner"
OSLO, BERN = "I live in Oslo", "I live in Bern"


async def copy_of(app, into=None):
    """Another device, which has all that a backup carries and nothing from the vault."""
    other = into or LocalApp()
    await bring(other, await export(app))
    return Review(other)


async def test_a_suggestion_has_its_date_and_sources_and_no_agent_sees_it(app, review):
    first, *_ = await review.chat(DINNER, "I am a chef and I live in Rome.", "thanks")
    [second] = await review.chat("I am vegetarian. Any snacks?", day=3)
    [(text, suggestion)] = (await review.read()).items()
    assert (text, suggestion["created"]) == (VEGETARIAN, NEW_YEAR + 3 * DAY)
    assert [source["id"] for source in suggestion["sources"]] == [first, second]
    listed = await app.tool("list_lore")
    assert (listed["total"], listed["profile"]) == (4, [])


async def test_accepting_stores_a_dated_fact_once(app, review):
    await review.chat(DINNER)
    ids = [each["id"] for each in (await review.read()).values()]
    for _ in range(2):
        await review.do("accept", ids=ids, edits={ids[0]: "I'm vegetarian, but eat eggs"})
    [fact] = (await app.tool("list_lore"))["profile"]
    assert fact | {"id": ""} == {
        "id": "",
        "text": "I'm vegetarian, but eat eggs",
        "topic": "food",
        "created": NEW_YEAR,
    }
    assert await review.read() == {}
    [found] = (await app.tool("recall_lore", query="What do you know about me?"))["entries"]
    assert found["id"] == fact["id"]
    await review.chat("Hello", "I know nothing about you. What do you know about me?")
    searched = await app.request("entries.browse", {"query": "What do you know about me?"})
    assert searched["entries"][0]["id"] == fact["id"]


async def test_with_automatic_acceptance_new_conversations_need_no_visit(review, monkeypatch):
    monkeypatch.setattr(open_store, "QUIET_SECONDS", 0.01)
    await review.do("automate", automatic=True)
    await review.chat(DINNER)
    async with asyncio.timeout(60):
        while await review.profile() != [VEGETARIAN]:
            await asyncio.sleep(0.01)
        await review.app.request("scribe.say", {"text": f"{OSLO}. Where can I run?"})
        while OSLO not in await review.profile():
            await asyncio.sleep(0.01)


async def test_an_empty_edit_is_refused_and_the_suggestion_stays(review):
    await review.chat(DINNER)
    [suggestion] = (await review.read()).values()
    with pytest.raises(Refused):
        await review.do("accept", ids=[suggestion["id"]], edits={suggestion["id"]: " "})
    assert list(await review.waiting()) == [VEGETARIAN]


async def replace(review, text, **params):
    each = (await review.read())[text]
    replaces = {each["id"]: each["rival"]["id"]}
    return await review.do("accept", ids=[each["id"]], replaces=replaces, **params)


async def test_a_fact_supersedes_another_only_when_the_person_says_so(app, review):
    await review.chat(OSLO)
    await review.decide("accept")
    await review.chat(BERN, day=9)
    assert (await review.read())[BERN]["rival"]["text"] == OSLO
    await replace(review, BERN)
    assert await review.profile() == [BERN]
    then = await app.tool("recall_lore", query="live", tags=["about-me"], as_of="2024-01-03")
    assert [entry["text"] for entry in then["entries"]] == [OSLO]


@pytest.mark.parametrize("how", ["all", "edited", "automatically"])
async def test_accepting_only_adds(app, review, how):
    await app.record(OSLO, tags=["about-me"], when="2020-01-01")
    await review.chat(BERN)
    suggested = (await review.read())[BERN]["id"]
    if how == "automatically":
        await review.do("automate", automatic=True)
    else:
        edits = {suggested: "My sister lives in Bern"} if how == "edited" else {}
        await review.do("accept", ids=[suggested], edits=edits)
    assert len(await review.profile()) == 2


async def test_keeping_both_is_not_asked_about_again(app, review):
    await app.record(OSLO, tags=["about-me"], when="2020-01-01")
    await review.chat(BERN)
    each = (await review.read())[BERN]
    await review.do("accept", ids=[each["id"]], beside={each["id"]: each["rival"]["id"]})
    assert len(await review.profile()) == 2
    assert await app.memory.replacements.pending(Call()) == []


async def test_moving_back_is_a_new_fact(review):
    await review.chat(OSLO)
    await review.decide("accept")
    for day, text in enumerate([BERN, OSLO], 1):
        await review.chat(text, day=day)
        await replace(review, text)
        assert await review.profile() == [text]
    await review.chat(BERN, day=1)
    assert await review.read() == {}


async def test_what_a_note_already_says_is_not_suggested(app, review):
    await app.record("The user is a vegetarian")
    await review.chat(DINNER, "Try dal.", OSLO)
    assert list(await review.read()) == [OSLO]
    await app.record("Lives in Oslo")
    assert await review.waiting() == {}


async def test_a_dismissed_fact_does_not_return_unless_that_is_undone(review):
    await review.chat(DINNER)
    dismissed = await review.decide("dismiss")
    await review.chat("I am vegetarian!", day=5)
    assert await review.read() == {}
    await review.do("reopen", undo=dismissed["undo"])
    await review.decide("accept", VEGETARIAN)
    assert await review.profile() == [VEGETARIAN]


async def test_a_dismissed_fact_does_not_return_in_other_words_on_any_device(app, review):
    await review.chat(OSLO)
    await review.decide("dismiss")
    for device in (await copy_of(app), review):
        await device.chat("Well, I still live in Oslo", "Nice.", "I work in Oslo", day=5)
        assert list(await device.read()) == ["I work in Oslo"]


async def test_erasing_a_source_erases_the_text_of_what_was_dismissed(app, review):
    ids = await review.chat("I live in Zanzibar")
    await review.decide("dismiss")
    await app.request("entries.forget", {"ids": ids})
    assert "Zanzibar" not in json.dumps(app.vault.values)


async def test_a_fact_that_the_person_forgot_does_not_return(app, review):
    await review.chat(DINNER)
    await review.decide("accept")
    [fact] = (await app.tool("list_lore"))["profile"]
    await app.request("entries.forget", {"ids": [fact["id"]]})
    assert await review.read() == {}


@pytest.mark.parametrize("caller", ["person", "tool"])
@pytest.mark.parametrize("is_read_first", [True, False])
async def test_a_forgotten_note_does_not_return_from_what_was_said_before(
    app, review, caller, is_read_first
):
    await review.chat(f"{VEGETARIAN}. I live in Zanzibar with my cousin.")
    await app.request("scribe.say", {"text": "I live in Zanzibar, any tips?"})
    if is_read_first:
        await review.read()
    note = await app.memory.entries.record(Call(), NewEntry("The user lives in Zanzibar"))
    await app.memory.forget.one(Call(Caller(caller)), note.entry.id)
    assert list(await review.read()) == [VEGETARIAN]
    assert "Zanzibar" not in json.dumps(app.vault.values["learning/default"])
    tools = app.store.learning.agent_tools
    batch = await tools.call(app.memory, Call(Caller("tool")), "read_conversations", {})
    assert [message["text"] for message in batch["messages"]] == [f"{VEGETARIAN}."]
    await review.chat("I live in Zanzibar", day=40_000)
    assert "I live in Zanzibar" in await review.read()


async def test_with_no_conversation_forgetting_leaves_no_digest(app):
    note = await app.memory.entries.record(Call(), NewEntry(OSLO))
    await app.memory.forget.many(Call(), [note.entry.id])
    assert await app.vault.items("learning/") == {}


async def test_undoing_a_run_restores_what_it_replaced_and_spares_what_was_reworded(app, review):
    await app.record(OSLO, tags=["about-me"], when="2020-01-01")
    await review.chat(BERN, "Nice.", DINNER)
    waiting = await review.read()
    replaces = {waiting[BERN]["id"]: waiting[BERN]["rival"]["id"]}
    await review.do("accept", ids=[each["id"] for each in waiting.values()], replaces=replaces)
    facts = {fact["text"]: fact["id"] for fact in (await app.tool("list_lore"))["profile"]}
    await app.memory.entries.revise(Call(), facts[VEGETARIAN], None, text="I'm vegan")
    [run] = (await review.do("show"))["runs"]
    assert (run["count"], run["first"]) == (1, BERN)
    await review.do("undo", undo=run["id"])
    assert sorted(await review.profile()) == [OSLO, "I'm vegan"]
    assert (await review.read())[BERN]["rival"]["text"] == OSLO


async def test_taking_back_keeps_the_message_that_was_said_to_the_scribe(app, review, page):
    await page.request("say", text=DINNER)
    run = (await review.decide("accept"))["undo"]
    await page.request("say", text="Am I vegetarian?")
    assert (await review.do("undo", undo=run))["count"] == 1
    assert [each["text"] for each in (await review.read())[VEGETARIAN]["sources"]] == [DINNER]
    assert (await page.turns())[0]["question"] == DINNER


async def test_a_fact_without_its_source_still_goes_back_to_the_review(app, review):
    ids = await review.chat(DINNER)
    run = (await review.decide("accept"))["undo"]
    await app.request("entries.forget", {"ids": ids})
    await review.do("undo", undo=run)
    assert (list(await review.read()), await review.profile()) == ([VEGETARIAN], [])
    await review.decide("dismiss")
    assert "vegetarian" not in json.dumps(app.vault.values)


async def test_taking_back_spares_what_another_device_reworded():
    _, laptop, phone = await linked("laptop", "phone")
    here = Review(laptop.app)
    await here.chat(DINNER)
    run = (await here.decide("accept"))["undo"]
    await rounds(laptop, phone)
    [fact] = (await phone.app.tool("list_lore"))["profile"]
    await phone.app.memory.entries.revise(Call(), fact["id"], None, append="But I eat eggs")
    await rounds(phone)
    await here.do("undo", undo=run)
    await rounds(laptop, phone, laptop)
    for device in (laptop, phone):
        assert await Review(device.app).profile() == [f"{VEGETARIAN}\nBut I eat eggs"]


async def test_a_projects_facts_reach_the_default_space_only_through_the_person(app, review):
    project = Call(Caller("tool"), "project:example.org/kiln")
    await review.do("automate", automatic=True)
    messages = [{"role": "user", "content": DINNER}]
    observed = await loop.observe(app.store, project, messages, "session", accept=True)
    assert (len(observed.suggestions), observed.accepted) == (1, 0)
    [source] = (await review.read())[VEGETARIAN]["sources"]
    assert (source["project"], await review.profile()) == ("example.org/kiln", [])
    tools = app.store.learning.agent_tools
    elsewhere = await tools.call(app.memory, Call(Caller("tool")), "read_conversations", {})
    assert elsewhere["messages"] == []
    await review.decide("accept")
    assert (await review.read(), await review.profile()) == ({}, [VEGETARIAN])
    assert (await review.do("show"))["orphans"] == []


async def test_a_fact_whose_turn_has_expired_asks_no_question(app, review):
    await loop.observe(app.store, Call(began=1), [{"role": "user", "content": OSLO}], accept=True)
    await app.memory.settings.set(Call(), TURN_DAYS, 30)
    await app.memory.capture.expire()
    assert (await app.tool("list_lore"))["total"] == 1
    assert (await review.profile(), (await review.do("show"))["orphans"]) == ([OSLO], [])


async def test_deleting_a_project_erases_its_suggestions(app, review):
    project = Call(Caller("tool"), "project:example.org/kiln")
    await loop.observe(app.store, project, [{"role": "user", "content": "I live in Zanzibar"}])
    assert "Zanzibar" in json.dumps(app.vault.values)
    await app.request("spaces.delete", space=project.space)
    assert "Zanzibar" not in json.dumps(app.vault.values)


@pytest.mark.parametrize("number", [1, 2])
async def test_a_stored_review_opens(app, review, number):
    fixture = Path(__file__).parent / "fixtures" / f"review-format-{number}.json"
    stored = json.loads(fixture.read_text("utf-8"))
    await bring(app, stored["backup"])
    await app.vault.set("learning/default", stored["review"])
    await review.chat("I am vegetarian", day=9)
    assert sorted(await review.read()) == ["I moved to Bern", "I'm allergic to nuts"]
    [run] = (await review.do("show"))["runs"]
    await review.do("undo", undo=run["id"])
    assert OSLO in await review.read()


async def test_the_steps_of_a_long_reading_grow(review, monkeypatch):
    """Each saves the whole review, so steps of one size would take the square of the time."""
    monkeypatch.setattr(by_rules, "FIRST_STEP", 2)
    await review.chat(*(f"I live at {number} Elm Road" for number in range(400)))
    steps = 1
    while (await review.do("read"))["left"]:
        steps += 1
    assert steps < 25
    assert len((await review.do("show"))["ids"]) == 200


async def test_erasing_a_source_erases_its_suggestions_and_offers_its_facts(app, review):
    ids = await review.chat(DINNER, "Try dal.", "I live in Zanzibar")
    await review.decide("accept", VEGETARIAN)
    await app.request("entries.forget", {"ids": ids})
    assert "Zanzibar" not in json.dumps(app.vault.values)
    [orphan] = (await review.do("show"))["orphans"]
    assert orphan["text"] == VEGETARIAN
    await review.do("keep", ids=[orphan["id"]])
    assert ((await review.do("status"))["orphans"], await review.profile()) == (0, [VEGETARIAN])


async def test_a_suggestion_returns_from_the_sources_that_remain(app, review):
    [first], [second] = await review.chat(DINNER), await review.chat("I am vegetarian", day=1)
    await review.read()
    await app.request("entries.forget", {"ids": [first]})
    [suggestion] = (await review.read()).values()
    assert (suggestion["text"], suggestion["sources"][0]["id"]) == ("I am vegetarian", second)


async def test_deleting_a_space_erases_its_review(app):
    space = (await app.request("spaces.create", {"name": "Trip"}))["id"]
    await app.request("scribe.say", {"text": "I live in Zanzibar, any tips?"}, space=space)
    await app.request("learning.read", space=space)
    assert len((await app.request("learning.show", space=space))["ids"]) == 1
    await app.request("spaces.delete", space=space)
    assert "Zanzibar" not in json.dumps(app.vault.values)


async def test_another_device_offers_nothing_that_was_decided_here(app, review):
    await review.chat(DINNER)
    await review.chat(OSLO)
    await review.chat("I work as a nurse")
    earlier = await copy_of(app)
    assert len(await earlier.read()) == 3
    await review.decide("accept", OSLO)
    await review.decide("dismiss", VEGETARIAN)
    for other in (await copy_of(app), await copy_of(app, earlier.app)):
        await other.chat("I am vegetarian", day=7)
        assert list(await other.read()) == ["I work as a nurse"]
        assert await other.profile() == [OSLO]


async def test_decisions_travel_with_sync_and_suggestions_do_not():
    shelf, laptop, phone = await linked("laptop", "phone")
    here, there = Review(laptop.app), Review(phone.app)
    await here.chat(f"{VEGETARIAN}. {OSLO}.")
    await here.chat("As a nurse, how can I sleep by day?")
    await rounds(laptop, phone)
    await here.decide("accept", OSLO)
    await there.decide("dismiss", VEGETARIAN)
    await rounds(laptop, phone, laptop)
    for device in (here, there):
        await device.chat("I am vegetarian", day=7)
        assert (list(await device.read()), await device.profile()) == (["I'm a nurse"], [OSLO])
    assert "I'm a nurse" not in await decrypted(shelf, await laptop.sync.link())


async def test_it_learns_from_a_sites_conversation_and_the_scribes_chat(app, review):
    turns = [NewEntry(text, session="site") for text in (f"user: {OSLO}", "Ann: I live in Rome")]
    fleeting = NewEntry("user: I work as a spy", session="tab", tab="tab")
    await app.memory.entries.record_many(Call(tab="tab"), [*turns, fleeting])
    await app.request("scribe.say", {"text": DINNER})
    assert sorted(await review.read()) == [OSLO, VEGETARIAN]
    await app.request("scribe.clear")
    assert "vegetarian" not in json.dumps(app.vault.values)


async def test_an_agents_tools_keep_a_misread_batch_and_obey_the_switch(app, review):
    await review.chat(DINNER)

    async def call(name, **arguments):
        tools = app.store.learning.agent_tools
        return await tools.call(app.memory, Call(Caller("tool")), name, arguments)

    batch = (await call("read_conversations"))["batch"]
    malformed = await call(
        "suggest_facts", batch=batch, facts=[{"text": "Vegan", "sources": ["x"]}]
    )
    assert "source" in malformed["error"]["message"]

    await app.request("privacy.allow_agents", {"agents": "read"})
    batch = (await call("read_conversations"))["batch"]
    assert (await call("suggest_facts", batch=batch))["error"]["code"] == "PERMISSION_DENIED"
    await app.request("privacy.allow_agents", {"agents": "none"})
    assert (await call("read_conversations"))["error"]["code"] == "PERMISSION_DENIED"


async def test_nothing_is_learnt_from_a_role_play(review):
    await review.chat("Let's role play", "Sure.", OSLO, "Go on.", f"End the role play. {BERN}")
    assert list(await review.read()) == [BERN]


async def test_what_was_read_without_the_sentence_model_is_read_again():
    model = OnnxModel()
    review, loaded = Review(LocalApp(model=model)), model.unavailable
    await review.chat(f"{VEGETARIAN}. I had my appendix out in 2004. I have a CSV file.")
    model.unavailable = lambda: asyncio.sleep(0, "It is still downloading.")
    assert list(await review.read()) == [VEGETARIAN]
    model.unavailable = loaded
    assert sorted(await review.read()) == ["I had my appendix out in 2004", VEGETARIAN]


async def test_a_long_profile_is_cut_with_every_topic_in_it(app):
    await app.record("I'm allergic to nuts", tags=["about-me", "health"])
    for number in range(60):
        await app.record(f"I enjoy hobby number {number}", tags=["about-me", "interests"])
    listed = await app.tool("list_lore")
    assert listed["profile"][0]["topic"] == "health"
    assert len(listed["profile"]) < listed["profile_total"] == 61
    assert len(json.dumps(listed, separators=(",", ":"))) <= 8000
    assert "profile" not in await app.tool("list_lore", cursor=listed["cursor"])


async def test_conversations_are_listed_apart_and_read_in_order(app, review):
    ids = await review.chat("Hello", "Hi", "Bye")
    await review.chat("Later", day=1)
    await app.record("A note")
    listed = (await app.request("conversations.show"))["conversations"]
    assert [(each["title"], each["turns"]) for each in listed] == [("Later", 1), ("Hello", 3)]
    turns = (await app.request("conversations.read", {"id": ids[2]}))["turns"]
    assert [turn["text"] for turn in turns] == ["Hello", "Hi", "Bye"]
    assert len((await app.request("entries.browse", {"apart": True}))["entries"]) == 1
