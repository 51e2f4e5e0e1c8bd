"""Group aliases into people, and list them for an audience."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from functools import partial

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import MEMBERS, Audience
from bot.analysis.directory import Directory
from bot.analysis.identity import Mailmap
from bot.analysis.identity.grouping import group_with_decisions, strongly_linked
from bot.analysis.identity.person import describe_people
from bot.records import Alias
from bot.store.cache import Cache
from bot.store.database import current_revision
from bot.store.people import (
    load_accounts,
    load_aliases,
    load_evidence,
    load_hidden,
    load_looked_up,
    load_mailmaps,
    save_hidden,
    save_memberships,
)
from bot.store.privacy import load_decisions


class People:
    def __init__(self, extra_bots: Collection[str], ai_tools: Collection[str] = ()) -> None:
        self._ai_tools = ai_tools
        self._extra_bots = extra_bots
        self._directories = Cache(Directory, capacity=16)

    async def directory(self, connection: AsyncConnection, audience: Audience, revision: str = "") -> Directory:
        """Return the people whom an audience may see.

        A caller who has read the current revision saves a query by giving it.
        """

        async def build() -> Directory:
            aliases, mailmaps = await load_aliases(connection, audience), await load_mailmaps(connection, audience)
            accounts, looked_up = await load_accounts(connection), await load_looked_up(connection)
            people = partial(
                describe_people, aliases, _parsed(mailmaps), self._extra_bots, accounts, looked_up, self._ai_tools
            )
            hidden = await load_hidden(connection)
            reasons = {alias.id: membership.reason for alias, membership in aliases if membership.reason}
            return await asyncio.to_thread(lambda: Directory(people(), reasons, hidden))

        return await self._directories.get(f"{revision or await current_revision(connection)}:{audience}", build)


async def regroup(connection: AsyncConnection) -> None:
    """Group all aliases again.

    Call it in the transaction that changed the evidence, so no reader sees them ungrouped.
    """
    stored, mailmaps = await load_evidence(connection)
    decisions = await load_decisions(connection)
    grouped = await asyncio.to_thread(
        group_with_decisions, [alias for alias, _ in stored], _parsed(mailmaps), decisions
    )
    hidden_people = {grouped[alias_id].person_id for alias_id in decisions.hidden if alias_id in grouped}
    await save_hidden(connection, {alias_id for alias_id, own in grouped.items() if own.person_id in hidden_people})
    await save_memberships(connection, {a.id: grouped[a.id] for a, was in stored if grouped[a.id] != was})


async def strongly_linked_aliases(
    connection: AsyncConnection, anchors: Collection[int], aliases: Sequence[Alias]
) -> frozenset[int]:
    """Return those of the aliases that more than a name joins to the anchors."""
    mailmaps, decisions = await load_mailmaps(connection, MEMBERS), await load_decisions(connection)
    return await asyncio.to_thread(lambda: strongly_linked(anchors, aliases, _parsed(mailmaps), decisions))


def _parsed(mailmaps: Mapping[int, str]) -> dict[int, Mailmap]:
    return {repository_id: Mailmap.parse(text) for repository_id, text in mailmaps.items()}
