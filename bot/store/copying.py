"""Copy a whole SQLite store into an empty PostgreSQL database."""

from sqlalchemy import Table, delete, func, insert, select, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.errors import CommitcardError
from bot.store.database import Database
from bot.store.tables import metadata, revision

_ROWS_AT_ONCE = 2000


async def copy_store(source: Database, target: Database) -> int:
    """Copy every row, in one transaction, and return their number."""
    async with source.reading() as reader, target.writing() as writer:
        if reader.dialect.name != "sqlite":
            raise CommitcardError("This store is in PostgreSQL already; move it with pg_dump, or unset DATABASE_URL.")
        await writer.execute(delete(revision))
        for table in metadata.sorted_tables:
            if await writer.scalar(select(select(table).exists())):
                raise CommitcardError(f"The database {target.display_name} is not empty; copy into a new one.")
        copied = sum([await _copy_rows(reader, writer, table) for table in metadata.sorted_tables])
        await _continue_ids(reader, writer)
        await writer.execute(text("ANALYZE"))
        return copied


async def _copy_rows(reader: AsyncConnection, writer: AsyncConnection, table: Table) -> int:
    copied, columns = 0, table.c.keys()
    async with reader.stream(select(table)) as result:
        async for rows in result.partitions(_ROWS_AT_ONCE):
            await writer.execute(insert(table), [dict(zip(columns, row, strict=True)) for row in rows])
            copied += len(rows)
    return copied


async def _continue_ids(reader: AsyncConnection, writer: AsyncConnection) -> None:
    """Start each sequence after the last id ever given, since a posted button may hold that of an erased person."""
    last_given = {row.name: row.seq for row in await reader.execute(text("SELECT name, seq FROM sqlite_sequence"))}
    for table in metadata.sorted_tables:
        column = table.autoincrement_column
        if column is not None and (last := last_given.get(table.name) or await reader.scalar(select(func.max(column)))):
            await writer.execute(select(func.setval(func.pg_get_serial_sequence(table.name, column.name), last)))
