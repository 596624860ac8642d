"""What the HTTP drivers share: retries, XML, and failures that name their cause."""

import asyncio
import math
from collections.abc import Mapping
from urllib.parse import urljoin, urlsplit
from xml.etree import ElementTree

from wamp_py.errors import NotAvailable, PermissionDenied, StorageFull, WampError
from wamp_py.network import NoReply, origin_of, retry_after
from wamp_py.ports import Response
from wamp_py.sync.ports import Reply, Transport

RETRY_SECONDS = (0.5, 2.0)
BUSY = (423, 429, 500, 502, 503, 504)
LONGEST_WAIT_SECONDS = 30  # A server that asks for more ends the round.
REDIRECTS = (301, 302, 303, 307, 308)
MOST_REDIRECTS = 6


class CorsRefused(NotAvailable):
    """The server is there, and the browser keeps this page from using it."""

    def __init__(self, origin: str) -> None:
        super().__init__(f"The server does not allow requests from {origin} (CORS).")
        self.origin = origin


class CredentialsRefused(PermissionDenied):
    pass


class Busy(NotAvailable):
    def __init__(self, url: str, seconds: float) -> None:
        super().__init__(
            f"{urlsplit(url).netloc} is busy, and asks to be left alone for "
            f"{math.ceil(seconds):,} seconds. The changes made here wait until then."
        )
        self.seconds = seconds


async def exchange(
    transport: Transport, method: str, url: str, headers: Mapping[str, str], body: bytes | None
) -> Reply:
    """Every request of a driver can be repeated safely, so a passing failure is retried."""
    for pause in (*RETRY_SECONDS, None):
        try:
            reply = await transport.send(method, url, headers, body)
        except NoReply as error:
            if pause is None or error.reason != "dropped":
                raise
        else:
            if reply.status not in BUSY:
                break
            wait = retry_after(Response(reply.status, dict(reply.headers), "")) or 0
            if wait > LONGEST_WAIT_SECONDS or (wait and pause is None):
                raise Busy(url, wait)
            if pause is None:
                break
            pause = max(pause, wait)
        await asyncio.sleep(pause)
    return reply


async def following_redirects(
    transport: Transport, method: str, url: str, headers: Mapping[str, str], body: bytes | None
) -> Reply:
    for _ in range(MOST_REDIRECTS):
        reply = await exchange(transport, method, url, headers, body)
        if reply.status not in REDIRECTS or "location" not in reply.headers:
            _check_redirect(method, url, reply.url or url)
            return reply._replace(url=reply.url or url)
        there = urljoin(url, reply.headers["location"])
        _check_redirect(method, url, there)
        url, headers = there, headers_for(there, url, headers)
    raise NotAvailable(f"{urlsplit(url).netloc} keeps redirecting. Check the target's address.")


def headers_for(url: str, trusted: str, headers: Mapping[str, str]) -> Mapping[str, str]:
    """The password goes only to the server that it is for."""
    is_upgrade = origin_of(url) == origin_of(trusted).replace("http:", "https:", 1)
    if is_upgrade or origin_of(url) == origin_of(trusted):
        return headers
    return {name: value for name, value in headers.items() if name != "Authorization"}


def _check_redirect(method: str, url: str, there: str) -> None:
    """A sign-in page answers a write with 200 as well, so a write must still be of its file."""
    before, after = urlsplit(url), urlsplit(there)
    names = {parts.path.rstrip("/").rpartition("/")[2] for parts in (before, after)}
    if after.scheme not in (before.scheme, "https") or (method != "GET" and len(names) > 1):
        raise NotAvailable(
            f"{before.netloc} redirects to {origin_of(there)}{after.path[:200]}, which is not the "
            "same file or is not encrypted. Check the target's address."
        )


def failure(method: str, url: str, reply: Reply, detail: str = "") -> WampError:
    host, is_write = urlsplit(url).netloc, method in ("PUT", "DELETE", "MKCOL")
    answer = f"HTTP {reply.status}{f', {detail}' if detail else ''}"
    if reply.status == 401:
        return CredentialsRefused(
            f"{host} refused the credentials ({answer}). Check the user name and the password."
        )
    if reply.status in (413, 507):
        return StorageFull(
            f"The target at {host} is full, or takes no file this large ({answer}). Make room "
            "there; the changes made here wait until then."
        )
    if is_write and reply.status in (403, 404, 405, 409):
        return PermissionDenied(
            f"{host} refused a write ({answer}): the target is read-only for this account, or the "
            "path is wrong. The changes made here wait until it can be written."
        )
    if reply.status == 403:
        return PermissionDenied(
            f"{host} does not let these credentials read the target ({answer}). Check them, and "
            "what they are permitted to do."
        )
    advice = "Check that it is not full or read-only" if is_write else "Check the target's address"
    return NotAvailable(f"{host} answered {method} with {answer}. {advice}, or try again later.")


def xml_of(reply: Reply) -> ElementTree.Element | None:
    try:
        return ElementTree.fromstring(reply.body)
    except (ElementTree.ParseError, LookupError, ValueError):
        return None


def size_in(text: str | None) -> int | None:
    return int(text) if text and text.strip().isdecimal() else None
