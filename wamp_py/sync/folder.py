"""A link's folder at its target: how the files are named and encrypted."""

import hashlib
import json
import os
import re
import zlib
from typing import Any, NamedTuple

from wamp_py.errors import NotAvailable
from wamp_py.memory.values.merge import Key
from wamp_py.packing import Damaged, to_json
from wamp_py.sync.link import Link
from wamp_py.sync.ports import Movable, Platform

FORMAT = 2
BUCKETS = 128
NONCE_BYTES = 12
# A file's slot is a bucket's number in hexadecimal, or one of these.
DEVICE, ERASURES, RETIRED, PROBE = "device", "erasures", "retired", "probe"
SPACES_BUCKET = "00"

_NAME = re.compile(r"(\d{1,9}-[0-9a-z]+-[0-9a-f]{16})([0-9a-f]{8})\.wamp", re.ASCII)
# The files of file managers and sync programs, such as one that Syncthing is still fetching.
_HOUSEKEEPING = re.compile(r"\.|~syncthing~|(desktop\.ini|thumbs\.db|icon\r)$", re.IGNORECASE)


class Listing(NamedTuple):
    sizes: dict[str, int | None]  # of the files that were named with this key
    foreign: list[str]

    @property
    def generation(self) -> int:
        return max(map(generation_in, self.sizes), default=1)

    @property
    def is_retired(self) -> bool:
        return any(slot_in(name) == RETIRED for name in self.sizes)

    def in_slot(self, slot: str, generation: int) -> list[str]:
        return [name for name in self.sizes if name.startswith(f"{generation}-{slot}-")]


def generation_in(name: str) -> int:
    """It rises each time that everything is erased on all devices."""
    return int(name.partition("-")[0])


def slot_in(name: str) -> str:
    return name.split("-")[1]


class SyncFolder:
    def __init__(self, link: Link, platform: Platform) -> None:
        self._key = link.key
        self._cipher = platform.cipher
        self._file_key = self._hash(b"files", b"", 32)
        self.name = f"wamp-py-{self._hash(b'folder', b'', 8).hex()}"
        self._driver = platform.driver(link.target, self.name)

    def bucket_of(self, key: Key) -> str:
        """Spaces share a bucket, so that they can be read before the entries in them."""
        if key[0] == "space":
            return SPACES_BUCKET
        return f"{self._hash(b'bucket', to_json(key), 1)[0] % BUCKETS:02x}"

    def is_target_gone(self) -> bool:
        return isinstance(self._driver, Movable) and self._driver.is_gone()

    async def list(self) -> Listing:
        listing = Listing({}, [])
        for name, size in sorted((await self._driver.list()).items()):
            if (found := _NAME.fullmatch(name)) and found[2] == self._signature(found[1]):
                listing.sizes[name] = size
            elif not _HOUSEKEEPING.match(name):
                listing.foreign.append(name)
        return listing

    async def read(self, name: str) -> tuple[dict[str, Any], int] | None:
        """Its content and size, or None if it is gone. Raises Damaged if it is not as written."""
        if (stored := await self._driver.get(name)) is None:
            return None
        return await self.unseal(name, stored), len(stored)

    async def unseal(self, name: str, stored: bytes) -> dict[str, Any]:
        nonce, sealed = stored[:NONCE_BYTES], stored[NONCE_BYTES:]
        plain = sealed and await self._cipher.decrypt(self._file_key, nonce, sealed, name.encode())
        if not plain:
            raise Damaged("it cannot be decrypted")
        try:
            content: dict[str, Any] = json.loads(zlib.decompress(plain))
            is_newer = content["format"] > FORMAT
        except (zlib.error, ValueError, TypeError, KeyError, RecursionError):
            raise Damaged("it is no sync file") from None
        if is_newer:
            raise NotAvailable(
                f"Another device writes the newer sync format {content['format']}, and this "
                f"wamp-py reads up to {FORMAT}. Update it; the changes made here wait until then."
            )
        return content

    async def seal(self, name: str, content: dict[str, Any]) -> bytes:
        nonce = os.urandom(NONCE_BYTES)
        plain = zlib.compress(to_json({"format": FORMAT, **content}))
        return nonce + await self._cipher.encrypt(self._file_key, nonce, plain, name.encode())

    async def write(self, generation: int, slot: str, content: dict[str, Any]) -> tuple[str, int]:
        """Returns the new file's name and size."""
        stem = f"{generation}-{slot}-{os.urandom(8).hex()}"
        name = f"{stem}{self._signature(stem)}.wamp"
        stored = await self.seal(name, content)
        await self._driver.put(name, stored)
        return name, len(stored)

    async def delete(self, name: str) -> None:
        await self._driver.delete(name)

    def _signature(self, stem: str) -> str:
        """Without the key, nobody can make a name that announces an erasure or a retirement."""
        return self._hash(b"name", stem.encode(), 4).hex()

    def _hash(self, purpose: bytes, data: bytes, size: int) -> bytes:
        return hashlib.blake2s(data, key=self._key, person=purpose, digest_size=size).digest()
