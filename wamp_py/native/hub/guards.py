"""Who may reach the hub. Any page that the person visits can send requests to a loopback port."""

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


class Guard:
    """ASGI middleware that lets a request through unless `check` answers it."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self.check(Headers(scope=scope)) or self._app)(scope, receive, send)

    def check(self, headers: Headers) -> Response | None:
        raise NotImplementedError


class OwnHost(Guard):
    """A site can point its own name at 127.0.0.1, and its requests then carry that name."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        super().__init__(app)
        names = ("127.0.0.1", "localhost")
        self._hosts = [f"{name}:{port}" for name in names] + list(names if port == 80 else ())

    def check(self, headers: Headers) -> Response | None:
        if headers.get("host", "").lower() in self._hosts:
            return None
        return refusal(403, f"The hub answers only as {self._hosts[0]}.")


class OwnOrigin(Guard):
    """A program sends no Origin, and the hub's page sends its own."""

    def check(self, headers: Headers) -> Response | None:
        if headers.get("origin") in (None, f"http://{headers['host'].lower()}"):
            return None
        return refusal(403, "The hub does not serve pages of other origins.")


class HasToken(Guard):
    def __init__(self, app: ASGIApp, tokens: Tokens, *holders: Holder) -> None:
        super().__init__(app)
        self._tokens = tokens
        self._holders = holders

    def check(self, headers: Headers) -> Response | None:
        holder = self._tokens.holder_of(bearer(headers))
        if holder in self._holders:
            return None
        if holder:
            return refusal(403, "The agents' token opens /mcp and nothing else.")
        if "agents" in self._holders:
            advice = "Send the one shown under Privacy on the hub's page, as Authorization: Bearer."
        else:
            advice = "Run wamp-py hub, and open the whole address that it prints."
        return refusal(401, f"The hub's token is missing or has been renewed. {advice}")
