"""Aliases, and whose they are."""

from collections.abc import Mapping, Set
from itertools import groupby
from operator import itemgetter

from sqlalchemy import ColumnElement, bindparam, func, or_, select, true, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.records import Alias, JoinReason, Membership
from bot.store.accounts import load_address_book
from bot.store.tables.decisions import hidings
from bot.store.tables.history import aliases, appearances, repositories
from bot.store.visibility import found_for, visible


async def load_aliases(connection: AsyncConnection, audience: Audience) -> list[tuple[Alias, Membership]]:
    """The aliases in use where the audience can look, with their use counted there alone.

    Of a repository that a look-up found, that is only the person who was looked up.
    """
    return await _load_aliases(connection, or_(visible(audience), found_for(aliases.c.person_id)))


async def load_evidence(connection: AsyncConnection) -> tuple[list[tuple[Alias, Membership]], dict[int, str]]:
    """Every alias, for grouping and not for a reply. Anyone can start a look-up, so only tracked mailmaps count."""
    evidence = await _load_aliases(connection, true())
    # A hidden alias whose repository was untracked still hides its person elsewhere.
    unused = select(aliases.c.id, aliases.c.name, aliases.c.email, aliases.c.person_id).join_from(hidings, aliases)
    rows = await connection.execute(unused.where(aliases.c.id.not_in(select(appearances.c.alias_id))))
    evidence += [(Alias(key, name, email), Membership(person_id, None)) for key, name, email, person_id in rows]
    return evidence, await _load_mailmaps(connection, repositories.c.tracked)


async def _load_aliases(connection: AsyncConnection, where: ColumnElement[bool]) -> list[tuple[Alias, Membership]]:
    query = (
        select(
            *(aliases.c.id, aliases.c.name, aliases.c.email, aliases.c.person_id, aliases.c.joined_by),
            *(appearances.c.repository_id, appearances.c.commits, appearances.c.co_authored, appearances.c.last_used),
        )
        .select_from(appearances.join(aliases).join(repositories))
        .where(where)
        .order_by(aliases.c.id)
    )
    book = await load_address_book(connection)
    found = []
    rows = (await connection.execute(query)).all()
    for (alias_id, name, email, person_id, joined_by), uses in groupby(rows, itemgetter(slice(5))):
        seen_in, commits, co_authored, moments = zip(*(use[5:] for use in uses), strict=True)
        last_used = max(filter(None, moments), default=None)
        alias = Alias(alias_id, name, email, sum(commits), sum(co_authored), last_used, frozenset(seen_in))
        found.append((book.identify(alias), Membership(person_id, JoinReason(joined_by) if joined_by else None)))
    return found


async def load_mailmaps(connection: AsyncConnection, audience: Audience) -> dict[int, str]:
    return await _load_mailmaps(connection, visible(audience))


async def _load_mailmaps(connection: AsyncConnection, where: ColumnElement[bool]) -> dict[int, str]:
    query = select(repositories.c.id, repositories.c.mailmap).where(where, repositories.c.mailmap != "")
    return dict((await connection.execute(query)).all())


async def save_memberships(connection: AsyncConnection, memberships: Mapping[int, Membership]) -> None:
    rows = [{"alias": alias, "person_id": person, "joined_by": why} for alias, (person, why) in memberships.items()]
    if rows:
        await connection.execute(update(aliases).where(aliases.c.id == bindparam("alias")), rows)


async def load_hidden(connection: AsyncConnection) -> set[int]:
    return set(await connection.scalars(select(aliases.c.id).where(aliases.c.hidden == true())))


async def save_hidden(connection: AsyncConnection, alias_ids: Set[int]) -> None:
    if changed := alias_ids ^ await load_hidden(connection):
        await connection.execute(update(aliases).where(aliases.c.id.in_(changed)).values(hidden=~aliases.c.hidden))


async def count_hidden_commits(connection: AsyncConnection) -> dict[int, int]:
    """By repository."""
    totals = select(appearances.c.repository_id, func.sum(appearances.c.commits)).join_from(aliases, appearances)
    return dict(
        (await connection.execute(totals.where(aliases.c.hidden == true()).group_by(appearances.c.repository_id))).all()
    )
