"""Answers to a visit's likely first requests, left where the worker finds them without Python.

Every commit drops them all. web/shim/worker/first-answers.js checks the rest before it gives one.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple, Protocol

from wamp_py.app import activity, projects
from wamp_py.app.chores import Chore
from wamp_py.app.open_store import OpenStore
from wamp_py.codex.wire import unrecorded
from wamp_py.loop import given, standing
from wamp_py.loop.context import DEFAULT_TOKENS, FOR_A_PROMPT, choose
from wamp_py.memory.call import Call, Caller
from wamp_py.memory.values.entry import Entry
from wamp_py.tools import call_tool

QUIET_SECONDS = 1.0
MOST_QUESTIONS = 9  # the usual three, for three spaces
CALLERS = {"tool": Caller("tool"), "site": activity.SITE_TOOL}


class Question(NamedTuple):
    space: str
    caller: str | None  # of `list_lore`; None stands for `context` with no prompt
    size: int | None = None  # `limit` or `tokens`, if the request has one

    @property
    def key(self) -> str:
        """The request, as a page writes it."""
        params: dict[str, Any] = {} if self.size is None else {"tokens": self.size}
        if self.caller:
            params = {"name": "list_lore", "arguments": self.arguments, "caller": self.caller}
        request = [self.space, "tools.call" if self.caller else "loop.context", params]
        return json.dumps(request, separators=(",", ":"), ensure_ascii=False)

    @property
    def arguments(self) -> dict[str, int]:
        return {} if self.size is None else {"limit": self.size}


class Shelf(Protocol):
    async def basis(self, watched: str) -> str:
        """Stands for the store's id and sequence, and the vault's items under this prefix."""

    async def leave(self, watched: str, basis: str, answers: dict[str, Any]) -> bool:
        """False, with nothing written, if the basis is no longer that."""


class FirstAnswers:
    def __init__(self, store: OpenStore, shelf: Shelf) -> None:
        self._store = store
        self._shelf = shelf
        self._questions: dict[Question, None] = {}  # the latest last
        self._left: set[Question] = set()
        self._basis = ""  # of those that were left
        self._row: dict[str, Any] = {}  # for Privacy, of the answer that is being made
        self.leaving = Chore(self.leave)
        store.memory.on_given.append(self._note_given)

    def note_request(self, message: str) -> None:
        """What a page asks now, or in this space, it is likely to ask first next time."""
        for question in _questions_in(message):
            self._questions.pop(question, None)
            self._questions[question] = None
        self._questions = dict.fromkeys([*self._questions][-MOST_QUESTIONS:])
        self._plan()

    def note_commit(self) -> None:
        self._left.clear()
        self._plan()

    async def leave(self) -> None:
        memory = self._store.memory
        await self._store.traffic.idle.wait()
        basis = await self._shelf.basis(standing.PREFIX)
        if basis != self._basis:
            self._basis, self._left = basis, set()
        if not (due := [each for each in self._questions if each not in self._left]):
            return
        with unrecorded():
            if await memory.replica.is_importing():  # which may yet be rolled back
                return
            await memory.admit(Call(activity.SITE_TOOL))  # which raises if agents may not read
            spaces = await memory.spaces.names(Call())
            made = {each.key: await self._answer(each) for each in due if each.space in spaces}
        answers = {key: answer for key, answer in made.items() if answer}
        if not answers or await self._shelf.leave(standing.PREFIX, basis, answers):
            self._left.update(due)

    def _note_given(self, call: Call, entries: Sequence[Entry]) -> None:
        if entries and not call.request and call.action == self._row.get("action"):
            self._row |= activity.given(entries)

    def _plan(self) -> None:
        self.leaving.when_quiet(QUIET_SECONDS, at_most=float("inf"))

    async def _answer(self, question: Question) -> dict[str, Any] | None:
        """Its call has no request id, and so is not listed in Privacy."""
        memory, space = self._store.memory, question.space
        await self._store.traffic.give_way()
        action = "list_lore" if question.caller else "context"
        call = Call(CALLERS[question.caller or "site"], space, action=action)
        beside = await projects.beside(memory, space)
        since = memory.clock()
        until = min([await memory.listing.same_until(Call(space=s)) for s in (space, *beside)])
        if until <= memory.clock():
            return None
        self._row = row = activity.row(call, "read", since)
        if question.caller:
            answer = await self._list(call, question)
        else:
            answer = await self._context(call, question, beside)
        return answer and answer | {
            "since": since,
            "until": until,
            "activity": row,
        }

    async def _list(self, call: Call, question: Question) -> dict[str, Any] | None:
        result = await call_tool(self._store.memory, call, "list_lore", question.arguments)
        result.pop("degraded", None)  # It tells of this visit's download.
        return {"reply": json.dumps({"result": result})} if result["ok"] else None

    async def _context(
        self, call: Call, question: Question, beside: list[str]
    ) -> dict[str, Any] | None:
        memory, tokens = self._store.memory, question.size or DEFAULT_TOKENS
        wishes = await standing.approved(memory, self._store.vault, call, beside)
        context, fingerprints = await choose(memory, call, "", tokens, spaces=beside, wishes=wishes)
        answer: dict[str, Any] = {"reply": json.dumps({"result": asdict(context)})}
        # It serves any new conversation, unless it may hold that conversation's own turns.
        if not any([await _may_give_turns(self._store, space) for space in (call.space, *beside)]):
            answer["given"] = {"prefix": given.prefix(call.space), "entries": sorted(fingerprints)}
        return answer


async def _may_give_turns(store: OpenStore, space: str) -> bool:
    unprompted = [each.where for each in FOR_A_PROMPT if not each.is_searched]
    turns = [replace(where, turns=True) for where in unprompted]
    return any(await store.memory.listing.counts(Call(space=space), *turns))


def _questions_in(message: str) -> list[Question]:
    try:
        request = json.loads(message)
    except (ValueError, RecursionError):
        return []
    if not isinstance(request, dict) or not isinstance(space := request.get("space"), str):
        return []
    usual = [Question(space, caller) for caller in (*CALLERS, None)]
    match request.get("method"), request.get("params"):
        case "loop.context", {"tokens": int(size), **rest} if size > 0 and not rest.get("prompt"):
            return [*usual, Question(space, None, int(size))]
        case "tools.call", {
            "name": "list_lore",
            "arguments": {"limit": int(size), **rest},
            "caller": "tool" | "site" as caller,
        } if not rest:
            return [*usual, Question(space, caller, int(size))]
    return usual
