"""Sync's platform for a store in a SQLite file."""

import os
import socket
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from pathlib import Path
from urllib.parse import urlsplit

from filelock import AsyncFileLock

from wamp_py.errors import InvalidInput, NotAvailable
from wamp_py.native.extras import needs_extra
from wamp_py.native.sync.folder import FolderDriver
from wamp_py.network import NoReply
from wamp_py.sync.drivers import s3
from wamp_py.sync.link import Target
from wamp_py.sync.ports import Driver, Reply
from wamp_py.sync.targets import web_driver
from wamp_py.urls import LOOPBACK, is_url

with needs_extra("sync", "Sync"):
    import httpx2
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

SILENCE_SECONDS = 30


class NativeCipher:
    async def encrypt(self, key: bytes, nonce: bytes, plain: bytes, about: bytes) -> bytes:
        return AESGCM(key).encrypt(nonce, plain, about)

    async def decrypt(self, key: bytes, nonce: bytes, sealed: bytes, about: bytes) -> bytes | None:
        try:
            return AESGCM(key).decrypt(nonce, sealed, about)
        except InvalidTag:
            return None


class NativeTransport:
    meets_cors = False

    def __init__(self) -> None:
        self._clients: dict[bool, httpx2.AsyncClient] = {}  # by whether they may use a proxy

    async def send(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None
    ) -> Reply:
        is_remote = urlsplit(url).hostname not in LOOPBACK
        if is_remote not in self._clients:
            self._clients[is_remote] = httpx2.AsyncClient(
                trust_env=is_remote, timeout=SILENCE_SECONDS
            )
        client = self._clients[is_remote]
        client.cookies.clear()
        try:
            reply = await client.request(method, url, headers=headers, content=body)
        except httpx2.TimeoutException:
            raise NoReply(url, "timeout") from None
        except (httpx2.ConnectError, httpx2.InvalidURL) as error:
            if "CERTIFICATE" in str(error):
                host = urlsplit(url).netloc
                raise NotAvailable(f"The certificate of {host} is not trusted: {error}") from None
            raise NoReply(url, "network") from None
        except httpx2.RequestError:
            raise NoReply(url, "dropped") from None
        return Reply(reply.status_code, reply.content, reply.headers)

    async def close(self) -> None:
        while self._clients:
            await self._clients.popitem()[1].aclose()


class NativePlatform:
    def __init__(self, db: Path) -> None:
        self.cipher = NativeCipher()
        self._db = db.resolve()
        self._transport = NativeTransport()
        host = socket.gethostname().partition(".")[0]
        self.device_name = host if db.name == "memory.db" else f"{host} ({db.name})"
        self.store_identity = str(self._db.stat().st_ino)

    def driver(self, target: Target, folder: str) -> Driver:
        if not is_url(target.address):
            if not (path := Path(target.address)).is_absolute():
                raise InvalidInput(f"{path} is no folder on this machine. Name it with --folder.")
            return FolderDriver(path / folder)
        if target.address.startswith("s3://") and not target.password:
            token = os.environ.get("AWS_SESSION_TOKEN", "")
            return s3.S3(with_aws_credentials(target), folder, self._transport, token)
        return web_driver(target, folder, self._transport)

    @asynccontextmanager
    async def lock(self) -> AsyncIterator[None]:
        """The system releases it when its process dies."""
        lock = AsyncFileLock(f"{self._db}-sync.lock", mode=0o600, run_in_executor=False)
        try:
            await lock.acquire()
        except OSError as error:
            raise NotAvailable(f"Cannot write beside {self._db}: {error.strerror}.") from error
        try:
            yield
        finally:
            await lock.release()

    async def close(self) -> None:
        await self._transport.close()


def with_aws_credentials(target: Target) -> Target:
    """Those in the environment, if there are any."""
    key_id, secret = (os.environ.get(f"AWS_{n}") for n in ("ACCESS_KEY_ID", "SECRET_ACCESS_KEY"))
    if not (key_id and secret):
        return target
    return Target(target.address, secret).with_user(key_id)
