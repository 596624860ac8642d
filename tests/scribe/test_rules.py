"""The scribe with no model."""

import json

import pytest

from tests.scribe.scripted import says
from tests.support import Refused
from wamp_py.scribe.wishes import wish_in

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


async def press(page, turn, replaces=None):
    """Save, or Replace on the offered entry with that text."""
    ids = {entry["text"]: entry["id"] for entry in turn["offer"]["resembles"]}
    await page.request("save", turn=turn["id"], replaces=replaces and ids[replaces])
    return await page.run()


@pytest.mark.parametrize("opening", ["", "Actually, ", "Correction: ", "No, "])
async def test_words_that_it_is_not_sure_of_are_saved_by_a_press(app, page, opening):
    mill = "Bishop was found at the mill"
    await app.record(BISHOP)
    turn = await tell(page, opening + mill)
    assert (turn["offer"]["text"], await texts(app)) == (mill, [BISHOP])
    turn = await press(page, turn)
    assert (turn["offer"]["is_saved"], await texts(app)) == (True, [mill, BISHOP])
    turn = await press(page, turn, BISHOP)
    assert [source["text"] for source in turn["sources"]] == [mill, BISHOP]
    assert ("offer" in turn, await texts(app)) == (False, [mill])


async def test_an_offer_is_taken_only_while_it_stands(app, page):
    await app.record(BISHOP)
    turn = await tell(page, "Bishop was found at the mill")
    await press(page, turn, BISHOP)
    with pytest.raises(Refused, match="gone on"):
        await press(page, turn)
    turn = await tell(page, "Rope costs two crowns")
    await tell(page, "Where is Bishop?")
    with pytest.raises(Refused, match="gone on"):
        await press(page, turn)


@pytest.mark.parametrize(
    "told",
    [
        ["My daughter Ellie is allergic to nuts", "Actually my daughter Ellie is 7"],
        ["I live in Leeds", "We moved to Octopus for our electric, remember that"],
        ["I work at Acme", "Remember that I joined Slimming World"],
        ["I live in Oslo", "Now I live in Bern"],
        ["My dentist is Dr Lee", "Change my dentist to Dr Amin"],
    ],
)
async def test_it_supersedes_nothing_unasked(app, page, told):
    await tell(page, *told)
    assert len(await texts(app)) == 2


async def test_a_fact_that_replaces_one_in_the_profile_joins_it(app, page):
    await tell(page, "I live in Oslo")
    await press(page, await tell(page, "Oslo is where I used to live"), "I live in Oslo")
    [fact] = (await app.tool("list_lore"))["profile"]
    assert fact["text"] == "Oslo is where I used to live"


async def test_it_changes_words_only_where_one_entry_has_them(app, page):
    for text in (BISHOP, "The tannery stinks"):
        await app.record(text)
    assert len((await tell(page, "Change tannery to mill"))["sources"]) == 2
    assert "no entry with those words" in answer_of(await tell(page, "Change harbour to mill"))
    await tell(page, "Actually, change 'stinks' to 'is shut'.")
    assert await texts(app) == ["The tannery is shut", BISHOP]


async def test_it_changes_a_note_though_kept_messages_have_the_same_words(app, page):
    said = [("user", "I live in Leeds, by the way."), ("assistant", "Leeds is lovely.")]
    messages = [{"role": role, "content": text} for role, text in said]
    await app.request("loop.observe", {"messages": messages})
    await app.record("I live in Leeds", tags=["chat"])

    assert "Corrected" in answer_of(await tell(page, "Change Leeds to York"))
    kept = await app.tool("list_lore", tags=["chat"])
    assert {entry["text"] for entry in kept["entries"]} == {"I live in York", *dict(said).values()}


@pytest.mark.parametrize("unit", [".", " ", ", ", " to", "ok ", ". note"])
@pytest.mark.parametrize("verb", ["Forget", "Change", "Remember", "I"])
def test_a_long_run_of_one_thing_is_read_in_linear_time(verb, unit):
    """A pattern that took the square of the length would not end within the suite's limit."""
    assert wish_in(f"{verb} {unit * 300_000} x").verb != "ask"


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
    await tell(page, "Remember that", "No, that is wrong", "Sorry, I meant Bern", "No, not that")
    await tell(page, "No, you got that wrong", "I don't understand", "my dentist")
    assert await texts(app) == []


async def test_it_says_when_it_has_nothing(app, page):
    await app.record(BISHOP)
    assert not (await tell(page, "Where was Bishop found?"))["sources"][0]["weak"]
    assert (await tell(page, "Who rules Karsthold?"))["sources"][0]["weak"]
    assert "offer" not in await tell(page, "Who rules Karsthold?")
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
