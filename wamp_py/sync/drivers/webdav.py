"""A folder on a WebDAV server, such as Nextcloud."""

import base64
from collections.abc import Sequence
from urllib.parse import quote, unquote, urlsplit

from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.sync.drivers.http import exchange, failure, size_in, xml_of
from wamp_py.sync.link import Target
from wamp_py.sync.ports import Reply, Transport
from wamp_py.urls import ServiceUrl, web_schemes

EXAMPLE = "webdav://user@host/path"
SIZES_ONLY = (
    b'<?xml version="1.0"?><propfind xmlns="DAV:"><prop><getcontentlength/></prop></propfind>'
)


class WebDav:
    def __init__(self, target: Target, folder: str, transport: Transport) -> None:
        url = ServiceUrl.parse(target.address, web_schemes("webdav"), EXAMPLE, ["poll"])
        if not url.origin:
            raise InvalidInput(f"The URL names no host. Write {EXAMPLE}.")
        self._origin = url.origin
        self._path = [*filter(None, url.path.split("/")), folder]
        self._transport = transport
        self._headers = {}
        if url.username or target.password:
            credentials = f"{url.username}:{target.password}".encode(errors="replace")
            self._headers["Authorization"] = f"Basic {base64.b64encode(credentials).decode()}"

    async def list(self) -> dict[str, int | None]:
        url = self._url(self._path) + "/"
        headers = {"Depth": "1", "Content-Type": "application/xml"}
        reply = await self._send("PROPFIND", url, SIZES_ONLY, headers)
        if reply.status == 404:
            return {}
        if reply.status not in (200, 207):
            raise failure("PROPFIND", url, reply)
        if (root := xml_of(reply)) is None or root.tag != "{DAV:}multistatus":
            raise NotAvailable(f"{self._origin} did not answer as a WebDAV server. Check the path.")
        sizes = {}
        for each in root.iterfind("{DAV:}response"):
            path = urlsplit(each.findtext("{DAV:}href", "").strip()).path
            name = unquote(path.rstrip("/").rpartition("/")[2])
            if name != self._path[-1]:
                sizes[name] = size_in(each.findtext(".//{DAV:}getcontentlength"))
        return sizes

    async def get(self, name: str) -> bytes | None:
        reply = await self._send("GET", url := self._url([*self._path, name]))
        if reply.status not in (200, 404):
            raise failure("GET", url, reply)
        return reply.body if reply.status == 200 else None

    async def put(self, name: str, content: bytes) -> None:
        url, headers = self._url([*self._path, name]), {"Content-Type": "application/octet-stream"}
        reply = await self._send("PUT", url, content, headers)
        if reply.status in (403, 404, 409):  # servers differ in how they tell of a missing folder
            await self._make_folder(len(self._path))
            reply = await self._send("PUT", url, content, headers)
        if reply.status not in (200, 201, 204):
            raise failure("PUT", url, reply)

    async def delete(self, name: str) -> None:
        reply = await self._send("DELETE", url := self._url([*self._path, name]))
        if reply.status not in (200, 202, 204, 404):
            raise failure("DELETE", url, reply)

    async def _make_folder(self, depth: int) -> None:
        """With its parents. If that fails, the write that follows says why."""
        url = self._url(self._path[:depth]) + "/"
        if (await self._send("MKCOL", url)).status in (404, 409) and depth > 1:
            await self._make_folder(depth - 1)
            await self._send("MKCOL", url)

    def _url(self, path: Sequence[str]) -> str:
        return "/".join([self._origin, *(quote(part, safe="") for part in path)])

    async def _send(
        self, method: str, url: str, body: bytes | None = None, more: dict[str, str] | None = None
    ) -> Reply:
        headers = self._headers | (more or {})
        return await exchange(self._transport, method, url, headers, body, _cors_advice)


def _cors_advice(origin: str) -> str:
    return (
        f"Have the WebDAV server send Access-Control-Allow-Origin: {origin} with every reply, "
        "allow the methods PROPFIND, GET, PUT, DELETE and MKCOL and the headers Authorization, "
        "Content-Type and Depth, and answer OPTIONS without a password. For rclone, add "
        f"--allow-origin {origin}; for Nextcloud, set the headers in the web server in front of it."
    )
