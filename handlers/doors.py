"""The ways into a running process: Slack's requests, GitHub's webhooks and an operator's probes."""

import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from aiohttp import web
from slack_bolt.async_app import AsyncApp

from bot.services.assembly import Services
from handlers.slack.in_flight import finishing_replies
from handlers.slack.transport import events_route, socket_mode
from handlers.web.health import Probes
from handlers.web.server import CannotListen, listening
from handlers.web.webhooks import webhook_route

logger = logging.getLogger(__name__)


@asynccontextmanager
async def open_doors(services: Services, probes: Probes, app: AsyncApp | None) -> AsyncIterator[str | None]:
    """Yields the listener's address. With no app, only probes get in. Once closed, it finishes the replies it owes."""
    settings, routes = services.settings, _routes(services, app) if app else []
    async with AsyncExitStack() as stack:
        if app:
            await stack.enter_async_context(finishing_replies(app))
        try:
            address = await stack.enter_async_context(listening(settings.host, settings.port, routes + probes.routes))
            logger.info("Listening at %s", address)
        except CannotListen as problem:
            # A port that nobody chose and nothing needs is no reason not to start.
            if routes or {"host", "port"} & settings.model_fields_set:
                raise
            logger.warning("There will be no health checks or metrics. %s", problem)
            address = None
        if app and (token := settings.slack_app_token):
            probes.hears_slack = await stack.enter_async_context(socket_mode(app, token.get_secret_value()))
        yield address


def _routes(services: Services, app: AsyncApp) -> list[web.RouteDef]:
    secret = services.settings.github_webhook_secret
    events = [] if services.settings.slack_app_token else [events_route(app)]
    return events + ([webhook_route(services, secret.get_secret_value())] if secret else [])
