"""`serve`: the Slack app and the background jobs, in one process."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import aiohttp

from bot.errors import CommitcardError
from bot.jobs.scheduler import Scheduler
from bot.services.assembly import Services
from config.manifest import EVENTS_PATH
from handlers.slack.api import identify, make_client
from handlers.slack.conversing import Conversing
from handlers.slack.desk import Desk
from handlers.slack.listeners import build_app
from handlers.slack.members import Members
from handlers.slack.outbox import Outbox
from handlers.slack.poster import SlackPoster
from handlers.slack.transport import events_route, socket_mode
from handlers.web.server import listening
from handlers.web.webhooks import webhook_route

logger = logging.getLogger(__name__)

_SLACK_TIMEOUT = aiohttp.ClientTimeout(total=30)


async def serve(services: Services) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("docket").setLevel(logging.WARNING)
    stopping = asyncio.Event()
    async with running_bot(services):
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
        await stopping.wait()
        logger.info("Stopping")


@asynccontextmanager
async def running_bot(services: Services) -> AsyncIterator[str | None]:
    """Yields the address of the HTTP listener, if there is one."""
    settings = services.settings
    async with AsyncExitStack() as stack:
        session = await stack.enter_async_context(aiohttp.ClientSession(timeout=_SLACK_TIMEOUT))
        client = make_client(settings, session)
        if not (settings.slack_app_token or settings.slack_signing_secret):
            raise CommitcardError("Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP mode.")
        installation = await identify(client)
        members, outbox = Members(client, installation, settings.admins, services.clock), Outbox(client, session)
        poster = SlackPoster(client, installation, members, outbox)
        desk = Desk(services, members, outbox, poster)
        app = build_app(settings, client, installation, desk, Conversing(services, client, members, outbox))
        routes = [] if settings.slack_app_token else [events_route(app)]
        if settings.github_webhook_secret:
            routes.append(webhook_route(services, settings.github_webhook_secret.get_secret_value()))
        address = await stack.enter_async_context(listening(settings.host, settings.port, routes)) if routes else None
        if settings.slack_app_token:
            await stack.enter_async_context(socket_mode(app, settings.slack_app_token.get_secret_value()))
        await stack.enter_async_context(Scheduler(services, desk.promises.keep, poster).running())
        way = "in Socket Mode" if settings.slack_app_token else f"at {address}{EVENTS_PATH}"
        logger.info("Answering %s for %s %s", settings.command, installation.team_name, way)
        yield address
