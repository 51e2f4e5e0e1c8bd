"""A pydocket queue with its worker, in Redis or embedded in this process."""

import asyncio
import logging
import secrets
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from datetime import timedelta
from enum import StrEnum

from docket import Docket, Worker
from redis import RedisError

from bot import metrics
from bot.errors import CommitcardError

JobFunction = Callable[..., Awaitable[None]]

logger = logging.getLogger(__name__)

# How long a dead worker keeps its job. A live one renews its claim.
_REDELIVERY_TIMEOUT = timedelta(seconds=10)
_ADDING_SECONDS = 2
_CLOSING_SECONDS = 0.1
_SECONDS_WITHOUT_REDIS = 10


class Job(StrEnum):
    """A kind of background job. The values are metric labels and Redis keys, so they cannot change."""

    REFRESH = "refresh"
    POLL = "survey"
    LOOKUP = "look_up"
    DELIVER = "deliver"
    ANSWER = "answer"
    POST_DIGESTS = "post_digests"
    REWRITE = "rewrite"
    INDEX = "index"
    SYNC_TEAMS = "sync_teams"


class JobOutcome(StrEnum):
    DONE = "done"
    FAILED = "failed"
    """For a known reason."""
    BROKE = "broke"


class Queue:
    def __init__(self, docket: Docket, concurrency: int, after_job: Callable[[], None] | None) -> None:
        self._after_job = after_job
        self._docket = docket
        self._functions: dict[Job, JobFunction] = {}
        self._slots = asyncio.Semaphore(concurrency)
        self._running: dict[str, asyncio.Task[None]] = {}
        self._ask_again_at = 0.0
        self._interrupted = False

    async def add(self, job: Job, *ids: int | str) -> None:
        """Queue a job, unless the same one is waiting or running. While Redis is down, this process does the work."""
        if not await self._share(job, ids):
            self._start(job, ids)

    def register(self, job: Job, function: JobFunction) -> None:
        async def run(*ids: int | str) -> None:
            if not self._interrupted:
                await asyncio.wait([self._start(job, ids)])

        self._functions[job] = function
        self._docket.register(run, names=[job.value])

    async def interrupt(self) -> None:
        """Cancel the running jobs. Jobs resume where they stopped, so a shutdown need not wait for them."""
        self._interrupted = True
        for work in self._running.values():
            work.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    async def _share(self, job: Job, ids: tuple[int | str, ...]) -> bool:
        if time.monotonic() < self._ask_again_at:
            return False
        try:
            async with asyncio.timeout(_ADDING_SECONDS):
                await self._docket.add(job.value, key=_key(job, ids))(*ids)
        except (RedisError, OSError) as failure:
            logger.warning("The queue did not answer (%s), so jobs run in this process; check REDIS_URL", failure)
            self._ask_again_at = time.monotonic() + _SECONDS_WITHOUT_REDIS
            return False
        return True

    def _start(self, job: Job, ids: tuple[int | str, ...]) -> asyncio.Task[None]:
        if (key := _key(job, ids)) not in self._running:
            self._running[key] = asyncio.create_task(self._run(job, ids))
            self._running[key].add_done_callback(lambda _: self._running.pop(key))
        return self._running[key]

    async def _run(self, job: Job, ids: tuple[int | str, ...]) -> None:
        async with self._slots:
            started = time.monotonic()
            outcome = await _outcome_of(self._functions[job], job, ids)
        metrics.job_seconds.labels(job.value, outcome).observe(time.monotonic() - started)
        # A job that broke may be due still, and waking the scheduler would run it again without a pause.
        if self._after_job and outcome is not JobOutcome.BROKE:
            self._after_job()


def _key(job: Job, ids: tuple[int | str, ...]) -> str:
    return ":".join(map(str, (job.value, *ids)))


async def _outcome_of(function: JobFunction, job: Job, ids: tuple[int | str, ...]) -> JobOutcome:
    about = {"job": _key(job, ids)}
    try:
        await function(*ids)
    except CommitcardError as failure:
        logger.warning("%s failed: %s", about["job"], failure, extra=about)
        return JobOutcome.FAILED
    except Exception:
        logger.exception("%s broke", about["job"], extra=about)
        return JobOutcome.BROKE
    return JobOutcome.DONE


@asynccontextmanager
async def open_queue(
    name: str,
    redis_url: str | None,
    jobs: Mapping[Job, JobFunction],
    concurrency: int,
    after_job: Callable[[], None] | None = None,
) -> AsyncIterator[Queue]:
    url = redis_url or f"memory://{secrets.token_hex(4)}"
    async with Docket(name=f"commitcard-{name}", url=url, execution_ttl=timedelta(0)) as docket:
        queue = Queue(docket, concurrency, after_job)
        for job, function in jobs.items():
            queue.register(job, function)
        async with Worker(docket, concurrency=concurrency, redelivery_timeout=_REDELIVERY_TIMEOUT) as worker:
            working = asyncio.create_task(worker.run_forever())
            try:
                yield queue
            finally:
                working.cancel()
                await queue.interrupt()
                # The worker's clean-up waits for Redis with no timeout. Each cancellation gives up one such wait.
                while (await asyncio.wait([working], timeout=_CLOSING_SECONDS))[1]:
                    working.cancel()
