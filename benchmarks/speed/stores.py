"""Prepares stores for the bot to answer from."""

from pathlib import Path

from sqlalchemy import ColumnElement, Table, case, func, insert, literal, select
from sqlalchemy.ext.asyncio import AsyncConnection

from benchmarks.speed.history import PEOPLE, PROLIFIC
from benchmarks.speed.running import store_in
from bot.store.ingest import PendingEdits, publish
from bot.store.tables import aliases, causes, changes, co_authors, commits, file_changes, files, repositories


async def multiply(data_dir: Path, times: int) -> None:
    """Copies the generated history into more repositories, under new hashes. The prolific keep their 1,000 commits."""
    async with store_in(data_dir) as database, database.invalidating() as connection:
        prolific = await _alias_ids(connection, [person.email for person in PROLIFIC])
        (heir,) = await _alias_ids(connection, [PEOPLE[-1].email])
        author = case((commits.c.author_id.in_(prolific), heir), else_=commits.c.author_id)
        size = await connection.scalar(select(func.max(commits.c.id)))  # more than any file's id, too
        for copy in range(1, times):
            shift, name = copy * size, literal(f"bench/copy-{copy}")
            home = literal(1 + copy)
            await _copy(connection, repositories, repositories.c.id == 1, id=home, name=name, lower_name=name)
            await _copy(connection, files, files.c.id <= size, id=files.c.id + shift, repository_id=home)
            sha = literal(f"{copy:02x}").concat(func.substr(commits.c.sha, 1, 38))
            renewed = {"id": commits.c.id + shift, "repository_id": home, "sha": sha, "author_id": author}
            await _copy(connection, commits, commits.c.id <= size, **renewed)
            for table in (file_changes, co_authors, causes, changes):
                shifted = {column.name: column + shift for column in table.c if column.name in ("commit_id", "file_id")}
                await _copy(connection, table, table.c.commit_id <= size, **shifted)
            await publish(connection, 1 + copy, PendingEdits())


async def _alias_ids(connection: AsyncConnection, addresses: list[str]) -> list[int]:
    return list(await connection.scalars(select(aliases.c.id).where(aliases.c.email.in_(addresses))))


async def _copy(connection: AsyncConnection, table: Table, where: ColumnElement[bool], **changed) -> None:
    rows = select(*(changed.get(column.name, column) for column in table.c)).where(where)
    await connection.execute(insert(table).from_select(table.c.keys(), rows))
