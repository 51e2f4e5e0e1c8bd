"""Run `serve` (the Slack app and the background jobs) or `worker` (the jobs alone)."""

import asyncio
import logging
import signal
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from aiohttp import web
from slack_bolt.async_app import AsyncApp

from bot.errors import CommitcardError
from bot.jobs.scheduler import Scheduler
from bot.services.container import Services
from config.manifest import EVENTS_PATH
from handlers.logs import start_logging
from handlers.slack.app import build_app, events_route, finishing_replies, socket_mode
from handlers.slack.dispatcher import SlackDispatcher
from handlers.slack.questions import QuestionHandler
from handlers.slack.workspace import open_workspace
from handlers.web import CannotListen, HealthRoutes, listening, webhook_route

logger = logging.getLogger(__name__)


async def serve(services: Services, *, answering: bool = True) -> None:
    start_logging(services.settings)
    # While a thread computes, the event loop waits this long after each system call. The default is 5 ms.
    sys.setswitchinterval(0.0002)
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    async with running_bot(services, answering=answering):
        await stopping.wait()
        logger.info("Stopping")


@asynccontextmanager
async def running_bot(services: Services, *, answering: bool = True) -> AsyncIterator[str | None]:
    """Run the bot, and yield its HTTP address if it has one. A worker posts to Slack but is not `answering`."""
    settings = services.settings
    if answering and settings.slack_bot_token and not (settings.slack_app_token or settings.slack_signing_secret):
        raise CommitcardError("Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP mode.")
    async with AsyncExitStack() as stack:
        workspace = await stack.enter_async_context(open_workspace(services))
        dispatcher = SlackDispatcher(services, workspace)
        questions = QuestionHandler(services, workspace, dispatcher)
        app = build_app(settings, workspace, dispatcher, questions)
        health = HealthRoutes(services)
        address = await stack.enter_async_context(_start_listeners(services, health, app if answering else None))
        scheduler = Scheduler(services, dispatcher.retry, questions.resume, workspace.poster, workspace.roster)
        await stack.enter_async_context(scheduler.running())
        way = "in Socket Mode" if settings.slack_app_token else f"at {address}{EVENTS_PATH}"
        role = f"Answering {settings.command} {way}" if answering else "Working"
        logger.info("%s for %s", role, workspace.installation.team_name)
        with health.ready():
            yield address


@asynccontextmanager
async def _start_listeners(services: Services, health: HealthRoutes, app: AsyncApp | None) -> AsyncIterator[str | None]:
    """Yield the listener's address. With no app, only health get in. Once closed, it finishes the replies it owes."""
    settings, routes = services.settings, _routes(services, app) if app else []
    async with AsyncExitStack() as stack:
        if app:
            await stack.enter_async_context(finishing_replies(app))
        try:
            address = await stack.enter_async_context(listening(settings.host, settings.port, routes + health.routes))
            logger.info("Listening at %s", address)
        except CannotListen as problem:
            # A port that nobody chose and nothing needs is no reason not to start.
            if routes or {"host", "port"} & settings.model_fields_set:
                raise
            logger.warning("There will be no health checks or metrics. %s", problem)
            address = None
        if app and (token := settings.slack_app_token):
            health.socket = await stack.enter_async_context(socket_mode(app, token.get_secret_value()))
        yield address


def _routes(services: Services, app: AsyncApp) -> list[web.RouteDef]:
    secret = services.settings.github_webhook_secret
    events = [] if services.settings.slack_app_token else [events_route(app)]
    return events + ([webhook_route(services, secret.get_secret_value())] if secret else [])
