"""What an operator asks of an installation: whether the things that it depends on answer, and a backup."""

import asyncio
from collections.abc import Awaitable
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy.exc import SQLAlchemyError

from bot.errors import CommitcardError
from bot.services.github.gateway import Gateway
from bot.store.database import Database, current_revision

if TYPE_CHECKING:
    from redis.asyncio import Redis

    from bot.sources.github.client import GitHub

_PATIENCE_SECONDS = 3


class Health:
    def __init__(self, database: Database, redis: "Redis | None", gateway: Gateway) -> None:
        self._gateway = gateway
        self._database = database
        self._redis = redis

    @property
    def database_place(self) -> str:
        return self._database.place

    @property
    def github(self) -> "GitHub":
        return self._gateway.client

    async def back_up(self, target: Path) -> None:
        await self._database.back_up(target)

    async def dependencies(self) -> dict[str, bool]:
        asked = {"database": self._read()} | ({"redis": self._redis.ping()} if self._redis else {})
        return dict(zip(asked, await asyncio.gather(*map(_answers, asked.values())), strict=True))

    async def _read(self) -> None:
        async with self._database.reading() as connection:
            await current_revision(connection)


async def _answers(question: Awaitable[object]) -> bool:
    from redis import RedisError

    try:
        await asyncio.wait_for(question, _PATIENCE_SECONDS)
    except (CommitcardError, OSError, RedisError, SQLAlchemyError):
        return False
    return True
