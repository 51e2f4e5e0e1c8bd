"""The embedded database: one file, which the processes of one machine can share."""

import asyncio
import sqlite3
from contextlib import AbstractAsyncContextManager, closing, nullcontext
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.errors import CommitcardError, DiskFull

_BUSY_SECONDS = 60
# A quota or a limit on file size shows as a failure to write, or to enlarge the log's index.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)
# Each connection has a cache of its own, in KiB, so it is kept small. The system caches the file for all of them.
_PRAGMAS = ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON", "cache_size = -12000")


class Sqlite:
    def __init__(self, url: URL) -> None:
        self.display_name = url.database or ""
        self._engine = create_async_engine(
            url.set(drivername="sqlite+aiosqlite"), connect_args={"timeout": _BUSY_SECONDS}, hide_parameters=True
        )
        self._writer = self._engine.execution_options(writes=True)
        event.listen(self._engine.sync_engine, "connect", _configure)
        event.listen(self._engine.sync_engine, "begin", _begin)
        event.listen(self._engine.sync_engine, "handle_error", _notice_full_disk)
        self._watcher: sqlite3.Connection | None = None

    def reading(self) -> AbstractAsyncContextManager[AsyncConnection]:
        return self._engine.connect()

    def writing(self) -> AbstractAsyncContextManager[AsyncConnection]:
        return self._writer.begin()

    async def write_version(self) -> int | None:
        """Return SQLite's count of other connections' commits.

        Asking never waits, and is quicker than reaching a thread.
        """
        try:
            self._watcher = self._watcher or sqlite3.connect(self.display_name, timeout=0)
            version: int = self._watcher.execute("PRAGMA data_version").fetchall()[0][0]
        except sqlite3.OperationalError:
            return None
        return version

    def lock(self, name: str) -> AbstractAsyncContextManager[None]:
        """Do nothing: there is no other machine to keep out."""
        return nullcontext()

    async def back_up(self, target: Path) -> None:
        try:
            await asyncio.to_thread(_copy, self.display_name, target)
        except FileExistsError:
            raise CommitcardError(f"{target} exists already; give the backup a new name.") from None
        except (OSError, sqlite3.Error) as failure:
            raise CommitcardError(f"The backup could not be written ({failure}); choose another folder.") from None

    async def compact(self) -> None:
        """Rewrite the file, in whose free pages and log deleted text would otherwise linger."""
        async with self._engine.connect() as connection:
            driver = (await connection.get_raw_connection()).driver_connection
            assert driver
            # The full-text index keeps deleted words until its segments are merged.
            await driver.executescript("INSERT INTO search_index (search_index) VALUES ('optimize');")
            await driver.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")

    async def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        await self._engine.dispose()


def _copy(source: str, target: Path) -> None:
    """Copy one consistent state, while others go on writing. Copying the file would miss its write-ahead log."""
    target.touch(mode=0o600, exist_ok=False)
    try:
        with closing(sqlite3.connect(source, timeout=_BUSY_SECONDS)) as connection:
            connection.execute("VACUUM INTO ?", [str(target)])
    except sqlite3.Error:
        target.unlink()
        raise


def _configure(connection: Any, _: object) -> None:
    connection.isolation_level = None  # transactions are begun below, not by the driver
    cursor = connection.cursor()
    for pragma in _PRAGMAS:
        cursor.execute(f"PRAGMA {pragma}")
    cursor.close()


def _begin(connection: Connection) -> None:
    # A writer that began as a reader fails at once if another got in between; IMMEDIATE makes it wait.
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")


def _notice_full_disk(context: ExceptionContext) -> None:
    if getattr(context.original_exception, "sqlite_errorcode", None) in _NO_ROOM:
        raise DiskFull
