"""Tell the services who is in the workspace and in its groups, with Slack's failures put into words."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.errors import CommitcardError
from bot.services.links import ChatUser
from handlers.slack.api import SlackFailure
from handlers.slack.members import Members

_REFUSALS = {
    "missing_scope": "The Slack app lacks a permission for that; `commitcard doctor` names it.",
    "no_such_subteam": "Slack has no such user group; it may have been turned off.",
    "channel_not_found": "I cannot see who is in that channel; invite me to it with /invite.",
}


class SlackRoster:
    def __init__(self, members: Members) -> None:
        self._members = members

    async def everyone(self) -> list[ChatUser]:
        with _explained():
            return await self._members.everyone()

    async def members_of(self, group_id: str) -> list[ChatUser]:
        with _explained():
            return await self._members.users(sorted(await self._members.groups.members(group_id)))

    async def check(self, group_id: str) -> str:
        with _explained():
            self._members.groups.forget()
            await self._members.groups.members(group_id)
            return (await self._members.groups.user_group(group_id)).handle if group_id.startswith("S") else ""


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except SlackFailure as failure:
        otherwise = f"Slack did not say who is there ({failure.error}); try again in a minute."
        raise CommitcardError(_REFUSALS.get(failure.error, otherwise)) from None
