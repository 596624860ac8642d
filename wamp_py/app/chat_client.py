"""The chat model that a page's request may use: the person's own, or else the site's."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from wamp_py.app.app import App
from wamp_py.app.request import Request
from wamp_py.errors import InvalidInput, PermissionDenied
from wamp_py.scribe import endpoint, site
from wamp_py.scribe.completions import Client, Descriptor
from wamp_py.scribe.endpoint import Endpoint
from wamp_py.scribe.faults import Page


async def own_endpoint(app: App, request: Request) -> Endpoint | None:
    return await endpoint.load(app.vault, request.params.get("visit_key"))


async def site_offer(app: App, request: Request) -> dict[str, Any] | None:
    """What the page shows of the site's endpoint."""
    try:
        offer = site.offered(request.params.get("site"))
    except InvalidInput as error:
        return {"standing": "unusable", "problem": str(error)}
    if offer is None:
        return None
    return {"standing": await site.standing(app.vault, offer)}


async def endpoint_in_force(app: App, request: Request) -> Endpoint | None:
    """It may be one that the person has not been told of. To send anything, ask for `usable`."""
    if own := await own_endpoint(app, request):
        return own
    offer = await site_offer(app, request)
    is_open = offer and offer["standing"] in ("untold", "told")
    return site.offered(request.params["site"]) if is_open else None


async def usable_endpoint(app: App, request: Request) -> Endpoint | None:
    """The page passes as `told` the site's URL, once it has shown where the words will go."""
    chosen = await endpoint_in_force(app, request)
    if chosen and chosen.is_sites and await site.standing(app.vault, chosen) == "untold":
        if request.params.get("told") != chosen.url:
            raise PermissionDenied(f"Nothing was sent. It would go to {chosen.host}: see below.")
        await site.note_told(app.vault, chosen)
    return chosen


def client_for(app: App, request: Request, chosen: Endpoint, tools: Sequence[Descriptor]) -> Client:
    page = Page(app.origin, request.params.get("local_access"))
    return Client(app.http, chosen, page, tools, _demands(app, chosen.speaker))


@cache
def _demands(app: App, speaker: str) -> dict[str, Any]:
    return {}
