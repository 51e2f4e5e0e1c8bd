"""Counts over more history than is worth loading."""

from collections.abc import Collection
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.records import Kind
from bot.store.spans import Between, within
from bot.store.tables.history import commits, repositories
from bot.store.visibility import counted


async def authors_before(
    connection: AsyncConnection, audience: Audience, repository_ids: Collection[int], moment: datetime
) -> set[int]:
    query = select(commits.c.author_id).distinct().join_from(commits, repositories)
    earlier = (counted(audience), commits.c.repository_id.in_(repository_ids), commits.c.landed_at < moment)
    return set(await connection.scalars(query.where(*earlier)))


async def count_commits(
    connection: AsyncConnection, audience: Audience, repository_ids: Collection[int], between: Between
) -> dict[tuple[int, Kind], int]:
    """By author's alias and kind."""
    query = (
        select(commits.c.author_id, commits.c.kind, func.count())
        .join_from(commits, repositories)
        .where(counted(audience), commits.c.repository_id.in_(repository_ids))
        .where(*within(commits.c.landed_at, between))
        .group_by(commits.c.author_id, commits.c.kind)
    )
    return {(author, Kind(kind)): count for author, kind, count in await connection.execute(query)}
