"""The Vault port, as one more table of a store's SQLite file."""

import asyncio
import json
from typing import Any

from wamp_py.native.sqlite import PAGE_BYTES, SqliteStorage

# It is made by the first write, so that reading never changes a file. See PAGE_BYTES for `padding`.
SCHEMA = "CREATE TABLE IF NOT EXISTS vault (key TEXT PRIMARY KEY, padding BLOB, value TEXT)"


class SqliteVault:
    def __init__(self, file: SqliteStorage) -> None:
        self.file = file

    async def get(self, key: str) -> Any:
        return (await asyncio.to_thread(self._select, "key = ?", key)).get(key)

    async def items(self, prefix: str) -> dict[str, Any]:
        return await asyncio.to_thread(self._select, "key >= ?1 AND key < ?1 || x'ff'", prefix)

    async def set(self, key: str, value: Any) -> None:
        statement = f"REPLACE INTO vault VALUES (?, zeroblob({PAGE_BYTES}), ?)"
        await asyncio.to_thread(self._change, statement, key, json.dumps(value))

    async def delete(self, key: str) -> None:
        if await self.get(key) is not None:
            await asyncio.to_thread(self._change, "DELETE FROM vault WHERE key = ?", key)

    def _select(self, condition: str, value: str) -> dict[str, Any]:
        with self.file.transaction("DEFERRED") as db:
            if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'vault'").fetchone():
                return {}
            query = f"SELECT key, value FROM vault WHERE {condition} ORDER BY key"
            return {key: json.loads(stored) for key, stored in db.execute(query, (value,))}

    def _change(self, statement: str, *values: str) -> None:
        with self.file.transaction("IMMEDIATE") as db:
            db.execute(SCHEMA)
            db.execute(statement, values)
