"""What the extension keeps from sites, and who can read it."""

import json
from pathlib import Path

import pytest

from tests.provider.conftest import Site
from tests.support import LocalApp, Refused
from tests.transfer.stores import bring, export
from wamp_py.extension.addresses import canonical
from wamp_py.memory.call import Call
from wamp_py.memory.values.space import BROWSING_SPACE, CHATS_SPACE

CHAT, NEWS = "https://chat.example", "https://news.example"
KEY = "sk-proj-4fJ9xQ2mL7vB1nR8tY3wK6zP0aS5dH"


async def pick(app, origin, **features):
    await app.request("sites.pick", {"origin": origin, **features})


async def send(app, text, path="/c/1", origin=CHAT, **options):
    params = {"origin": origin, "address": origin + path, "text": text}
    return await app.request("sites.sent", params, **options)


async def read(app, verb, text, path="/a", title="Tides", **options):
    params = {"origin": NEWS, "address": NEWS + path, "title": title, "html": f"<p>{text}</p>"}
    return await app.request(f"sites.{verb}", params, **options)


async def held(app, space="default"):
    return await app.memory.listing.all(Call(space=space))


async def offered(app, draft, path="/c/9", since=0):
    params = {"origin": CHAT, "address": CHAT + path, "draft": draft, "since": since}
    return (await app.request("sites.context", params))["entries"]


async def test_nothing_is_kept_or_offered_until_it_is_switched_on_and_no_site_can_switch(app):
    await pick(app, NEWS, messages=True)
    await pick(app, CHAT, messages=True, pages=True)
    await pick(app, CHAT, messages=False)
    attempts = [
        send(app, "Hello"),
        offered(app, "Hello"),
        read(app, "visited", "High water"),
        app.request("sites.pick", {"origin": CHAT, "picker": True}, origin=CHAT),
        Site(app, CHAT).read(),
    ]
    for attempt in attempts:
        with pytest.raises(Refused) as refusal:
            await attempt
        assert refusal.value.code == "PERMISSION_DENIED"
    with pytest.raises(Refused, match="not on"):
        await app.request("sites.sent", {"origin": NEWS, "address": CHAT, "text": "Hello"})
    assert (await app.mirror())["sites"] == {CHAT: ["pages"], NEWS: ["messages"]}


async def test_a_pick_of_format_1_holds_and_a_later_one_is_off(app):
    stored = (Path(__file__).parent / "fixtures/picks-1.json").read_text()
    for key, record in json.loads(stored).items():
        await app.vault.set(key, record)
    await app.vault.set(f"picked:{NEWS}", {"format": 2, "on": ["pages"]})
    [site] = (await app.request("sites.show"))["sites"]
    assert (site["origin"], site["on"]) == (CHAT, ["picker", "messages", "pages"])


async def test_each_sending_is_one_turn_under_its_conversations_address(app):
    await pick(app, CHAT, messages=True)
    await send(app, f"My key is {KEY}", f"/?token={KEY}")
    moved = {"before": f"{CHAT}/?token={KEY}", "address": f"{CHAT}/#/chat/7", "since": 0}
    assert KEY not in (await held(app, CHATS_SPACE))[0].source
    await app.request("sites.moved", {"origin": CHAT, **moved})
    for sending in ("first", "first", "second"):
        await send(app, "yes", "/#/chat/7", id=sending)

    turns = await held(app, CHATS_SPACE)
    assert [turn.text for turn in turns] == ["yes", "yes", "My key is [masked]"]
    assert {(turn.origin, turn.source) for turn in turns} == {(CHAT, f"{CHAT}/#/chat/7")}
    assert len({turn.session for turn in turns}) == 1
    await app.request("privacy.keep_turns", {"keep": False})
    with pytest.raises(Refused, match="turned off"):
        await send(app, "Hello")


async def test_a_fact_reaches_the_default_space_only_by_the_persons_keep(app):
    await pick(app, CHAT, messages=True)
    site = await Site(app, NEWS).allow(spaces=["default"])
    await app.request("learning.automate", {"automatic": True})
    seen = await send(app, "I'm allergic to peanuts. What is for dinner?")
    await app.store.learning.keep_up(CHATS_SPACE)
    assert await site.texts() == []
    assert (await app.request("review.count"))["count"] == 1

    keep = {"id": seen["suggestions"][0]["id"], "keep": True}
    await app.request("loop.answer_prompt", keep, space=seen["space"])
    assert await site.texts() == ["I'm allergic to peanuts"]


async def test_the_picker_offers_other_chats_and_pages_and_writes_what_is_ticked(app, clock):
    for origin in (CHAT, NEWS):
        await pick(app, origin, picker=True, messages=True, pages=True)
    await send(app, "The ferry to Hoy leaves at high water on Sundays", origin=NEWS)
    await send(app, "The ferry to Hoy leaves at noon, they told me")
    await read(app, "visited", "When the ferry to Hoy leaves", title="The ferry to Hoy")
    draft = "When does the ferry to Hoy leave?"

    assert len(await offered(app, draft, "/c/1", since=clock() + 1)) == 3
    page, turn = await offered(app, draft, "/c/1")
    assert (page["whose"], turn["whose"]) == ("site", "person")
    text = (await app.request("sites.block", {"origin": CHAT, "entries": [turn]}))["text"]
    assert "Sundays" in text
    assert "When the ferry" not in text
    [listed] = [row for row in await app.activity.recent() if row["action"] == "context"]
    assert (listed["origin"], listed["given"]) == (CHAT, {CHATS_SPACE: [turn["id"]]})
    await send(app, f"{text}\n\nAnd back?")
    assert (await held(app, CHATS_SPACE))[0].text == "And back?"


async def test_keeping_a_page_again_revises_it_wherever_it_is(app, clock):
    await pick(app, NEWS, pages=True)
    await read(app, "visited", "Neap tides, neap tides")
    await read(app, "keep_page", "Neap tides, neap tides", "/a#top", space=BROWSING_SPACE)
    [page] = await held(app)
    assert (page.tags, page.expires) == (("tides", "neap"), None)
    await app.memory.entries.retag(Call(), [page.id], add=["boat"])
    await app.memory.entries.move(Call(), [page.id], "sailing")

    await read(app, "keep_page", "Spring tides, spring tides", "/a?utm_source=mail")
    await read(app, "visited", "Buy now")
    clock.advance(days=31)
    [again] = await held(app, "sailing")
    assert (again.id, again.source, again.writer) == (page.id, f"{NEWS}/a", "page")
    assert again.text == "Tides\n\nSpring tides, spring tides"
    assert set(again.tags) == {"boat", "tides", "spring"}
    assert await held(app) == await held(app, BROWSING_SPACE) == []


async def test_a_page_that_was_read_lasts_30_days_unless_it_is_pinned_or_moved(app, clock):
    await pick(app, NEWS, pages=True)
    names = ["moved", "pinned", "unpinned", "reread", "left"]
    for name in names:
        await read(app, "visited", f"The password is {KEY}", f"/{name}", name)
    pages = {page.metadata["title"]: page for page in await held(app, BROWSING_SPACE)}
    assert KEY not in str(pages)

    async def pin(name, pinned):
        params = {"id": pages[name].id, "pinned": pinned}
        await app.request("entries.pin", params, space=BROWSING_SPACE)

    async def left_after(days):
        clock.advance(days=days)
        await app.memory.sweep()
        return sorted(page.text.split()[0] for page in await held(app, BROWSING_SPACE))

    await app.memory.entries.move(Call(space=BROWSING_SPACE), [pages["moved"].id], "default")
    await pin("pinned", True)
    await pin("unpinned", True)
    assert await left_after(29) == sorted(names[1:])
    await read(app, "visited", "Changed", "/reread", "reread")
    await read(app, "visited", "Changed", "/pinned", "hijacked")
    assert await left_after(2) == ["pinned", "reread", "unpinned"]
    await pin("unpinned", False)
    assert await left_after(29) == ["pinned", "unpinned"]
    assert await left_after(2) == ["pinned"]
    assert len(await held(app)) == 1


async def test_a_pin_keeps_a_page_on_another_device_too(app, clock):
    other = LocalApp(clock=clock)
    await pick(app, NEWS, pages=True)
    await read(app, "visited", "High water")
    await bring(other, await export(app))
    [page] = await held(other, BROWSING_SPACE)
    await app.request("entries.pin", {"id": page.id, "pinned": True}, space=BROWSING_SPACE)
    await bring(other, await export(app))
    clock.advance(days=31)
    assert [each.id for each in await held(other, BROWSING_SPACE)] == [page.id]


async def test_a_pages_text_is_never_a_fact_about_the_person(app):
    await app.record("My dentist is Dr Lee", tags=["about-me"])
    await read(app, "keep_page", "My dentist is Dr Amin", title="")
    await read(app, "keep_page", "I am vegan. about-me about-me standing-wish standing-wish", "/b")
    await app.store.learning.keep_up("default")

    assert (await app.request("review.count"))["count"] == 0
    entries = (await app.request("loop.context", {"prompt": "Who is my dentist?"}))["entries"]
    assert [each["text"] for each in entries if each["whose"] != "site"] == ["My dentist is Dr Lee"]
    assert not any(each["may_be_outdated"] for each in entries)


async def test_bookmarks_come_once_and_a_grant_gives_them_as_browsing(app):
    knots = {"title": "Knots", "url": "https://knots.example/#bowline", "dateAdded": 1e12}
    others = [{"title": "", "url": "https://me:pw@bare.example"}, {"url": "javascript:alert(1)"}]
    folder = {"title": "Sailing", "children": [{"title": "About-me", "children": [knots]}]}
    tree = {"tree": [{"children": [{"title": "Bookmarks bar", "children": [folder, *others]}]}]}
    assert await app.request("sites.import_bookmarks", tree) == {"found": 2, "added": 2}
    assert await app.request("sites.import_bookmarks", tree) == {"found": 2, "added": 0}

    site = await Site(app, NEWS).allow(spaces=[BROWSING_SPACE])
    bare, kept = (await site.read())["memories"]
    assert bare["text"] == "https://bare.example/"
    assert (kept["source"], kept["tags"], kept["timestamp"]) == ("browsing", ["Sailing"], 1e12)
    assert kept["metadata"] == {"url": knots["url"]}
    await app.request("sites.erase_bookmarks")
    assert await site.texts() == []


async def test_a_sites_captures_are_erased_together_also_on_a_restored_copy(app):
    for origin in (CHAT, NEWS):
        await pick(app, origin, messages=True, pages=True)
        await send(app, "I live in Ghent", origin=origin)
    await read(app, "visited", "High water")
    await read(app, "keep_page", "Low water", "/b")
    binned = await read(app, "keep_page", "Slack water", "/c")
    await app.tool("forget_lore", id=binned["id"])
    await app.record("A note of my own")
    copy = LocalApp()
    await bring(copy, await export(app))

    for store in (app, copy):
        counts = [(e["messages"], e["pages"]) for e in (await store.request("sites.show"))["sites"]]
        assert counts == [(1, 0), (1, 2)]
        await store.request("sites.erase", {"origin": NEWS})
        assert [turn.origin for turn in await held(store, CHATS_SPACE)] == [CHAT]
        assert [entry.text for entry in await held(store)] == ["A note of my own"]
        assert await held(store, BROWSING_SPACE) == await store.memory.bin.contents(Call()) == []
    assert (await send(app, "I live in Ghent", origin=NEWS))["stored"] == 1


@pytest.mark.parametrize(
    ("address", "same"),
    [
        ("HTTPS://Example.com:443", "https://example.com/"),
        ("http://[::1]:8080/a?id=2&utm_medium=x#part", "http://[::1]:8080/a?id=2"),
        ("https://app.example/#/notes/3", "https://app.example/#/notes/3"),
    ],
)
def test_an_address_names_the_page_alone(address, same):
    assert canonical(address) == same
