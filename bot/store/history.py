"""A repository's stored history as a sync sees it: what is there, and making a new state of it count."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.landing import Landing
from bot.records import FileLabel, Repository, Route, Verdict
from bot.store.appearances import recount_appearances
from bot.store.commits import BROUGHT_BY, load_changes
from bot.store.corrections import apply_corrections
from bot.store.database import in_chunks, revise
from bot.store.repositories import update_repository
from bot.store.tables.github import pull_requests
from bot.store.tables.history import commits, files, repositories


class Checkpoint(NamedTuple):
    """Where the last finished sync left a repository."""

    head: str | None
    kind_rules: int | None
    file_rules: str | None
    interrupted_since: bool


class StoredCommit(NamedTuple):
    id: int
    landing: Landing


class Description(NamedTuple):
    """All that a commit's kind is judged by."""

    id: int
    subject: str
    body: str
    paths: list[str]
    pull_title: str | None
    pull_body: str | None
    labels: list[str]


async def load_checkpoint(connection: AsyncConnection, repository_id: int) -> Checkpoint:
    unpublished = select(commits.c.id).where(
        commits.c.repository_id == repository_id, commits.c.id > repositories.c.published_through
    )
    columns = (repositories.c.head, repositories.c.kind_rules, repositories.c.file_rules, unpublished.exists())
    return Checkpoint(*(await connection.execute(select(*columns).where(repositories.c.id == repository_id))).one())


async def load_stored(
    connection: AsyncConnection, repository_id: int, authors: Collection[int] | None = None
) -> dict[str, StoredCommit]:
    """Published or not."""
    query = select(commits.c.sha, commits.c.id, commits.c.landed_at, commits.c.merged_by)
    query = query.where(commits.c.repository_id == repository_id)
    rows = await connection.execute(query if authors is None else query.where(commits.c.author_id.in_(authors)))
    return {sha: StoredCommit(commit_id, Landing(*landing)) for sha, commit_id, *landing in rows}


async def load_paths(connection: AsyncConnection, repository_id: int) -> list[str]:
    return list(await connection.scalars(select(files.c.path).where(files.c.repository_id == repository_id)))


async def load_descriptions(connection: AsyncConnection, commit_ids: Sequence[int]) -> list[Description]:
    changes = await load_changes(connection, commit_ids)
    pull = (pull_requests.c.title, pull_requests.c.body, pull_requests.c.labels)
    query = select(commits.c.id, commits.c.subject, commits.c.body, *pull).outerjoin(pull_requests, BROUGHT_BY)
    rows = await connection.execute(query.where(commits.c.id.in_(commit_ids)))
    return [
        Description(key, subject, body, [change.path for change in changes[key]], title, pull_body, labels or [])
        for key, subject, body, title, pull_body, labels in rows
    ]


async def save_verdicts(connection: AsyncConnection, verdicts: Mapping[int, Verdict]) -> None:
    if rows := [{"commit": key, "kind": kind, "kind_reason": reason} for key, (kind, reason) in verdicts.items()]:
        await connection.execute(update(commits).where(commits.c.id == bindparam("commit")), rows)


async def save_labels(connection: AsyncConnection, repository_id: int, labels: Mapping[str, FileLabel]) -> None:
    if rows := [{"file": path, **label._asdict()} for path, label in labels.items()]:
        matching = update(files).where(files.c.repository_id == repository_id, files.c.path == bindparam("file"))
        await connection.execute(matching, rows)


async def publish(
    connection: AsyncConnection, repository_id: int, gone: Collection[int], relanded: Mapping[int, Landing]
) -> int:
    """Makes the staged commits count and drops those that history lost. Returns the new number of commits."""
    for chunk in in_chunks(list(gone)):
        await connection.execute(delete(commits).where(commits.c.id.in_(chunk)))
    if rows := [{"commit": key, "landed_at": at, "merged_by": merge} for key, (at, merge) in relanded.items()]:
        await connection.execute(update(commits).where(commits.c.id == bindparam("commit")), rows)
    totals = select(func.count(), func.max(commits.c.id)).where(commits.c.repository_id == repository_id)
    count, last_id = (await connection.execute(totals)).one()
    await update_repository(connection, repository_id, commits=count, published_through=last_id or 0)
    await recount_appearances(connection, repository_id)
    await apply_corrections(connection)
    return count


async def start_tracking(connection: AsyncConnection, repository: Repository, *, named: bool = False) -> None:
    if named:
        await update_repository(connection, repository.id, named=True)
    if not repository.tracked:
        await revise(connection)
        await change_route(connection, repository, Route.GIT)
        await update_repository(connection, repository.id, tracked=True, attempted_at=None, error=None)


async def change_route(connection: AsyncConnection, repository: Repository, route: Route) -> None:
    """Commits from the API are less exact than git's, so they make way for them."""
    if repository.route == Route.API and route is Route.GIT:
        await connection.execute(delete(commits).where(commits.c.repository_id == repository.id))
        await publish(connection, repository.id, [], {})
        await update_repository(connection, repository.id, fetched_at=None)
    await update_repository(connection, repository.id, route=route)
