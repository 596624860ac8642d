"""A target as the person fills it in, and as they are shown it."""

import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import quote, urlencode

from wamp_py.errors import InvalidInput
from wamp_py.sync.drivers import s3
from wamp_py.sync.link import Target
from wamp_py.urls import LOOPBACK, ServiceUrl, is_url, web_schemes

WEBDAV_EXAMPLE = "https://cloud.example.org/remote.php/dav/files/you/memory"


def target_from(form: Mapping[str, object]) -> Target:
    """`kind` says which of the form's fields count."""

    def field(name: str, described: str = "") -> str:
        if not (value := str(form.get(name) or "").strip()) and described:
            raise InvalidInput(f"Fill in {described}.")
        return value

    password = str(form.get("password") or "")
    match form.get("kind"):
        case "folder":
            if not (path := Path(field("path", "the folder")).expanduser()).is_absolute():
                raise InvalidInput("Give the folder's whole path, such as ~/Dropbox/memory.")
            return Target(str(path))
        case "webdav":
            return _webdav(field("url", "the address"), field("user"), password)
        case "s3":
            bucket, _, prefix = field("bucket", "the bucket").strip("/").partition("/")
            query = urlencode({n: field(n) for n in ("endpoint", "region") if field(n)}, safe=":/")
            address = f"s3://{quote(bucket)}/{quote(prefix)}?{query}".removesuffix("?")
            secret = field("password", "the secret access key")
            return Target(address, secret).with_user(field("user", "the access key's id"))
    raise InvalidInput("The kind of target is one of webdav, s3 and folder.")


def origin_of(target: Target) -> str:
    """Where its requests go. A folder has none."""
    if not is_url(target.address):
        return ""
    if target.address.startswith("s3://"):
        return "/".join(s3.bucket_url(s3.parse_url(target.address)).split("/")[:3])
    url = ServiceUrl.parse(target.address, web_schemes("webdav"), WEBDAV_EXAMPLE, ["poll"])
    return url.origin or ""


def is_pairing(target: Target) -> bool:
    """Whether it is a hub, as a browser that is paired with one reaches it."""
    return bool(re.match(r"webdav://browser@127\.0\.0\.1:\d+/sync/", target.address))


def host_of(target: Target) -> str:
    """For a folder, its path."""
    return origin_of(target).partition("://")[2] or target.address


def _webdav(written: str, user: str, password: str) -> Target:
    schemes = ["https", "http", *web_schemes("webdav")]
    url = ServiceUrl.parse(
        written if is_url(written) else f"webdav://{written}", schemes, WEBDAV_EXAMPLE
    )
    usual = "http" if url.host in LOOPBACK else "https"
    scheme = url.scheme if "webdav" in url.scheme else f"webdav+{url.scheme}"
    address = f"{scheme.removesuffix(f'+{usual}')}://{url.address}{quote(url.path)}"
    return Target(address, password or url.password).with_user(user or url.username)
