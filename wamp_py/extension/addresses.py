"""The address of a page, as it is compared and as it is stored."""

import re
from urllib.parse import SplitResult, urlsplit

from wamp_py.errors import InvalidInput
from wamp_py.language.secrets import mask_text
from wamp_py.memory.limits import MAX_SOURCE_CHARACTERS

_DEFAULT_PORTS = {"http": 80, "https": 443}
_TRACKING = re.compile(r"utm_\w+=|(fbclid|gclid)=")


def origin_of(address: str) -> str:
    """As a browser writes it."""
    parts = _parts(address)
    return f"{parts.scheme}://{parts.netloc}"


def canonical(address: str, *, of_chat: bool = False) -> str:
    """Without a login, a campaign's tags or a place on the page, which make no other page.

    A fragment stays if it is an app's route, and in a chat, which may name its conversations so.
    """
    parts = _parts(address)
    query = "&".join(each for each in parts.query.split("&") if not _TRACKING.match(each))
    fragment = parts.fragment if of_chat or parts.fragment.startswith(("/", "!")) else ""
    return parts._replace(path=parts.path or "/", query=query, fragment=fragment).geturl()


def as_source(address: str, *, masked: bool) -> str:
    return (mask_text(address) if masked else address)[:MAX_SOURCE_CHARACTERS]


def _parts(address: str) -> SplitResult:
    try:
        parts = urlsplit(address)
        if parts.hostname and (default := _DEFAULT_PORTS.get(parts.scheme)):
            host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
            port = "" if parts.port in (None, default) else f":{parts.port}"
            return parts._replace(netloc=host + port)
    except ValueError:
        pass
    raise InvalidInput("That is not the address of a web page, such as https://example.com/news.")
