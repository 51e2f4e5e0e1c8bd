"""Opens the database and hands out transactions."""

import secrets
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Table, event, make_url, select, update
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.errors import CommitcardError
from bot.store import schema
from bot.store.tables.history import revision

T = TypeVar("T")

_ASYNC_DRIVERS = {"sqlite": "sqlite+aiosqlite"}
_BUSY_SECONDS = 60
_PARAMETERS_AT_ONCE = 5000


class Database:
    def __init__(self, engine: AsyncEngine) -> None:
        self._engine = engine
        self._writer = engine.execution_options(writes=True)

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[AsyncConnection]:
        """Every query inside sees the same state."""
        async with self._engine.connect() as connection:
            yield connection

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncConnection]:
        async with self._writer.begin() as connection:
            yield connection

    @asynccontextmanager
    async def revising(self) -> AsyncIterator[AsyncConnection]:
        """For writes that can change a figure. They take turns, and outdate everything cached."""
        async with self.writing() as connection:
            await revise(connection)
            yield connection

    async def compact(self) -> None:
        """Rewrites an SQLite file, in whose free pages and log deleted text would otherwise linger."""
        if self._engine.dialect.name == "sqlite":
            async with self._engine.connect() as connection:
                driver = (await connection.get_raw_connection()).driver_connection
                assert driver
                await driver.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE);")


async def revise(connection: AsyncConnection) -> None:
    await connection.execute(update(revision).values(token=secrets.token_hex(8)))


async def current_revision(connection: AsyncConnection) -> str:
    token: str = (await connection.execute(select(revision.c.token))).scalar_one()
    return token


def insert_new(connection: AsyncConnection, table: Table) -> sqlite.Insert:
    """An INSERT that passes over rows which are there already."""
    return sqlite.insert(table).on_conflict_do_nothing()


async def upsert(
    connection: AsyncConnection,
    table: Table,
    rows: Sequence[Mapping[str, Any]],
    key: Sequence[str] = (),
    *,
    replace: bool = True,
) -> None:
    """Inserts rows. One whose key (by default the primary key) is taken replaces the stored values, or is dropped."""
    if rows:
        key = key or [column.name for column in table.primary_key]
        statement = sqlite.insert(table)
        newer = {name: statement.excluded[name] for name in rows[0] if name not in key}
        await connection.execute(
            statement.on_conflict_do_update(key, set_=newer) if replace else insert_new(connection, table), rows
        )


def in_chunks(values: Sequence[T], size: int = _PARAMETERS_AT_ONCE) -> Iterator[Sequence[T]]:
    """A statement takes only so many parameters."""
    return (values[start : start + size] for start in range(0, len(values), size))


@asynccontextmanager
async def open_database(address: str | None, data_dir: Path) -> AsyncIterator[Database]:
    url = (
        _parse_address(address) if address else URL.create("sqlite+aiosqlite", database=str(data_dir / "commitcard.db"))
    )
    engine = _sqlite_engine(url)
    database = Database(engine)
    try:
        try:
            async with database.reading() as connection:
                is_current = await connection.run_sync(schema.is_current)
            if not is_current:
                async with database.writing() as connection:
                    await connection.run_sync(schema.bring_up_to_date)
        except DBAPIError as failure:
            raise CommitcardError(f"The database {url.database} cannot be opened ({failure.orig}).") from None
        yield database
    finally:
        await engine.dispose()


def _parse_address(address: str) -> URL:
    try:
        url = make_url(address)
        return url.set(drivername=_ASYNC_DRIVERS[url.get_backend_name()])
    except (ArgumentError, KeyError, ValueError):
        raise CommitcardError("DATABASE_URL is not valid; it must look like sqlite:////path/to/file.db.") from None


def _sqlite_engine(url: URL) -> AsyncEngine:
    engine = create_async_engine(url, connect_args={"timeout": _BUSY_SECONDS}, hide_parameters=True)

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # transactions are begun below, not by the driver
        cursor = connection.cursor()
        for pragma in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON", "cache_size = -32000"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    @event.listens_for(engine.sync_engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer that began as a reader fails at once if another got in between; IMMEDIATE makes it wait.
        connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")

    return engine
