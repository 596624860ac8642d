"""The ports on IndexedDB: database.js and first-answers.js in web/shim/worker."""

import json
from collections.abc import Callable
from typing import Any

import js
from pyodide.ffi import to_js

from wamp_py.browser.interop import settled
from wamp_py.codex.store.port import Commit, Head
from wamp_py.errors import NotAvailable


class IndexedDbStorage:
    def __init__(self, database: Any, on_commit: Callable[[], None]) -> None:
        self._database = database
        self._on_commit = on_commit

    async def read(self, first: int, last: int) -> tuple[Head | None, list[tuple[int, bytes]]]:
        if first > last:
            return _decode_head(await settled(self._database.head())), []
        # Floats, because a large int would cross as a BigInt, which is not a valid key.
        stored = await settled(self._database.read(float(first), float(last)))
        head, numbers, sizes = json.loads(stored.index)
        packed = stored.bytes.to_bytes()
        records, offset = [], 0
        for number, size in zip(numbers, sizes, strict=True):
            records.append((number, packed[offset : offset + size]))
            offset += size
        return _decode_head(head), records

    async def segment(self, number: int) -> bytearray | None:
        stored = await settled(self._database.segment(number))
        if stored is None:
            return None
        content = bytearray(stored.length)
        stored.assign_to(content)
        if hasattr(stored.buffer, "transfer"):
            stored.buffer.transfer(0)  # Frees it now: a large store would outrun the collector.
        return content

    async def commit(self, commit: Commit) -> bool:
        plan = {
            "expected": commit.expected and json.dumps(commit.expected),
            "head": json.dumps(commit.head),
            # In one buffer, since each value handed to JavaScript has its price.
            "put": b"".join(commit.put.values()),
            "putSizes": json.dumps([[number, len(each)] for number, each in commit.put.items()]),
            "delete": commit.delete,
            "putSegments": list(commit.put_segments.items()),
            "dropSegments": commit.drop_segments,
            "wipe": commit.wipe,
            "freesSpace": commit.frees_space,
        }
        converted = to_js(plan, dict_converter=js.Object.fromEntries, create_pyproxies=False)
        is_stored = bool(await settled(self._database.commit(converted)))
        if is_stored and not commit.put_segments:
            self._on_commit()
        return is_stored


def _decode_head(stored: Any) -> Head | None:
    if stored is None:
        return None
    try:
        return Head(*json.loads(stored))
    except (TypeError, ValueError):
        raise NotAvailable(
            "This store's header is damaged or from a newer version of wamp-py, so the store "
            "was left untouched. Reload the page, or ask the site to update."
        ) from None


class IndexedDbVault:
    def __init__(self, database: Any) -> None:
        self._database = database

    async def get(self, key: str) -> Any:
        return _decode_value(await settled(self._database.vaultGet(key)))

    async def items(self, prefix: str) -> dict[str, Any]:
        keys, stored = json.loads(await settled(self._database.vaultItems(prefix)))
        values = zip(keys, map(_decode_value, stored), strict=True)
        return {key: value for key, value in values if value is not None}

    async def set(self, key: str, value: Any) -> None:
        await settled(self._database.vaultSet(key, json.dumps(value)))

    async def delete(self, key: str) -> None:
        await settled(self._database.vaultDelete(key))


class IndexedDbShelf:
    def __init__(self, answers: Any) -> None:
        self._answers = answers

    async def basis(self, watched: str) -> str:
        return str(await settled(self._answers.basis(watched)))

    async def leave(self, watched: str, basis: str, answers: dict[str, Any]) -> bool:
        return bool(await settled(self._answers.leave(watched, basis, json.dumps(answers))))


def _decode_value(stored: Any) -> Any:
    """A damaged value counts as absent: a lost grant is asked for again, and the store opens."""
    try:
        return json.loads(stored)
    except (TypeError, ValueError):
        return None
