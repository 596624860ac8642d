"""Review as the one place for every guess."""

import random

from tests.learning.conftest import Review
from tests.support import LocalApp
from tests.transfer.stores import bring, export
from wamp_py.memory.call import Call
from wamp_py.memory.values.entry import NewEntry
from wamp_py.memory.verbs.duplicates import Duplicates


async def add(app, text, created=None):
    return (await app.memory.entries.record(Call(), NewEntry(text, created=created))).entry


async def counted(app):
    return (await app.request("review.count"))["count"]


async def test_each_kind_of_guess_is_counted_until_it_is_decided(app):
    review, phone = Review(app), LocalApp()
    shared = await add(app, "Rope costs two crowns")
    await bring(phone, await export(app))
    for device, text in ((app, "Rope is dear"), (phone, "Nobody sells rope")):
        await device.memory.entries.revise(Call(), shared.id, None, text=text)
    await bring(app, await export(phone))
    older, newer = (
        await add(app, "My dentist is Dr Lee", 1),
        await add(app, "My dentist is Dr Amin"),
    )
    twins = [await add(app, "Feed the old hens at dawn" + end) for end in ("", "!")]
    await review.chat("I'm vegetarian")
    await review.read()

    shown = await app.request("review.show")
    assert [entry["id"] for entry in shown["conflicts"]] == [shared.id]
    assert [(e["older"]["id"], e["newer"]["id"]) for e in shown["replacements"]] == [
        (older.id, newer.id)
    ]
    assert len(shown["duplicates"]) == 1
    assert await counted(app) == 4
    await app.request("history.settle", {"id": shared.id})
    await app.request("replacing.replace", {"old": older.id, "new": newer.id})
    assert await counted(app) == 2
    await app.request("duplicates.keep_apart", {"ids": [twin.id for twin in twins]})
    await review.decide("dismiss")
    assert await counted(app) == 0


async def test_comparing_only_what_is_new_finds_what_comparing_everything_finds(app):
    chance, entries, memory = random.Random(1), [], app.memory
    for step in range(80):
        text = " ".join(chance.sample("abcdefgh", 7))
        if step % 4 == 3:
            await memory.forget.many(Call(), [entries.pop(chance.randrange(len(entries))).id])
        elif step % 8 == 2:
            await memory.entries.revise(Call(), chance.choice(entries).id, None, text=f"{step}")
        else:
            entries += await memory.entries.record_many(Call(), [NewEntry(text), NewEntry(text)])
        afresh = Duplicates(memory._ledger, memory.model)
        found, expected = [await each.find(Call(), 40) for each in (memory.duplicates, afresh)]
        assert len({(pair.older.id, pair.newer.id) for pair in found}) == len(expected)
        assert [round(e.similarity, 3) for e in found] == [round(e.similarity, 3) for e in expected]


async def test_indentation_makes_another_text_and_the_ends_of_lines_do_not(app):
    inside, after = "for a in b:\n    f(a)\n    g()", "for a in b:\n    f(a)\ng()"
    texts = [inside, after, "a\tb", "a b", after.replace("\n", " \r\n") + "\n"]
    recorded = [await app.tool("record_lore", text=text) for text in texts]
    assert [bool(each.get("duplicate")) for each in recorded] == [False] * 4 + [True]
    for text in (inside, after):
        messages = [{"role": "user", "content": text}]
        observed = await app.request("loop.observe", {"messages": messages, "conversation": "c"})
        assert observed["stored"] == 1


async def test_a_learnt_fact_is_shown_without_its_bookkeeping(app):
    messages = [{"role": "user", "content": "I'm allergic to sesame."}]
    await app.request("loop.observe", {"messages": messages, "accept": True})
    own = NewEntry("Rope is dear", metadata={"sources": ["the chandler"]})
    await app.memory.entries.record(Call(), own)
    cards = (await app.request("entries.browse", {"apart": True}))["entries"]
    assert {card["text"]: card.get("metadata") for card in cards} == {
        "I'm allergic to sesame": None,
        "Rope is dear": {"sources": "the chandler"},
    }
