"""Sync's platform in the worker: WebCrypto, `fetch` and Web Locks."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

import js
from pyodide.ffi import JsException, create_proxy, to_js

from wamp_py.browser.http import FetchHttp
from wamp_py.browser.interop import js_object
from wamp_py.errors import NotAvailable
from wamp_py.network import NoReply
from wamp_py.sync.drivers.http import CorsRefused
from wamp_py.sync.link import Target
from wamp_py.sync.ports import Driver, Reply
from wamp_py.sync.targets import web_driver
from wamp_py.urls import LOOPBACK

REQUEST_SECONDS = 120
# A frozen tab keeps its locks. Rounds that overlap only repeat work, so the lock is then taken.
LOCK_WAIT_SECONDS = 120
BROWSERS = {"Edg": "Edge", "Firefox|FxiOS": "Firefox", "Chrome|CriOS": "Chrome", "Safari": "Safari"}
SYSTEMS = {
    **{name: name for name in ("iPhone", "iPad", "Android", "Windows", "Mac")},
    "CrOS": "ChromeOS",
    "Linux": "Linux",
}


class WebCipher:
    async def encrypt(self, key: bytes, nonce: bytes, plain: bytes, about: bytes) -> bytes:
        return await _aes_gcm("encrypt", key, nonce, plain, about)

    async def decrypt(self, key: bytes, nonce: bytes, sealed: bytes, about: bytes) -> bytes | None:
        try:
            return await _aes_gcm("decrypt", key, nonce, sealed, about)
        except JsException:
            return None


class FetchTransport:
    def __init__(self) -> None:
        self.meets_cors = not js.location.protocol.endswith("-extension:")

    async def send(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None
    ) -> Reply:
        """A browser reports CORS as it does a lost connection, so it is tried twice."""
        http, address = FetchHttp(), js.URL.new(url)
        is_local = address.hostname.strip("[]") in LOOPBACK
        if js.location.protocol == "https:" and address.protocol == "http:" and not is_local:
            raise NotAvailable(
                f"A page on HTTPS may not reach {address.host} over plain HTTP. "
                "Serve the target over HTTPS."
            )
        for is_last in (False, True):
            try:
                return Reply(*await http.transfer(method, url, headers, body, REQUEST_SECONDS))
            except NoReply as error:
                if error.reason != "network" or not (is_last or await http.answers(url)):
                    raise
        raise CorsRefused(js.location.origin)


class WebPlatform:
    store_identity = ""  # a browser's store is not a file that people copy

    def __init__(self) -> None:
        self.cipher = WebCipher()
        agent = js.navigator.userAgent
        self.device_name = f"{_named(BROWSERS, agent, 'Browser')} on {_named(SYSTEMS, agent)}"
        if js.location.protocol.endswith("-extension:"):
            self.device_name += " (extension)"

    def driver(self, target: Target, folder: str) -> Driver:
        if not js.isSecureContext:
            raise NotAvailable(
                "This page is served over plain HTTP, where browsers offer no encryption. "
                "Sync needs HTTPS, or localhost."
            )
        return web_driver(target, folder, FetchTransport())

    @asynccontextmanager
    async def lock(self) -> AsyncIterator[None]:
        """For tabs that each have an engine, and for two builds after a deploy."""
        if not js.isSecureContext:  # there are no locks there, and no rounds
            yield
            return
        granted, released = asyncio.Event(), js.Promise.withResolvers()
        waiting = js.AbortController.new()

        @create_proxy  # type: ignore[untyped-decorator]
        def hold(_: object) -> Any:
            granted.set()
            return released.promise

        def request(**options: Any) -> None:
            asked = js.navigator.locks.request(f"{js.name} sync", js_object(options), hold)
            asked.catch(lambda _: None)  # it was given up, or taken away

        try:
            request(signal=waiting.signal)
            try:
                await asyncio.wait_for(granted.wait(), LOCK_WAIT_SECONDS)
            except TimeoutError:
                waiting.abort()
                request(steal=True)
                await granted.wait()
            yield
        finally:
            waiting.abort()
            released.resolve()
            if granted.is_set():
                hold.destroy()

    async def close(self) -> None:
        pass


async def _aes_gcm(verb: str, key: bytes, nonce: bytes, data: bytes, about: bytes) -> bytes:
    subtle = js.crypto.subtle
    imported = await subtle.importKey("raw", to_js(key), "AES-GCM", False, to_js([verb]))
    algorithm = js_object({"name": "AES-GCM", "iv": nonce, "additionalData": about})
    return bytes((await getattr(subtle, verb)(algorithm, imported, to_js(data))).to_bytes())


def _named(names: dict[str, str], agent: str, otherwise: str = "a device") -> str:
    return next((name for sign, name in names.items() if re.search(sign, agent)), otherwise)
