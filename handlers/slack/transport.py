"""The two ways in which Slack reaches the app: a socket that we open, or signed HTTP requests."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from aiohttp import web
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from config.manifest import EVENTS_PATH
from handlers.slack.api import SlackFailure, call, explain_sign_in


async def socket_address(client: AsyncWebClient, app_token: str) -> str:
    try:
        return str((await call(client.apps_connections_open(app_token=app_token)))["url"])
    except SlackFailure as failure:
        raise explain_sign_in(failure, "SLACK_APP_TOKEN", "an xapp- token with the connections:write scope") from None


@asynccontextmanager
async def socket_mode(app: AsyncApp, app_token: str) -> AsyncIterator[Callable[[], Awaitable[bool]]]:
    """Yields a way to ask whether the socket is connected."""
    # The SDK would retry a wrong token for ever, so the first address is asked for here.
    address = await socket_address(app.client, app_token)
    handler = AsyncSocketModeHandler(app, app_token)
    handler.client.wss_uri = address
    try:
        await handler.client.connect()
        yield handler.client.is_connected
    finally:
        await handler.client.close()


def events_route(app: AsyncApp) -> web.RouteDef:
    async def receive(request: web.Request) -> web.Response:
        try:
            return await to_aiohttp_response(await app.async_dispatch(await to_bolt_request(request)))
        except ValueError:
            raise web.HTTPBadRequest from None

    return web.post(EVENTS_PATH, receive)
