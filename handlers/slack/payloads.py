"""Read Slack's payloads: where to reply, what was clicked and what was typed."""

import re
from dataclasses import dataclass
from typing import Any

from bot.questions.query import ConversationState
from handlers.commands.types import Command
from handlers.slack.blocks import ACTION_PREFIX
from handlers.slack.sender import ReplyTarget

Payload = dict[str, Any]

ANY_CLICK = re.compile(f"^{ACTION_PREFIX}")

_TOKEN = re.compile(r"<([^<>|]*)(?:\|([^<>]*))?>")
# Every other subtype is an edit, a deletion, a join or a bot.
_WRITTEN_BY_A_PERSON = (None, "thread_broadcast", "file_share")


@dataclass(frozen=True, slots=True)
class IncomingMessage:
    """A message, or a click on a suggested question."""

    user: str
    channel: str
    ts: str
    thread: str
    """The `ts` of the thread's first message, which may be this one."""
    text: str
    is_direct: bool = False
    names_the_bot: bool = False
    is_under_the_bot: bool = False
    state: ConversationState | None = None
    """A button brings its own."""

    @property
    def is_addressed(self) -> bool:
        return self.is_direct or self.names_the_bot


def incoming_message(event: Payload, bot_user_id: str) -> IncomingMessage | None:
    if (
        event.get("bot_id")
        or event.get("subtype") not in _WRITTEN_BY_A_PERSON
        or event.get("edited")
        or not event.get("user")
    ):
        return None
    text, mention = as_typed(event.get("text", "")), f"<@{bot_user_id}>"
    is_direct = event.get("channel_type") == "im" or event["channel"].startswith("D")
    if not (is_direct or mention in text or event.get("thread_ts")):
        return None
    return IncomingMessage(
        user=event["user"],
        channel=event["channel"],
        ts=event["ts"],
        thread=event.get("thread_ts") or event["ts"],
        text=question_in(event, bot_user_id),
        is_direct=is_direct,
        names_the_bot=mention in text,
        is_under_the_bot=event.get("parent_user_id") == bot_user_id,
    )


def question_in(message: Payload, bot_user_id: str) -> str:
    return as_typed(message.get("text", "")).replace(f"<@{bot_user_id}>", " ").strip() or "help"


def command_target(command: Payload) -> ReplyTarget:
    return ReplyTarget(command["user_id"], command["channel_id"], command["response_url"])


def click_target(body: Payload) -> ReplyTarget:
    if body.get("view", {}).get("type") == "home":
        return ReplyTarget.home_of(body["user"]["id"])
    # A shared card is everyone's, so a click on it gets a private reply of its own.
    is_private = bool(body.get("container", {}).get("is_ephemeral"))
    return ReplyTarget(body["user"]["id"], (body.get("channel") or {}).get("id"), body.get("response_url"), is_private)


def command_of(action: Payload) -> Command:
    return Command.decode((action.get("selected_option") or action).get("value", ""))


def as_typed(text: str) -> str:
    """Undo Slack's markup. Mentions stay as `<@U123>`, `<#C123>` and `<!S123|handle>`: only their ids are certain."""
    return _TOKEN.sub(_unwrap, text).replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _unwrap(token: re.Match[str]) -> str:
    target, label = token.groups()
    if target.startswith(("@", "#")):
        return f"<{target}>"
    if target.startswith("!subteam^"):
        return f"<!{target.removeprefix('!subteam^')}|{(label or '').removeprefix('@')}>"
    if target.startswith("tel:"):  # which is what `2025-07-01` looks like to Slack
        return label or target.removeprefix("tel:")
    if target.startswith("!"):
        return label or f"@{target[1:]}"
    # Slack links anything with a dot in it, such as the name `ada.io`, by putting a scheme in front.
    return label if label and target == f"http://{label}" else target.removeprefix("mailto:")
