"""The profile, and the review of suggested facts."""

import secrets
from dataclasses import asdict
from typing import Any

from wamp_py.app.app import App
from wamp_py.app.cards import card, required
from wamp_py.app.chat_client import client_for, endpoint_in_force, usable_endpoint
from wamp_py.app.routes import Request, route
from wamp_py.app.routes.duplicates import keep_pair_apart
from wamp_py.errors import Conflict, InvalidInput, NotAvailable
from wamp_py.learning import by_model, facts, review
from wamp_py.learning.deciding import Decisions
from wamp_py.learning.review import CHAT_PREFIX, Suggestion
from wamp_py.learning.sources import Message, Sources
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
async def profile(app: App, request: Request) -> dict[str, Any]:
    stored, sources = await profiles.facts(app.memory, request.call), _sources(app, request)
    present = await sources.get([id_ for fact in stored for id_ in facts.turns_behind(fact)])

    def shown(fact: Entry) -> dict[str, Any]:
        turns = (present[id_] for id_ in reversed(facts.turns_behind(fact)) if id_ in present)
        here = (turn.id for turn in turns if turn.space == request.call.space)
        return card(fact) | {"turn": next(here, None)}

    groups = profiles.grouped(stored).items()
    return {"groups": {topic: list(map(shown, group)) for topic, group in groups}}


@route
async def status(app: App, request: Request) -> dict[str, Any]:
    decisions, chosen = _decisions(app, request), await endpoint_in_force(app, request)
    return {
        "conversations": len(await app.memory.listing.conversations(request.call)),
        "suggestions": len(await decisions.waiting()),
        "orphans": len(await facts.orphans(decisions.sources)),
        "job": (await review.load(app.vault, request.call.space)).job,
        "endpoint": chosen and chosen.public(),
    }


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    """The newest suggestions, and the ids of them all."""
    decisions = _decisions(app, request)
    waiting = (await decisions.waiting())[::-1]
    current = await review.load(app.vault, request.call.space)
    chosen = await endpoint_in_force(app, request)
    runs = []
    for run in reversed(current.runs):
        if kept := await decisions.unchanged(run):
            runs.append(
                {"id": run["id"], "at": run["at"], "count": len(kept), "first": kept[0].text}
            )
    shown = waiting[: max(SHOWN, request.params.get("limit") or 0)]
    said = await decisions.sources.get([id_ for each in shown for id_ in each.sources[-QUOTES:]])
    rivals = await decisions.rivals(shown)
    return {
        "suggestions": [_described(each, said, rivals, request.call.space) for each in shown],
        "ids": [each.id for each in waiting],
        "orphans": [card(fact) for fact in await facts.orphans(decisions.sources)],
        "runs": runs,
        "job": current.job,
        "automatic": current.automatic,
        "endpoint": chosen and chosen.public(),
    }


@route
async def read(app: App, request: Request) -> dict[str, Any]:
    """One step of reading by rules. The page calls it until none are left."""
    left = await app.store.learning.step_by_rules(request.call)
    if left:
        return {"left": left}
    await app.store.learning.accept_if_automatic(request.call, _run_id(request))
    return _changed(app, request, left=0)


@route
async def accept(app: App, request: Request) -> dict[str, Any]:
    """Takes `ids`, and `edits` with the person's own texts.

    By suggestion, `replaces` names the entry that it supersedes, and `beside` one that stays true.
    """
    edits, replaces, beside = (
        required(request, name, dict) if name in request.params else {}
        for name in ("edits", "replaces", "beside")
    )
    texts = {id_: edits.get(id_) for id_ in _ids(request)}
    run_id = _run_id(request)
    async with app.store.learning.deciding(request.call) as decisions:
        count = await decisions.accept(texts, run_id, replaces)
    decided = (await review.load(app.vault, request.call.space)).decided if beside else {}
    for id_ in beside.keys() & decided.keys():
        await keep_pair_apart(app, decisions.sources.call, [decided[id_], beside[id_]])
    return _changed(app, request, count=count, undo=run_id)


@route
async def undo(app: App, request: Request) -> dict[str, Any]:
    async with app.store.learning.deciding(request.call) as decisions:
        count = await decisions.undo(required(request, "undo", str))
    return _changed(app, request, count=count)


@route
async def dismiss(app: App, request: Request) -> dict[str, Any]:
    async with app.store.learning.deciding(request.call) as decisions:
        dismissed = await decisions.dismiss(_ids(request))
    return _changed(app, request, count=len(dismissed), undo=list(map(asdict, dismissed)))


@route
async def reopen(app: App, request: Request) -> dict[str, Any]:
    try:
        dismissed = [Suggestion(**each) for each in required(request, "undo", list)]
    except TypeError:
        raise InvalidInput("`undo` must be what learning.dismiss gave.") from None
    await _decisions(app, request).reopen(dismissed)
    return _changed(app, request)


@route
async def keep(app: App, request: Request) -> dict[str, Any]:
    """Keeps facts whose source has been erased."""
    await facts.keep(_sources(app, request), _ids(request))
    return _changed(app, request)


@route
async def automate(app: App, request: Request) -> dict[str, Any]:
    async with review.editing(app.vault, request.call.space) as current:
        current.automatic = required(request, "automatic", bool)
    run_id = _run_id(request)
    count = await app.store.learning.accept_if_automatic(request.call, run_id)
    return _changed(app, request, count=count, undo=run_id)


@route
async def estimate(app: App, request: Request) -> dict[str, Any]:
    """What `begin` would send, and where. Nothing is sent."""
    chosen = _needed(await endpoint_in_force(app, request))
    reading = app.store.learning.reading(request.call)
    amounts = await by_model.estimate(reading, _rewriter(app, request, chosen))
    return amounts._asdict() | {"endpoint": chosen.public(), "reader": chosen.speaker}


@route
async def begin(app: App, request: Request) -> dict[str, Any]:
    """Takes the `reader` and `messages` of the estimate that the person has agreed to."""
    rewriter = _rewriter(app, request, _needed(await usable_endpoint(app, request)))
    if request.params.get("reader") != rewriter.id:
        raise Conflict("The model has been changed meanwhile, so nothing was sent. Start again.")
    reading = app.store.learning.reading(request.call)
    await by_model.begin(reading, rewriter, required(request, "messages", int))
    return _changed(app, request)


@route
async def send(app: App, request: Request) -> dict[str, Any]:
    """Sends one batch. The page calls it for as long as there is a `job` with no `problem`."""
    learning, call = app.store.learning, request.call
    rewriter = _rewriter(app, request, _needed(await usable_endpoint(app, request)))
    async with learning.lock("sending", call):
        begun = (await review.load(app.vault, call.space)).job
        try:
            job = await by_model.step(learning.reading(call), rewriter)
        except PageMustAsk as need:
            return {"ask_access": need.url}
    if begun:
        await learning.accept_if_automatic(call, begun["id"])
    return _changed(app, request, job=job)


@route
async def cancel(app: App, request: Request) -> dict[str, Any]:
    await by_model.cancel(app.store.learning.reading(request.call))
    return _changed(app, request)


def _described(
    each: Suggestion, said: dict[str, Message], rivals: dict[str, Entry], space: str
) -> dict[str, Any]:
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


def _quote(message: Message, fact: str, space: str) -> dict[str, Any]:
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


def _decisions(app: App, request: Request) -> Decisions:
    return app.store.learning.reading(request.call).decisions


def _sources(app: App, request: Request) -> Sources:
    return app.store.learning.reading(request.call).sources


def _ids(request: Request) -> list[str]:
    return [str(id_) for id_ in required(request, "ids", list)]


def _run_id(request: Request) -> str:
    return request.call.request or secrets.token_hex(8)


def _changed(app: App, request: Request, **result: Any) -> dict[str, Any]:
    app.emit("learning", {"space": request.call.space})
    return result
