"""Ask Slack who someone is, and who would read a post. When Slack cannot say, the answer is a guest."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from contextlib import aclosing
from dataclasses import replace
from typing import Any

from cachetools import TTLCache
from slack_sdk.web.async_client import AsyncWebClient

from bot.access import PUBLIC, Audience, Viewer
from bot.clock import Clock
from bot.services.links import ChatUser
from handlers.slack.api import Installation, SlackFailure, call, paginate
from handlers.slack.groups import Groups

logger = logging.getLogger(__name__)

_ASKER_SECONDS = 60
_READER_SECONDS = 300
_NAME_SECONDS = 3600
_MAX_CACHED_USERS = 200_000
_FETCHED_AT_ONCE = 10
# Slack allows 100 users a minute one by one, or 20 pages of the whole workspace. Neither may be spent on one channel.
_MAX_FETCHED_SINGLY = 60
_MAX_LISTED = 5000
_SHARED = ("is_ext_shared", "is_pending_ext_shared")
_NOT_FULL_MEMBERS = ("is_restricted", "is_ultra_restricted", "is_stranger")


class Members:
    def __init__(
        self,
        client: AsyncWebClient,
        installation: Installation,
        admins: Collection[str],
        clock: Clock,
        restricted_to: Callable[[], Awaitable[Collection[str]]],
    ) -> None:
        """`restricted_to` gives the user groups and channels to which some repository is restricted."""

        def cache(seconds: int) -> TTLCache[str, Any]:
            return TTLCache(_MAX_CACHED_USERS, seconds, lambda: clock().timestamp())

        self.groups = Groups(client, clock)
        self._client = client
        self._installation = installation
        self._admins = admins
        self._restricted_to = restricted_to
        self._askers: TTLCache[str, Viewer] = cache(_ASKER_SECONDS)
        self._readers: TTLCache[str, ChatUser] = cache(_READER_SECONDS)
        self._everyone: TTLCache[str, list[ChatUser]] = cache(_READER_SECONDS)
        self._names: TTLCache[str, str] = cache(_NAME_SECONDS)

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
        try:
            viewer = (not fresh and self._askers.get(user_id)) or (await self._fetch(user_id)).viewer
        except SlackFailure as failure:
            logger.warning("Slack could not say who %s is (%s), so they count as a guest", user_id, failure)
            return Viewer(user_id, identified=False)
        return replace(viewer, groups=await self._groups_holding([user_id])) if viewer.member else viewer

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
            members = paginate(self._client, "conversations.members", "members", channel=channel_id)
            ids = [user async for user in members if user != self._installation.bot_user_id]
            if not all(user.viewer.member for user in await self.users(ids)):
                return PUBLIC
        except SlackFailure as failure:
            if failure.is_transient:
                raise
            return _assume_guests(channel_id, failure)
        if channel.get("is_private") or channel.get("is_mpim"):
            return Audience(sees_private=True, groups=await self._groups_holding(ids))
        # Anyone in the workspace can read a public channel without joining it.
        return Audience(sees_private=True, groups=tuple({channel_id} & {*await self._restricted_to()}))

    async def users(self, ids: Sequence[str]) -> list[ChatUser]:
        """Say who some users are, in as few calls as Slack's limits need. Raises `SlackFailure`."""
        if sum(user_id not in self._readers for user_id in ids) > _MAX_FETCHED_SINGLY:
            await self.everyone()
        places = asyncio.Semaphore(_FETCHED_AT_ONCE)

        async def one(user_id: str) -> ChatUser:
            async with places:
                return self._readers.get(user_id) or await self._fetch(user_id)

        return await asyncio.gather(*map(one, ids))

    async def everyone(self) -> list[ChatUser]:
        """List the workspace's users, or of a large one the first few thousand. Raises `SlackFailure`."""
        if (listed := self._everyone.get("")) is None:
            listed = []
            async with aclosing(paginate(self._client, "users.list", "members")) as users:
                async for user in users:
                    listed.append(self._remember(user))
                    if len(listed) == _MAX_LISTED:
                        break
            self._everyone[""] = listed
        return listed

    async def _groups_holding(self, user_ids: Collection[str]) -> tuple[str, ...]:
        """Return those of the groups that repositories are restricted to which hold all of these users."""
        found = []
        for group in await self._restricted_to():
            try:
                if (await self.groups.members(group)).issuperset(user_ids):
                    found.append(group)
            except SlackFailure as failure:
                logger.warning("Slack could not say who is in %s (%s), so nobody is", group, failure)
        return tuple(sorted(found))

    async def _fetch(self, user_id: str) -> ChatUser:
        found = self._remember((await call(self._client.users_info(user=user_id)))["user"])
        self._askers[user_id] = found.viewer
        return found

    def _remember(self, user: Mapping[str, Any]) -> ChatUser:
        # On Enterprise Grid `team_id` can be missing, or name another of the user's workspaces.
        teams = (user.get("team_id"), *(user.get("enterprise_user") or {}).get("teams", ()))
        inside = self._installation.team_id in teams
        member = inside and not any(user.get(flag) for flag in _NOT_FULL_MEMBERS)
        admin = member and bool(user.get("is_admin") or user.get("is_owner") or user["id"] in self._admins)
        profile = user.get("profile", {})
        # Another organisation's word for someone's address proves nothing here.
        email = profile.get("email") if inside and user.get("is_email_confirmed", True) else None
        names = dict.fromkeys(filter(None, (user.get("real_name"), profile.get("display_name"))))
        is_a_person = not (user.get("is_bot") or user.get("deleted") or user["id"] == "USLACKBOT")
        found = self._readers[user["id"]] = ChatUser(
            Viewer(user["id"], member, admin, email), tuple(names), is_a_person
        )
        return found


def _assume_guests(channel_id: str, failure: SlackFailure) -> Audience:
    logger.info("Slack could not say who reads %s (%s), so guests may", channel_id, failure)
    return PUBLIC
