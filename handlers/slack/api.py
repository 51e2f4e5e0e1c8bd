"""Slack's Web API, with one kind of failure."""

from collections.abc import AsyncGenerator, Awaitable, Mapping
from dataclasses import dataclass
from typing import Any

import aiohttp
from slack_sdk.errors import SlackApiError, SlackClientError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from bot.errors import CommitcardError
from config.manifest import AGENT_SCOPE
from config.settings import Settings

NO_THREADS = "restricted_action_non_threadable_channel"
_PAGE = 500


class SlackFailure(Exception):
    """A failed call to Slack.

    `error` is Slack's own name for it, or `unreachable` (nothing was sent) or `no_answer` (it may have been).
    """

    def __init__(self, error: str, retry_after: float | None = None) -> None:
        super().__init__(error)
        self.error = error
        self.retry_after = retry_after

    @property
    def may_have_happened(self) -> bool:
        return self.error in ("no_answer", "internal_error", "fatal_error", "request_timeout", "service_unavailable")

    @property
    def is_transient(self) -> bool:
        return self.may_have_happened or self.error in ("unreachable", "ratelimited", "rate_limited")


@dataclass(frozen=True, slots=True)
class Installation:
    team_id: str
    team_name: str
    enterprise_id: str | None
    bot_id: str
    bot_user_id: str
    scopes: frozenset[str]

    @property
    def is_agent(self) -> bool:
        return AGENT_SCOPE in self.scopes


def make_client(settings: Settings, session: aiohttp.ClientSession) -> AsyncWebClient:
    if settings.slack_bot_token is None:
        raise CommitcardError("SLACK_BOT_TOKEN is not set; create the app from `commitcard manifest` to get one.")
    # The default handler resends after a lost connection, which can post a message twice.
    token = settings.slack_bot_token.get_secret_value()
    return AsyncWebClient(token, f"{settings.slack_api_url}/", session=session, retry_handlers=[])


async def call(request: Awaitable[AsyncSlackResponse]) -> AsyncSlackResponse:
    try:
        return await request
    except SlackApiError as refusal:
        raise _from_response(refusal.response) from None
    except aiohttp.ClientConnectorError:
        raise SlackFailure("unreachable") from None
    except (aiohttp.ClientError, SlackClientError, TimeoutError):
        raise SlackFailure("no_answer") from None


async def paginate(client: AsyncWebClient, method: str, key: str, **arguments: Any) -> AsyncGenerator[Any]:
    """Yield all the items of a list. A short page is not the end; only a missing cursor is."""
    cursor: dict[str, str] = {}
    while True:
        page = await call(client.api_call(method, params={"limit": _PAGE, **arguments, **cursor}))
        for item in page[key]:
            yield item
        if not (position := (page["response_metadata"] or {}).get("next_cursor")):
            return
        cursor = {"cursor": position}


def has_tag(message: Mapping[str, Any], tag: str, installation: Installation) -> bool:
    """Whether a message is ours and has the tag.

    Slack can drop metadata without refusing the message, so the tag is in a block too.
    """
    in_metadata = ((message.get("metadata") or {}).get("event_payload") or {}).get("tag")
    tags = (in_metadata, *(block.get("block_id") for block in message.get("blocks") or ()))
    return message.get("bot_id") == installation.bot_id and tag in tags


async def identify(client: AsyncWebClient) -> Installation:
    try:
        answer = await call(client.auth_test())
    except SlackFailure as failure:
        raise explain_sign_in(failure, "SLACK_BOT_TOKEN", "the xoxb- token under OAuth & Permissions") from None
    granted = {name.lower(): value for name, value in answer.headers.items()}.get("x-oauth-scopes", "")
    ids = answer["team_id"], answer["team"], answer["enterprise_id"], answer["bot_id"], answer["user_id"]
    return Installation(*ids, frozenset(map(str.strip, granted.split(","))))


def explain_sign_in(failure: SlackFailure, setting: str, right_value: str) -> CommitcardError:
    if failure.is_transient:
        return CommitcardError(f"Slack did not answer ({failure.error}); check the network and start again.")
    return CommitcardError(f"Slack refused {setting} ({failure.error}); set it to {right_value}.")


def _from_response(response: Any) -> SlackFailure:
    if not isinstance(response, AsyncSlackResponse) or response.status_code >= 500:
        return SlackFailure("no_answer")
    if response.status_code == 429:
        wait = {name.lower(): value for name, value in response.headers.items()}.get("retry-after", 30)
        return SlackFailure("ratelimited", float(wait))
    return SlackFailure(response.data.get("error", "no_answer") if isinstance(response.data, dict) else "no_answer")
