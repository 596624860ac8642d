"""Who may reach the hub. Any page that the person visits can send requests to a loopback port."""

from collections.abc import Callable
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from wamp_py.errors import PermissionDenied
from wamp_py.native.hub.home import Holder, Tokens


def refusal(status: int, message: str) -> Response:
    challenge = {"WWW-Authenticate": 'Bearer realm="wamp-py hub"'} if status == 401 else None
    return JSONResponse({"error": PermissionDenied(message).to_json()}, status, challenge)


def bearer(headers: Headers) -> str:
    scheme, _, token = headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def own_host(app: ASGIApp, port: int) -> ASGIApp:
    """A site can point its own name at 127.0.0.1, and its requests then carry that name."""
    names = ("127.0.0.1", "localhost")
    hosts = [f"{name}:{port}" for name in names] + list(names if port == 80 else ())
    refused = refusal(403, f"The hub answers only as {hosts[0]}.")
    return _Guard(lambda headers: app if headers.get("host", "").lower() in hosts else refused)


def own_origin(app: ASGIApp) -> ASGIApp:
    """A program sends no Origin, and the hub's page sends its own."""

    def choose(headers: Headers) -> ASGIApp:
        if headers.get("origin") in (None, f"http://{headers['host'].lower()}"):
            return app
        return refusal(403, "The hub does not serve pages of other origins.")

    return _Guard(choose)


def with_token(app: ASGIApp, tokens: Tokens, *holders: Holder) -> ASGIApp:
    def choose(headers: Headers) -> ASGIApp:
        if (holder := tokens.holder_of(bearer(headers))) in holders:
            return app
        if holder:
            return refusal(403, "The agents' token opens /mcp and nothing else.")
        if "agents" in holders:
            advice = "Send the one shown under Privacy on the hub's page, as Authorization: Bearer."
        else:
            advice = "Run wamp-py hub, and open the whole address that it prints."
        return refusal(401, f"The hub's token is missing or has been renewed. {advice}")

    return _Guard(choose)


@dataclass
class _Guard:
    """Hands a request to the app or to a refusal. Starlette would take a function for a view."""

    choose: Callable[[Headers], ASGIApp]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self.choose(Headers(scope=scope))(scope, receive, send)
