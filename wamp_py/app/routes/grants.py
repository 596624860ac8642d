"""The person's decisions about sites. Each route answers with the list as it then stands."""

from wamp_py.app.app import MIRROR_PREFIX
from wamp_py.app.routes import App, Reply, Request, route
from wamp_py.errors import InvalidInput, StorageFull
from wamp_py.memory.limits import MAX_NAME_CHARACTERS
from wamp_py.protocol.grants import Decision, Grants
from wamp_py.protocol.validation import validate


def _parse(request: Request) -> tuple[str, str, Decision]:
    decision = validate(request.params, Decision, "params")
    origin = decision.get("origin", request.origin)
    return origin, decision.get("app", origin)[:MAX_NAME_CHARACTERS], decision


async def _published(app: App) -> Reply:
    grants = Grants(app.vault)
    mirror = await grants.mirror()
    try:
        await app.publish("grants", mirror)
    except StorageFull:
        # Revoking only deletes, so it works in a full store, and the old copy must not outlive it.
        await app.vault.delete(f"{MIRROR_PREFIX}grants")
        app.emit("mirror", {"key": "grants", "value": mirror})
    return {"grants": await grants.overview()}


@route
async def list(app: App) -> Reply:
    return {"grants": await Grants(app.vault).overview()}


@route
async def allow(app: App, request: Request) -> Reply:
    origin, name, decision = _parse(request)
    # Otherwise another site would read whichever space its message named.
    if origin != app.origin and "spaces" not in decision:
        raise InvalidInput("A grant to another site must list its spaces.")
    capabilities, spaces = decision.get("capabilities", []), decision.get("spaces")
    when, tools = decision.get("when"), decision.get("tools")
    await Grants(app.vault).allow(origin, name, capabilities, spaces, when, tools)
    return await _published(app)


@route
async def deny(app: App, request: Request) -> Reply:
    origin, name, decision = _parse(request)
    await Grants(app.vault).deny(origin, name, decision.get("when"))
    return await _published(app)


@route
async def revoke(app: App, request: Request) -> Reply:
    origin, _, decision = _parse(request)
    await Grants(app.vault).revoke(origin, decision.get("capability"))
    return await _published(app)


@route
async def withdraw_tools(app: App, request: Request) -> Reply:
    await Grants(app.vault).withdraw_tools(_parse(request)[0])
    return await _published(app)


@route
async def choose_spaces(app: App, request: Request) -> Reply:
    origin, _, decision = _parse(request)
    await Grants(app.vault).choose_spaces(origin, decision.get("spaces", []))
    return await _published(app)
