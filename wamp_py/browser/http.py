"""The Http port, on the worker's `fetch`."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import js
from pyodide.ffi import JsException, create_proxy

from wamp_py.browser.interop import js_object
from wamp_py.network import NoReply, origin_of
from wamp_py.ports import Response

PROBE_SECONDS = 15
# The browser reports a policy violation in a task of its own, after `fetch` has rejected.
VIOLATION_REPORT_SECONDS = 0.05

OnText = Callable[[str], bool]


class FetchHttp:
    async def request(
        self,
        method: str,
        url: str,
        *,
        headers: Mapping[str, str],
        body: str | None,
        timeout: float,
        on_text: OnText | None = None,
    ) -> Response:
        options = {"method": method, "headers": dict(headers), "body": body, "redirect": "manual"}
        async with _explained(url, timeout):
            return await _exchange(url, options, on_text)

    async def transfer(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None, timeout: float
    ) -> tuple[int, bytes, dict[str, str], str]:
        """As `request`, for bytes. It returns the status, the body, the headers and the last URL.

        A page cannot see where a redirect leads, so the browser follows it. It keeps the
        Authorization header from any other origin.
        """
        options = {"method": method, "headers": dict(headers), "body": body}
        async with _explained(url, timeout), _fetching(url, options) as reply:
            try:
                content = (await reply.arrayBuffer()).to_bytes()
                return reply.status, content, _headers_of(reply), reply.url
            except JsException:
                raise NoReply(url, "dropped") from None

    async def answers(self, url: str) -> bool:
        """An opaque request succeeds wherever a server listens, whatever its CORS rules."""
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                await _exchange(url, {"method": "HEAD", "mode": "no-cors"})
        except (TimeoutError, JsException):
            return False
        return True


async def _exchange(url: str, options: dict[str, Any], on_text: OnText | None = None) -> Response:
    async with _fetching(url, options) as reply:
        return Response(reply.status, _headers_of(reply), await _read(url, reply.body, on_text))


def _headers_of(reply: Any) -> dict[str, str]:
    return dict(js.Array.from_(reply.headers).to_py())


@asynccontextmanager
async def _explained(url: str, timeout: float) -> AsyncIterator[None]:
    with _blocked_by_policy() as blocked:
        try:
            async with asyncio.timeout(timeout):
                yield
        except TimeoutError:
            raise NoReply(url, "timeout") from None
        except JsException:
            await asyncio.sleep(VIOLATION_REPORT_SECONDS)
            raise NoReply(url, "csp" if origin_of(url) in blocked else "network") from None


@asynccontextmanager
async def _fetching(url: str, options: dict[str, Any]) -> AsyncIterator[Any]:
    controller = js.AbortController.new()
    private = {"credentials": "omit", "referrerPolicy": "no-referrer", "cache": "no-store"}
    init = {**options, **private, "signal": controller.signal}
    try:
        reply = await js.fetch(url, js_object(init))
        if reply.type == "opaqueredirect":
            raise NoReply(url, "redirect")
        yield reply
    finally:
        controller.abort()  # Cancelling a Python task does not by itself stop the request.


async def _read(url: str, body: Any, on_text: OnText | None) -> str:
    if not body:
        return ""
    reader = body.pipeThrough(js.TextDecoderStream.new()).getReader()
    pieces: list[str] = []
    try:
        while not (piece := await reader.read()).done:
            pieces.append(piece.value)
            if on_text and not on_text(piece.value):
                break
    except JsException:
        raise NoReply(url, "dropped") from None
    return "".join(pieces)


@contextmanager
def _blocked_by_policy() -> Iterator[set[str]]:
    """Collects the origins that the site's Content Security Policy refuses meanwhile."""
    origins: set[str] = set()
    listener = create_proxy(lambda event: origins.add(origin_of(event.blockedURI)))
    js.addEventListener("securitypolicyviolation", listener)
    try:
        yield origins
    finally:
        js.removeEventListener("securitypolicyviolation", listener)
        listener.destroy()
