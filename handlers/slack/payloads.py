"""Reads the parts of Slack's payloads that several listeners need."""

import re
from contextlib import suppress
from typing import Any

from bot.errors import CommitcardError
from handlers.commands.base import Command
from handlers.slack.blocks import ACTION_PREFIX
from handlers.slack.outbox import Origin

Payload = dict[str, Any]

ANY_CLICK = re.compile(f"^{ACTION_PREFIX}")


def origin_of_command(command: Payload) -> Origin:
    return Origin(command["user_id"], command["channel_id"], command["response_url"])


def origin_of_click(body: Payload) -> Origin:
    if body.get("view", {}).get("type") == "home":
        return Origin.home_of(body["user"]["id"])
    # A shared card is everyone's, so a click on it gets a private reply of its own.
    is_private = bool(body.get("container", {}).get("is_ephemeral"))
    return Origin(body["user"]["id"], (body.get("channel") or {}).get("id"), body.get("response_url"), is_private)


def command_of(action: Payload) -> Command:
    return Command.decode((action.get("selected_option") or action).get("value", ""))


def clicked(action: Payload) -> Command | None:
    """For a listener's matcher, which leaves a broken button to the listener that explains it."""
    with suppress(CommitcardError):
        return command_of(action)
    return None
