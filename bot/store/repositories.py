"""Tracked repositories and how fresh they are."""

from dataclasses import fields
from datetime import datetime
from typing import Any

from sqlalchemy import delete, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.records import Repository
from bot.store.database import insert_new
from bot.store.tables.history import repositories
from bot.store.visibility import visible

_SELECT = select(*(repositories.c[field.name] for field in fields(Repository))).order_by(repositories.c.id)


async def list_repositories(connection: AsyncConnection, audience: Audience) -> list[Repository]:
    """In the order in which they were tracked."""
    return [Repository(*row) for row in await connection.execute(_SELECT.where(visible(audience)))]


async def find_repository(connection: AsyncConnection, audience: Audience, key: str | int) -> Repository | None:
    """By id, or by name in any letter case."""
    matches = repositories.c.id == key if isinstance(key, int) else repositories.c.lower_name == key.lower()
    row = (await connection.execute(_SELECT.where(visible(audience), matches))).first()
    return Repository(*row) if row else None


async def add_repository(connection: AsyncConnection, name: str, **values: Any) -> bool:
    """Whether the name was new."""
    statement = insert_new(connection, repositories).values(name=name, lower_name=name.lower(), **values)
    return await connection.scalar(statement.returning(repositories.c.id)) is not None


async def update_repository(connection: AsyncConnection, repository_id: int, **values: Any) -> None:
    await connection.execute(update(repositories).where(repositories.c.id == repository_id).values(**values))


async def request_refresh(connection: AsyncConnection, repository_id: int) -> None:
    await update_repository(connection, repository_id, requests=repositories.c.requests + 1)


async def remove_repository(connection: AsyncConnection, repository_id: int) -> None:
    await connection.execute(delete(repositories).where(repositories.c.id == repository_id))


async def due_repositories(connection: AsyncConnection, stale_before: datetime) -> list[int]:
    attempted_at = repositories.c.attempted_at
    is_due = or_(
        attempted_at.is_(None), attempted_at <= stale_before, repositories.c.requests > repositories.c.requests_served
    )
    return list(await connection.scalars(select(repositories.c.id).where(is_due).order_by(repositories.c.id)))
