"""What the scribe and remote recall share when they talk to an outside service."""

import json
import time
from ipaddress import ip_address
from typing import Any, Literal
from urllib.parse import urlsplit

from wamp_py.errors import NotAvailable
from wamp_py.ports import Response

Reason = Literal["network", "dropped", "timeout", "redirect", "csp"]
LOCAL_SUFFIXES = (".localhost", ".local", ".lan", ".internal", ".home.arpa")


class NoReply(NotAvailable):
    """A request brought back nothing that can be read.

    A browser reports a CORS refusal just as it does a dead server, so both are "network";
    `Http.answers` tells them apart.
    """

    def __init__(self, url: str, reason: Reason) -> None:
        host = urlsplit(url).netloc
        messages = {
            "network": f"No reply came from {host}. Check the network, then try again.",
            "dropped": f"The connection to {host} was lost before the reply was whole. Try again.",
            "timeout": f"{host} did not answer in time. Try again.",
            "redirect": f"{host} answered with a redirect, which is never followed.",
            "csp": (
                f"This site's Content Security Policy blocks requests to {host}. "
                f"The site's owner can allow them by adding {origin_of(url)} to connect-src."
            ),
        }
        super().__init__(messages[reason])
        self.reason = reason


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}".lower()


def is_local(url: str) -> bool:
    """Whether the address shows that it is on this device or its network."""
    name = urlsplit(url).hostname or ""
    try:
        return not ip_address(name).is_global
    except ValueError:
        return "." not in name or name.endswith(LOCAL_SUFFIXES)


def json_body(response: Response) -> Any:
    """The parsed body, or None where it is not JSON."""
    try:
        return json.loads(response.text)
    except (ValueError, RecursionError):
        return None


def retry_after(response: Response) -> float | None:
    """The seconds that Retry-After asks for, whether it gives a number or a date."""
    value = response.headers.get("retry-after", "").strip()
    if value.replace(".", "", 1).isdecimal():
        return min(float(value), 1e9)
    # Imported here because this module loads with the worker, and `email` is slow to import.
    from email.utils import parsedate_to_datetime

    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except ValueError:
        return None
