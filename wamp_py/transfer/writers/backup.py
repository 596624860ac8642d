"""The backup: one JSON object, with a record on each line so that it can be searched and diffed."""

import json
from collections.abc import AsyncIterator

from wamp_py.transfer import format
from wamp_py.transfer.writers import Records

EXTENSION, MEDIA_TYPE = "json", "application/json"

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


async def write(records: Records, now: int) -> AsyncIterator[str]:
    header = _encode({"format": format.NAME, "version": format.VERSION, "exported": now})
    yield header.removesuffix("}") + ',"records":['
    separator = "\n"
    async for kind, fields in records:
        yield separator + _encode({"kind": kind, **fields})
        separator = ",\n"
    yield "\n]}\n"
