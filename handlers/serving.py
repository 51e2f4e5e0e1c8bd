"""`serve`: the Slack app and the background jobs, in one process. `worker`: the jobs alone."""

import asyncio
import logging
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp

from bot.errors import CommitcardError
from bot.jobs.scheduler import Scheduler
from bot.services.assembly import Services
from config.manifest import EVENTS_PATH
from handlers.doors import open_doors
from handlers.logs import start_logging
from handlers.slack.api import identify, make_client
from handlers.slack.conversing import Conversing
from handlers.slack.desk import Desk
from handlers.slack.listeners import build_app
from handlers.slack.members import Members
from handlers.slack.outbox import Outbox
from handlers.slack.poster import SlackPoster
from handlers.web.health import Probes

logger = logging.getLogger(__name__)

_SLACK_TIMEOUT = aiohttp.ClientTimeout(total=30)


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
    async with AsyncExitStack() as stack:
        session = await stack.enter_async_context(aiohttp.ClientSession(timeout=_SLACK_TIMEOUT))
        client = make_client(settings, session)
        if answering and not (settings.slack_app_token or settings.slack_signing_secret):
            raise CommitcardError("Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP mode.")
        installation = await identify(client)
        members, outbox = Members(client, installation, settings.admins, services.clock), Outbox(client, session)
        poster = SlackPoster(client, installation, members, outbox)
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
