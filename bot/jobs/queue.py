"""A pydocket queue with its worker, in Redis or embedded in this process."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from datetime import timedelta
from functools import wraps

from docket import Docket, Worker
from redis import RedisError

from bot.errors import CommitcardError

Job = Callable[..., Awaitable[None]]

logger = logging.getLogger(__name__)

# How long a dead worker keeps its job. A live one renews its claim.
_REDELIVERY = timedelta(seconds=20)


class Queue:
    def __init__(self, docket: Docket, after_job: Callable[[], None] | None) -> None:
        self._after_job = after_job
        self._docket = docket
        self._running: set[asyncio.Future[None]] = set()

    async def add(self, job: Job, *ids: int | str) -> None:
        """Does nothing if the same job is waiting or running, or if Redis is down: SQL still says that it is due."""
        try:
            await self._docket.add(job.__name__, key=":".join(map(str, (job.__name__, *ids))))(*ids)
        except (RedisError, OSError) as failure:
            logger.warning("The queue did not answer: %s", failure)

    def register(self, job: Job) -> None:
        @wraps(job)
        async def run(*ids: int | str) -> None:
            work = asyncio.ensure_future(job(*ids))
            self._running.add(work)
            work.add_done_callback(self._running.discard)
            try:
                await work
            except CommitcardError as failure:
                logger.warning("%s%s failed: %s", job.__name__, list(ids), failure)
            if self._after_job:
                self._after_job()

        self._docket.register(run)

    def interrupt(self) -> None:
        """Jobs resume where they stopped, so a shutdown need not wait for them."""
        for work in self._running:
            work.cancel()


@asynccontextmanager
async def open_queue(
    name: str, redis_url: str | None, jobs: Iterable[Job], concurrency: int, after_job: Callable[[], None] | None = None
) -> AsyncIterator[Queue]:
    url = redis_url or f"memory://{secrets.token_hex(4)}"
    async with Docket(name=f"commitcard-{name}", url=url, execution_ttl=timedelta(0)) as docket:
        queue = Queue(docket, after_job)
        for job in jobs:
            queue.register(job)
        async with Worker(docket, concurrency=concurrency, redelivery_timeout=_REDELIVERY) as worker:
            working = asyncio.create_task(worker.run_forever())
            try:
                yield queue
            finally:
                working.cancel()
                queue.interrupt()
                await asyncio.gather(working, return_exceptions=True)
