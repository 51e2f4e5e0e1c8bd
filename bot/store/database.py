"""Open the database, hand out transactions, and build the SQL that every query module shares."""

import json
import time
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import (
    ARRAY,
    URL,
    ColumnElement,
    Executable,
    Row,
    Table,
    any_,
    bindparam,
    func,
    literal,
    literal_column,
    make_url,
    select,
    update,
)
from sqlalchemy.dialects import sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import CommitcardError, DiskFull
from bot.store import schema
from bot.store.backend import Backend, DatabaseDown
from bot.store.cache import ReadCache
from bot.store.revisions import outdate_everything, outdate_repository
from bot.store.sqlite import Sqlite

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql
T = TypeVar("T")

_PARAMETERS_AT_ONCE = 5000
_ROWS_AT_ONCE = 500
_FULL_SECONDS = 30
_POSTGRES_ADDRESS = "postgresql://user:password@host/name, with any @ or / in the password percent-encoded"


class Database:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._full_until = 0.0
        self.cached_read = ReadCache(backend)

    @property
    def is_full(self) -> bool:
        """Whether a write has lately failed for lack of room, which is all that can be known of a server's disk."""
        return time.monotonic() < self._full_until

    @property
    def display_name(self) -> str:
        return self._backend.display_name

    def reading(self) -> AbstractAsyncContextManager[AsyncConnection]:
        """Open a transaction in which every query sees the same state."""
        return self._backend.reading()

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncConnection]:
        """Open a write transaction. There is one at a time over all processes, so what it reads stays true."""
        try:
            async with self._backend.writing() as connection:
                yield connection
        except DiskFull:
            self._full_until = time.monotonic() + _FULL_SECONDS
            raise

    def lock(self, name: str) -> AbstractAsyncContextManager[None]:
        """Keep other machines off a piece of work."""
        return self._backend.lock(name)

    async def back_up(self, target: Path) -> None:
        await self._backend.back_up(target)

    @asynccontextmanager
    async def invalidating(self) -> AsyncIterator[AsyncConnection]:
        """Open a write transaction that outdates everything cached, for writes that can change any figure."""
        async with self.writing() as connection:
            await outdate_everything(connection)
            yield connection

    @asynccontextmanager
    async def changing(self, repository_id: int) -> AsyncIterator[AsyncConnection]:
        """Open a write transaction that outdates what rests on one repository."""
        async with self.writing() as connection:
            await outdate_repository(connection, repository_id)
            yield connection

    async def compact(self) -> None:
        """Clear out deleted text, as far as the database allows."""
        await self._backend.compact()


def _insert(connection: AsyncConnection, table: Table) -> "sqlite.Insert | postgresql.Insert":
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def insert_new(connection: AsyncConnection, table: Table) -> "sqlite.Insert | postgresql.Insert":
    """Build an INSERT that passes over rows which are there already."""
    return _insert(connection, table).on_conflict_do_nothing()


async def upsert(
    connection: AsyncConnection,
    table: Table,
    rows: Sequence[Mapping[str, Any]],
    key: Sequence[str] = (),
    *,
    replace: bool = True,
) -> None:
    """Insert rows. One whose key (by default the primary key) is taken replaces the stored values, or is dropped."""
    if rows:
        key = key or [column.name for column in table.primary_key]
        statement = _insert(connection, table)
        newer = {name: statement.excluded[name] for name in rows[0] if name not in key}
        await connection.execute(
            statement.on_conflict_do_update(index_elements=key, set_=newer)
            if replace
            else insert_new(connection, table),
            rows,
        )


def among(connection: AsyncConnection, column: ColumnElement[T], values: Iterable[T]) -> ColumnElement[bool]:
    """Build an `IN` with all the values in one parameter. That has no limit, and is much quicker for thousands."""
    if connection.dialect.name == "sqlite":
        listed = literal(json.dumps(list(values)))
        return column.in_(select(literal_column("value")).select_from(func.json_each(listed)))
    return column == any_(literal(list(values), ARRAY(column.type)))


def in_chunks(values: Sequence[T], size: int = _PARAMETERS_AT_ONCE) -> Iterator[Sequence[T]]:
    """Split values into chunks, since a statement takes only so many parameters."""
    return (values[start : start + size] for start in range(0, len(values), size))


async def in_pages(connection: AsyncConnection, query: Executable) -> AsyncIterator[Sequence[Row[*tuple[Any, ...]]]]:
    """Read a long result a page at a time. Decoding all of it at once would hold up the event loop."""
    async with connection.stream(query) as result:
        async for page in result.partitions(_ROWS_AT_ONCE):
            yield page


def open_database(address: str | None, data_dir: Path) -> AbstractAsyncContextManager[Database]:
    backend = _backend(address) if address else Sqlite(URL.create("sqlite", database=str(data_dir / "commitcard.db")))
    if backend is None:
        raise CommitcardError(
            f"DATABASE_URL is not valid; it must look like {_POSTGRES_ADDRESS}, or sqlite:////path/to/file.db."
        )
    return _opened(backend, "DATABASE_URL")


def open_postgres(address: str) -> AbstractAsyncContextManager[Database]:
    """Open a database other than the configured one."""
    backend = _backend(address)
    if backend is None or isinstance(backend, Sqlite):
        raise CommitcardError(f"That is not the address of a PostgreSQL database; give one like {_POSTGRES_ADDRESS}.")
    return _opened(backend, "its address")


@asynccontextmanager
async def _opened(backend: Backend, given_as: str) -> AsyncIterator[Database]:
    try:
        await _prepare(backend, given_as)
        yield Database(backend)
    finally:
        await backend.close()


def _backend(address: str) -> Backend | None:
    try:
        url = make_url(address)
        kind = url.get_backend_name()
        if kind == "sqlite" and url.database:
            return Sqlite(url)
    except (ArgumentError, ValueError):
        return None
    # An @ in the host is the tail of a password, which the error about that host would repeat.
    if kind in ("postgres", "postgresql") and "@" not in f"{url.host}{url.database}":
        from bot.store.postgres import Postgres

        return Postgres(url)
    return None


async def _prepare(backend: Backend, given_as: str) -> None:
    """Create or migrate the schema.

    Of several processes that start at once, the first makes the schema and the others find it made.
    """
    try:
        async with backend.reading() as connection:
            is_current = await connection.run_sync(schema.is_current)
        if not is_current:
            async with backend.writing() as connection:
                await connection.run_sync(schema.bring_up_to_date)
    except (DBAPIError, DatabaseDown) as failure:
        cause = failure.cause if isinstance(failure, DatabaseDown) else failure.orig
        raise CommitcardError(
            f"The database {backend.display_name} cannot be opened ({cause}); check {given_as}."
        ) from None


async def insert_rows(connection: AsyncConnection, table: Table, rows: Sequence[tuple[object, ...]]) -> None:
    """Insert values for the leading columns, the id aside. They go straight to the driver, as there are very many."""
    if rows:
        columns = [column.name for column in table.c if column.name != "id"][: len(rows[0])]
        statement = insert_new(connection, table).inline().compile(dialect=connection.dialect, column_keys=columns)
        await connection.exec_driver_sql(str(statement), list(rows))


async def update_rows(
    connection: AsyncConnection, table: Table, columns: Sequence[str], rows: Sequence[tuple[object, ...]]
) -> None:
    """Update many rows, straight through the driver. Each is its primary key, then the values of the columns."""
    if rows:
        keys = {f"key_{column.name}": column for column in table.primary_key}
        statement = update(table).where(*(column == bindparam(name) for name, column in keys.items()))
        compiled = statement.compile(dialect=connection.dialect, column_keys=columns)
        in_order = itemgetter(*map([*keys, *columns].index, compiled.positiontup or ()))
        await connection.exec_driver_sql(str(compiled), list(map(in_order, rows)))
