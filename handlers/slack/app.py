"""The Bolt app, and the two ways in which Slack reaches it: a socket that we open, or signed HTTP requests."""

import asyncio
import logging
import re
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from slack_bolt import BoltResponse
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.adapter.socket_mode.aiohttp import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncAck, AsyncApp, AsyncBoltRequest
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.listener.async_listener_start_handler import AsyncListenerStartHandler
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.web.async_client import AsyncWebClient

from bot import metrics
from config.manifest import EVENTS_PATH
from config.settings import Settings
from handlers.commands.parser import parse_command
from handlers.commands.types import Ask, AskAbout, Home, OpenForm
from handlers.slack.api import SlackFailure, call, explain_sign_in
from handlers.slack.dispatcher import SlackDispatcher
from handlers.slack.modals import (
    FORM_MODAL,
    QUESTION_MODAL,
    form_modal,
    question_modal,
    submitted_form,
    submitted_question,
)
from handlers.slack.payloads import (
    ANY_CLICK,
    IncomingMessage,
    Payload,
    as_typed,
    click_target,
    command_of,
    command_target,
    incoming_message,
)
from handlers.slack.questions import QuestionHandler
from handlers.slack.sender import ReplyTarget
from handlers.slack.workspace import Workspace

logger = logging.getLogger(__name__)

# Docker kills a process ten seconds after asking it to stop.
_GRACE_SECONDS = 7
# The SDK also waits this long between attempts to connect.
_PING_SECONDS = 10
_WATCH_SECONDS = 2
_STUCK_AFTER_SECONDS = 300


def build_app(
    settings: Settings, workspace: Workspace, dispatcher: SlackDispatcher, questions: QuestionHandler
) -> AsyncApp:
    client, installation = workspace.client, workspace.installation

    # Left to itself, Bolt would call auth.test before acknowledging the first request.
    async def authorize() -> AuthorizeResult:
        return AuthorizeResult(
            enterprise_id=installation.enterprise_id,
            team_id=installation.team_id,
            bot_token=client.token,
            bot_id=installation.bot_id,
            bot_user_id=installation.bot_user_id,
        )

    secret = settings.slack_signing_secret.get_secret_value() if settings.slack_signing_secret else ""
    app = AsyncApp(name="commitcard", client=client, authorize=authorize, signing_secret=secret, logger=_bolt_logger())

    _add_listeners(app, installation.bot_user_id, dispatcher, questions)

    @app.event("subteam_members_changed")
    async def on_group_changed(event: Payload) -> None:
        await dispatcher.group_changed(event["subteam_id"])

    return app


def _add_listeners(app: AsyncApp, bot_user_id: str, dispatcher: SlackDispatcher, questions: QuestionHandler) -> None:
    """Register every listener. Each acknowledges first, and only then does anything that could wait."""

    @app.command(re.compile(".*"))
    async def on_command(ack: AsyncAck, command: Payload) -> None:
        await ack()
        parsed = parse_command(as_typed(command.get("text", "")))
        # A remembered conversation may outlast its asker's rights.
        await dispatcher.handle(command_target(command), parsed, recheck=isinstance(parsed, Ask))

    @app.action(ANY_CLICK)
    async def on_click(ack: AsyncAck, body: Payload, action: Payload) -> None:
        await ack()
        target = click_target(body)
        match command_of(action), body.get("message", {}).get("thread_ts"):
            case OpenForm(form), _:
                await call(app.client.views_open(trigger_id=body["trigger_id"], view=form_modal(form)))
            case AskAbout(state), _:
                await call(app.client.views_open(trigger_id=body["trigger_id"], view=question_modal(target, state)))
            case Ask(question, state), str(thread) if target.channel:
                where = (target.user, target.channel, action["action_ts"], thread)
                is_direct = target.channel.startswith("D")
                await questions.on_message(
                    IncomingMessage(*where, question, is_direct, names_the_bot=True, state=state)
                )
            case command, _:
                await dispatcher.handle(target, command)

    @app.view(QUESTION_MODAL)
    async def on_question(ack: AsyncAck, view: Payload) -> None:
        await ack()
        await dispatcher.handle(*submitted_question(view))

    @app.view(FORM_MODAL)
    async def on_form(ack: AsyncAck, body: Payload, view: Payload) -> None:
        await ack()
        await dispatcher.handle(*submitted_form(body["user"]["id"], view))

    # A mention arrives as both events, and whichever is first claims the answer.
    @app.event("app_mention")
    @app.event("message")
    async def on_message(event: Payload) -> None:
        if message := incoming_message(event, bot_user_id):
            await questions.on_message(message)

    @app.event("app_home_opened")
    async def on_home_opened(event: Payload) -> None:
        if event.get("tab") == "home":
            await dispatcher.handle(ReplyTarget.home_of(event["user"]), Home())


def _bolt_logger() -> logging.Logger:
    """Return a logger for Bolt's errors alone.

    Bolt warns that it ignores the token in the environment, which is the one that we give it.
    """
    logger = logging.getLogger("slack_bolt")
    logger.setLevel(logging.ERROR)
    return logger


class _InFlight(AsyncListenerStartHandler):
    def __init__(self) -> None:
        self.tasks: set[asyncio.Task[object]] = set()

    async def handle(self, request: AsyncBoltRequest, response: BoltResponse | None) -> None:
        """Record the running task. Bolt calls this first in the task that runs a listener."""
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


async def socket_address(client: AsyncWebClient, app_token: str) -> str:
    try:
        return str((await call(client.apps_connections_open(app_token=app_token)))["url"])
    except SlackFailure as failure:
        raise explain_sign_in(failure, "SLACK_APP_TOKEN", "an xapp- token with the connections:write scope") from None


class Socket:
    """Watches the connection that the SDK keeps."""

    def __init__(self, client: SocketModeClient) -> None:
        self.is_connected = client.is_connected
        self._client = client
        self._last_connected = time.monotonic()

    @property
    def is_stuck(self) -> bool:
        return time.monotonic() - self._last_connected > _STUCK_AFTER_SECONDS

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            if await self.is_connected():
                self._last_connected = time.monotonic()
            else:
                # An address is short-lived, and the SDK asks for another only if it has none.
                self._client.wss_uri = None


@asynccontextmanager
async def socket_mode(app: AsyncApp, app_token: str) -> AsyncIterator[Socket]:
    # The SDK would retry a wrong token for ever, so the first address is asked for here.
    address = await socket_address(app.client, app_token)
    client = AsyncSocketModeHandler(app, app_token, ping_interval=_PING_SECONDS).client
    client.wss_uri, socket = address, Socket(client)
    watching = asyncio.create_task(socket.watch())
    try:
        await client.connect()
        yield socket
    finally:
        watching.cancel()
        await client.close()


def events_route(app: AsyncApp) -> web.RouteDef:
    async def receive(request: web.Request) -> web.Response:
        try:
            return await to_aiohttp_response(await app.async_dispatch(await to_bolt_request(request)))
        except ValueError:
            raise web.HTTPBadRequest from None

    return web.post(EVENTS_PATH, receive)
