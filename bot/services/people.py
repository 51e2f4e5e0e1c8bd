"""Groups aliases into people, and lists them for an audience."""

import asyncio
from collections.abc import Collection, Mapping
from functools import partial

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.directory import Directory
from bot.analysis.identity import Mailmap, group_aliases
from bot.analysis.identity.roster import describe_people
from bot.store.accounts import load_accounts, load_looked_up
from bot.store.cache import Cache
from bot.store.database import current_revision
from bot.store.people import load_aliases, load_evidence, load_mailmaps, save_memberships


class People:
    def __init__(self, extra_bots: Collection[str]) -> None:
        self._extra_bots = extra_bots
        self._directories = Cache(Directory, capacity=16)

    async def directory(self, connection: AsyncConnection, audience: Audience) -> Directory:
        async def build() -> Directory:
            aliases, mailmaps = await load_aliases(connection, audience), await load_mailmaps(connection, audience)
            accounts, looked_up = await load_accounts(connection), await load_looked_up(connection)
            people = partial(describe_people, aliases, _parsed(mailmaps), self._extra_bots, accounts, looked_up)
            reasons = {alias.id: membership.reason for alias, membership in aliases if membership.reason}
            return await asyncio.to_thread(lambda: Directory(people(), reasons))

        return await self._directories.get(f"{await current_revision(connection)}:{audience}", build)


async def regroup(connection: AsyncConnection) -> None:
    """Runs in the transaction that changed the evidence, so that no reader sees an alias without its person."""
    stored, mailmaps = await load_evidence(connection)
    grouped = await asyncio.to_thread(group_aliases, [alias for alias, _ in stored], _parsed(mailmaps))
    await save_memberships(connection, {a.id: grouped[a.id] for a, was in stored if grouped[a.id] != was})


def _parsed(mailmaps: Mapping[int, str]) -> dict[int, Mailmap]:
    return {repository_id: Mailmap.parse(text) for repository_id, text in mailmaps.items()}
