"""Queue whatever SQL says is due. The queues only spread the work, so losing them loses nothing."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple

from bot.errors import DiskFull
from bot.jobs.queue import Job, Queue, open_queue
from bot.priorities import Priority
from bot.services.container import Services
from bot.services.digests.delivery import Poster
from bot.services.links import Roster
from bot.services.pending_replies import ReplySender
from bot.services.questions.claims import Claim
from bot.services.sync.classify import truncation_notice
from bot.sources.github.limits import sparing
from bot.store.backend import DatabaseDown

logger = logging.getLogger(__name__)

_TICK_SECONDS = 3
_THREADS = 32
# Each job that ends wakes the tick, so a short queue stays full, and a refresh that is asked for joins it early.
_REFRESHES_QUEUED = 12


class _Queues(NamedTuple):
    routine: Queue
    prompt: Queue
    lookups: Queue
    digests: Queue
    llm: Queue
    search: Queue


class Scheduler:
    def __init__(
        self,
        services: Services,
        send_reply: ReplySender,
        resume: Callable[[Claim], Awaitable[None]],
        poster: Poster,
        roster: Roster | None = None,
    ) -> None:
        self._roster = roster
        self._services = services
        self._send_reply = send_reply
        self._resume = resume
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
            open_queue("routine", url, {Job.REFRESH: self.refresh, Job.POLL: self.poll}, 2, self._woken.set) as routine,
            open_queue("prompt", url, {Job.DELIVER: self.deliver, Job.ANSWER: self.answer}, 4) as prompt,
            open_queue("look-ups", url, {Job.LOOKUP: self.lookup}, 3, self._woken.set) as lookups,
            open_queue(
                "digests", url, {Job.POST_DIGESTS: self.post_digests, Job.SYNC_TEAMS: self.sync_teams}, 4
            ) as digests,
            open_queue("model", url, {Job.REWRITE: self.rewrite}, 1, self._woken.set) as llm,
            open_queue("search", url, {Job.INDEX: self._services.search.build_in_background}, 1) as search,
        ):
            tick = partial(self._tick, _Queues(routine, prompt, lookups, digests, llm, search))
            loops = [_repeat(tick, self._woken), _repeat(self._upkeep, asyncio.Event())]
            repeating = list(map(asyncio.create_task, loops))
            try:
                yield
            finally:
                for task in repeating:
                    task.cancel()
                await asyncio.gather(*repeating, return_exceptions=True)

    async def refresh(self, repository_id: int) -> None:
        await self._services.priorities.give_way(Priority.REFRESH)
        with self._services.priorities.running(Priority.REFRESH), sparing():
            synced = await self._services.repository_sync.refresh(repository_id)
        if synced.oversized:
            logger.warning("%s: %s", synced.repository.name, truncation_notice(synced.oversized))

    async def poll(self) -> None:
        with sparing():
            await self._services.poller.run()

    async def lookup(self, lookup_id: int) -> None:
        await self._services.lookup_runner.fetch(lookup_id)

    async def deliver(self) -> None:
        await self._services.pending_replies.deliver(self._send_reply)

    async def answer(self) -> None:
        """Answer the questions whose process died."""

        async def resume(claim: Claim) -> None:
            async with self._services.claims.renewing(claim):
                await self._resume(claim)

        await asyncio.gather(*map(resume, await self._services.claims.take_abandoned()))

    async def post_digests(self, channel: str) -> None:
        await self._services.digest_posts.deliver_to(channel, self._poster)

    async def sync_teams(self) -> None:
        await self._services.team_sync.run(self._roster)

    async def rewrite(self) -> None:
        if self._services.llm_worker:
            await self._services.llm_worker.work()

    async def _tick(self, queues: _Queues) -> None:
        if await self._services.pending_replies.any():
            await queues.prompt.add(Job.DELIVER)
        if await self._services.claims.any_abandoned():
            await queues.prompt.add(Job.ANSWER)
        for lookup_id in await self._services.lookups.due():
            await queues.lookups.add(Job.LOOKUP, lookup_id)
        due = await self._services.tracking.due()
        if due.poll:
            await queues.routine.add(Job.POLL)
        for repository_id in due.repositories[:_REFRESHES_QUEUED]:
            await queues.routine.add(Job.REFRESH, repository_id)
        if await self._services.team_sync.due():
            await queues.digests.add(Job.SYNC_TEAMS)
        await self._services.subscriptions.open_due()
        for channel in await self._services.digest_posts.due_channels():
            await queues.digests.add(Job.POST_DIGESTS, channel)
        if self._services.llm_worker and await self._services.llm_worker.due():
            await queues.llm.add(Job.REWRITE)
        if await self._services.search.is_due():
            await queues.search.add(Job.INDEX)

    async def _upkeep(self) -> None:
        """Do what is no job, since each process has its own cards in memory and each machine its own mirrors."""
        await self._services.profiles.rewarm(self._services.priorities)
        await self._services.mirrors.sweep()


async def _repeat(step: Callable[[], Awaitable[None]], woken: asyncio.Event) -> None:
    while True:
        woken.clear()
        try:
            await step()
        except DatabaseDown as outage:
            logger.warning("The database does not answer (%s); trying again", outage.cause)
        except DiskFull as problem:
            logger.warning("%s", problem)
        except Exception:
            logger.exception("Looking for due work failed; trying again")
        with suppress(TimeoutError):
            async with asyncio.timeout(_TICK_SECONDS):
                await woken.wait()
