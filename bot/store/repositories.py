"""Repositories, their sync state, and the patterns that track them."""

from collections.abc import Sequence
from dataclasses import fields
from datetime import datetime

from sqlalchemy import ColumnElement, Select, Update, and_, delete, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.records import Repository, TrackedPattern
from bot.store.database import insert_new, upsert
from bot.store.llm import forget_answers
from bot.store.restrictions import apply_restrictions
from bot.store.revisions import outdate_everything
from bot.store.tables import commits, exclusions, repositories, search_texts, tracked_patterns
from bot.store.visibility import visible

GONE_FROM_GITHUB = "GitHub no longer shows this repository; restore the token's access, or untrack it."
CHANGES_STALE = repositories.c.history_version > repositories.c.changes_version
_GITHUB_DETAILS = (
    *("name", "source", "web_url", "public", "github_id", "github_node"),
    *("upstream", "archived", "gone", "description"),
)
REPOSITORY = [repositories.c[field.name] for field in fields(Repository)]
_SELECT = select(*REPOSITORY).order_by(repositories.c.id)


async def list_repositories(connection: AsyncConnection, audience: Audience) -> list[Repository]:
    """List the repositories that an audience may see, in the order in which they were tracked."""
    return await _where(connection, visible(audience))


async def find_repository(connection: AsyncConnection, key: str | int) -> Repository | None:
    """Find a repository by id, or by name in any letter case. It is for syncing, which serves no audience."""
    matches = repositories.c.id == key if isinstance(key, int) else repositories.c.lower_name == key.lower()
    return next(iter(await _where(connection, matches)), None)


async def find_by_github_id(connection: AsyncConnection, github_id: int) -> Repository | None:
    return next(iter(await _where(connection, repositories.c.github_id == github_id)), None)


async def all_repository_ids(connection: AsyncConnection) -> set[int]:
    return set(await connection.scalars(select(repositories.c.id)))


async def lookup_only_repositories(connection: AsyncConnection) -> list[Repository]:
    """Return those that only a lookup brought."""
    return await _where(connection, ~repositories.c.tracked)


async def unchecked_lookup_repositories(connection: AsyncConnection, before: datetime) -> list[Repository]:
    long_ago = (
        or_(column.is_(None), column <= before)
        for column in (repositories.c.attempted_at, repositories.c.github_checked_at)
    )
    return await _where(connection, and_(~repositories.c.tracked, repositories.c.public, *long_ago))


async def _where(connection: AsyncConnection, condition: ColumnElement[bool]) -> list[Repository]:
    return [Repository(*row) for row in await connection.execute(_SELECT.where(condition))]


async def add_repository(
    connection: AsyncConnection, name: str, source: str, web_url: str | None = None, *, tracked: bool = False
) -> Repository:
    """Add a repository unless its name is taken, and return the one that has the name."""
    row = {"name": name, "lower_name": name.lower(), "source": source, "web_url": web_url, "tracked": tracked}
    await connection.execute(insert_new(connection, repositories).values(row))
    [added] = await _where(connection, repositories.c.lower_name == name.lower())
    await apply_restrictions(connection, added.id)
    return added


def _update(repository_id: int) -> Update:
    return update(repositories).where(repositories.c.id == repository_id)


async def mark_tracked(connection: AsyncConnection, repository_id: int) -> None:
    await connection.execute(_update(repository_id).values(tracked=True, attempted_at=None, error=None))


async def mark_named(connection: AsyncConnection, repository_id: int) -> None:
    """Record that someone tracked the repository by name, so that untracking a pattern leaves it."""
    await connection.execute(_update(repository_id).values(named=True))


async def mark_untracked(connection: AsyncConnection, repository_id: int) -> None:
    await connection.execute(_update(repository_id).values(tracked=False, named=False))


async def set_public(connection: AsyncConnection, repository_id: int, *, public: bool) -> None:
    await connection.execute(_update(repository_id).values(public=public))


async def move_repository(connection: AsyncConnection, repository_id: int, source: str, web_url: str | None) -> None:
    """Change the source, and forget what was known of the old one: above all, that it was public."""
    moved = _update(repository_id).values(source=source, web_url=web_url, public=False)
    await connection.execute(moved.values(github_id=None, github_node=None, github_error=None, gone=False))
    await outdate_everything(connection)


async def follow_branch(connection: AsyncConnection, repository_id: int, branch: str | None) -> None:
    await connection.execute(_update(repository_id).values(followed_branch=branch))


async def forget_search_texts(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> None:
    """Take the commits that meet the conditions out of the search index, because their text has changed."""
    changed = select(commits.c.id).where(*conditions)
    await connection.execute(delete(search_texts).where(search_texts.c.commit_id.in_(changed)))


async def mark_changes_stale(connection: AsyncConnection, repository_ids: Select[int] | Sequence[int]) -> None:
    stale = update(repositories).where(repositories.c.id.in_(repository_ids))
    await connection.execute(stale.values(history_version=repositories.c.history_version + 1))


async def record_push(connection: AsyncConnection, repository_id: int, pushed_at: str | None) -> None:
    """Record the latest push that a finished sync has read."""
    await connection.execute(_update(repository_id).values(github_pushed_at=pushed_at))


async def record_attempt(connection: AsyncConnection, repository_id: int, now: datetime) -> None:
    """Start the wait until the repository is due again."""
    await connection.execute(_update(repository_id).values(attempted_at=now))


async def record_fetch(connection: AsyncConnection, repository_id: int, now: datetime) -> None:
    """Record that the stored commits are current."""
    await connection.execute(_update(repository_id).values(fetched_at=now, error=None))


async def record_error(connection: AsyncConnection, repository_id: int, error: str) -> None:
    await connection.execute(_update(repository_id).values(error=error))


async def record_sync(connection: AsyncConnection, synced: Repository) -> None:
    """Record a finished sync: where the branch stood, when it was fetched and which requests that served."""
    tip = _update(synced.id).values(branch=synced.branch, head=synced.head, fetched_at=synced.fetched_at, error=None)
    await connection.execute(tip.values(attempted_at=synced.fetched_at, requests_served=synced.requests_served))


async def record_failed_sync(connection: AsyncConnection, repository: Repository, error: str, now: datetime) -> None:
    """Record a failure. It answers the requests made so far, so that they are not retried at once."""
    failed = _update(repository.id).values(error=error, attempted_at=now, requests_served=repository.requests)
    await connection.execute(failed)


async def record_github_error(connection: AsyncConnection, repository_id: int, error: str | None) -> None:
    await connection.execute(_update(repository_id).values(github_error=error))


async def record_github_check(connection: AsyncConnection, repository_id: int, now: datetime) -> None:
    await connection.execute(_update(repository_id).values(github_checked_at=now))


async def set_github_id(connection: AsyncConnection, repository_id: int, github_id: int) -> None:
    await connection.execute(_update(repository_id).values(github_id=github_id))


async def save_github_details(connection: AsyncConnection, repository: Repository, upstream_id: int | None) -> None:
    """Store what GitHub says of a repository. `upstream_id` is 0 for a fork whose upstream is unknown."""
    details = {name: getattr(repository, name) for name in _GITHUB_DETAILS}
    derived = {"lower_name": repository.name.lower(), "upstream_id": upstream_id, "fork_depth": 0}
    await connection.execute(_update(repository.id).values(details | derived))
    await _rank_forks(connection)
    await apply_restrictions(connection, repository.id)
    await outdate_everything(connection)


async def mark_gone(connection: AsyncConnection, repository: Repository, now: datetime) -> None:
    """Keep a repository that GitHub no longer shows for members only: it may only be lost to the token."""
    await record_failed_sync(connection, repository, GONE_FROM_GITHUB, now)
    if not repository.gone:
        await connection.execute(_update(repository.id).values(gone=True, public=False))
        await outdate_everything(connection)


async def free_name(connection: AsyncConnection, holder: Repository) -> None:
    """Give a repository a temporary name so that another can take its old one. Its next refresh renames it."""
    name = f"{holder.name}~{holder.id}"
    await connection.execute(_update(holder.id).values(name=name, lower_name=name.lower(), github_checked_at=None))
    await outdate_everything(connection)


async def request_refresh(connection: AsyncConnection, repository_id: int) -> None:
    await connection.execute(_update(repository_id).values(requests=repositories.c.requests + 1))


async def remove_repository(connection: AsyncConnection, repository_id: int) -> None:
    await forget_answers(connection, repository_id=repository_id)
    await connection.execute(delete(repositories).where(repositories.c.id == repository_id))


async def due_repositories(connection: AsyncConnection, stale_before: datetime) -> list[Repository]:
    """List the repositories that are due, the one that has waited longest first."""
    attempted_at = repositories.c.attempted_at
    is_due = or_(
        attempted_at.is_(None), attempted_at <= stale_before, repositories.c.requests > repositories.c.requests_served
    )
    longest_first = _SELECT.order_by(None).order_by(attempted_at.nulls_first(), repositories.c.id)
    return [Repository(*row) for row in await connection.execute(longest_first.where(repositories.c.tracked, is_due))]


async def _rank_forks(connection: AsyncConnection) -> None:
    """Set each fork's depth, so that it stands behind its upstream, also where that is a fork itself."""
    forks = select(repositories.c.github_id, repositories.c.upstream_id).where(repositories.c.upstream_id.is_not(None))
    upstream_of = dict((await connection.execute(forks)).all())
    for github_id, upstream in upstream_of.items():
        depth = 1
        while upstream in upstream_of and depth <= len(upstream_of):
            upstream, depth = upstream_of[upstream], depth + 1
        await connection.execute(
            update(repositories).where(repositories.c.github_id == github_id).values(fork_depth=depth)
        )


async def list_patterns(connection: AsyncConnection) -> list[TrackedPattern]:
    return [
        TrackedPattern(*row)
        for row in await connection.execute(select(tracked_patterns).order_by(tracked_patterns.c.id))
    ]


async def add_pattern(connection: AsyncConnection, pattern: str) -> None:
    """Track a pattern. One that is there already becomes due."""
    await upsert(
        connection, tracked_patterns, [{"pattern": pattern, "attempted_at": None, "error": None}], key=("pattern",)
    )


async def record_listing(connection: AsyncConnection, pattern_id: int, now: datetime, error: str | None) -> None:
    listed = update(tracked_patterns).where(tracked_patterns.c.id == pattern_id)
    await connection.execute(listed.values(attempted_at=now, error=error))


async def request_listing(connection: AsyncConnection, pattern_id: int) -> None:
    await connection.execute(update(tracked_patterns).filter_by(id=pattern_id).values(attempted_at=None))


async def remove_pattern(connection: AsyncConnection, pattern_id: int) -> None:
    await connection.execute(delete(tracked_patterns).where(tracked_patterns.c.id == pattern_id))


async def tracked_only_by_pattern(connection: AsyncConnection) -> set[int]:
    """Return the repositories that nobody tracked by name."""
    return set(await connection.scalars(select(repositories.c.id).where(repositories.c.tracked, ~repositories.c.named)))


async def load_exclusions(connection: AsyncConnection) -> set[int]:
    return set(await connection.scalars(select(exclusions.c.github_id)))


async def exclude(connection: AsyncConnection, github_id: int) -> None:
    await connection.execute(insert_new(connection, exclusions).values(github_id=github_id))
