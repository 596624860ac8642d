"""The person's own sync link."""

from dataclasses import asdict, replace
from typing import Any

from wamp_py.app.routes import App, Reply, Request, route
from wamp_py.errors import InvalidInput
from wamp_py.protocol.grants import Grants
from wamp_py.sync.link import NO_PAGE, Link
from wamp_py.sync.questions import CHOICES, Answer, Question
from wamp_py.sync.saved import LEFT_KEY, OWN, Membership
from wamp_py.sync.status import status_of
from wamp_py.sync.targets import forms, host_of, kind_of, origin_of, target_from


@route
async def show(app: App) -> Reply:
    status = await status_of(app.store.syncing.links)
    status |= {} if status["linked"] else {"kinds": forms()}
    return status | ({"has_erased_all": True} if await app.vault.get(LEFT_KEY) else {})


@route
async def test(app: App, request: Request) -> None:
    await app.store.syncing.links.test(target_from(request.params))


@route
async def start(app: App, request: Request) -> None:
    await app.store.syncing.links.start(target_from(request.params))
    app.store.start_sync()


@route
async def inspect(app: App, *, link: Any) -> Reply:
    """What joining would mean. The link may be a stranger's, so no new host is contacted."""
    links, link = app.store.syncing.links, Link.parse(link)
    await links.refuse_second(link)
    links.platform.driver(link.target, "")  # which refuses what cannot be used from here
    grants = await Grants(app.vault).overview()
    return {
        "host": host_of(link.target),
        "origin": origin_of(link.target),
        "target": link.target.address,
        "new_user": kind_of(link.target).new_user,
        "entries": await app.memory.replica.size(),
        "erases": (await Membership.load(app.vault, OWN)).leaves,
        "readers": [grant["origin"] for grant in grants if grant["read"]],
    }


@route
async def join(app: App, *, link: Any, password: str = "", user: str = "") -> None:
    """With the target's `password`, if it has changed since the link was made."""
    link = Link.parse(link)
    if password:
        link = replace(link, target=link.target.with_password(password, user.strip()))
    await app.store.syncing.links.join(link)
    app.store.start_sync()


@route
async def round(
    app: App, *, name: str = "", answer: Any = None, question: dict[str, Any] | None = None
) -> Reply:
    """One now. An `answer` holds only for the `question` that comes with it."""
    given = None
    if answer is not None:
        if answer not in CHOICES or question is None:
            raise InvalidInput(f"The answer is one of {', '.join(CHOICES)}, with its `question`.")
        given = Answer(answer, Question._make(map(question.get, Question._fields)))
    return asdict(await app.store.syncing.round(name or OWN, given))


@route
async def link(app: App, *, page: str = "") -> Reply:
    return {"link": (await app.store.syncing.links.link()).text(page or NO_PAGE)}


@route
async def pause(app: App, *, paused: bool = False) -> None:
    async with app.store.syncing.interrupted() as links:
        await links.pause(paused)


@route
async def rename(app: App, *, name: str) -> None:
    await app.store.syncing.links.rename_device(name)
    app.store.syncing.soon()


@route
async def remove_device(app: App, *, id: str) -> None:
    async with app.store.syncing.interrupted() as links:
        await links.remove_device(id)


@route
async def password(app: App, *, password: str, user: str = "") -> None:
    async with app.store.syncing.interrupted() as links:
        await links.set_password(password, user=user.strip())


@route
async def new_key(app: App, *, password: str = "", user: str = "") -> Reply:
    """With the target's new `password`, if the person has changed it."""
    async with app.store.syncing.interrupted() as links:
        if password:
            await links.set_password(password, user=user.strip())
        await links.new_key()
    return await round(app)


@route
async def leave(app: App) -> None:
    async with app.store.syncing.interrupted() as links:
        await links.leave()
