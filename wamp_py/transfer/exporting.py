"""Hands the store's records to a writer, and gives the file in chunks."""

import re
from collections.abc import AsyncIterator
from contextlib import suppress

from wamp_py.errors import InvalidInput, WampError
from wamp_py.memory.call import DEFAULT_SPACE, Call
from wamp_py.memory.core import MemoryCore
from wamp_py.transfer.dates import written
from wamp_py.transfer.writers import Records, backup, markdown, table

WRITERS = {"wamp": backup, "markdown": markdown, "csv": table}
LAST_BACKUP = "last_backup"

_CHUNK_CHARACTERS = 2**19


class Export:
    """One file. It holds no bin, nothing expired or meant for one tab, and nothing of the vault."""

    def __init__(
        self,
        memory: MemoryCore,
        format_name: str = "wamp",
        space: str | None = None,
        *,
        open_space: str = DEFAULT_SPACE,
    ) -> None:
        """`open_space` is the page's, which exists even before anything is stored in it."""
        if not isinstance(format_name, str) or format_name not in WRITERS:
            raise InvalidInput(f"The format is one of {', '.join(WRITERS)}.")
        self._memory = memory
        self._writer = WRITERS[format_name]
        self._backup = memory.backup(
            Call(space=open_space) if space == open_space else Call(), space
        )
        self._space = space
        self.media_type: str = self._writer.MEDIA_TYPE
        self.is_full_backup = self._writer is backup and space is None

    async def file_name(self) -> str:
        names = await self._memory.spaces.names(Call()) if self._space else {}
        space = re.findall(r"\w+", names.get(self._space or "", self._space or "")[:60].lower())
        day = written(self._memory.clock())[:10]
        return f"{'-'.join(['memory', *space, day])}.{self._writer.EXTENSION}"

    @property
    def entries(self) -> int:
        return self._backup.entries

    @property
    def damaged(self) -> int:
        return self._backup.damaged

    async def chunks(self) -> AsyncIterator[bytes]:
        if self._writer is backup:
            text = backup.write(self._backup.records(entries_only=False), self._memory.clock())
        else:
            text = self._writer.write(self._entries())
        pieces, size = [], 0
        async for piece in text:
            pieces.append(piece)
            size += len(piece)
            if size > _CHUNK_CHARACTERS:
                yield _encoded(pieces)
                pieces, size = [], 0
        yield _encoded(pieces)

    async def note_saved(self) -> None:
        """Remember the date of a full backup. A full or read-only store cannot."""
        if self.is_full_backup:
            with suppress(WampError):
                await self._memory.settings.set(Call(), LAST_BACKUP, self._memory.clock())

    async def _entries(self) -> Records:
        async for kind, fields in self._backup.records(entries_only=True):
            home = fields.get("clock", {}).get("home")
            yield kind, fields | {"made_in": home} if home else fields


def _encoded(pieces: list[str]) -> bytes:
    # Half a surrogate pair becomes \udXXX, which is also how JSON writes it.
    return "".join(pieces).encode("utf-8", "backslashreplace")
