"""The Bolt app. Each listener acknowledges, and only then does anything that could wait."""

import logging
import re

from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from config.settings import Settings
from handlers.commands.grammar import parse_command
from handlers.slack.api import Installation
from handlers.slack.asking import listen_for_questions
from handlers.slack.conversing import Conversing
from handlers.slack.desk import Desk
from handlers.slack.home import listen_at_home
from handlers.slack.markup import as_typed
from handlers.slack.payloads import ANY_CLICK, Payload, command_of, origin_of_click, origin_of_command


def build_app(
    settings: Settings, client: AsyncWebClient, installation: Installation, desk: Desk, conversing: Conversing
) -> AsyncApp:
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

    listen_at_home(app, desk)
    listen_for_questions(app, installation, conversing)

    @app.command(re.compile(".*"))
    async def on_command(ack: AsyncAck, command: Payload) -> None:
        await ack()
        await desk.handle(
            origin_of_command(command), lambda: parse_command(as_typed(command.get("text", ""))), recheck=False
        )

    @app.action(ANY_CLICK)
    async def on_click(ack: AsyncAck, body: Payload, action: Payload) -> None:
        await ack()
        await desk.handle(origin_of_click(body), lambda: command_of(action), recheck=True)

    return app


def _bolt_logger() -> logging.Logger:
    """Bolt warns that it ignores the token in the environment, which is the one that we give it."""
    logger = logging.getLogger("slack_bolt")
    logger.setLevel(logging.ERROR)
    return logger
