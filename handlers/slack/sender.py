"""Send a page to its reader, by another route or in a plainer form if Slack refuses the first."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import aiohttp
from slack_sdk.web.async_client import AsyncWebClient

from handlers.commands.types import SHARING, Home
from handlers.pages.elements import Button, Controls, Page, Purpose
from handlers.slack.api import SlackFailure, call
from handlers.slack.blocks import HOME_SIZE, MESSAGE_SIZE, fallback_text, fit_message

T = TypeVar("T")
Message = dict[str, Any]

logger = logging.getLogger(__name__)

_BLOCKS_REFUSED = ("invalid_blocks", "invalid_arguments", "msg_blocks_too_long")
_NO_PREVIEWS: Message = {"unfurl_links": False, "unfurl_media": False}
_NOT_A_MEMBER = ("not_in_channel", "channel_not_found")


@dataclass(frozen=True, slots=True)
class ReplyTarget:
    """Where a command or a click came from."""

    user: str
    channel: str | None
    response_url: str | None
    replaceable: bool = False
    """Whether the reply may take the place of the message that asked for it."""
    at_home: bool = False

    @classmethod
    def home_of(cls, user: str, channel: str | None = None) -> Self:
        """Target a user's Home tab. `channel` is one that a form chose."""
        return cls(user, channel, None, at_home=True)


class Sender:
    def __init__(self, client: AsyncWebClient, session: aiohttp.ClientSession) -> None:
        self._client = client
        self._session = session

    async def reply(self, target: ReplyTarget, page: Page) -> None:
        """Reply privately: where it was asked, or else in a direct message."""
        if target.response_url or target.at_home:
            try:
                await self.respond(target, page)
                return
            except SlackFailure as failure:
                logger.info("A response URL failed (%s); replying through the API", failure)
        if channel := target.channel:
            try:
                await _send_with_fallbacks(
                    page,
                    lambda message: call(self._client.chat_postEphemeral(channel=channel, user=target.user, **message)),
                )
                return
            except SlackFailure as failure:
                logger.info("An ephemeral reply failed (%s); sending a direct message", failure)
        await self.post(await self.direct_channel(target.user), page)

    async def respond(self, target: ReplyTarget, page: Page, *, in_channel: bool = False) -> None:
        if target.at_home:
            return await self._show_at_home(target.user, page)
        options = {
            "response_type": "in_channel" if in_channel else "ephemeral",
            "replace_original": target.replaceable and not in_channel,
            **_NO_PREVIEWS,
        }
        return await _send_with_fallbacks(
            page, lambda message: self._send(target.response_url or "", message | options)
        )

    async def publish(self, target: ReplyTarget, page: Page) -> str | None:
        """Post for the whole channel.

        A response URL reaches one that the bot is not in, but gives no `ts` to return.
        """
        try:
            return await self.post(target.channel or "", page)
        except SlackFailure as failure:
            if failure.error not in _NOT_A_MEMBER or not target.response_url:
                raise
            await self.respond(target, page, in_channel=True)
            return None

    async def post(self, channel: str, page: Page, *, block_id: str | None = None, **options: Any) -> str:
        """Return the message's `ts`. `block_id` marks its first block."""

        async def send(message: Message) -> str:
            if block_id:
                first, *rest = message["blocks"]
                message["blocks"] = [first | {"block_id": block_id}, *rest]
            posted = await call(self._client.chat_postMessage(channel=channel, **message, **_NO_PREVIEWS, **options))
            return str(posted["ts"])

        return await _send_with_fallbacks(page, send)

    async def send_file(self, user: str, name: str, title: str, text: str) -> None:
        """Send a file in a direct message, since a private reply cannot hold one."""
        channel = await self.direct_channel(user)
        await call(self._client.files_upload_v2(channel=channel, filename=name, title=title, content=text.encode()))

    async def direct_channel(self, user: str) -> str:
        return str((await call(self._client.conversations_open(users=user)))["channel"]["id"])

    async def _show_at_home(self, user: str, page: Page) -> None:
        """Publish a page as the Home tab. Home has no channel to share to, and no way back but a button."""
        page = page.without(*SHARING)
        if page.purpose is not Purpose.HOME:
            page = replace(page, elements=[Controls([Button("Home", Home())]), *page.elements])

        def publish(message: Message) -> Awaitable[object]:
            return call(self._client.views_publish(user_id=user, view={"type": "home", "blocks": message["blocks"]}))

        await _send_with_fallbacks(page, publish, HOME_SIZE)

    async def _send(self, response_url: str, message: Message) -> None:
        # Bolt's own `respond` resends after a lost connection and hides a refusal.
        try:
            async with self._session.post(response_url, json=message, proxy=self._client.proxy) as response:
                body = await response.text()
        except (aiohttp.ClientError, TimeoutError):
            raise SlackFailure("no_answer") from None
        named = next((error for error in _BLOCKS_REFUSED if error in body), None)
        # A response URL does not always say what it disliked, and the blocks are the likeliest cause.
        if named or response.status in (400, 500):
            raise SlackFailure(named or "invalid_blocks")
        if response.status != 200 or '"ok":false' in body.replace(" ", ""):
            raise SlackFailure(f"response_url_{response.status}")


async def _send_with_fallbacks(page: Page, send: Callable[[Message], Awaitable[T]], room: int = MESSAGE_SIZE) -> T:
    """Send a page, then plainer forms of it while Slack refuses.

    Some surfaces refuse the chart, and Slack's real size limit is not known.
    """
    text = fallback_text(page)
    refused: list[object] = []
    for charts, size in ((True, room), (False, room), (False, MESSAGE_SIZE // 2)):
        if (blocks := fit_message(page, charts=charts, size=size)) in refused:
            continue
        try:
            return await send({"text": text, "blocks": blocks})
        except SlackFailure as failure:
            if failure.error not in _BLOCKS_REFUSED:
                raise
            refused.append(blocks)
    raise SlackFailure("invalid_blocks")
