"""The targets that are reached over HTTP, on every platform. To add one, add it to `DRIVERS`."""

from collections.abc import Callable

from wamp_py.errors import InvalidInput
from wamp_py.sync.drivers.s3 import S3
from wamp_py.sync.drivers.webdav import WebDav
from wamp_py.sync.link import Target
from wamp_py.sync.ports import Driver, Transport

# By a URL's scheme, without its "+http" or "+https".
DRIVERS: dict[str, Callable[[Target, str, Transport], Driver]] = {"webdav": WebDav, "s3": S3}


def web_driver(target: Target, folder: str, transport: Transport) -> Driver:
    scheme = target.address.partition("://")[0].partition("+")[0]
    if scheme not in DRIVERS:
        raise InvalidInput(
            "A sync target is a folder's path, webdav://user@host/path or "
            "s3://bucket/prefix?endpoint=URL&region=NAME."
        )
    return DRIVERS[scheme](target, folder, transport)
