"""Corrections of single commits. They are kept by hash, apart from the commits, and laid over them after each write."""

from typing import Any

from sqlalchemy import select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import upsert
from bot.store.tables.decisions import corrections
from bot.store.tables.history import commits

CORRECTED = "corrected by hand"


async def save_correction(connection: AsyncConnection, sha: str, **values: Any) -> None:
    await upsert(connection, corrections, [{"sha": sha, **values}])
    await apply_corrections(connection)


async def apply_corrections(connection: AsyncConnection) -> None:
    for column, also in (("kind", {"kind_reason": CORRECTED}), ("ai_marked", {})):
        corrected = select(corrections.c.sha).where(corrections.c[column].is_not(None))
        value = select(corrections.c[column]).where(corrections.c.sha == commits.c.sha).scalar_subquery()
        await connection.execute(update(commits).where(commits.c.sha.in_(corrected)).values({column: value, **also}))
