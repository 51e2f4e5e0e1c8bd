"""GitHub's rate limits, in SQL so that every worker and the terminal keep to one budget."""

import math
from datetime import datetime

from sqlalchemy import select, update

from bot.store.database import Database, insert_new
from bot.store.tables.github import pauses


class StoredPauses:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def paused_until(self, key: str) -> datetime | None:
        async with self._database.reading() as connection:
            until: datetime | None = await connection.scalar(select(pauses.c.until).where(pauses.c.key == key))
        return until

    async def pause(self, key: str, until: datetime) -> None:
        until = datetime.fromtimestamp(math.ceil(until.timestamp()), until.tzinfo)  # only whole seconds are stored
        async with self._database.writing() as connection:
            await connection.execute(insert_new(connection, pauses).values(key=key, until=until))
            await connection.execute(
                update(pauses).where(pauses.c.key == key, pauses.c.until < until).values(until=until)
            )
