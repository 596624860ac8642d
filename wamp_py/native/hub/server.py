"""The hub's routes, each behind its guards, and the server that runs them."""

import asyncio
import json
import os
import signal
import socket
from functools import partial
from pathlib import Path
from typing import Any

import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, Router

from wamp_py.builder.archives import Files
from wamp_py.errors import InvalidInput, NotAvailable, WampError
from wamp_py.native.hub import dav, page
from wamp_py.native.hub.app import HubApp
from wamp_py.native.hub.bodies import TooLarge, body_of
from wamp_py.native.hub.guards import bearer, own_host, own_origin, refusal, with_token
from wamp_py.native.hub.home import HOLDERS, Tokens
from wamp_py.native.hub.watching import watch
from wamp_py.native.mcp.server import MemoryServer

LOOPBACK = "127.0.0.1"
GRACE_SECONDS = 2


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except (OSError, OverflowError) as error:
        reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
        raise NotAvailable(
            f"Port {port} cannot be used ({reason}). Choose another with --port."
        ) from error
    # Connections inherit this. Without it a reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


class Hub:
    def __init__(
        self,
        app: HubApp,
        mcp: MemoryServer,
        *,
        listener: socket.socket,
        files: Files,
        home: Path,
        place: str,
    ) -> None:
        """`place` is where the store is, in words for the person."""
        port = listener.getsockname()[1]
        self.address = f"http://{LOOPBACK}:{port}"
        self.tokens = Tokens(home, port)
        self._app, self._files, self._place, self._listener = app, files, place, listener
        self._sessions = StreamableHTTPSessionManager(mcp.server)
        self._server = uvicorn.Server(
            uvicorn.Config(
                own_host(self._routes(), port),
                interface="asgi3",
                lifespan="off",
                ws="none",
                proxy_headers=False,
                log_level="warning",
                timeout_graceful_shutdown=GRACE_SECONDS,
            )
        )

    async def serve(self) -> None:
        """Until SIGINT or SIGTERM."""
        # Uvicorn raises the signal again when it has stopped, and the store is not yet closed.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        async with self._sessions.run(), asyncio.TaskGroup() as tasks:
            watching = tasks.create_task(watch(self._app))
            await self._server.serve([self._listener])
            watching.cancel()

    def _routes(self) -> Router:
        for_the_person = Router(
            [
                Route("/call", partial(page.answer, self._app), methods=["POST"]),
                Route("/events", self._events),
                Route("/hub.{verb}", self._answer, methods=["POST"]),
            ]
        )
        mcp = StreamableHTTPASGIApp(self._sessions)
        run = PlainTextResponse(self.tokens.run, headers=page.HEADERS)
        own = Router(
            [
                Route("/mcp", with_token(mcp, self.tokens, *HOLDERS)),
                Mount("/api", with_token(for_the_person, self.tokens, "person")),
                Route("/ticket", self._redeem, methods=["POST"]),
                Route("/run", run, methods=["GET"]),
                Route("/{path:path}", partial(page.page_file, self._files)),
            ]
        )
        for_paired = Route(dav.ROUTE, partial(dav.answer, self._app), methods=dav.METHODS)
        return Router([for_paired, Mount("", own_origin(own))])

    async def _redeem(self, request: Request) -> Response:
        if token := self.tokens.redeem(bearer(request.headers)):
            return JSONResponse({"result": {"token": token}}, headers=page.HEADERS)
        return refusal(401, "That address has been used. Open the one that wamp-py hub printed.")

    async def _events(self, request: Request) -> Response:
        token = bearer(request.headers)
        return page.events(
            self._app, lambda: not self._server.should_exit and bool(self.tokens.holder_of(token))
        )

    async def _answer(self, request: Request) -> Response:
        """A method that only the hub has. Its message and reply are shaped like the app's."""
        try:
            try:
                params = dict(json.loads(await body_of(request))["params"])
            except (ValueError, TypeError, KeyError, RecursionError):
                raise InvalidInput("The request must be a JSON object with `params`.") from None
            reply = {"result": await self._carry_out(request.path_params["verb"], params)}
        except TooLarge as error:
            return error.response()
        except WampError as error:
            reply = {"error": error.to_json()}
        except OSError as error:
            reply = {"error": NotAvailable(f"The hub cannot use its folder: {error}").to_json()}
        return JSONResponse(reply, headers=page.HEADERS)

    async def _carry_out(self, verb: str, params: dict[str, Any]) -> dict[str, Any]:
        tokens, pairings = self.tokens, self._app.pairings
        match verb:
            case "show":
                mcp = f"{self.address}/mcp"
                return {"place": self._place, "mcp": mcp, "agents_token": tokens.of("agents")}
            case "token":  # A page holds it in memory, to go on when the hub has been restarted.
                return {"token": tokens.of("person")}
            case "renew":
                if params.get("holder") not in HOLDERS:
                    raise InvalidInput(f"`holder` is one of {', '.join(HOLDERS)}.")
                return {"token": tokens.renew(params["holder"])}
            case "pairings":
                return {"pairings": await pairings.overview()}
            case "pair":
                host = self.address.removeprefix("http://")
                return {"link": await pairings.add(params.get("origin"), host)}
            case "unpair":
                await pairings.revoke(params.get("id"))
                return {}
        raise InvalidInput("The hub has no such method.")
