"""The Bolt app. Each listener acknowledges, and only then does anything that could wait."""

import logging
import re
from typing import Any

from slack_bolt.async_app import AsyncAck, AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from config.settings import Settings
from handlers.commands import Command
from handlers.grammar import parse_command
from handlers.slack.api import Installation
from handlers.slack.asking import listen_for_questions
from handlers.slack.blocks import ACTION_PREFIX
from handlers.slack.conversing import Conversing
from handlers.slack.desk import Desk
from handlers.slack.home import listen_at_home
from handlers.slack.markup import as_typed
from handlers.slack.outbox import Origin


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
    async def on_command(ack: AsyncAck, command: dict[str, Any]) -> None:
        await ack()
        origin = Origin(command["user_id"], command["channel_id"], command["response_url"])
        await desk.handle(origin, lambda: parse_command(as_typed(command.get("text", ""))), recheck=False)

    @app.action(re.compile(f"^{ACTION_PREFIX}"))
    async def on_click(ack: AsyncAck, body: dict[str, Any], action: dict[str, Any]) -> None:
        await ack()
        # A shared card is everyone's, so a click on it gets a private reply of its own.
        is_private = bool(body.get("container", {}).get("is_ephemeral"))
        origin = Origin(body["user"]["id"], (body.get("channel") or {}).get("id"), body.get("response_url"), is_private)
        if body.get("view", {}).get("type") == "home":
            origin = Origin.home_of(origin.user)
        value = (action.get("selected_option") or action).get("value", "")
        await desk.handle(origin, lambda: Command.decode(value), recheck=True)

    return app


def _bolt_logger() -> logging.Logger:
    """Bolt warns that it ignores the token in the environment, which is the one that we give it."""
    logger = logging.getLogger("slack_bolt")
    logger.setLevel(logging.ERROR)
    return logger
