"""The backup: one JSON object, with a record on each line so that it can be searched and diffed."""

import json
from collections.abc import AsyncIterator

from wamp_py.transfer import format
from wamp_py.transfer.findings import Saved

EXTENSION, MEDIA_TYPE = "json", "application/json"

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


async def write(records: AsyncIterator[Saved], now: int) -> AsyncIterator[str]:
    header = _encode({"format": format.NAME, "version": format.VERSION, "exported": now})
    yield header.removesuffix("}") + ',"records":['
    separator = "\n"
    async for record in records:
        yield separator + _encode({"kind": record.kind, **record.fields})
        separator = ",\n"
    yield "\n]}\n"
