"""The profile, and the review of suggested facts."""

import secrets
from dataclasses import asdict
from typing import Any

from wamp_py.app.cards import card
from wamp_py.app.chat_client import client_for, endpoint_in_force, usable_endpoint
from wamp_py.app.routes import App, Call, Reply, Request, route
from wamp_py.app.routes.duplicates import keep_pair_apart
from wamp_py.errors import Conflict, InvalidInput, NotAvailable
from wamp_py.learning import by_model, facts, review
from wamp_py.learning.review import CHAT_PREFIX, Suggestion
from wamp_py.learning.sources import Message
from wamp_py.memory.values.entry import Entry
from wamp_py.memory.values.space import standard_name
from wamp_py.scribe.endpoint import Endpoint
from wamp_py.scribe.faults import PageMustAsk
from wamp_py.scribe.rewriter import ChatRewriter, suggest_facts
from wamp_py.tools import profile as profiles

SHOWN = 50
QUOTES = 3
QUOTE_CHARACTERS = 240


@route
async def profile(app: App, call: Call) -> Reply:
    stored = await profiles.facts(app.memory, call)
    sources = app.store.learning.reading(call).sources
    present = await sources.get([id_ for fact in stored for id_ in facts.turns_behind(fact)])

    def shown(fact: Entry) -> Reply:
        turns = (present[id_] for id_ in reversed(facts.turns_behind(fact)) if id_ in present)
        here = (turn.id for turn in turns if turn.space == call.space)
        return card(fact) | {"turn": next(here, None)}

    groups = profiles.grouped(stored).items()
    return {"groups": {topic: list(map(shown, group)) for topic, group in groups}}


@route
async def status(app: App, request: Request, call: Call) -> Reply:
    chosen = await endpoint_in_force(app, request)
    return {
        "orphans": len(await facts.orphans(app.store.learning.reading(call).sources)),
        "job": (await review.load(app.vault, call.space)).job,
        "endpoint": chosen and chosen.public(),
    }


@route
async def show(app: App, request: Request, call: Call, *, limit: int = 0) -> Reply:
    """The newest suggestions, and the ids of them all."""
    decisions = app.store.learning.reading(call).decisions
    waiting = (await decisions.waiting())[::-1]
    current = await review.load(app.vault, call.space)
    chosen = await endpoint_in_force(app, request)
    runs = []
    for run in reversed(current.runs):
        if kept := await decisions.unchanged(run):
            runs.append(
                {"id": run["id"], "at": run["at"], "count": len(kept), "first": kept[0].text}
            )
    shown = waiting[: max(SHOWN, limit)]
    said = await decisions.sources.get([id_ for each in shown for id_ in each.sources[-QUOTES:]])
    rivals = await decisions.rivals(shown)
    return {
        "suggestions": [_described(each, said, rivals, call.space) for each in shown],
        "ids": [each.id for each in waiting],
        "orphans": [card(fact) for fact in await facts.orphans(decisions.sources)],
        "runs": runs,
        "job": current.job,
        "automatic": current.automatic,
        "endpoint": chosen and chosen.public(),
    }


@route
async def read(app: App, call: Call) -> Reply:
    """One step of reading by rules. The page calls it until none are left."""
    left = await app.store.learning.step_by_rules(call)
    if left:
        return {"left": left}
    await app.store.learning.accept_if_automatic(call, _run_id(call))
    return _changed(app, call, left=0)


@route
async def accept(
    app: App,
    call: Call,
    *,
    ids: list[str],
    edits: dict[str, str] | None = None,
    replaces: dict[str, str] | None = None,
    beside: dict[str, str] | None = None,
) -> Reply:
    """Takes `ids`, and `edits` with the person's own texts.

    By suggestion, `replaces` names the entry that it supersedes, and `beside` one that stays true.
    """
    texts = {id_: (edits or {}).get(id_) for id_ in map(str, ids)}
    run_id, beside = _run_id(call), beside or {}
    async with app.store.learning.deciding(call) as decisions:
        count = await decisions.accept(texts, run_id, replaces or {})
    decided = (await review.load(app.vault, call.space)).decided if beside else {}
    for id_ in beside.keys() & decided.keys():
        await keep_pair_apart(app.memory, decisions.sources.call, [decided[id_], beside[id_]])
    return _changed(app, call, count=count, undo=run_id)


@route
async def undo(app: App, call: Call, *, undo: str) -> Reply:
    async with app.store.learning.deciding(call) as decisions:
        count = await decisions.undo(undo)
    return _changed(app, call, count=count)


@route
async def dismiss(app: App, call: Call, *, ids: list[str]) -> Reply:
    async with app.store.learning.deciding(call) as decisions:
        dismissed = await decisions.dismiss(list(map(str, ids)))
    return _changed(app, call, count=len(dismissed), undo=list(map(asdict, dismissed)))


@route
async def reopen(app: App, call: Call, *, undo: list[Any]) -> Reply:
    try:
        dismissed = [Suggestion(**each) for each in undo]
    except TypeError:
        raise InvalidInput("`undo` must be what learning.dismiss gave.") from None
    await app.store.learning.reading(call).decisions.reopen(dismissed)
    return _changed(app, call)


@route
async def keep(app: App, call: Call, *, ids: list[str]) -> Reply:
    """Keeps facts whose source has been erased."""
    await facts.keep(app.store.learning.reading(call).sources, list(map(str, ids)))
    return _changed(app, call)


@route
async def automate(app: App, call: Call, *, automatic: bool) -> Reply:
    async with review.editing(app.vault, call.space) as current:
        current.automatic = automatic
    run_id = _run_id(call)
    count = await app.store.learning.accept_if_automatic(call, run_id)
    return _changed(app, call, count=count, undo=run_id)


@route
async def estimate(app: App, request: Request) -> Reply:
    """What `begin` would send, and where. Nothing is sent."""
    chosen = _needed(await endpoint_in_force(app, request))
    reading = app.store.learning.reading(request.call)
    amounts = await by_model.estimate(reading, _rewriter(app, request, chosen))
    return amounts._asdict() | {"endpoint": chosen.public(), "reader": chosen.speaker}


@route
async def begin(app: App, request: Request, *, reader: Any, messages: int) -> Reply:
    """Takes the `reader` and `messages` of the estimate that the person has agreed to."""
    rewriter = _rewriter(app, request, _needed(await usable_endpoint(app, request)))
    if reader != rewriter.id:
        raise Conflict("The model has been changed meanwhile, so nothing was sent. Start again.")
    reading = app.store.learning.reading(request.call)
    await by_model.begin(reading, rewriter, messages)
    return _changed(app, request.call)


@route
async def send(app: App, request: Request, call: Call) -> Reply:
    """Sends one batch. The page calls it for as long as there is a `job` with no `problem`."""
    learning = app.store.learning
    rewriter = _rewriter(app, request, _needed(await usable_endpoint(app, request)))
    async with learning.lock("sending", call):
        begun = (await review.load(app.vault, call.space)).job
        try:
            job = await by_model.step(learning.reading(call), rewriter)
        except PageMustAsk as need:
            return {"ask_access": need.url}
    if begun:
        await learning.accept_if_automatic(call, begun["id"])
    return _changed(app, call, job=job)


@route
async def cancel(app: App, call: Call) -> Reply:
    await by_model.cancel(app.store.learning.reading(call))
    return _changed(app, call)


def _described(
    each: Suggestion, said: dict[str, Message], rivals: dict[str, Entry], space: str
) -> Reply:
    quoted = (said[id_] for id_ in each.sources[-QUOTES:] if id_ in said)
    return {
        "id": each.id,
        "text": each.text,
        "topic": each.topic or profiles.OTHER,
        "created": each.created,
        "method": each.method,
        "times": len(each.sources),
        "sources": [_quote(message, each.text, space) for message in quoted],
        "rival": card(rivals[each.id]) if each.id in rivals else None,
    }


def _quote(message: Message, fact: str, space: str) -> Reply:
    """The part of the message around the fact's words."""
    found = message.text.casefold().find(fact.casefold()[:20])
    start = found - 40 if found > QUOTE_CHARACTERS // 2 else 0
    end = start + QUOTE_CHARACTERS
    text = "…" * bool(start) + message.text[start:end] + "…" * (end < len(message.text))
    entry_id = None if message.id.startswith(CHAT_PREFIX) else message.id
    project = None if message.space == space else standard_name(message.space)
    return {"id": entry_id, "text": text, "created": message.created, "project": project}


def _rewriter(app: App, request: Request, chosen: Endpoint) -> ChatRewriter:
    async def on_wait(seconds: float) -> None:
        app.emit("learning_wait", {"space": request.call.space, "seconds": seconds})

    return ChatRewriter(client_for(app, request, chosen, [suggest_facts()]), on_wait)


def _needed(chosen: Endpoint | None) -> Endpoint:
    if chosen is None:
        raise NotAvailable("No model is set up. Set one up in Chat.")
    return chosen


def _run_id(call: Call) -> str:
    return call.request or secrets.token_hex(8)


def _changed(app: App, call: Call, **result: Any) -> Reply:
    app.emit("learning", {"space": call.space})
    return result
