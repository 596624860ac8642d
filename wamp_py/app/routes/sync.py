"""The person's own sync link."""

from dataclasses import asdict, replace
from typing import Any

from wamp_py.app.app import App
from wamp_py.app.cards import required
from wamp_py.app.routes import Request, route
from wamp_py.errors import InvalidInput
from wamp_py.protocol.grants import Grants
from wamp_py.sync.link import NO_PAGE, Link
from wamp_py.sync.links import OWN, Sync
from wamp_py.sync.questions import CHOICES, Answer, Question
from wamp_py.sync.saved import LEFT_KEY
from wamp_py.sync.status import status_of
from wamp_py.sync.targets import forms, host_of, kind_of, origin_of, target_from


@route
async def show(app: App, request: Request) -> dict[str, Any]:
    status = await status_of(app.store.syncing.links)
    status |= {} if status["linked"] else {"kinds": forms()}
    return status | ({"has_erased_all": True} if await app.vault.get(LEFT_KEY) else {})


@route
async def test(app: App, request: Request) -> dict[str, Any]:
    await app.store.syncing.links.test(target_from(request.params))
    return {}


@route
async def start(app: App, request: Request) -> dict[str, Any]:
    await app.store.syncing.links.start(target_from(request.params))
    app.store.start_sync()
    return {}


@route
async def inspect(app: App, request: Request) -> dict[str, Any]:
    """What joining would mean. The link may be a stranger's, so no new host is contacted."""
    links, link = app.store.syncing.links, Link.parse(request.params.get("link"))
    await links.refuse_second(link)
    links.platform.driver(link.target, "")  # which refuses what cannot be used from here
    grants = await Grants(app.vault).overview()
    return {
        "host": host_of(link.target),
        "origin": origin_of(link.target),
        "target": link.target.address,
        "new_user": kind_of(link.target).new_user,
        "entries": await app.memory.replica.size(),
        "readers": [grant["origin"] for grant in grants if grant["read"]],
    }


@route
async def join(app: App, request: Request) -> dict[str, Any]:
    """With the target's `password`, if it has changed since the link was made."""
    link = Link.parse(request.params.get("link"))
    if request.params.get("password"):
        link = replace(link, target=link.target.with_password(*_credentials(request)))
    await app.store.syncing.links.join(link)
    app.store.start_sync()
    return {}


@route
async def round(app: App, request: Request) -> dict[str, Any]:
    """One now. An `answer` holds only for the `question` that comes with it."""
    params, answer = request.params, None
    if "answer" in params:
        if params["answer"] not in CHOICES:
            raise InvalidInput(f"The answer is one of {', '.join(CHOICES)}.")
        shown = required(request, "question", dict)
        answer = Answer(params["answer"], Question._make(map(shown.get, Question._fields)))
    return asdict(await app.store.syncing.round(str(params.get("name") or OWN), answer))


@route
async def link(app: App, request: Request) -> dict[str, Any]:
    page = str(request.params.get("page") or NO_PAGE)
    return {"link": (await app.store.syncing.links.link()).text(page)}


@route
async def pause(app: App, request: Request) -> dict[str, Any]:
    async with app.store.syncing.interrupted() as links:
        await links.pause(request.params.get("paused") is True)
    return {}


@route
async def rename(app: App, request: Request) -> dict[str, Any]:
    await app.store.syncing.links.rename_device(required(request, "name", str))
    app.store.syncing.soon()
    return {}


@route
async def remove_device(app: App, request: Request) -> dict[str, Any]:
    async with app.store.syncing.interrupted() as links:
        await links.remove_device(required(request, "id", str))
    return {}


@route
async def password(app: App, request: Request) -> dict[str, Any]:
    async with app.store.syncing.interrupted() as links:
        await _take_password(links, request)
    return {}


@route
async def new_key(app: App, request: Request) -> dict[str, Any]:
    """With the target's new `password`, if the person has changed it."""
    async with app.store.syncing.interrupted() as links:
        if request.params.get("password"):
            await _take_password(links, request)
        await links.new_key()
    return await round(app, request._replace(params={}))


@route
async def leave(app: App, request: Request) -> dict[str, Any]:
    async with app.store.syncing.interrupted() as links:
        await links.leave()
    return {}


async def _take_password(links: Sync, request: Request) -> None:
    password, user = _credentials(request)
    await links.set_password(password, user=user)


def _credentials(request: Request) -> tuple[str, str]:
    return required(request, "password", str), str(request.params.get("user") or "").strip()
