"""The log of who changed tracking, teams or someone's record."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables.decisions import audit_log


class Entry(NamedTuple):
    at: datetime
    actor: str
    action: str
    """In the past tense. If there is an alias, its person's name follows: `hid`, `corrected a commit of`."""
    alias_id: int | None = None


async def record(connection: AsyncConnection, entry: Entry) -> None:
    await connection.execute(insert(audit_log).values(entry._asdict()))


async def latest_entries(connection: AsyncConnection, most: int | None) -> list[Entry]:
    newest_first = select(*(audit_log.c[name] for name in Entry._fields)).order_by(audit_log.c.id.desc()).limit(most)
    return [Entry(*row) for row in await connection.execute(newest_first)]
