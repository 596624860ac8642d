"""Dates, and which fact is current, as the panel tells of them."""

from wamp_py.memory.call import Call


async def listed(app, **params):
    return [entry["text"] for entry in (await app.request("entries.browse", params))["entries"]]


async def test_an_entry_that_is_dated_anew_moves_there_on_every_page(app):
    first, *_ = [await app.record(text, when=f"202{n}-01-01") for n, text in enumerate("abcd")]
    edit = {"id": first["id"], "version": 1, "text": "a", "day": "2022-06-01"}
    await app.request("entries.edit", edit)

    page = await app.request("entries.browse", {"limit": 2})
    assert [entry["text"] for entry in page["entries"]] == ["d", "a"]
    assert await listed(app, limit=2, cursor=page["cursor"]) == ["c", "b"]
    first_two = await app.tool("list_lore", limit=2)
    await app.memory.forget.one(Call(), first_two["entries"][0]["id"])
    rest = await app.tool("list_lore", cursor=first_two["cursor"])
    assert [entry["text"] for entry in first_two["entries"] + rest["entries"]] == [*"dacb"]
    after_its_id = await app.memory.listing.page(Call(), 5, first["id"])
    assert [entry.text for entry in after_its_id.entries] == ["c", "b"]
    assert await listed(app, since="2022-03-01", until="2022-12-31") == ["a"]
    assert (await app.request("history.show", edit))["entry"]["changed"] == ["created"]


async def test_pages_pass_over_no_entry_of_a_day_that_has_many(app):
    for number in range(11):
        await app.record(f"Note {number}", when=f"2020-01-0{1 + number // 4}")
    seen, cursor = [], None
    for _ in range(4):
        page = await app.request("entries.browse", {"limit": 3, "cursor": cursor})
        seen, cursor = seen + [entry["text"] for entry in page["entries"]], page["cursor"]
    assert (seen, cursor) == ([f"Note {number}" for number in reversed(range(11))], None)


async def test_a_merge_keeps_the_earlier_date_until_it_is_undone(app):
    old, new = await app.record("Has a cat", when="2020-01-01"), await app.record("Has a cat!")

    merged = await app.request("duplicates.merge", {"keep": new["id"], "other": old["id"]})
    assert (await app.memory.listing.get(Call(), new["id"])).created == old["created"]
    await app.request("duplicates.unmerge", merged)
    assert (await app.memory.listing.get(Call(), new["id"])).created == new["created"]


async def test_history_and_each_action_say_when_another_fact_becomes_current(app):
    oslo = await app.record("Lives in Oslo")
    bern = await app.record("Lives in Bern", supersedes=oslo["id"])
    await app.tool("forget_lore", id=bern["id"])

    step = (await app.request("history.show", {"id": oslo["id"]}))["entry"]
    assert (step["changed_by"], step["was_replaced"], "superseded_by" in step) == (
        "tool",
        True,
        False,
    )
    restored = await app.request("bin.restore", {"ids": [bern["id"]]})
    assert (restored["current_again"], restored["replaced_again"]) == ([], ["Lives in Oslo"])

    space = (await app.request("spaces.create", {"name": "Past"}))["id"]
    await app.request("entries.move", {"ids": [bern["id"]], "to": space})
    await app.request("entries.move", {"ids": [oslo["id"]], "to": "default"}, space=space)
    assert (await app.request("spaces.delete", space=space))["current_again"] == ["Lives in Oslo"]


async def test_the_version_that_an_edit_began_from_is_found_in_the_bin_and_after_a_move(app):
    entry = await app.record("Likes green")
    began = {name: entry[name] for name in ("id", "version", "updated")}
    await app.tool("revise_lore", id=entry["id"], expected_version=1, text="Likes red")

    async def found():
        place = (await app.request("history.whereabouts", began))["place"]
        return place, (await app.request("history.version", began))["entry"]["text"]

    await app.tool("forget_lore", id=entry["id"])
    assert await found() == ("bin", "Likes green")
    await app.request("bin.restore")
    assert await found() == ("here", "Likes green")
    await app.request("entries.move", {"ids": [entry["id"]], "to": "other"})
    assert await found() == ("gone", "Likes green")
