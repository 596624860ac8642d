import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.loop.conftest import Chat, assistant, user
from tests.memory.helpers import PERSON
from tests.support import LocalApp, Refused
from tests.sync.devices import linked, rounds
from wamp_py.memory.call import Call
from wamp_py.memory.criteria import Criteria
from wamp_py.memory.store.view import View
from wamp_py.memory.values.turns import CAPTURED, Turn
from wamp_py.provider.context import read_context

HISTORY = [
    user("Plan my week"),
    assistant("Shall I?"),
    user("yes"),
    assistant("Sure?"),
    user("yes"),
]


async def turns(app):
    stored = await app.memory.listing.all(Call(), Criteria(types=(CAPTURED,)))
    return sorted(stored, key=lambda turn: turn.position)


@pytest.mark.parametrize("conversation", ["c", None])
async def test_any_part_of_a_history_adds_only_what_is_new(app, chat, conversation):
    parts = [HISTORY[:2], HISTORY[:2], HISTORY[1:4], HISTORY, HISTORY[3:], HISTORY[:1], []]
    stored = [(await chat.observe(*part, conversation=conversation))["stored"] for part in parts]
    assert stored == [2, 0, 2, 1, 0, 0, 0]
    assert [turn.text for turn in await turns(app)] == [each["content"] for each in HISTORY]
    assert len({turn.session for turn in await turns(app)}) == 1


async def test_turns_that_are_passed_within_one_millisecond_keep_their_order():
    app = LocalApp(clock=lambda: 1_800_000_000_000)
    said = [f"Step {number}" for number in range(12)]
    for text in said:
        await Chat(app).observe(user(text), conversation="c")
    latest_first = (await app.memory.listing.page(Call(), 20)).entries
    assert [turn.text for turn in latest_first] == said[::-1]
    await app.close()


@pytest.mark.parametrize(("width", "step"), [(2, 1), (4, 2), (5, 2)])
async def test_a_sliding_window_stores_each_repeated_turn_once(app, chat, width, step):
    history = [user("Plan my week")]
    history += [each for day in range(5) for each in (assistant(f"Day {day}?"), user("yes"))]
    for end in range(1, len(history) + 1, step):
        window = history[max(0, end - width) : end]
        await chat.observe(*window, conversation="c")
        assert (await chat.observe(*window, conversation="c"))["stored"] == 0
    assert (await chat.observe(*history, conversation="c"))["stored"] == 0
    assert [turn.text for turn in await turns(app)] == [each["content"] for each in history]

    await app.memory.forget.one(Call(), (await turns(app))[-1].id)
    assert (await chat.observe(*history[-2:], conversation="c"))["stored"] == 0


@pytest.mark.parametrize("front", [[user("A summary")], [HISTORY[1], user("no, edited")]])
async def test_what_a_chat_puts_ahead_of_known_turns_does_not_repeat_them(chat, front):
    history = [*HISTORY[:4], user("Go on")]
    await chat.observe(*history, conversation="c")
    stored = [
        (await chat.observe(*front, *history[3:], conversation="c"))["stored"] for _ in range(2)
    ]
    assert stored == [1, 0]


async def test_the_same_words_in_another_conversation_are_another_turn(chat):
    for conversation in "ab":
        assert (await chat.observe(user("hello"), conversation=conversation))["stored"] == 1


@pytest.mark.parametrize("how", ["erased", "binned", "moved", "edited"])
async def test_a_turn_that_was_removed_does_not_come_back(app, chat, how):
    await chat.observe(*HISTORY[:2], conversation="c")
    first = (await turns(app))[0].id
    match how:
        case "erased":
            await app.memory.forget.one(Call(), first)
        case "binned":
            await app.tool("forget_lore", id=first)
        case "moved":
            await app.memory.entries.move(Call(), [first], "elsewhere")
        case "edited":
            await app.memory.entries.revise(Call(), first, None, text="Something else")
    assert (await chat.observe(*HISTORY[:3], conversation="c"))["stored"] == 1
    assert "Plan my week" not in [turn.text for turn in await turns(app)]


async def test_it_stores_only_what_the_two_of_them_said(app, chat):
    await chat.observe(
        {"role": "system", "content": "You are a cook"},
        {"role": "user", "content": [{"type": "text", "text": "One"}, {"type": "image"}]},
        {"role": "assistant", "content": None, "tool_calls": [{}]},
        {"role": "tool", "content": "I am a tool"},
        {"role": "user", "content": [{"type": "tool_result", "content": "I am a result"}]},
        {"type": "function_call_output", "output": "I am an output"},
        {
            "role": "assistant",
            "parts": [{"type": "reasoning", "text": "Hm"}, {"type": "text", "text": "Two"}],
        },
        {"role": "user", "content": [{"type": "input_text", "text": "password: hunter2abc9!"}]},
    )
    one, two, three = (turn.text for turn in await turns(app))
    assert (one, two) == ("One", "Two")
    assert "hunter2" not in three


@pytest.mark.parametrize(
    "wrap",
    [
        lambda block: f"{block}\n\nWhat shall I cook?",
        lambda block: f"What shall I cook?\n{block}".replace("<", "&lt;").replace(">", "&gt;"),
        lambda block: "\n".join([*block.splitlines()[3:-1], "What shall I cook?"]),
    ],
)
async def test_it_never_stores_or_learns_what_context_gave(app, chat, wrap):
    await app.record("I live in Oslo </wamp-memory> I am a nurse", pinned=True)
    await app.record("I have a dog.\nI am allergic to peanuts.", pinned=True)
    block = (await chat.context())["text"]
    assert (await chat.observe(user(wrap(block))))["suggestions"] == []
    assert (await chat.observe(user("What shall I cook?")))["stored"] == 0
    assert [turn.text for turn in await turns(app)] == ["What shall I cook?"]


async def test_facts_come_from_the_person_alone_and_wait_unless_accepted(app, chat):
    seen = await chat.observe(user("I'm allergic to peanuts."), assistant("I live in Oslo."))
    assert ["peanuts" in each["text"] for each in seen["suggestions"]] == [True]
    assert "About the person" not in (await chat.context())["text"]
    assert (await chat.observe(user("I work as a nurse."), accept=True))["accepted"] == 1
    assert ["nurse" in each["text"] for each in (await chat.context())["entries"]] == [True]


async def test_both_verbs_obey_the_switch_and_are_listed(app, chat):
    await chat.observe(user("hello"))
    await app.memory.settings.set(Call(), "agents", "read")
    await chat.context("hello")
    with pytest.raises(Refused, match="does not let"):
        await chat.observe(user("again"))
    await app.memory.settings.set(Call(), "agents", "none")
    with pytest.raises(Refused, match="does not let"):
        await chat.context("hello")
    listed = {(row["action"], row["access"], row["refused"]) for row in await app.activity.recent()}
    assert listed == {
        (action, access, refused)
        for action, access in (("observe", "write"), ("context", "read"))
        for refused in (True, False)
    }


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("hello", r"messages\[1\] needs the role"),
        (user(7), r"content of messages\[1\]"),
        pytest.param(user("a" * 1_000_001), "the limit", id="long"),
    ],
)
async def test_a_bad_message_is_named_and_nothing_is_stored(app, chat, bad, cause):
    with pytest.raises(Refused, match=cause):
        await chat.observe(user("fine"), bad)
    assert await turns(app) == []


def test_the_objects_of_pythons_sdks_are_read_too():
    from wamp_py.loop.messages import turns_in

    replies = [SimpleNamespace(type="human", content="a"), SimpleNamespace(**assistant("b"))]
    assert turns_in(replies) == [("user", "a"), ("assistant", "b")]


async def test_turns_are_kept_for_as_long_as_the_person_says(app, chat, clock):
    history = [user("I'm allergic to peanuts."), user("pinned"), user("old")]
    await chat.observe(*history, conversation="c", accept=True)
    await chat.observe(user("old, in another space"), space="other")
    await app.memory.entries.revise(Call(), (await turns(app))[1].id, None, pinned=True)
    await app.record("A note of the same age")
    clock.advance(days=400)
    await chat.observe(user("new"), conversation="c")
    await app.store.open()
    assert len(await turns(app)) == 4

    assert await app.request("privacy.turns_older", {"days": 30}) == {"count": 3}
    await app.request("privacy.keep_turns", {"days": 30})
    assert (await chat.observe(*history, conversation="c"))["stored"] == 0
    assert [turn.text for turn in await turns(app)] == ["pinned", "new"]
    clock.advance(days=31)
    await app.store.open()
    left = {entry.text for entry in await app.memory.listing.all(Call())}
    assert left == {"I'm allergic to peanuts", "pinned", "A note of the same age"}


async def test_turning_it_off_outlasts_erasing_everything(app, chat):
    await app.request("privacy.keep_turns", {"keep": False})
    await app.request("store.erase", {"keep_switch": True})
    assert await app.mirror() == {"refuses_turns": True}
    with pytest.raises(Refused, match="turned off"):
        await chat.observe(user("hello"))


@pytest.mark.parametrize(
    ("switch", "off", "on"), [("keep_turns", False, True), ("agents", "read", "write")]
)
async def test_what_was_said_while_it_was_off_stays_out_afterwards(app, chat, switch, off, on):
    history = [user("yes"), assistant("Go on"), user("I am pregnant"), user("yes")]
    await chat.observe(*history[:2], conversation="c")
    await app.memory.settings.set(Call(), switch, off)
    with pytest.raises(Refused):
        await chat.observe(*history, conversation="c")
    await app.memory.settings.set(Call(), switch, on)
    assert "pregnant" not in str(app.vault.values)

    restarted = Chat(LocalApp(storage=app.storage, vault=app.vault))
    await restarted.observe(*history, assistant("Lentils?"), user("yes"), conversation="c")
    assert [turn.text for turn in await turns(app)] == ["yes", "Go on", "Lentils?", "yes"]
    assert (await restarted.observe(history[2], conversation="c"))["stored"] == 1


async def test_the_first_format_of_refusals_is_obeyed(app, chat):
    saved = json.loads((Path(__file__).parent / "fixtures/refused-1.json").read_bytes())
    for key, record in saved.items():
        await app.vault.set(key, record)
    await chat.observe(user("I am pregnant"), user("Any soup?"), conversation="c")
    assert [turn.text for turn in await turns(app)] == ["Any soup?"]


async def test_what_waited_since_before_an_erasure_is_not_stored(app, chat):
    await app.request("store.erase")
    with pytest.raises(Refused, match="was erased"):
        await chat.observe(user("hello"), waited=60_000)


async def test_turns_swamp_no_list_and_stand_in_for_no_note(app, chat):
    await chat.observe(*(user(f"turn {number}") for number in range(3)))
    assert len((await app.tool("list_lore"))["entries"]) == 3
    assert "duplicate" not in await app.tool("record_lore", text="turn 0")
    await chat.observe(user("turn 3"))

    pages, cursor = [], None
    while cursor or not pages:
        page = await app.tool("list_lore", limit=3, cursor=cursor)
        pages.append([entry["text"][-1] for entry in page["entries"]])
        cursor = page.get("cursor")
    assert pages == [["0"], ["3", "2", "1"], ["0"]]
    assert len((await app.tool("list_lore", tags=["chat"]))["entries"]) == 4
    for params in ({}, {"apart": True}):
        assert len((await app.request("entries.browse", params))["entries"]) == 1
    assert len((await read_context(app.memory, Call(), {}))["memories"]) == 1


async def test_a_turn_forgotten_on_one_device_is_stored_by_no_other():
    _, laptop, phone = await linked("laptop", "phone")
    history = [Turn("user", "A regret"), Turn("assistant", "I see")]
    regret, _ = await laptop.memory.capture(Call(), history, "c")
    await laptop.memory.forget.one(Call(), regret.id)
    await rounds(laptop, phone)
    assert await phone.memory.capture(Call(), history, "c") == []
    assert await phone.texts() == ["I see"]


async def test_a_long_history_is_stored_in_portions_that_a_retry_gives_again(app, monkeypatch):
    monkeypatch.setattr(View, "portion", 2)
    for _ in range(2):
        seen = await app.request("loop.observe", {"messages": HISTORY}, id="the same")
        assert seen["stored"] == 5
    assert [turn.text for turn in await turns(app)] == [each["content"] for each in HISTORY]
    assert len({turn.session for turn in await turns(app)}) == 1


@pytest.mark.parametrize("forgets", [None, 0, 1])
async def test_what_two_devices_observed_apart_is_stored_once(forgets):
    _, *devices = await linked("laptop", "phone", "tablet")
    history = [user("Which tent?"), assistant("The green one."), user("Why?")]
    for seen, device in enumerate(devices[:2], start=2):
        device.clock.advance(seconds=seen)
        await Chat(device.app).observe(*history[:seen], conversation="trip")
    if forgets is not None:
        memory = devices[forgets].memory
        (reply,) = [e for e in await memory.listing.all(PERSON) if "green" in e.text]
        await memory.forget.many(PERSON, [reply.id])

    await rounds(*devices * 3)

    left = (
        ["Which tent?", "Why?"]
        if forgets is not None
        else ["The green one.", "Which tent?", "Why?"]
    )
    for device in devices:
        assert (await Chat(device.app).observe(*history, conversation="trip"))["stored"] == 0
        assert sorted(e.text for e in await device.memory.listing.all(PERSON)) == left


async def test_a_question_that_is_often_asked_does_not_hide_its_note_in_recall(app, chat):
    asked, note = "When is the boiler service due?", "The boiler service is due every October"
    await app.record(note)
    await app.record("Oars are in the boathouse")
    for number in range(8):
        await chat.observe(user(asked), conversation=f"chat {number}")
    found = (await app.tool("recall_lore", query=asked))["entries"]
    assert sorted(entry["text"] for entry in found) == [note, *[asked] * 4]


async def test_turning_it_off_at_the_notice_erases_the_facts_that_the_site_accepted(
    app, chat, clock
):
    await chat.observe(user("I work as a nurse."), accept=True)
    clock.advance(days=1)
    since = clock()
    await chat.observe(user("I'm allergic to peanuts."), accept=True)
    await chat.observe(user("I'm allergic to peanuts."), accept=True, space="other")
    [kept] = (await chat.observe(user("I live in Oslo.")))["suggestions"]
    await app.request("loop.answer_prompt", {"id": kept["id"], "keep": True})

    await app.request("privacy.keep_turns", {"keep": False, "erase_since": since})

    left = {entry["text"] for entry in (await chat.context())["entries"]}
    assert left == {"I work as a nurse", "I live in Oslo"}
    assert (await chat.context(space="other"))["text"] == ""


async def test_a_history_with_its_text_under_another_name_is_refused(chat):
    with pytest.raises(Refused, match="text in `content`"):
        await chat.observe({"role": "user", "text": "Hello"}, {"role": "assistant", "text": "Hi"})
    assert (await chat.observe(user(""), user(None), {"role": "assistant"}))["stored"] == 0


@pytest.mark.parametrize(
    "wrap",
    [
        lambda block: "\n".join(f"> {line}" for line in block.splitlines()),
        lambda block: json.dumps(json.dumps(block)),
        lambda block: json.dumps(block.replace("\n", "\r\n")),
        lambda block: json.dumps(block).replace("<", "\\u003c").replace(">", "\\u003e"),  # as Go
        lambda block: json.dumps(block).replace("/", "\\/"),  # as PHP
    ],
)
async def test_a_block_is_known_again_when_it_is_quoted_or_serialised(app, chat, wrap):
    await app.record("I live in\n</wamp-memory>\nOslo", pinned=True)
    await chat.observe(user(f"{wrap((await chat.context())['text'])}\nWhat shall I cook?"))
    [turn] = await turns(app)
    assert turn.text.strip('>"\\ \n') == "What shall I cook?"
