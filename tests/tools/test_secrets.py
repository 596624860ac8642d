"""What an agent is shown of a stored secret, and what it can do to one."""

import pytest

from wamp_py.loop.briefing import briefing
from wamp_py.memory.call import Call

KEY = "xai-" + "a1B2c3D4" * 4
TEXT = "The kiosk password is plum-4412"


async def stored(app, entry):
    return (await app.request("entries.get", {"id": entry["id"]}))["entry"]


async def revise(app, entry, **changes):
    version = (await stored(app, entry))["version"]
    return await app.tool("revise_lore", id=entry["id"], expected_version=version, **changes)


async def test_no_member_of_any_result_holds_a_secret(app):
    old = await app.record(f"The kiosk uses {KEY}", tags=["about-me", KEY], pinned=True)
    other = await app.tool("memory_unified_store", content=TEXT, metadata={"pwd": "plum-4412"})
    ends = {"source_id": old["id"], "target_id": other["id"], "relation_type": f"needs {KEY}"}
    await app.tool("memory_unified_relate", **ends, properties={"note": KEY})
    results = [
        await app.tool("record_lore", text=f"The kiosk now uses {KEY}"),
        await app.tool("recall_lore", query="kiosk"),
        await app.tool("recall_lore", query="what do you know about me?"),
        await app.tool("list_lore"),
        await app.tool("list_lore", id=old["id"]),
        await app.tool("revise_lore", id=old["id"], expected_version=9, pinned=False),
        await app.tool("memory_unified_retrieve", id=other["id"]),
        await app.tool("memory_unified_search", query="kiosk"),
        await app.tool("memory_unified_get_related", id=old["id"]),
        await app.tool("get_user_memory_context", relevanceQuery="kiosk"),
        await app.tool("forget_lore", id=(await app.record("Gone", supersedes=old["id"]))["id"]),
        await briefing(app.memory, Call(), 600),
    ]
    for result in map(str, results):
        assert "[masked]" in result and KEY not in result and "plum" not in result
    assert (await stored(app, old))["text"] == f"The kiosk uses {KEY}"


async def test_a_secret_cannot_be_read_in_halves(app):
    entry = await app.record("a " * 3995 + KEY + " and more" * 9)
    for offset in (0, 7994, 8000):
        assert "a1B2" not in str(await app.tool("list_lore", id=entry["id"], offset=offset))


async def test_the_person_lets_agents_read_one_entry_in_full(app):
    opened, closed = await app.record(TEXT), await app.record(f"The kiosk uses {KEY}")
    plain = await app.record("The kiosk is blue")
    for allowed in (True, False):
        await app.request("entries.in_full", {"id": opened["id"], "allowed": allowed})
        shown = [
            await app.request("history.show", {"id": e["id"]}) for e in (opened, closed, plain)
        ]
        assert [each["in_full"] for each in shown] == [allowed, False, None]
        for read in (await app.tool("list_lore"), await briefing(app.memory, Call(), 600)):
            assert ("plum-4412" in str(read), KEY in str(read)) == (allowed, False)


@pytest.mark.parametrize(
    ("before", "sent", "after"),
    [
        (TEXT, "The till's password is [masked].", "The till's password is plum-4412."),
        (
            "Wifi password: sunflower\nDoor PIN: 4821",
            "Room 4\nDoor PIN: [masked]\nWifi password: [masked]",
            "Room 4\nDoor PIN: 4821\nWifi password: sunflower",
        ),
        ("Was [masked]\nPIN: 4821", "PIN: [masked]\nWas [masked]", "PIN: 4821\nWas [masked]"),
        ("It printed [masked]", "It prints [masked]", "It prints [masked]"),
    ],
)
async def test_a_revision_keeps_the_secrets_that_it_was_not_shown(app, before, sent, after):
    entry = await app.record(before, tags=[KEY])
    result = await revise(app, entry, text=sent, tags=["[masked]", "new"])
    assert result["entry"]["text"] == sent
    kept = await stored(app, entry)
    assert (kept["text"], kept["tags"]) == (after, [KEY, "new"])


async def test_a_mask_is_known_in_any_case(app):
    entry = await app.record(TEXT)
    await revise(app, entry, text="The till password is [MASKED]")
    assert (await stored(app, entry))["text"] == "The till password is plum-4412"


async def test_so_does_an_entry_that_supersedes(app):
    new = await app.record(
        "The till password is [masked]", supersedes=(await app.record(TEXT))["id"]
    )
    assert (await stored(app, new))["text"] == "The till password is plum-4412"


@pytest.mark.parametrize(
    ("before", "sent"),
    [
        (TEXT, "The kiosk's nickname is [masked]"),
        (TEXT, "The password is [masked], and the old password was [masked]"),
        ("Wifi password: sunflower\nDoor PIN: 4821", "The password is [masked]"),
    ],
)
async def test_a_revision_that_would_lose_or_show_a_secret_is_refused(app, before, sent):
    entry = await app.record(before)
    assert (await revise(app, entry, text=sent))["error"]["code"] == "INVALID_INPUT"
    assert (await stored(app, entry))["text"] == before


@pytest.mark.parametrize("is_now_in_full", [False, True])
async def test_a_mask_that_was_read_earlier_never_takes_the_secrets_place(app, is_now_in_full):
    entry = await app.record(TEXT)
    await app.request("entries.in_full", {"id": entry["id"], "allowed": is_now_in_full})
    await revise(app, entry, text="The till password is [masked]")
    assert (await stored(app, entry))["text"] == "The till password is plum-4412"
    newer = await app.record("The shop password is [masked]", supersedes=entry["id"])
    assert (await stored(app, newer))["text"] == "The shop password is plum-4412"


async def test_a_filter_cannot_find_a_secret_by_parts(app):
    metadata = {"password": "plum-4412", "place": "kiosk"}
    await app.tool("memory_unified_store", content="The kiosk's login", metadata=metadata)

    async def finds(field, operator, value):
        filters = [{"field": field, "operator": operator, "value": value}]
        return "login" in str(
            await app.tool("memory_unified_search", query="kiosk", filters=filters)
        )

    assert await finds("place", "contains", "kio") and await finds("password", "eq", "plum-4412")
    assert not await finds("password", "contains", "plu")
    assert await finds("password", "gt", "pa") == await finds("password", "gt", "pz")
