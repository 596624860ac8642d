"""The lore tools on a site that the person picked in the extension."""

import pytest

CARD = "4242 4242 4242 4242"


async def tool(site, name, /, **arguments):
    params = {"name": name, "arguments": arguments}
    return await site.app.request("agents.call", params, origin=site.origin, space="diary")


def code(result):
    return result.get("error", {}).get("code")


@pytest.fixture
def shop(visitor):
    return visitor("shop")


async def test_only_the_person_gives_them_and_asking_for_a_grant_never_widens_them(app, shop):
    await shop.allow(spaces=["default"])
    assert code(await tool(shop, "list_lore")) == "PERMISSION_DENIED"
    refusal = (await app.request("privacy.show"))["activity"][0]
    assert (refusal["origin"], refusal["refused"]) == (shop.origin, True)

    await shop.allow(spaces=["default"], tools="write")
    entry = (await tool(shop, "record_lore", text="Wears size 42"))["entry"]
    assert code(await tool(shop, "memory_unified_search", query="size")) == "INVALID_INPUT"
    await app.request("grants.revoke", {"origin": shop.origin, "capability": "write"})
    await shop.allow("write", spaces=["default"])
    assert code(await tool(shop, "forget_lore", id=entry["id"])) == "PERMISSION_DENIED"
    assert (await tool(shop, "list_lore"))["total"] == 1

    await app.request("privacy.allow_agents", {"agents": "none"})
    assert code(await tool(shop, "list_lore")) == "PERMISSION_DENIED"
    await app.request("privacy.allow_agents", {"agents": "write"})
    await app.request("grants.withdraw_tools", {"origin": shop.origin})
    assert code(await tool(shop, "list_lore")) == "PERMISSION_DENIED"


async def test_they_reach_the_granted_spaces_as_one_and_no_other(app, shop):
    private = await app.record("A mill note that is private", space="diary")
    entries = [
        await app.record(f"Mill note {n}", space=("work", "home")[n % 2], when=f"202{n}-01-01")
        for n in range(5)
    ]
    await shop.allow(spaces=["home", "work"], tools="write")

    listed, page = [], await tool(shop, "list_lore", limit=2)
    assert page["total"] == 5
    while listed.extend(page["entries"]) or "cursor" in page:
        page = await tool(shop, "list_lore", limit=2, cursor=page["cursor"])
    assert listed == entries[::-1]
    found = (await tool(shop, "recall_lore", query="mill note", limit=10))["entries"]
    assert {each["id"] for each in found} == {each["id"] for each in entries}

    assert code(await tool(shop, "list_lore", id=private["id"])) == "NOT_FOUND"
    assert code(await tool(shop, "forget_lore", id=private["id"])) == "NOT_FOUND"
    assert code(await tool(shop, "record_lore", text="No", supersedes=private["id"])) == "NOT_FOUND"

    await tool(shop, "record_lore", text="New")
    await tool(shop, "record_lore", text="Newer", supersedes=entries[0]["id"])
    await tool(shop, "revise_lore", id=entries[2]["id"], expected_version=1, text="Revised")
    await tool(shop, "forget_lore", id=entries[4]["id"])
    for space, texts in (
        ("work", ["Newer", "Revised"]),
        ("home", ["New", "Mill note 3", "Mill note 1"]),
    ):
        assert [e["text"] for e in (await app.tool("list_lore", space=space))["entries"]] == texts


async def test_no_result_holds_a_secret_or_half_of_one(app, shop):
    text = f"My card is {CARD} for the mill. " + "More words. " * 200
    entry = await app.record(text, pinned=True, tags=["about-me", CARD])
    await shop.allow(spaces=["default"], tools="write")
    newer = await tool(shop, "record_lore", text="A new card", supersedes=entry["id"])
    results = [
        await tool(shop, "forget_lore", id=newer["entry"]["id"]),
        await tool(shop, "list_lore"),
        await tool(shop, "list_lore", id=entry["id"], offset=text.index(CARD) + 5),
        await tool(shop, "recall_lore", query="card"),
        await tool(shop, "record_lore", text=text.replace(CARD, "lost")),
        await tool(shop, "revise_lore", id=entry["id"], expected_version=99, append="x"),
        await tool(shop, "forget_lore", id=entry["id"], expected_version=99),
    ]
    for result in results:
        assert "[masked]" in str(result) and "4242 4" not in str(result)
    await app.request("entries.in_full", {"id": entry["id"], "allowed": True})
    version = results[-1]["current"]["version"]
    rewording = {"id": entry["id"], "expected_version": version, "text": "Card: [masked]"}
    assert (await tool(shop, "revise_lore", **rewording))["entry"]["text"] == "Card: [masked]"
    assert (await app.tool("list_lore", id=entry["id"]))["entries"][0]["text"] == f"Card: {CARD}"
