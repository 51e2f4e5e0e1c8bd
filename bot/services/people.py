"""List the people whom an audience may see, reading again only those who have changed."""

import asyncio
from collections.abc import Collection
from dataclasses import replace

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.directory import Directory
from bot.analysis.identity.person import describe_people
from bot.store.cache import Cache
from bot.store.people import load_aliases, load_changed_people, load_hidden, load_looked_up, load_mailmaps
from bot.store.restrictions import load_restrictions
from bot.store.revisions import Revision, current_revision

_AUDIENCES = 10


class People:
    def __init__(self, extra_bots: Collection[str], ai_tools: Collection[str] = ()) -> None:
        self._ai_tools = ai_tools
        self._extra_bots = extra_bots
        self._directories = Cache[Revision, Directory](_AUDIENCES)

    async def directory(self, connection: AsyncConnection, audience: Audience) -> Directory:
        revision = await current_revision(connection)
        if audience.groups is None and not await load_restrictions(connection):
            audience = replace(audience, groups=())  # they are the same people, who need be held only once

        async def build() -> Directory:
            last = self._directories.peek(audience)
            if last is None or last.version.token != revision.token:
                return await self._load(connection, audience, None)
            # If this reader is behind, nobody is newer, and the directory has at most some people too many.
            changed = await load_changed_people(connection, last.version.serial)
            return (
                last.value.updated(changed, await self._load(connection, audience, changed)) if changed else last.value
            )

        return await self._directories.get(audience, revision, build)

    async def _load(self, connection: AsyncConnection, audience: Audience, people: Collection[int] | None) -> Directory:
        aliases, accounts = await load_aliases(connection, audience, people)
        mailmaps = await load_mailmaps(connection, audience, {key for each, _ in aliases for key in each.repositories})
        looked_up, hidden = await load_looked_up(connection), await load_hidden(connection)
        reasons = {alias.id: membership.reason for alias, membership in aliases if membership.reason}
        described = describe_people(aliases, mailmaps, self._extra_bots, accounts, looked_up, self._ai_tools)
        return await asyncio.to_thread(Directory, described, reasons, hidden)
