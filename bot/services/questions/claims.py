"""See that each message is answered once: by one process, or by another if that one dies."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from cachetools import FIFOCache

from bot.clock import Clock
from bot.errors import StoreUnavailable
from bot.store import conversations as store
from bot.store.conversations import Claim as Claim
from bot.store.database import Database

_RENEWAL_SECONDS = 5
_ABANDONED_AFTER = timedelta(seconds=15)
# The question itself may be what kills the process.
_MAX_ATTEMPTS = 3
# Slack redelivers for up to a day.
_KEPT_FOR = timedelta(days=3)
_KEPT_IN_MEMORY = 1000


class Claims:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock
        self._unstored: FIFOCache[str, Claim] = FIFOCache(_KEPT_IN_MEMORY)

    async def take(self, key: str, ticket: str) -> Claim | None:
        """Claim a message, unless it has been claimed. If that cannot be stored, only this process knows of it."""
        claim, now = Claim(key, ticket, attempt=1), self._clock()
        if key in self._unstored:
            return None
        try:
            async with self._database.writing() as connection:
                await store.delete_claims(connection, before=now - _KEPT_FOR)
                return claim if await store.add_claim(connection, claim, now) else None
        except StoreUnavailable:
            self._unstored[key] = claim
            return claim

    async def any_abandoned(self) -> bool:
        async with self._database.reading() as connection:
            return bool(await store.load_abandoned(connection, self._clock() - _ABANDONED_AFTER, _MAX_ATTEMPTS))

    async def take_abandoned(self) -> list[Claim]:
        """Take over the claims that are neither finished nor being renewed."""
        async with self._database.writing() as connection:
            abandoned = await store.load_abandoned(connection, self._clock() - _ABANDONED_AFTER, _MAX_ATTEMPTS)
            return [await store.take_over(connection, claim, self._clock()) for claim in abandoned]

    @asynccontextmanager
    async def renewing(self, claim: Claim) -> AsyncIterator[None]:
        async def keep_renewing() -> None:
            while True:
                await asyncio.sleep(_RENEWAL_SECONDS)
                await self.renew(claim)

        renewals = asyncio.create_task(keep_renewing())
        try:
            yield
        finally:
            renewals.cancel()
            await asyncio.wait([renewals])

    async def renew(self, claim: Claim) -> bool:
        """Renew a claim. Returns False if another process has taken it over."""
        with suppress(StoreUnavailable):
            async with self._database.writing() as connection:
                return claim.key in self._unstored or await store.renew_claim(connection, claim, self._clock())
        return True

    async def finish(self, claim: Claim) -> None:
        with suppress(StoreUnavailable):
            async with self._database.writing() as connection:
                await store.finish_claim(connection, claim)

    async def release(self, claim: Claim) -> None:
        """Give up a message whose answer surely never left, so that a redelivery can try again."""
        self._unstored.pop(claim.key, None)
        with suppress(StoreUnavailable):
            async with self._database.writing() as connection:
                await store.release_claim(connection, claim)
