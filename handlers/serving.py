"""`serve`: the Slack app and the background jobs, in one process. `worker`: the jobs alone."""

import asyncio
import logging
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from bot.errors import CommitcardError
from bot.jobs.scheduler import Scheduler
from bot.services.assembly import Services
from config.manifest import EVENTS_PATH
from handlers.doors import open_doors
from handlers.logs import start_logging
from handlers.slack.conversing import Conversing
from handlers.slack.desk import Desk
from handlers.slack.listeners import build_app
from handlers.slack.workspace import open_workspace
from handlers.web.health import Probes

logger = logging.getLogger(__name__)


async def serve(services: Services, *, answering: bool = True) -> None:
    start_logging(services.settings)
    # While a thread computes, the event loop waits this long after each system call. The default is 5 ms.
    sys.setswitchinterval(0.001)
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    async with running_bot(services, answering=answering):
        await stopping.wait()
        logger.info("Stopping")


@asynccontextmanager
async def running_bot(services: Services, *, answering: bool = True) -> AsyncIterator[str | None]:
    """Yields the address of the HTTP listener, if there is one. A worker posts to Slack but is not `answering`."""
    settings = services.settings
    if answering and settings.slack_bot_token and not (settings.slack_app_token or settings.slack_signing_secret):
        raise CommitcardError("Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP mode.")
    async with AsyncExitStack() as stack:
        client, installation, members, outbox, poster = await stack.enter_async_context(open_workspace(services))
        desk = Desk(services, members, outbox, poster)
        app = build_app(settings, client, installation, desk, Conversing(services, client, members, outbox))
        probes = Probes(services)
        address = await stack.enter_async_context(open_doors(services, probes, app if answering else None))
        await stack.enter_async_context(Scheduler(services, desk.promises.keep, poster).running())
        way = "in Socket Mode" if settings.slack_app_token else f"at {address}{EVENTS_PATH}"
        role = f"Answering {settings.command} {way}" if answering else "Working"
        logger.info("%s for %s", role, installation.team_name)
        with probes.ready():
            yield address
