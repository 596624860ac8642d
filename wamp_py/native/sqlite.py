"""The storage port on one SQLite file, which any number of processes may share."""

import asyncio
import os
import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wamp_py.codex.store.port import Commit, Head
from wamp_py.errors import InvalidInput, NotAvailable, StorageFull, WampError

APPLICATION_ID = int.from_bytes(b"WAMP")
LOCK_WAIT_SECONDS = 60
RESERVE_BYTES = 8 * 2**20
WORTH_SHRINKING_BYTES = 2**20

# secure_delete zeroes a deleted row, but not the stale copies left behind when SQLite moved it
# between B-tree pages. A page of padding in front pushes each value onto overflow pages, which
# never move; the smallest page size keeps that cheap.
PAGE_BYTES = 512

SCHEMA = (
    "CREATE TABLE head (format INTEGER NOT NULL, id TEXT NOT NULL, sequence INTEGER NOT NULL)",
    "CREATE TABLE records (number INTEGER PRIMARY KEY, padding BLOB, value BLOB)",
    "CREATE TABLE segments (number INTEGER PRIMARY KEY, padding BLOB, value BLOB)",
    f"PRAGMA application_id = {APPLICATION_ID}",
)


class FileGone(NotAvailable):
    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} has been deleted, moved or replaced since this program opened it. "
            "Start the program again."
        )


class SqliteStorage:
    """Opens `path`, making it if need be. Anything but one of our stores is left untouched.

    It keeps SQLite's rollback journal, which is removed at each commit: a write-ahead log would
    hold on to erased text for as long as any process has the file open.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser()
        self.others_commits = 0  # rises when a read finds that another process has committed
        self._known_head: Head | None = None
        self._lock = threading.Lock()
        self._create_private_file()
        self._real_path = self.path.resolve()
        self._inode = self._real_path.stat().st_ino
        with self._explained():
            self._db = sqlite3.connect(
                self.path.absolute(),
                timeout=LOCK_WAIT_SECONDS,
                isolation_level=None,
                check_same_thread=False,
            )
        try:
            self._prepare()
        except BaseException:
            self._db.close()
            raise

    async def read(self, first: int, last: int) -> tuple[Head | None, list[tuple[int, bytes]]]:
        return await asyncio.to_thread(self._read, first, last)

    async def segment(self, number: int) -> bytes | None:
        return await asyncio.to_thread(self._segment, number)

    async def commit(self, commit: Commit) -> bool:
        return await asyncio.to_thread(self._commit, commit)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def _create_private_file(self) -> None:
        if self.path.is_dir():
            raise InvalidInput(f"{self.path} is a folder. Name a file in it, such as memory.db.")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            # Closing a second descriptor of an open database would drop this process's locks.
            if not self.path.exists():
                self.path.touch(mode=0o600)
        except OSError as error:
            raise NotAvailable(f"Cannot create {self.path}: {error.strerror}.") from error

    def _prepare(self) -> None:
        with self._explained():
            self._db.execute(f"PRAGMA page_size = {PAGE_BYTES}")  # only a new file heeds it
            self._db.execute("PRAGMA secure_delete = ON")
            self._db.execute("PRAGMA synchronous = EXTRA")
            self._db.execute("PRAGMA fullfsync = ON")  # on macOS a plain fsync stops at the drive
        with self.transaction("DEFERRED"):
            if self._has_schema():
                return
        with self.transaction("IMMEDIATE"):
            if not self._has_schema():  # another process may have made it meanwhile
                for statement in SCHEMA:
                    self._db.execute(statement)

    def _has_schema(self) -> bool:
        (owner,) = self._db.execute("PRAGMA application_id").fetchone()
        if owner == APPLICATION_ID:
            return True
        if owner or self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise InvalidInput(
                f"{self.path} is another program's SQLite database, and was left as it is. "
                "Name another file."
            )
        return False

    def _head(self) -> Head | None:
        row = self._db.execute("SELECT format, id, sequence FROM head").fetchone()
        head = Head(*row) if row else None
        self.others_commits += head != self._known_head
        self._known_head = head
        return head

    def _read(self, first: int, last: int) -> tuple[Head | None, list[tuple[int, bytes]]]:
        with self.transaction("DEFERRED"):
            records = self._db.execute(
                "SELECT number, iif(typeof(value) = 'blob', value, x'') FROM records "
                "WHERE number BETWEEN ? AND ? ORDER BY number",
                (first, last),
            ).fetchall()
            return self._head(), records

    def _segment(self, number: int) -> bytes | None:
        with self.transaction("DEFERRED"):
            row = self._db.execute(
                "SELECT value FROM segments WHERE number = ? AND typeof(value) = 'blob'", (number,)
            ).fetchone()
            return bytes(row[0]) if row else None

    def _commit(self, commit: Commit) -> bool:
        if not commit.frees_space:
            self._require_room(sum(map(len, [*commit.put.values(), *commit.put_segments.values()])))
        is_written = self._write(commit)
        if is_written and (commit.delete or commit.wipe):
            self._give_space_back()
        return is_written

    def _require_room(self, size: int) -> None:
        """Even a removal needs room for the journal, so other writes stop short of a full disk."""
        with suppress(OSError):
            disk = shutil.disk_usage(self.path.parent)
            if disk.total and disk.free - 2 * size < min(RESERVE_BYTES, disk.total // 5):
                raise _no_room(self.path)

    def _give_space_back(self) -> None:
        """It needs room for a copy of the file. If it fails, a later commit tries again."""
        with self._lock, suppress(sqlite3.Error):
            (free,), (pages,) = (
                self._db.execute(f"PRAGMA {name}_count").fetchone() for name in ("freelist", "page")
            )
            if free * PAGE_BYTES > WORTH_SHRINKING_BYTES and free > pages / 4:
                self._db.execute("VACUUM")

    def _write(self, commit: Commit) -> bool:
        with self.transaction("IMMEDIATE"):
            if self._head() != commit.expected:
                return False
            for table, removed, added in (
                ("records", commit.delete, commit.put),
                ("segments", commit.drop_segments, commit.put_segments),
            ):
                if commit.wipe:
                    self._db.execute(f"DELETE FROM {table}")
                self._db.executemany(f"DELETE FROM {table} WHERE number = ?", zip(removed))
                self._db.executemany(
                    f"REPLACE INTO {table} VALUES (?, zeroblob({PAGE_BYTES}), ?)", added.items()
                )
            self._db.execute("DELETE FROM head")
            self._db.execute("INSERT INTO head VALUES (?, ?, ?)", commit.head)
            self._known_head = commit.head
            return True

    @contextmanager
    def transaction(self, mode: str) -> Iterator[sqlite3.Connection]:
        with self._lock, self._explained():
            self._require_same_file()
            self._db.execute(f"BEGIN {mode}")
            try:
                yield self._db
                self._db.commit()
            except BaseException:
                self._db.rollback()
                raise

    def _require_same_file(self) -> None:
        """SQLite would go on reading a deleted file, and use the journal of the one after it."""
        try:
            is_same = self._real_path.stat().st_ino == self._inode
        except OSError:
            is_same = False
        if not is_same:
            raise FileGone(self.path)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise _explain(error, self.path) from error


def _no_room(path: Path) -> StorageFull:
    return StorageFull(f"The disk has no room for {path} to grow. Free some, then retry.")


def _explain(error: sqlite3.Error, path: Path) -> WampError:
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_FULL:
            return _no_room(path)
        case sqlite3.SQLITE_NOTADB:
            return InvalidInput(
                f"{path} is not a wamp-py store, and was left as it is. Name another file; "
                "to read memories from this one, use `wamp-py import`."
            )
        case sqlite3.SQLITE_CORRUPT:
            return NotAvailable(
                f"{path} is damaged ({error}). Restore a backup, or salvage a copy of it with "
                "the sqlite3 shell's .recover command."
            )
        case sqlite3.SQLITE_BUSY:
            return NotAvailable(
                f"Another process has kept {path} locked for {LOCK_WAIT_SECONDS} seconds. "
                "Let it finish, then retry."
            )
    return NotAvailable(f"Cannot use {path}: {error}. Check the file, its folder and the disk.")
