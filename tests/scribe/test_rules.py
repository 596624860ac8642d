"""The scribe with no model."""

import json

import pytest

from tests.scribe.scripted import says

BISHOP = "Bishop was found at the tannery"


async def tell(page, *messages):
    for message in messages:
        await page.request("say", text=message)
        turn = await page.run()
    return turn


def answer_of(turn):
    return turn["rounds"][-1]["text"]


async def texts(app):
    return [entry["text"] for entry in (await app.tool("list_lore"))["entries"]]


@pytest.mark.parametrize(
    "message",
    [
        f"remember that {BISHOP}",
        f"Please remember: {BISHOP}",
        f"Can you note down that {BISHOP}?",
        f"Don’t forget that {BISHOP}, thanks",
        f"Save this: {BISHOP}",
        f"Note to self: {BISHOP}",
        f"Actually, remember that {BISHOP}",
        f"Add a note that {BISHOP}",
        f"Make a note of the fact that {BISHOP}",
        f"For the record, {BISHOP}",
        f"{BISHOP}. Remember that.",
    ],
)
async def test_it_remembers_once(app, page, message):
    assert [source["text"] for source in (await tell(page, message))["sources"]] == [BISHOP]
    assert "already" in answer_of(await tell(page, message))
    assert await texts(app) == [BISHOP]


@pytest.mark.parametrize(
    "message",
    [
        "Do you remember where Bishop was found?",
        "remember where Bishop was found?",
        "Can you remember who found Bishop",
        "Now where was Bishop found",
        "Remember what I said about Bishop",
        "Can you remember my birthday?",
        "I'm vegetarian, what is for dinner?",
        "Bishop tannery",
        "record shops",
        "Remind me where Bishop was found",
        "don't remember where Bishop was found",
    ],
)
async def test_anything_else_is_a_search(app, page, message):
    assert (await tell(page, message))["state"] == "searched"
    assert await texts(app) == []


@pytest.mark.parametrize(
    "message",
    [
        "Actually, Bishop was found at the mill",
        "Correction: Bishop was found at the mill",
        "Bishop was found at the mill, not the tannery",
        "No, it was the mill, not the tannery",
        "change 'tannery' to 'mill'",
        "Actually, change tannery to mill",
        "Bishop was found at the mill, please correct that",
    ],
)
async def test_it_corrects_the_right_entry(app, page, message):
    others = ["Mira was found at the docks", "Bishop owes us ten crowns"]
    for text in (BISHOP, *others):
        await app.record(text)
    await tell(page, message)
    assert sorted(await texts(app)) == sorted(["Bishop was found at the mill", *others])


async def test_it_changes_nothing_on_a_guess(app, page):
    before = [BISHOP, "The tannery stinks"]
    for text in before:
        await app.record(text)
    assert len((await tell(page, "Change tannery to mill"))["sources"]) == 2
    assert "no entry with those words" in answer_of(await tell(page, "Change harbour to mill"))
    assert "nothing that it replaces" in answer_of(await tell(page, "Actually Bishop has a limp"))
    assert sorted(await texts(app)) == sorted([*before, "Bishop has a limp"])


async def test_a_new_answer_replaces_the_old_one(app, page):
    await tell(page, "I live in Oslo", "My dentist is Dr Lee", "Now I live in Bern")
    await tell(page, "Change my dentist to Dr Amin")
    assert await texts(app) == ["My dentist is Dr Amin", "I live in Bern"]
    await tell(page, "I don't live in Bern anymore", "I like jazz")
    assert await texts(app) == [
        "I like jazz",
        "I don't live in Bern anymore",
        "My dentist is Dr Amin",
    ]


@pytest.mark.parametrize(
    "message",
    [
        "Forget about Bishop",
        "No, delete the note on Bishop",
        "Actually, forget it",
        "Get rid of the Bishop note",
        "Scratch that",
    ],
)
async def test_it_asks_before_forgetting(app, page, message):
    await tell(page, "Remember that rope costs two crowns", f"Remember that {BISHOP}", message)
    kept = await page.decide(allow=False)
    assert answer_of(kept) == "Nothing was changed."
    assert kept["rounds"][-2]["calls"][0]["reason"] is None
    await tell(page, "Where is Bishop?", message)
    assert answer_of(await page.decide(allow=True)) == "Forgotten."
    assert await texts(app) == ["Rope costs two crowns"]


async def test_it_says_that_it_forgot_only_one_of_several(app, page):
    for text in (BISHOP, "Bishop owes us ten crowns"):
        await app.record(text)
    await tell(page, "Forget everything about Bishop")
    assert "Other entries" in answer_of(await page.decide(allow=True))
    assert len(await texts(app)) == 1


async def test_words_that_hold_no_fact_are_not_saved(app, page):
    for message in ("Remember that", "No, that is wrong", "Sorry, I meant Bern", "No, not that"):
        assert "Say the whole fact" in answer_of(await tell(page, message))
    assert await texts(app) == []


async def test_it_says_when_it_has_nothing(app, page):
    await app.record(BISHOP)
    assert not (await tell(page, "Where was Bishop found?"))["sources"][0]["weak"]
    assert (await tell(page, "Who rules Karsthold?"))["sources"][0]["weak"]
    assert not (await tell(page, "Who rules Karsthold?"))["hints_at_saving"]
    assert (await tell(page, "Karsthold has tall walls"))["hints_at_saving"]
    assert answer_of(await tell(page, "Forget my address")) == "I have nothing on that."
    for message in ("Forget everything", "Forget all you know about me", "Delete all my notes"):
        assert "Privacy" in answer_of(await tell(page, message))
    assert await texts(app) == [BISHOP]


async def test_it_obeys_the_switch_for_agents(app, page):
    await app.request("privacy.allow_agents", {"agents": "read"})
    assert answer_of(await tell(page, f"Remember that {BISHOP}")) == "Nothing was changed."
    assert await texts(app) == []


async def test_a_model_that_is_set_up_later_is_sent_none_of_it(page, endpoint):
    await tell(page, f"Remember that {BISHOP}")
    await page.ask("Hello", says("Hi"))
    assert "Bishop" not in json.dumps(endpoint.bodies)


async def test_erasing_an_entry_takes_it_out_of_these_turns_too(app, page):
    await tell(page, f"Remember that {BISHOP}", "Where is Bishop?", "Change tannery to mill")
    [entry] = (await app.tool("list_lore"))["entries"]
    await app.request("entries.forget", {"ids": [entry["id"]]})
    kept = json.dumps(app.vault.values)
    assert "tannery" not in kept and "mill" not in kept
