"""Post digests in Slack, and say of each failure whether the message may have arrived."""

import asyncio
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from itertools import takewhile

from slack_sdk.web.async_client import AsyncWebClient

from bot.access import Audience
from bot.reports.digest import Credit, Digest
from bot.services.digests.delivery import MessageTarget, PermanentError, ThreadGone, TransientError
from handlers.pages.digest import ask_button, credits_page, digest_page
from handlers.pages.elements import Page
from handlers.slack.api import NO_THREADS, Installation, SlackFailure, call, has_tag, paginate
from handlers.slack.blocks import MESSAGE_SIZE, fit_message
from handlers.slack.members import Members
from handlers.slack.sender import Sender

_EVENT_TYPE = "commitcard_digest"
# Slack takes about one message a second in a channel.
_SECONDS_BETWEEN_REPLIES = 1.1
_REPLY_SIZE = MESSAGE_SIZE - 1000
_MAX_IN_A_REPLY = 20
# Slack dates messages by its own clock.
_CLOCK_SKEW = timedelta(minutes=15)

_NO_THREAD = ("thread_not_found", "cannot_reply_to_message", "restricted_action_thread_locked", NO_THREADS)
# With a bad token nobody could be told of a pause, and a new token fixes every channel at once.
_BAD_TOKEN = ("invalid_auth", "token_expired", "token_revoked", "account_inactive")
_INVITE_ME = "I am not in the channel; invite me to it with /invite."
_REFUSALS = {
    "is_archived": "The channel is archived; unarchive it.",
    "restricted_action_read_only_channel": "The channel is read-only; let the app post there.",
    "not_in_channel": _INVITE_ME,
    "channel_not_found": _INVITE_ME,
    "missing_scope": "The Slack app lacks a permission; have an admin update it from `commitcard manifest`.",
}


class SlackPoster:
    def __init__(
        self,
        client: AsyncWebClient,
        installation: Installation,
        members: Members,
        sender: Sender,
        pace: float = _SECONDS_BETWEEN_REPLIES,
    ) -> None:
        self._client = client
        self._installation = installation
        self._members = members
        self._sender = sender
        self._pace = pace

    async def channel_id(self, typed: str) -> str:
        """Resolve an id, or the name of a channel that the bot is in."""
        if re.fullmatch(r"[CGD][A-Z0-9]{6,}", typed):
            return typed
        with _explained():
            mine = paginate(self._client, "users.conversations", "channels", types="public_channel,private_channel")
            ids = {channel["name"]: str(channel["id"]) async for channel in mine}
        if found := ids.get(typed.removeprefix("#").lower()):
            return found
        raise PermanentError(f"I am in no channel called “{typed}”; check the name, and invite me to it with /invite.")

    async def check(self, channel: str) -> None:
        if channel.startswith("D"):
            raise PermanentError("A digest goes to a channel, not a direct message; run this in the channel.")
        with _explained():
            found = (await call(self._client.conversations_info(channel=channel)))["channel"]
            if found.get("is_archived") or not found.get("is_member"):
                raise SlackFailure("is_archived" if found.get("is_archived") else "not_in_channel")
            await call(self._client.conversations_history(channel=channel, limit=1))

    async def readers(self, channel: str) -> Audience:
        with _explained():
            return await self._members.ask_readers_of(channel)

    async def pause(self) -> None:
        await asyncio.sleep(self._pace)

    def fit_credits(self, people: Sequence[Credit]) -> Sequence[Credit]:
        def fits(count: int) -> bool:
            return len(json.dumps(fit_message(credits_page(people[:count]), size=100 * MESSAGE_SIZE))) <= _REPLY_SIZE

        return people[: max(takewhile(fits, range(1, min(len(people), _MAX_IN_A_REPLY) + 1)), default=1)]

    async def post_digest(self, target: MessageTarget, digest: Digest) -> str:
        return await self._post(target, digest_page(digest, buttons=ask_button(digest)))

    async def post_credits(self, target: MessageTarget, people: Sequence[Credit]) -> str:
        return await self._post(target, credits_page(people))

    async def find(self, target: MessageTarget, since: datetime) -> str | None:
        where = {"channel": target.channel, "oldest": str((since - _CLOCK_SKEW).timestamp())}
        method, thread = ("replies", {"ts": target.thread}) if target.thread else ("history", {})
        with _explained():
            messages = paginate(
                self._client, f"conversations.{method}", "messages", include_all_metadata="true", **where, **thread
            )
            found = [
                str(message["ts"]) async for message in messages if has_tag(message, target.tag, self._installation)
            ]
        return found[0] if found else None

    async def notify(self, user: str, channel: str, news: str) -> None:
        with _explained():
            direct = await self._sender.direct_channel(user)
            await call(self._client.chat_postMessage(channel=direct, text=f"About the digest in <#{channel}>: {news}"))

    async def _post(self, target: MessageTarget, page: Page) -> str:
        metadata = {"event_type": _EVENT_TYPE, "event_payload": {"tag": target.tag}}
        with _explained():
            return await self._sender.post(
                target.channel, page, block_id=target.tag, thread_ts=target.thread, metadata=metadata
            )


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except SlackFailure as failure:
        if failure.error in _NO_THREAD:
            raise ThreadGone("The digest takes no more replies.") from None
        if failure.error in _BAD_TOKEN:
            raise TransientError(
                f"Slack refused my token ({failure.error}); have an admin set SLACK_BOT_TOKEN."
            ) from None
        if not failure.is_transient:
            otherwise = f"Slack refused ({failure.error}); check that apps may post in the channel."
            raise PermanentError(_REFUSALS.get(failure.error, otherwise)) from None
        raise TransientError(
            f"Slack did not answer ({failure.error}); try again in a minute.",
            wait=timedelta(seconds=failure.retry_after + 1) if failure.retry_after else None,
            may_have_arrived=failure.may_have_happened,
        ) from None
