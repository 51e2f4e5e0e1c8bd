"""Ask Slack who is in a user group or a channel."""

from typing import NamedTuple

from cachetools import TTLCache
from slack_sdk.web.async_client import AsyncWebClient

from bot.clock import Clock
from handlers.slack.api import SlackFailure, call, paginate

_CACHE_SECONDS = 60
_MAX_CACHED = 10_000


class UserGroup(NamedTuple):
    handle: str
    members: frozenset[str]


class Groups:
    """Any call can raise `SlackFailure`. An answer may be a minute old."""

    def __init__(self, client: AsyncWebClient, clock: Clock) -> None:
        self._client = client
        self._user_groups = TTLCache[None, dict[str, UserGroup]](1, _CACHE_SECONDS, lambda: clock().timestamp())
        self._channels = TTLCache[str, frozenset[str]](_MAX_CACHED, _CACHE_SECONDS, lambda: clock().timestamp())

    async def members(self, group_id: str) -> frozenset[str]:
        if group_id.startswith("S"):
            return (await self.user_group(group_id)).members
        if (members := self._channels.get(group_id)) is None:
            listed = paginate(self._client, "conversations.members", "members", channel=group_id)
            members = self._channels[group_id] = frozenset([user async for user in listed])
        return members

    async def user_group(self, group_id: str) -> UserGroup:
        # One call for all of them, since Slack allows only twenty a minute.
        if (groups := self._user_groups.get(None)) is None:
            listed = (await call(self._client.usergroups_list(include_users=True)))["usergroups"]
            groups = {each["id"]: UserGroup(each["handle"], frozenset(each.get("users", ()))) for each in listed}
            self._user_groups[None] = groups
        if group_id not in groups:
            raise SlackFailure("no_such_subteam")
        return groups[group_id]

    def forget(self) -> None:
        self._user_groups.clear()
        self._channels.clear()
