"""A link is all that a device needs to join: the key, the target and its password."""

import base64
import json
import os
import re
import zlib
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import quote

from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.packing import to_json

VERSION = 1
KEY_BYTES = 32
NO_PAGE = "wamp-py://join"  # what a link starts with when no codex page is known


@dataclass(frozen=True)
class Target:
    address: str  # a folder's path or a URL, never with a password in it
    password: str = field(default="", repr=False)  # for S3, the secret access key

    def with_user(self, user: str) -> "Target":
        scheme, _, rest = self.address.partition("://")
        place = re.sub(r"^[^/?]*@", "", rest)
        return Target(f"{scheme}://{quote(user, safe='')}{'@' * bool(user)}{place}", self.password)

    def with_password(self, password: str, user: str = "") -> "Target":
        """On S3 a new secret has a new id, which is the `user`."""
        return Target(self.with_user(user).address if user else self.address, password)


@dataclass(frozen=True)
class Link:
    target: Target
    key: bytes = field(repr=False)

    @classmethod
    def new(cls, target: Target) -> Self:
        return cls(target, os.urandom(KEY_BYTES))

    @classmethod
    def parse(cls, text: object) -> Self:
        """No message quotes the text, since it is a secret."""
        # Mail programs break long lines.
        whole = "".join(text.split()) if isinstance(text, str) else ""
        if not (found := re.search(r"(?:^|#)sync=(\d{1,4})\.([\w-]*)", whole, re.ASCII)):
            raise InvalidInput(
                'That is not a sync link, or it is cut short: a link has "#sync=" and a long code '
                "after it. Copy it again from a device that is linked."
            )
        if int(found[1]) > VERSION:
            raise NotAvailable("This link is from a newer wamp-py. Update this one, then join.")
        try:
            packed = base64.urlsafe_b64decode(found[2] + "==")
            body, checksum = packed[:-4], packed[-4:]
            address, password = json.loads(body[KEY_BYTES:])
            if checksum == _checksum(body) and type(address) is type(password) is str:
                return cls(Target(address, password), body[:KEY_BYTES])
        except (ValueError, TypeError):
            pass
        raise InvalidInput("This sync link is cut short or mistyped. Copy the whole of it again.")

    def text(self, page: str = NO_PAGE) -> str:
        """The secret is in the fragment, which a browser sends to no server."""
        body = self.key + to_json([self.target.address, self.target.password])
        code = base64.urlsafe_b64encode(body + _checksum(body)).decode().rstrip("=")
        return f"{page.partition('#')[0]}#sync={VERSION}.{code}"


def _checksum(body: bytes) -> bytes:
    return zlib.crc32(body).to_bytes(4)
