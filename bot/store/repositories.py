"""Tracked repositories and how fresh they are."""

from dataclasses import fields
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, and_, delete, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.records import Repository
from bot.store.database import insert_new
from bot.store.model_answers import forget_answers
from bot.store.tables.history import repositories
from bot.store.visibility import visible

_SELECT = select(*(repositories.c[field.name] for field in fields(Repository))).order_by(repositories.c.id)


async def list_repositories(connection: AsyncConnection, audience: Audience) -> list[Repository]:
    """In the order in which they were tracked."""
    return await _where(connection, visible(audience))


async def find_repository(connection: AsyncConnection, key: str | int) -> Repository | None:
    """By id, or by name in any letter case. For syncing, which serves no audience."""
    matches = repositories.c.id == key if isinstance(key, int) else repositories.c.lower_name == key.lower()
    return next(iter(await _where(connection, matches)), None)


async def find_by_github_id(connection: AsyncConnection, github_id: int) -> Repository | None:
    return next(iter(await _where(connection, repositories.c.github_id == github_id)), None)


async def all_repository_ids(connection: AsyncConnection) -> set[int]:
    return set(await connection.scalars(select(repositories.c.id)))


async def found_repositories(connection: AsyncConnection) -> list[Repository]:
    """Those that only a look-up brought."""
    return await _where(connection, ~repositories.c.tracked)


async def unchecked_finds(connection: AsyncConnection, before: datetime) -> list[Repository]:
    long_ago = (
        or_(column.is_(None), column <= before)
        for column in (repositories.c.attempted_at, repositories.c.github_checked_at)
    )
    return await _where(connection, and_(~repositories.c.tracked, repositories.c.public, *long_ago))


async def _where(connection: AsyncConnection, condition: ColumnElement[bool]) -> list[Repository]:
    return [Repository(*row) for row in await connection.execute(_SELECT.where(condition))]


async def add_repository(connection: AsyncConnection, name: str, **values: Any) -> bool:
    """Whether the name was new."""
    statement = insert_new(connection, repositories).values(name=name, lower_name=name.lower(), **values)
    return await connection.scalar(statement.returning(repositories.c.id)) is not None


async def update_repository(connection: AsyncConnection, repository_id: int, **values: Any) -> None:
    await connection.execute(update(repositories).where(repositories.c.id == repository_id).values(**values))


async def request_refresh(connection: AsyncConnection, repository_id: int) -> None:
    await update_repository(connection, repository_id, requests=repositories.c.requests + 1)


async def remove_repository(connection: AsyncConnection, repository_id: int) -> None:
    await forget_answers(connection, repository_id=repository_id)
    await connection.execute(delete(repositories).where(repositories.c.id == repository_id))


async def due_repositories(connection: AsyncConnection, stale_before: datetime) -> list[Repository]:
    attempted_at = repositories.c.attempted_at
    is_due = or_(
        attempted_at.is_(None), attempted_at <= stale_before, repositories.c.requests > repositories.c.requests_served
    )
    return await _where(connection, and_(repositories.c.tracked, is_due))


async def rank_forks(connection: AsyncConnection) -> None:
    """A fork stands behind its upstream, also where that is a fork itself."""
    forks = select(repositories.c.github_id, repositories.c.upstream_id).where(repositories.c.upstream_id.is_not(None))
    upstream_of = dict((await connection.execute(forks)).all())
    for github_id, upstream in upstream_of.items():
        depth = 1
        while upstream in upstream_of and depth <= len(upstream_of):
            upstream, depth = upstream_of[upstream], depth + 1
        await connection.execute(
            update(repositories).where(repositories.c.github_id == github_id).values(fork_depth=depth)
        )
