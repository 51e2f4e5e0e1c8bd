"""PostgreSQL, made to keep SQLite's promises: a reader sees one state, and writers take turns."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import asyncpg
from sqlalchemy import URL, event
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from bot.errors import CommitcardError, DiskFull
from bot.store.backend import DatabaseDown

_CONNECT_SECONDS = 10
_SESSION = {
    "application_name": "commitcard",
    # The server lets go of a vanished machine's locks after a minute, instead of two hours.
    "tcp_keepalives_idle": "30",
    "tcp_keepalives_interval": "10",
    "tcp_keepalives_count": "3",
    # A plan that was cached while a table was empty would scan it for every row of a first sync.
    "plan_cache_mode": "force_custom_plan",
    "jit": "off",
}
_UNREACHABLE = (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError)

# The sessions that hold the running task's locks.
_held: ContextVar[tuple[asyncpg.Connection, ...]] = ContextVar("held", default=())


class Postgres:
    def __init__(self, url: URL) -> None:
        self.display_name = f"{url.database or ''} on {url.host or 'this machine'}".strip()
        # asyncpg reads the address itself, and so knows sslmode and the rest of libpq's options.
        self._address = url.set(drivername="postgresql").render_as_string(hide_password=False)
        self._engine = create_async_engine(
            "postgresql+asyncpg://", async_creator=self._connect, pool_pre_ping=True, hide_parameters=True
        )
        self._reader = self._engine.execution_options(isolation_level="REPEATABLE READ", postgresql_readonly=True)
        # Each statement must see what the writer before committed, whatever the server's default.
        self._writer = self._engine.execution_options(isolation_level="READ COMMITTED")
        self._watcher: asyncpg.Connection | None = None
        self._watching = asyncio.Lock()
        event.listen(self._engine.sync_engine, "before_cursor_execute", _without_nul, retval=True)

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[AsyncConnection]:
        with _noticing_outages():
            async with self._reader.connect() as connection:
                yield connection

    @asynccontextmanager
    async def writing(self) -> AsyncIterator[AsyncConnection]:
        with _noticing_outages():
            async with self._writer.begin() as connection:
                await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_key('writing')})")
                # A restart frees every lock, and work that has lost its own must write no more.
                for session in _held.get():
                    await _ask(session, "SELECT true")
                yield connection

    async def write_version(self) -> str | None:
        """Return which writing transactions have ended, in any database of the server.

        Each cached read asks this, so it has a session of its own: taking one from the pool costs several times more.
        """
        async with self._watching:
            self._watcher = self._watcher or await self._connect()
            try:
                return str(await self._watcher.fetchval("SELECT pg_current_snapshot()::text", timeout=_CONNECT_SECONDS))
            except _UNREACHABLE:
                self._stop_watching()
                return None

    def _stop_watching(self) -> None:
        if self._watcher:
            self._watcher.terminate()
        self._watcher = None

    @asynccontextmanager
    async def lock(self, name: str) -> AsyncIterator[None]:
        """Take an advisory lock in a session of its own, so that long work spares the pool and dying frees it."""
        session = await self._connect()
        outer = _held.get()
        try:
            while not await _ask(session, f"SELECT pg_try_advisory_lock({_key(name)})"):  # noqa: ASYNC110
                await asyncio.sleep(0.2)
            _held.set((*outer, session))
            yield
        finally:
            _held.set(outer)
            session.terminate()

    async def back_up(self, target: Path) -> None:
        raise CommitcardError("This database is PostgreSQL; back it up with pg_dump, as docs/operations.md shows.")

    async def compact(self) -> None:
        """Do nothing: rewriting the server's tables would stop every reader meanwhile."""

    async def close(self) -> None:
        self._stop_watching()
        await self._engine.dispose()

    async def _connect(self) -> asyncpg.Connection:
        try:
            return await asyncpg.connect(self._address, timeout=_CONNECT_SECONDS, server_settings=_SESSION)
        except _UNREACHABLE as failure:
            raise DatabaseDown(str(failure) or "it did not answer in time") from None
        except ValueError:
            raise DatabaseDown("the address is malformed") from None


async def _ask(session: asyncpg.Connection, question: str) -> bool:
    try:
        return bool(await session.fetchval(question, timeout=_CONNECT_SECONDS))
    except _UNREACHABLE:
        raise DatabaseDown("a lock was lost with its connection") from None


def _key(name: str) -> int:
    return int.from_bytes(hashlib.sha256(f"commitcard:{name}".encode()).digest()[:7])


@contextmanager
def _noticing_outages() -> Iterator[None]:
    try:
        yield
    except DBAPIError as failure:
        if failure.connection_invalidated:
            raise DatabaseDown("the connection was lost") from None
        if getattr(failure.orig, "sqlstate", None) == asyncpg.DiskFullError.sqlstate:
            raise DiskFull from None
        raise


def _without_nul(_: object, __: object, statement: str, parameters: Any, *___: object) -> tuple[str, Any]:
    """Replace NUL in parameters. PostgreSQL refuses it, and a pull request or a typed line can hold one."""
    return statement, _scrubbed(parameters)


def _scrubbed(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return (list if isinstance(value, list) else tuple)(map(_scrubbed, value))
    return value.replace("\0", "\ufffd") if isinstance(value, str) and "\0" in value else value
