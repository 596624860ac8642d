"""A folder on a WebDAV server, such as Nextcloud."""

import base64
import re
from collections.abc import Sequence
from urllib.parse import quote, unquote, urljoin, urlsplit

from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.sync.drivers.http import (
    CorsRefused,
    failure,
    following_redirects,
    headers_for,
    size_in,
    xml_of,
)
from wamp_py.sync.link import Target
from wamp_py.sync.ports import Reply, Transport
from wamp_py.urls import LOOPBACK, ServiceUrl, is_url, web_schemes

EXAMPLE = "webdav://user@host/path"
WEB_EXAMPLE = "https://cloud.example.org/remote.php/dav/files/you/memory"
SIZES_ONLY = (
    b'<?xml version="1.0"?><propfind xmlns="DAV:"><prop><getcontentlength/></prop></propfind>'
)
NO_SUCH_FOLDER = (403, 404, 409, 500)  # Servers differ in how they answer a write to one.
AS_STORED = {"Translate": "f"}  # IIS otherwise hides a file whose extension it does not know.
PAST_THE_TRASH = {"X-NC-Skip-Trashbin": "true"}  # Nextcloud otherwise keeps what is deleted.

_NEXT_PAGE = re.compile(r'<([^<>]*)>[^<]*;\s*rel\s*=\s*"?(?:[\w ]* )?next\b', re.IGNORECASE)


def from_form(url: str, user: str, password: str) -> Target:
    schemes = ["https", "http", *web_schemes("webdav")]
    given = ServiceUrl.parse(url if is_url(url) else f"webdav://{url}", schemes, WEB_EXAMPLE)
    usual = "http" if given.host in LOOPBACK else "https"
    scheme = given.scheme if "webdav" in given.scheme else f"webdav+{given.scheme}"
    address = f"{scheme.removesuffix(f'+{usual}')}://{given.address}{quote(given.path)}"
    return Target(address, password or given.password).with_user(user or given.username)


def origin_of(address: str) -> str:
    return _parse_url(address).origin or ""


def _parse_url(address: str) -> ServiceUrl:
    return ServiceUrl.parse(address, web_schemes("webdav"), EXAMPLE, ["poll"])


class WebDav:
    def __init__(self, target: Target, folder: str, transport: Transport) -> None:
        url = _parse_url(target.address)
        if not url.origin:
            raise InvalidInput(f"The URL names no host. Write {EXAMPLE}.")
        self._origin = url.origin
        self._path = [*filter(None, url.path.split("/")), folder]
        self._transport = transport
        self._is_missing = False  # as the last listing found the folder
        self._refused: set[str] = set()
        self._headers = {}
        if url.username or target.password:
            credentials = f"{url.username}:{target.password}".encode(errors="replace")
            self._headers["Authorization"] = f"Basic {base64.b64encode(credentials).decode()}"

    async def list(self) -> dict[str, int | None]:
        """Some servers give it a page at a time."""
        sizes: dict[str, int | None] = {}
        pages = [self._url(self._path) + "/"]
        while True:
            headers = {"Depth": "1", "Content-Type": "application/xml"}
            reply = await self._send("PROPFIND", pages[-1], SIZES_ONLY, headers)
            self._is_missing = reply.status == 404 and len(pages) == 1
            if self._is_missing:
                return {}
            sizes |= self._sizes_in(pages[-1], reply)
            if not (link := _NEXT_PAGE.search(reply.headers.get("link", ""))):
                return sizes
            if (following := urljoin(reply.url, link[1])) in pages:
                raise self._cut_short()
            pages.append(following)

    async def get(self, name: str) -> bytes | None:
        reply = await self._send("GET", url := self._url([*self._path, name]))
        if reply.status == 404:
            reply = await self._send_if_allowed("GET", url, AS_STORED) or reply
        if reply.status not in (200, 404):
            raise failure("GET", url, reply)
        return reply.body if reply.status == 200 else None

    async def put(self, name: str, content: bytes) -> None:
        url, headers = self._url([*self._path, name]), {"Content-Type": "application/octet-stream"}
        if self._is_missing:
            await self._make_folder(len(self._path))
            self._is_missing = False
        reply = await self._send("PUT", url, content, headers)
        if reply.status in NO_SUCH_FOLDER:
            await self._make_folder(len(self._path))
            reply = await self._send("PUT", url, content, headers)
        if reply.status not in (200, 201, 204):
            raise failure("PUT", url, reply)

    async def delete(self, name: str) -> None:
        url, reply = self._url([*self._path, name]), None
        if "remote.php" in self._path or not self._transport.meets_cors:
            reply = await self._send_if_allowed("DELETE", url, PAST_THE_TRASH)
        reply = reply or await self._send("DELETE", url)
        if reply.status not in (200, 202, 204, 404):
            raise failure("DELETE", url, reply)

    def _sizes_in(self, url: str, reply: Reply) -> dict[str, int | None]:
        if reply.status in (405, 501):
            raise NotAvailable(
                f"{self._origin} cannot list folders (HTTP {reply.status} to PROPFIND). Check the "
                "path. nginx needs its module dav_ext for that."
            )
        if reply.status not in (200, 207):
            raise failure("PROPFIND", url, reply)
        if (root := xml_of(reply)) is None or root.tag != "{DAV:}multistatus":
            raise NotAvailable(f"{self._origin} did not answer as a WebDAV server. Check the path.")
        sizes = {}
        for each in root.iterfind("{DAV:}response"):
            if " 507" in each.findtext("{DAV:}status", ""):  # how the standard says "and more"
                raise self._cut_short()
            path = urlsplit(each.findtext("{DAV:}href", "").strip()).path
            name = unquote(path.rstrip("/").rpartition("/")[2])
            if name != self._path[-1]:
                sizes[name] = size_in(each.findtext(".//{DAV:}getcontentlength"))
        return sizes

    def _cut_short(self) -> NotAvailable:
        return NotAvailable(f"{self._origin} gave only part of its listing, and no way on.")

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
        headers = headers_for(url, self._origin, self._headers | (more or {}))
        try:
            return await following_redirects(self._transport, method, url, headers, body)
        except CorsRefused as error:
            raise NotAvailable(f"{error} {_cors_advice(error.origin)}") from None

    async def _send_if_allowed(self, method: str, url: str, more: dict[str, str]) -> Reply | None:
        """None if the server's CORS rules do not let a page send these headers."""
        if self._refused.isdisjoint(more):
            try:
                headers = self._headers | more
                return await following_redirects(self._transport, method, url, headers, None)
            except CorsRefused:
                self._refused.update(more)
        return None


def _cors_advice(origin: str) -> str:
    return (
        f"Have the WebDAV server send Access-Control-Allow-Origin: {origin} with every reply, "
        "allow the methods PROPFIND, GET, PUT, DELETE and MKCOL and the headers Authorization, "
        "Content-Type and Depth, and answer OPTIONS without a password. For rclone, add "
        f"--allow-origin {origin}; for Nextcloud, set the headers in the web server in front of it."
    )
