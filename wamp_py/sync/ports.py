"""What the synchroniser needs from a target and from a platform."""

from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from typing import NamedTuple, Protocol, runtime_checkable

from wamp_py.sync.link import Target


class Driver(Protocol):
    """One flat folder at a target. A failure is a WampError that names its cause."""

    async def list(self) -> dict[str, int | None]:
        """Each file's name, with its size if that is known. A missing folder is empty."""

    async def get(self, name: str) -> bytes | None:
        """None if there is no such file."""

    async def put(self, name: str, content: bytes) -> None:
        """It makes the folder if that is missing."""

    async def delete(self, name: str) -> None:
        """A file that is gone already is no failure."""


@runtime_checkable
class Movable(Protocol):
    """A driver whose target the person can move away, as a folder's."""

    def is_gone(self) -> bool: ...


class Cipher(Protocol):
    """AES-256-GCM, with the tag after the ciphertext."""

    async def encrypt(self, key: bytes, nonce: bytes, plain: bytes, about: bytes) -> bytes: ...

    async def decrypt(self, key: bytes, nonce: bytes, sealed: bytes, about: bytes) -> bytes | None:
        """None unless it was made with this key and this associated data."""


class Reply(NamedTuple):
    status: int
    body: bytes
    headers: Mapping[str, str] = {}  # by their names in lower case
    url: str = ""  # where it came from, if the transport itself has followed a redirect


class Transport(Protocol):
    """HTTP for files: no cookies, and no password for a host that a redirect leads to."""

    @property
    def meets_cors(self) -> bool:
        """Whether a server must allow each header that a request has."""

    async def send(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None
    ) -> Reply:
        """Raises NoReply when no whole reply can be read, and CorsRefused if CORS is why."""


class Platform(Protocol):
    @property
    def cipher(self) -> Cipher: ...

    @property
    def device_name(self) -> str:
        """What the device is called until the person names it."""

    @property
    def store_identity(self) -> str:
        """Differs between a store and a copy of its file."""

    def driver(self, target: Target, folder: str) -> Driver:
        """For a folder within the target. Raises InvalidInput if it cannot be used from here."""

    def lock(self) -> AbstractAsyncContextManager[object]:
        """Held by one of the store's processes or tabs at a time."""

    async def close(self) -> None: ...
