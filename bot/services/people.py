"""Groups aliases into people, and lists them for an audience."""

import asyncio
from collections.abc import Collection

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import MEMBERS, Audience
from bot.analysis.directory import Directory
from bot.analysis.identity import Mailmap, group_aliases
from bot.store.cache import Cache
from bot.store.database import current_revision
from bot.store.people import load_aliases, load_mailmaps, save_memberships


class People:
    def __init__(self, extra_bots: Collection[str]) -> None:
        self._extra_bots = extra_bots
        self._directories = Cache(Directory, capacity=4)

    async def directory(self, connection: AsyncConnection, audience: Audience) -> Directory:
        async def build() -> Directory:
            aliases, mailmaps = await load_aliases(connection, audience), await _mailmaps(connection, audience)
            return await asyncio.to_thread(Directory.of, aliases, mailmaps, self._extra_bots)

        return await self._directories.get(f"{await current_revision(connection)}:{audience}", build)


async def regroup(connection: AsyncConnection) -> None:
    """Runs in the transaction that changed the evidence, so that no reader sees an alias without its person."""
    stored = await load_aliases(connection, MEMBERS)
    mailmaps = await _mailmaps(connection, MEMBERS)
    grouped = await asyncio.to_thread(group_aliases, [alias for alias, _ in stored], mailmaps)
    await save_memberships(connection, {a.id: grouped[a.id] for a, was in stored if grouped[a.id] != was})


async def _mailmaps(connection: AsyncConnection, audience: Audience) -> dict[int, Mailmap]:
    return {key: Mailmap.parse(text) for key, text in (await load_mailmaps(connection, audience)).items()}
