"""Writes a sync's commits, a short transaction at a time. None of them counts until it is published."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnClause, Table, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.landing import Landing
from bot.records import Change, FileLabel, Signature, Verdict
from bot.store.database import in_chunks, insert_new
from bot.store.tables.causes import causes
from bot.store.tables.history import aliases, changes, co_authors, commits, files


class NewCommit(NamedTuple):
    sha: str
    author: Signature
    co_authors: Sequence[Signature]
    authored_at: datetime
    landing: Landing
    subject: str
    body: str
    verdict: Verdict
    changes: Sequence[Change]
    causes: Sequence[str]


class Staging:
    """Lives for one sync, and remembers the ids that it has met."""

    def __init__(self, repository_id: int) -> None:
        self._repository_id = repository_id
        self._alias_ids: dict[Signature, int] = {}
        self._file_ids: dict[str, int] = {}

    def unmet_paths(self, batch: Sequence[NewCommit]) -> set[str]:
        return {change.path for commit in batch for change in commit.changes} - self._file_ids.keys()

    async def add(
        self, connection: AsyncConnection, batch: Sequence[NewCommit], labels: Mapping[str, FileLabel]
    ) -> None:
        """`labels` covers the batch's `unmet_paths`."""
        await self._add_aliases(connection, [who for commit in batch for who in (commit.author, *commit.co_authors)])
        await self._add_files(connection, labels)
        ids = await self._add_commits(connection, batch)
        credit = [(ids[commit.sha], self._alias_ids[who]) for commit in batch for who in commit.co_authors]
        await _insert_rows(connection, co_authors, credit)
        named = [(ids[commit.sha], key) for commit in batch for key in commit.causes]
        await _insert_rows(connection, causes, named)
        changed = [
            (ids[commit.sha], self._file_ids[path], added, deleted, left_out, moved_from)
            for commit in batch
            for path, added, deleted, left_out, _, moved_from in commit.changes
        ]
        await _insert_rows(connection, changes, changed)

    async def _add_aliases(self, connection: AsyncConnection, signatures: Sequence[Signature]) -> None:
        unmet = [signature for signature in dict.fromkeys(signatures) if signature not in self._alias_ids]
        for chunk in in_chunks(unmet):
            await _insert_rows(connection, aliases, chunk)
            known = select(aliases.c.name, aliases.c.email, aliases.c.id)
            rows = await connection.execute(known.where(aliases.c.email.in_({who.email for who in chunk})))
            self._alias_ids |= {Signature(name, email): alias_id for name, email, alias_id in rows}

    async def _add_files(self, connection: AsyncConnection, labels: Mapping[str, FileLabel]) -> None:
        for paths in in_chunks(sorted(labels)):
            await _insert_rows(connection, files, [(self._repository_id, path, *labels[path]) for path in paths])
            self._file_ids |= await self._ids(connection, files.c.path, paths)

    async def _add_commits(self, connection: AsyncConnection, batch: Sequence[NewCommit]) -> dict[str, int]:
        rows = [
            (
                *(self._repository_id, commit.sha, self._alias_ids[commit.author]),
                *(int(commit.authored_at.timestamp()), int(commit.landing.at.timestamp())),
                *(*commit.verdict, commit.subject, commit.body, commit.landing.merged_by),
            )
            for commit in batch
        ]
        await _insert_rows(connection, commits, rows)
        return await self._ids(connection, commits.c.sha, [commit.sha for commit in batch])

    async def _ids(self, connection: AsyncConnection, key: ColumnClause[str], values: Sequence[str]) -> dict[str, int]:
        assert key.table is not None
        columns = key.table.c
        query = select(key, columns.id).where(columns.repository_id == self._repository_id, key.in_(values))
        return dict((await connection.execute(query)).all())


async def _insert_rows(connection: AsyncConnection, table: Table, rows: Sequence[tuple[object, ...]]) -> None:
    """Values for the leading columns, the id aside. They go straight to the driver, as there are very many."""
    if rows:
        columns = [column.name for column in table.c if column.name != "id"][: len(rows[0])]
        statement = insert_new(connection, table).inline().compile(dialect=connection.dialect, column_keys=columns)
        await connection.exec_driver_sql(str(statement), list(rows))
