"""Ask Slack who someone is, and who would read a post. When Slack cannot say, the answer is a guest."""

import logging
from collections.abc import Collection, Mapping
from typing import Any

from cachetools import TTLCache
from slack_sdk.web.async_client import AsyncWebClient

from bot.access import PUBLIC, Audience, Viewer, audience_of
from bot.clock import Clock
from handlers.slack.api import Installation, SlackFailure, call, paginate

logger = logging.getLogger(__name__)

_CACHE_SECONDS = 60
_NAME_CACHE_SECONDS = 3600
_MAX_CACHED_USERS = 200_000
# With more strangers than this in a channel, listing the workspace takes fewer calls than fetching each.
_WORTH_LISTING = 20
_SHARED = ("is_ext_shared", "is_pending_ext_shared")


class Members:
    def __init__(
        self, client: AsyncWebClient, installation: Installation, admins: Collection[str], clock: Clock
    ) -> None:
        self._client = client
        self._installation = installation
        self._admins = admins
        self._viewers = TTLCache[str, Viewer](_MAX_CACHED_USERS, _CACHE_SECONDS, lambda: clock().timestamp())
        self._names = TTLCache[str, str](_MAX_CACHED_USERS, _NAME_CACHE_SECONDS, lambda: clock().timestamp())

    async def display_name(self, id_or_address: str) -> str:
        """Return what Slack shows for a user. Empty if there is none, they have left, or Slack cannot say now."""
        if (name := self._names.get(id_or_address)) is not None:
            return name
        try:
            if "@" in id_or_address:
                user = (await call(self._client.users_lookupByEmail(email=id_or_address)))["user"]
            else:
                user = (await call(self._client.users_info(user=id_or_address)))["user"]
            name = "" if user.get("deleted") else user["profile"].get("display_name") or user.get("real_name", "")
        except SlackFailure as failure:
            if failure.is_transient:
                return ""
            name = ""
        self._names[id_or_address] = name
        return name

    async def viewer(self, user_id: str, *, fresh: bool = False) -> Viewer:
        if not fresh and (known := self._viewers.get(user_id)):
            return known
        try:
            return await self._fetch_user(user_id)
        except SlackFailure as failure:
            logger.warning("Slack could not say who %s is (%s), so they count as a guest", user_id, failure)
            return Viewer(user_id, identified=False)

    async def readers_of(self, channel_id: str) -> Audience:
        try:
            return await self.ask_readers_of(channel_id)
        except SlackFailure as failure:
            return _assume_guests(channel_id, failure)

    async def ask_readers_of(self, channel_id: str) -> Audience:
        """Find a channel's audience. Raises a transient failure, for a caller who can wait."""
        try:
            channel = (await call(self._client.conversations_info(channel=channel_id)))["channel"]
            if any(channel.get(flag) for flag in _SHARED):
                return PUBLIC
            ids = [
                user async for user in paginate(self._client, "conversations.members", "members", channel=channel_id)
            ]
            if sum(not self._viewers.get(user_id) for user_id in ids) > _WORTH_LISTING:
                async for user in paginate(self._client, "users.list", "members"):
                    self._remember(user)
            others = [user for user in ids if user != self._installation.bot_user_id]
            return audience_of([self._viewers.get(user) or await self._fetch_user(user) for user in others])
        except SlackFailure as failure:
            if failure.is_transient:
                raise
            return _assume_guests(channel_id, failure)

    async def _fetch_user(self, user_id: str) -> Viewer:
        return self._remember((await call(self._client.users_info(user=user_id)))["user"])

    def _remember(self, user: Mapping[str, Any]) -> Viewer:
        ours = self._installation
        enterprise_id = (user.get("enterprise_user") or {}).get("enterprise_id")
        inside = user.get("team_id") == ours.team_id or (bool(enterprise_id) and enterprise_id == ours.enterprise_id)
        member = inside and not any(user.get(flag) for flag in ("is_restricted", "is_ultra_restricted", "is_stranger"))
        runs_workspace = user.get("team_id") == ours.team_id and bool(user.get("is_admin") or user.get("is_owner"))
        # Another organisation's word for someone's address proves nothing here.
        email = user.get("profile", {}).get("email") if inside and user.get("is_email_confirmed", True) else None
        viewer = Viewer(user["id"], member, member and (runs_workspace or user["id"] in self._admins), email)
        self._viewers[viewer.id] = viewer
        return viewer


def _assume_guests(channel_id: str, failure: SlackFailure) -> Audience:
    logger.info("Slack could not say who reads %s (%s), so guests may", channel_id, failure)
    return PUBLIC
