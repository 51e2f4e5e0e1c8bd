"""What is stored of how aliases are grouped: their keys, their people, and which are due to be grouped again."""

from collections.abc import Collection, Iterable, Mapping, Set

from sqlalchemy import bindparam, delete, select, true, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.identity.keys import AliasKey
from bot.records import Membership
from bot.store.database import among, insert_rows
from bot.store.tables import alias_keys, aliases, revision


async def load_ungrouped(connection: AsyncConnection) -> set[int] | None:
    """Return the aliases whose evidence has changed since they were grouped, or None if that could be any."""
    if not await connection.scalar(select(revision.c.token == revision.c.grouped_token)):
        return None
    return set(await connection.scalars(select(aliases.c.id).where(aliases.c.ungrouped == true())))


async def mark_grouped(connection: AsyncConnection) -> None:
    await connection.execute(update(aliases).where(aliases.c.ungrouped == true()).values(ungrouped=False))
    await connection.execute(update(revision).values(grouped_token=revision.c.token))


async def load_keys(connection: AsyncConnection, alias_ids: Collection[int] | None) -> set[tuple[int, bool, int]]:
    """Load the keys of some aliases, or of all, each followed by its alias."""
    query = select(alias_keys)
    if alias_ids is not None:
        query = query.where(among(connection, alias_keys.c.alias_id, alias_ids))
    return set(map(tuple, await connection.execute(query)))


async def save_keys(
    connection: AsyncConnection, keys: Mapping[int, Set[AliasKey]], instead_of: Set[tuple[int, bool, int]]
) -> None:
    rows = {(*key, alias_id) for alias_id, own in keys.items() for key in own}
    changed = {alias_id for _, _, alias_id in rows ^ instead_of}
    await connection.execute(delete(alias_keys).where(among(connection, alias_keys.c.alias_id, changed)))
    await insert_rows(connection, alias_keys, sorted(row for row in rows if row[2] in changed))


async def load_holders(connection: AsyncConnection, keys: Iterable[int], *, joins: bool = True) -> set[int]:
    query = select(alias_keys.c.alias_id).where(among(connection, alias_keys.c.key, keys), alias_keys.c.joins == joins)
    return set(await connection.scalars(query))


async def save_memberships(connection: AsyncConnection, memberships: Mapping[int, Membership]) -> None:
    rows = [{"alias": alias, "person_id": person, "joined_by": why} for alias, (person, why) in memberships.items()]
    if rows:
        await connection.execute(update(aliases).where(aliases.c.id == bindparam("alias")), rows)


async def flip_hidden(connection: AsyncConnection, alias_ids: Collection[int]) -> None:
    flipped = update(aliases).where(among(connection, aliases.c.id, alias_ids))
    await connection.execute(flipped.values(hidden=~aliases.c.hidden))
