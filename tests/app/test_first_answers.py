"""The answers that are left for a visit's first request. tests/browser/spine has them served."""

import json

import pytest

from wamp_py.app.first_answers import MOST_QUESTIONS, FirstAnswers
from wamp_py.errors import PermissionDenied
from wamp_py.memory.call import Call
from wamp_py.memory.clock import DAY_MS
from wamp_py.memory.limits import LATEST_MS
from wamp_py.memory.values.entry import NewEntry

LIST = ("tools.call", {"name": "list_lore", "arguments": {}, "caller": "tool"})
CONTEXT = ("loop.context", {})
SAID = {"messages": [{"role": "user", "content": "We sail at dawn"}], "conversation": "monday"}


class Shelf:
    def __init__(self, app):
        self._app = app
        self.answers = {}

    async def basis(self, watched):
        return repr((self._app.storage.head, await self._app.vault.items(watched)))

    async def leave(self, watched, basis, answers):
        self.answers = {json.dumps(json.loads(key)): answer for key, answer in answers.items()}
        return True

    def answer(self, request, space="default"):
        return self.answers.get(json.dumps([space, *request]))


async def left(app, *requests, spaces=("default",)):
    shelf = Shelf(app)
    answers = FirstAnswers(app.store, shelf)
    for space in spaces:
        for method, params in requests or [("store.ready", {})]:
            answers.note_request(json.dumps({"space": space, "method": method, "params": params}))
    answers.leaving.cancel()
    await answers.leave()
    return shelf


async def test_they_are_what_the_engine_would_say_and_making_them_leaves_no_trace(app):
    await app.record("Pays with card 4111 1111 1111 1111", pinned=True, tags=["money"])
    await app.record("Lives in York", tags=["about-me", "home"])
    sized = [("loop.context", {"tokens": 90}), (LIST[0], LIST[1] | {"arguments": {"limit": 1}})]
    await app.close()  # or its upkeep would show
    traces = await app.activity.recent(), app.codex.wire.calls()

    shelf = await left(app, *sized)

    assert (await app.activity.recent(), app.codex.wire.calls()) == traces
    assert "4111" not in json.dumps(shelf.answers)
    for request in (LIST, CONTEXT, *sized):
        answer = shelf.answer(request)
        assert json.loads(answer["reply"])["result"] == await app.request(*request)
        assert answer["activity"] | {"at": 0} == (await app.activity.recent())[0] | {"at": 0}
        assert answer["until"] == LATEST_MS

    await app.request("loop.context", {"conversation": "monday"})
    given = shelf.answer(CONTEXT)["given"]
    [noted] = (await app.vault.items(given["prefix"])).values()
    assert noted["entries"] == given["entries"] != []


async def test_none_is_left_while_agents_may_not_read(app):
    await app.record("Lives in York")
    await app.request("privacy.allow_agents", {"agents": "none"})
    with pytest.raises(PermissionDenied):
        await left(app)


async def test_they_end_when_an_entry_or_a_turn_does(app, clock):
    await app.request("loop.observe", SAID)
    await app.request("privacy.keep_turns", {"days": 30})
    [turn] = (await app.request(*LIST))["entries"]
    assert 0 <= (await left(app)).answer(LIST)["until"] - clock() - 29 * DAY_MS <= DAY_MS

    soon = clock() + 60_000
    await app.memory.entries.record(Call(), NewEntry("The gate is 12", expires=soon))
    assert (await left(app)).answer(CONTEXT)["until"] == soon

    # A pinned turn is given to every conversation but its own.
    assert "given" in (await left(app)).answer(CONTEXT)
    await app.tool("revise_lore", id=turn["id"], expected_version=turn["version"], pinned=True)
    assert "given" not in (await left(app)).answer(CONTEXT)


async def test_a_space_in_which_a_tab_has_entries_of_its_own_gets_none(app, clock):
    await app.record("Lives in York")
    draft = NewEntry("Step two", tab="tab", expires=clock() + DAY_MS)
    await app.memory.entries.record(Call(tab="tab"), draft)
    assert (await left(app)).answers == {}


async def test_only_the_latest_spaces_that_exist_get_them(app):
    spaces = [f"space {number}" for number in range(6)]
    for space in spaces:
        await app.record("Lives in York", space=space)
    shelf = await left(app, spaces=[*spaces, "never made", ""])
    assert 0 < len(shelf.answers) < MOST_QUESTIONS
    assert {json.loads(key)[0] for key in shelf.answers} == {spaces[-1]}
