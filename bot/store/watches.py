"""Tracked organisations and patterns."""

from typing import Any

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.records import Watch
from bot.store.database import insert_new, upsert
from bot.store.tables.github import exclusions, watches
from bot.store.tables.history import repositories


async def list_watches(connection: AsyncConnection) -> list[Watch]:
    return [Watch(*row) for row in await connection.execute(select(watches).order_by(watches.c.id))]


async def add_watch(connection: AsyncConnection, pattern: str) -> None:
    """One that is there already becomes due."""
    await upsert(connection, watches, [{"pattern": pattern, "attempted_at": None, "error": None}], key=("pattern",))


async def update_watch(connection: AsyncConnection, watch_id: int, **values: Any) -> None:
    await connection.execute(update(watches).where(watches.c.id == watch_id).values(**values))


async def remove_watch(connection: AsyncConnection, watch_id: int) -> None:
    await connection.execute(delete(watches).where(watches.c.id == watch_id))


async def brought_by_watches(connection: AsyncConnection) -> set[int]:
    """The repositories that nobody tracked by name."""
    return set(await connection.scalars(select(repositories.c.id).where(repositories.c.tracked, ~repositories.c.named)))


async def load_exclusions(connection: AsyncConnection) -> set[int]:
    return set(await connection.scalars(select(exclusions.c.github_id)))


async def exclude(connection: AsyncConnection, github_id: int) -> None:
    await connection.execute(insert_new(connection, exclusions).values(github_id=github_id))
