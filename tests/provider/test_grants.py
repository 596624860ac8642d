import pytest

from tests.support import ORIGIN, LocalApp, Refused
from wamp_py.errors import StorageFull
from wamp_py.protocol.grants import QUIET_MS, Grants
from wamp_py.testing import MemoryVault


async def is_denied(call):
    with pytest.raises(Refused) as refusal:
        await call
    return refusal.value.code == "PERMISSION_DENIED"


async def test_reading_and_writing_are_granted_and_revoked_apart(site, app):
    assert await is_denied(site.read())
    await site.allow("write")
    await site.provide("Kept", options={"requirePermission": False})
    assert await is_denied(site.read())

    await site.allow("read")
    await app.request("grants.revoke", {"origin": ORIGIN, "capability": "write"})
    assert await is_denied(site.provide("Refused", options={"requirePermission": False}))
    assert await site.texts() == ["Kept"]
    mirror = {ORIGIN: {"read": True, "write": False, "quietUntil": None}}
    assert app.events[-1] == ("mirror", {"key": "grants", "value": mirror})
    [listed] = (await app.request("grants.list"))["grants"]
    assert (listed["app"], listed["reads"]) == ("Trips", 1)


async def test_revoking_in_another_engine_stops_a_call_under_way(site, app, model):
    other_engine = LocalApp(app.storage, vault=app.vault)
    embed = model.embed

    async def revoke_while_embedding(texts):
        await other_engine.request("grants.revoke", {"origin": ORIGIN})
        return await embed(texts)

    model.embed = revoke_while_embedding
    assert await is_denied((await site.allow()).provide("Too late"))
    assert await is_denied((await site.allow()).read(relevanceQuery="anything"))
    assert (await app.tool("list_lore"))["entries"] == []


async def test_another_site_sees_only_the_spaces_chosen_for_it(visitor, app):
    for space in ("default", "work", "diary"):
        await app.record(f"In {space}", space=space)
    shop = await visitor("shop").allow(spaces=["work", "default"])
    await shop.provide("From the shop", domain="bank.example")

    named_another = await shop.call("get_context", {}, space="diary")
    assert {each["text"] for each in named_another["memories"]} == {
        "In default",
        "In work",
        "From the shop",
    }
    assert (await app.tool("list_lore", space="work"))["entries"][0]["author"] == (
        "app:Trips (shop.example)"
    )
    await app.request("grants.choose_spaces", {"origin": shop.origin, "spaces": []})
    assert await shop.texts() == []
    assert await is_denied(shop.provide("Nowhere"))
    assert await is_denied(visitor("stranger").read())


@pytest.mark.parametrize("method", ["grants.allow", "grants.list", "wamp.remember", "tools.call"])
async def test_a_site_cannot_call_the_persons_routes(visitor, app, method):
    shop = await visitor("shop").allow(spaces=["default"])
    assert await is_denied(app.request(method, {"spaces": ["diary"]}, origin=shop.origin))


async def test_a_site_that_only_writes_cannot_probe_for_a_text(visitor, app):
    await app.record("Is seeing a therapist")
    shop = await visitor("shop").allow("write", spaces=["default"])
    assert "warnings" not in await shop.provide("Is seeing a therapist")


async def test_reading_and_revoking_work_in_a_full_store(site, app):
    async def refuse(key, value):
        raise StorageFull("No room.")

    await (await site.allow()).provide("Kept")
    app.vault.set = refuse
    assert await site.texts() == ["Kept"]
    await app.request("grants.revoke", {"origin": ORIGIN})
    assert await is_denied(site.read())
    assert app.events[-1] == ("mirror", {"key": "grants", "value": {}})
    assert "grants" not in await app.mirror()


async def test_a_denial_keeps_what_was_granted_and_lapses():
    now = 1000
    grants = Grants(MemoryVault(), now=lambda: now)
    await grants.allow("https://a.example", "A", ["read"])
    for origin in ("https://a.example", "https://b.example"):
        await grants.deny(origin, "An app")
    assert await grants.mirror() == {
        "https://a.example": {"read": True, "write": False, "quietUntil": now + QUIET_MS},
        "https://b.example": {"read": False, "write": False, "quietUntil": now + QUIET_MS},
    }
    now += QUIET_MS
    assert await grants.mirror() == {
        "https://a.example": {"read": True, "write": False, "quietUntil": None}
    }


async def test_a_grant_in_a_later_format_allows_nothing(site, app):
    await site.allow()
    app.vault.values[f"grant:{ORIGIN}"]["format"] += 1
    assert await is_denied(site.read())
