"""A repository's stored history as a sync sees it: what is there, and making a new state of it count."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, insert, literal, select, union_all, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.records import FileLabel, Verdict
from bot.store.commits import load_changes
from bot.store.database import in_chunks
from bot.store.repositories import update_repository
from bot.store.tables.history import appearances, co_authors, commits, files, repositories


class Checkpoint(NamedTuple):
    """Where the last finished sync left a repository."""

    head: str | None
    kind_rules: int | None
    file_rules: str | None
    interrupted_since: bool


class StoredCommit(NamedTuple):
    id: int
    landed_at: datetime


class Description(NamedTuple):
    """All that a commit's kind is judged by."""

    id: int
    message: str
    paths: list[str]


async def load_checkpoint(connection: AsyncConnection, repository_id: int) -> Checkpoint:
    unpublished = select(commits.c.id).where(
        commits.c.repository_id == repository_id, commits.c.id > repositories.c.published_through
    )
    columns = (repositories.c.head, repositories.c.kind_rules, repositories.c.file_rules, unpublished.exists())
    return Checkpoint(*(await connection.execute(select(*columns).where(repositories.c.id == repository_id))).one())


async def load_stored(connection: AsyncConnection, repository_id: int) -> dict[str, StoredCommit]:
    """Published or not."""
    query = select(commits.c.sha, commits.c.id, commits.c.landed_at).where(commits.c.repository_id == repository_id)
    return {sha: StoredCommit(*stored) for sha, *stored in await connection.execute(query)}


async def load_paths(connection: AsyncConnection, repository_id: int) -> list[str]:
    return list(await connection.scalars(select(files.c.path).where(files.c.repository_id == repository_id)))


async def load_descriptions(connection: AsyncConnection, commit_ids: Sequence[int]) -> list[Description]:
    changes = await load_changes(connection, commit_ids)
    rows = await connection.execute(
        select(commits.c.id, commits.c.subject, commits.c.body).where(commits.c.id.in_(commit_ids))
    )
    return [Description(key, f"{subject}\n\n{body}", [c.path for c in changes[key]]) for key, subject, body in rows]


async def save_verdicts(connection: AsyncConnection, verdicts: Mapping[int, Verdict]) -> None:
    if rows := [{"commit": key, "kind": kind, "kind_reason": reason} for key, (kind, reason) in verdicts.items()]:
        await connection.execute(update(commits).where(commits.c.id == bindparam("commit")), rows)


async def save_labels(connection: AsyncConnection, repository_id: int, labels: Mapping[str, FileLabel]) -> None:
    if rows := [{"file": path, **label._asdict()} for path, label in labels.items()]:
        matching = update(files).where(files.c.repository_id == repository_id, files.c.path == bindparam("file"))
        await connection.execute(matching, rows)


async def publish(
    connection: AsyncConnection, repository_id: int, gone: Collection[int], relanded: Mapping[int, datetime]
) -> int:
    """Makes the staged commits count and drops those that history lost. Returns the new number of commits."""
    for chunk in in_chunks(list(gone)):
        await connection.execute(delete(commits).where(commits.c.id.in_(chunk)))
    if rows := [{"commit": key, "landed_at": moment} for key, moment in relanded.items()]:
        await connection.execute(update(commits).where(commits.c.id == bindparam("commit")), rows)
    totals = select(func.count(), func.max(commits.c.id)).where(commits.c.repository_id == repository_id)
    count, last_id = (await connection.execute(totals)).one()
    await update_repository(connection, repository_id, commits=count, published_through=last_id or 0)
    await _recount_appearances(connection, repository_id)
    return count


async def _recount_appearances(connection: AsyncConnection, repository_id: int) -> None:
    here = commits.c.repository_id == repository_id
    uses = union_all(
        select(commits.c.author_id.label("alias_id"), literal(1).label("authored"), commits.c.landed_at).where(here),
        select(co_authors.c.alias_id, literal(0), commits.c.landed_at).join_from(commits, co_authors).where(here),
    ).subquery()
    authored = func.sum(uses.c.authored)
    totals = select(
        literal(repository_id), uses.c.alias_id, authored, func.count() - authored, func.max(uses.c.landed_at)
    )
    await connection.execute(delete(appearances).where(appearances.c.repository_id == repository_id))
    await connection.execute(insert(appearances).from_select(appearances.c.keys(), totals.group_by(uses.c.alias_id)))
