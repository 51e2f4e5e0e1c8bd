"""Writes a sync's commits, a short transaction at a time. None of them counts until it is published."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Table, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.records import Change, FileLabel, Signature, Verdict
from bot.store.database import in_chunks, insert_new
from bot.store.tables import aliases, changes, co_authors, commits, files


class NewCommit(NamedTuple):
    sha: str
    author: Signature
    co_authors: Sequence[Signature]
    authored_at: datetime
    landed_at: datetime
    subject: str
    body: str
    verdict: Verdict
    changes: Sequence[Change]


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
        await _insert_plain(connection, co_authors, credit)
        changed = [
            (
                ids[commit.sha],
                self._file_ids[change.path],
                change.added,
                change.deleted,
                change.left_out,
                change.moved_from,
            )
            for commit in batch
            for change in commit.changes
        ]
        await _insert_plain(connection, changes, changed)

    async def _add_aliases(self, connection: AsyncConnection, signatures: Sequence[Signature]) -> None:
        unmet = [signature for signature in dict.fromkeys(signatures) if signature not in self._alias_ids]
        for chunk in in_chunks(unmet):
            await connection.execute(insert_new(connection, aliases), [signature._asdict() for signature in chunk])
            known = select(aliases.c.id, aliases.c.name, aliases.c.email)
            for alias_id, *signature in await connection.execute(
                known.where(aliases.c.email.in_({s.email for s in chunk}))
            ):
                self._alias_ids[Signature(*signature)] = alias_id

    async def _add_files(self, connection: AsyncConnection, labels: Mapping[str, FileLabel]) -> None:
        for paths in in_chunks(sorted(labels)):
            rows = [{"repository_id": self._repository_id, "path": path, **labels[path]._asdict()} for path in paths]
            await connection.execute(insert_new(connection, files), rows)
            known = select(files.c.path, files.c.id).where(files.c.repository_id == self._repository_id)
            self._file_ids.update((await connection.execute(known.where(files.c.path.in_(paths)))).tuples().all())

    async def _add_commits(self, connection: AsyncConnection, batch: Sequence[NewCommit]) -> dict[str, int]:
        rows = [
            {
                "repository_id": self._repository_id,
                "sha": commit.sha,
                "author_id": self._alias_ids[commit.author],
                "authored_at": commit.authored_at,
                "landed_at": commit.landed_at,
                "kind": commit.verdict.kind,
                "kind_reason": commit.verdict.reason,
                "subject": commit.subject,
                "body": commit.body,
            }
            for commit in batch
        ]
        await connection.execute(insert(commits), rows)
        added = select(commits.c.sha, commits.c.id).where(commits.c.repository_id == self._repository_id)
        found = await connection.execute(added.where(commits.c.sha.in_([commit.sha for commit in batch])))
        return dict(found.tuples().all())


async def _insert_plain(connection: AsyncConnection, table: Table, rows: Collection[tuple[object, ...]]) -> None:
    """Rows in column order go straight to the driver: there are many, and they need no conversion."""
    if rows:
        statement = insert_new(connection, table).compile(dialect=connection.dialect)
        await connection.exec_driver_sql(str(statement), list(rows))
