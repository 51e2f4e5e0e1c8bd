"""Queues whatever SQL says is due. The queues only spread the work, so losing them loses nothing."""

import asyncio
import logging
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import NamedTuple

from bot.jobs.queue import Queue, open_queue
from bot.services.assembly import Services
from bot.services.digests.poster import Poster
from bot.services.sync.limits import cut_notice
from bot.services.waiting import Courier
from bot.store.backend import DatabaseDown

logger = logging.getLogger(__name__)

_TICK_SECONDS = 3
_THREADS = 32


class _Queues(NamedTuple):
    routine: Queue
    prompt: Queue
    look_ups: Queue
    digests: Queue
    model: Queue


class Scheduler:
    def __init__(self, services: Services, courier: Courier, poster: Poster) -> None:
        self._services = services
        self._courier = courier
        self._poster = poster
        self._woken = services.work_is_due

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        redis_url = self._services.settings.redis_url
        url = redis_url.get_secret_value() if redis_url else None
        # Each embedded queue waits in a thread. On a small machine they would take all that asyncio gives by default.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(_THREADS))
        # Several queues, so that someone who is waiting never stands behind a hundred refreshes.
        async with (
            open_queue("routine", url, [self.refresh, self.survey], 2, self._woken.set) as routine,
            open_queue("prompt", url, [self.deliver], 4) as prompt,
            open_queue("look-ups", url, [self.look_up], 3, self._woken.set) as look_ups,
            open_queue("digests", url, [self.post_digests], 4) as digests,
            open_queue("model", url, [self.rewrite], 1, self._woken.set) as model,
        ):
            ticking = asyncio.create_task(self._tick_forever(_Queues(routine, prompt, look_ups, digests, model)))
            try:
                yield
            finally:
                ticking.cancel()
                await asyncio.gather(ticking, return_exceptions=True)

    async def refresh(self, repository_id: int) -> None:
        synced = await self._services.refresher.refresh(repository_id)
        if synced.oversized:
            logger.warning("%s: %s", synced.repository.name, cut_notice(synced.oversized))

    async def survey(self) -> None:
        await self._services.survey.run()

    async def look_up(self, look_up_id: int) -> None:
        await self._services.fetcher.fetch(look_up_id)

    async def deliver(self) -> None:
        await self._services.waiting.deliver(self._courier)

    async def post_digests(self, channel: str) -> None:
        await self._services.digest_posts.deliver_to(channel, self._poster)

    async def rewrite(self) -> None:
        if self._services.rewriter:
            await self._services.rewriter.work()

    async def _tick_forever(self, queues: _Queues) -> None:
        while True:
            self._woken.clear()
            try:
                await self._tick(queues)
            except DatabaseDown as outage:
                logger.warning("The database does not answer (%s); trying again", outage.cause)
            except Exception:
                logger.exception("Looking for due work failed; trying again")
            with suppress(TimeoutError):
                async with asyncio.timeout(_TICK_SECONDS):
                    await self._woken.wait()

    async def _tick(self, queues: _Queues) -> None:
        if await self._services.waiting.any():
            await queues.prompt.add(self.deliver)
        for look_up_id in await self._services.look_ups.due():
            await queues.look_ups.add(self.look_up, look_up_id)
        due = await self._services.tracking.due()
        if due.survey:
            await queues.routine.add(self.survey)
        for repository_id in due.repositories:
            await queues.routine.add(self.refresh, repository_id)
        await self._services.subscriptions.open_due()
        for channel in await self._services.digest_posts.due_channels():
            await queues.digests.add(self.post_digests, channel)
        if self._services.rewriter and await self._services.rewriter.due():
            await queues.model.add(self.rewrite)
        # Not a job: each process warms the cards that it was asked for.
        await self._services.profiles.rewarm()
        await self._services.sweep_mirrors()
