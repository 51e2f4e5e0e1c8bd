"""Queues whatever SQL says is due. The queues only spread the work, so losing them loses nothing."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from bot.jobs.queue import Queue, open_queue
from bot.services.assembly import Services
from bot.services.waiting import Courier

logger = logging.getLogger(__name__)

_TICK_SECONDS = 3


class Scheduler:
    def __init__(self, services: Services, courier: Courier) -> None:
        self._services = services
        self._courier = courier
        self._woken = services.work_is_due

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        redis_url = self._services.settings.redis_url
        url = redis_url.get_secret_value() if redis_url else None
        # Two queues, so that someone who is waiting never stands behind a hundred refreshes.
        async with (
            open_queue("routine", url, [self.refresh], concurrency=2) as routine,
            open_queue("prompt", url, [self.deliver], concurrency=4) as prompt,
        ):
            ticking = asyncio.create_task(self._tick_forever(routine, prompt))
            try:
                yield
            finally:
                ticking.cancel()
                await asyncio.gather(ticking, return_exceptions=True)

    async def refresh(self, repository_id: int) -> None:
        try:
            await self._services.syncer.sync(repository_id)
        finally:
            self._woken.set()

    async def deliver(self) -> None:
        await self._services.waiting.deliver(self._courier)

    async def _tick_forever(self, routine: Queue, prompt: Queue) -> None:
        while True:
            self._woken.clear()
            try:
                await self._tick(routine, prompt)
            except Exception:
                logger.exception("Looking for due work failed; trying again")
            with suppress(TimeoutError):
                async with asyncio.timeout(_TICK_SECONDS):
                    await self._woken.wait()

    async def _tick(self, routine: Queue, prompt: Queue) -> None:
        if await self._services.waiting.any():
            await prompt.add(self.deliver)
        for repository_id in await self._services.tracking.due():
            await routine.add(self.refresh, repository_id)
        # Not a job: each process warms the cards that it was asked for.
        await self._services.profiles.rewarm()
