"""A pairing's folder over as much of WebDAV as sync uses, so that a browser needs no new driver."""

import base64
import re
from xml.sax.saxutils import escape

from starlette.requests import Request
from starlette.responses import Response

from wamp_py.errors import StorageFull, WampError
from wamp_py.native.hub.app import HubApp
from wamp_py.native.hub.bodies import TooLarge, body_of
from wamp_py.native.hub.guards import refusal
from wamp_py.native.hub.home import is_same
from wamp_py.native.sync.folder import FolderDriver
from wamp_py.native.sync.pairings import Pairing

ROUTE = "/sync/{pairing}/{path:path}"
METHODS = ["OPTIONS", "PROPFIND", "GET", "PUT", "DELETE"]
HEADERS = {
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Depth, Translate",
    "Access-Control-Allow-Methods": ", ".join(METHODS),
    "Access-Control-Max-Age": "600",
    "Cache-Control": "no-store",
    "Vary": "Origin",
    "X-Content-Type-Options": "nosniff",
}

_PATH = re.compile(r"(wamp-py-[0-9a-f]{16})/([0-9a-z-]{1,100}\.wamp)?")


async def answer(app: HubApp, request: Request) -> Response:
    """An extension's GET carries no Origin, so its absence is no reason to refuse."""
    pairing = app.pairings.get(request.path_params["pairing"])
    if not pairing or request.headers.get("origin", pairing.origin) != pairing.origin:
        return refusal(403, "This origin is not paired with the hub.")
    if request.method == "OPTIONS":
        response = Response(status_code=204)
    elif not is_same(_password(request), pairing.password):
        # Not as "Basic", at which a browser would ask the person for a password.
        response = refusal(401, "This pairing has been revoked, or its password is wrong.")
    else:
        try:
            response = await _serve(app, pairing, request)
        except TooLarge as error:
            response = error.response()
        except WampError as error:
            response = Response(status_code=507 if isinstance(error, StorageFull) else 500)
    response.headers.update(HEADERS | {"Access-Control-Allow-Origin": pairing.origin})
    return response


async def _serve(app: HubApp, pairing: Pairing, request: Request) -> Response:
    path = _PATH.fullmatch(request.path_params["path"])
    if not path or (request.method == "PROPFIND") == bool(path[2]):
        return Response(status_code=404)
    folder, name = FolderDriver(app.pairings.files_of(pairing) / path[1]), path[2]
    if request.method == "PROPFIND":
        return Response(_listing(await folder.list()), 207, media_type="application/xml")
    if request.method in ("GET", "HEAD"):
        content = await folder.get(name)
        status = 404 if content is None else 200
        return Response(content, status, media_type="application/octet-stream")
    if request.method == "PUT":
        await folder.put(name, await body_of(request))
    else:
        await folder.delete(name)
    app.store.syncing.soon(pairing.link_name)
    return Response(status_code=204)


def _password(request: Request) -> str:
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    try:
        return base64.b64decode(credentials).decode().partition(":")[2] if scheme == "Basic" else ""
    except ValueError:
        return ""


def _listing(sizes: dict[str, int | None]) -> str:
    files = (
        f"<response><href>{escape(name)}</href><propstat>"
        f"<prop><getcontentlength>{size}</getcontentlength></prop>"
        "<status>HTTP/1.1 200 OK</status></propstat></response>"
        for name, size in sizes.items()
    )
    return f'<?xml version="1.0"?><multistatus xmlns="DAV:">{"".join(files)}</multistatus>'
