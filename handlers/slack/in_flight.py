"""Requests that were acknowledged and not yet answered. Slack will not send them again, so a stop waits for them."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncApp, AsyncBoltRequest
from slack_bolt.listener.async_listener_start_handler import AsyncListenerStartHandler

from bot import metrics

logger = logging.getLogger(__name__)

# Docker kills a process ten seconds after asking it to stop.
_GRACE_SECONDS = 7


class _InFlight(AsyncListenerStartHandler):
    def __init__(self) -> None:
        self.tasks: set[asyncio.Task[object]] = set()

    async def handle(self, request: AsyncBoltRequest, response: BoltResponse | None) -> None:
        """Bolt calls this first in the task that runs a listener."""
        task, started = asyncio.current_task(), time.monotonic()
        assert task
        self.tasks.add(task)
        task.add_done_callback(self.tasks.discard)
        task.add_done_callback(lambda _: metrics.reply_seconds.observe(time.monotonic() - started))


@asynccontextmanager
async def finishing_replies(app: AsyncApp) -> AsyncIterator[None]:
    app.listener_runner.listener_start_handler = in_flight = _InFlight()
    try:
        yield
    finally:
        if in_flight.tasks and (late := (await asyncio.wait(in_flight.tasks, timeout=_GRACE_SECONDS))[1]):
            logger.warning("Stopping with %d replies unsent", len(late))
            for task in late:
                task.cancel()
            await asyncio.wait(late)
