"""Aliases, and whose they are."""

from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter

from sqlalchemy import bindparam, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.records import Alias, JoinReason, Membership
from bot.store.tables.history import aliases, appearances, repositories
from bot.store.visibility import visible


async def load_aliases(connection: AsyncConnection, audience: Audience) -> list[tuple[Alias, Membership]]:
    """The aliases in use where the audience can look, with their use counted there alone."""
    query = (
        select(
            *(aliases.c.id, aliases.c.name, aliases.c.email, aliases.c.person_id, aliases.c.joined_by),
            *(appearances.c.repository_id, appearances.c.commits, appearances.c.co_authored, appearances.c.last_used),
        )
        .select_from(appearances.join(aliases).join(repositories))
        .where(visible(audience))
        .order_by(aliases.c.id)
    )
    found = []
    rows = (await connection.execute(query)).all()
    for (alias_id, name, email, person_id, joined_by), uses in groupby(rows, itemgetter(slice(5))):
        seen_in, commits, co_authored, last_used = zip(*(use[5:] for use in uses), strict=True)
        alias = Alias(alias_id, name, email, sum(commits), sum(co_authored), max(last_used), frozenset(seen_in))
        found.append((alias, Membership(person_id, JoinReason(joined_by) if joined_by else None)))
    return found


async def load_mailmaps(connection: AsyncConnection, audience: Audience) -> dict[int, str]:
    query = select(repositories.c.id, repositories.c.mailmap).where(visible(audience), repositories.c.mailmap != "")
    return dict((await connection.execute(query)).all())


async def save_memberships(connection: AsyncConnection, memberships: Mapping[int, Membership]) -> None:
    rows = [{"alias": alias, "person_id": person, "joined_by": why} for alias, (person, why) in memberships.items()]
    if rows:
        await connection.execute(update(aliases).where(aliases.c.id == bindparam("alias")), rows)
