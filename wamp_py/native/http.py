"""The Http port, on httpx."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress

import httpx2

from wamp_py.network import NoReply, is_local
from wamp_py.ports import Response

PROBE_SECONDS = 15


class NativeHttp:
    """Only a request that leaves the local network obeys the environment's proxy."""

    async def request(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, str],
        body: str | None,
        timeout: float,
        on_text: Callable[[str], bool] | None = None,
    ) -> Response:
        pieces: list[str] = []
        try:
            async with (
                asyncio.timeout(timeout),
                httpx2.AsyncClient(trust_env=not is_local(url), timeout=None) as client,
                client.stream(method, url, headers=headers, content=body) as reply,
            ):
                if reply.is_redirect:
                    raise NoReply(url, "redirect")
                async for piece in reply.aiter_text():
                    pieces.append(piece)
                    if on_text and not on_text(piece):
                        break
        except TimeoutError:
            raise NoReply(url, "timeout") from None
        except (httpx2.RequestError, httpx2.InvalidURL):
            raise NoReply(url, "dropped" if pieces else "network") from None
        return Response(reply.status_code, dict(reply.headers), "".join(pieces))

    async def answers(self, url: str) -> bool:
        with suppress(NoReply):
            await self.request("HEAD", url, headers={}, body=None, timeout=PROBE_SECONDS)
            return True
        return False
