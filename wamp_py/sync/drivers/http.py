"""What the HTTP drivers share: retries, XML, and failures that name their cause."""

import asyncio
from collections.abc import Callable, Mapping
from urllib.parse import urlsplit
from xml.etree import ElementTree

from wamp_py.errors import NotAvailable, PermissionDenied, StorageFull, WampError
from wamp_py.network import NoReply
from wamp_py.sync.ports import Reply, Transport

RETRY_SECONDS = (0.5, 2.0)
BUSY = (423, 429, 500, 502, 503, 504)


class CorsRefused(NotAvailable):
    """The server is there, and the browser keeps this page from using it."""

    def __init__(self, origin: str) -> None:
        super().__init__(f"The server does not allow requests from {origin} (CORS).")
        self.origin = origin


async def exchange(
    transport: Transport,
    method: str,
    url: str,
    headers: Mapping[str, str],
    body: bytes | None,
    cors_advice: Callable[[str], str],
) -> Reply:
    """Every request of a driver can be repeated safely, so a passing failure is retried."""
    for pause in (*RETRY_SECONDS, None):
        try:
            reply = await transport.send(method, url, headers, body)
            if pause is None or reply.status not in BUSY:
                break
        except CorsRefused as error:
            raise NotAvailable(f"{error} {cors_advice(error.origin)}") from None
        except NoReply as error:
            if pause is None or error.reason != "dropped":
                raise
        await asyncio.sleep(pause)
    return reply


def failure(method: str, url: str, reply: Reply, detail: str = "") -> WampError:
    host, is_write = urlsplit(url).netloc, method in ("PUT", "DELETE", "MKCOL")
    answer = f"HTTP {reply.status}{f', {detail}' if detail else ''}"
    if reply.status == 401:
        return PermissionDenied(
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
