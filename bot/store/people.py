"""Aliases, GitHub accounts, and the people whom they belong to."""

from collections.abc import Iterable, Mapping, Set
from dataclasses import fields
from datetime import datetime
from itertools import groupby
from operator import itemgetter

from sqlalchemy import ColumnElement, bindparam, func, or_, select, true, union_all, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.identity.person import AddressBook, account_address
from bot.records import Alias, JoinReason, KnownAccount, Membership
from bot.store.database import insert_new, upsert
from bot.store.tables import (
    accounts,
    addresses,
    aliases,
    appearances,
    co_authors,
    commits,
    hidings,
    lookup_repositories,
    repositories,
)
from bot.store.visibility import found_for, visible


async def load_aliases(connection: AsyncConnection, audience: Audience) -> list[tuple[Alias, Membership]]:
    """Return the aliases in use where the audience can look, with their use counted there alone.

    Of a repository that a look-up found, that is only the person who was looked up.
    """
    return await _load_aliases(connection, or_(visible(audience), found_for(aliases.c.person_id)))


async def load_evidence(connection: AsyncConnection) -> tuple[list[tuple[Alias, Membership]], dict[int, str]]:
    """Load every alias, for grouping and not for a reply.

    Anyone can start a look-up, so only tracked mailmaps count.
    """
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
    """Count hidden people's commits, by repository."""
    totals = select(appearances.c.repository_id, func.sum(appearances.c.commits)).join_from(aliases, appearances)
    return dict(
        (await connection.execute(totals.where(aliases.c.hidden == true()).group_by(appearances.c.repository_id))).all()
    )


async def load_accounts(connection: AsyncConnection) -> dict[int, KnownAccount]:
    rows = await connection.execute(select(*(accounts.c[field.name] for field in fields(KnownAccount))))
    return {row.id: KnownAccount(*row) for row in rows}


async def load_address_book(connection: AsyncConnection) -> AddressBook:
    owned = select(addresses.c.email, addresses.c.account_id).where(addresses.c.account_id.is_not(None))
    return AddressBook(await load_accounts(connection), dict((await connection.execute(owned)).all()))


async def load_looked_up(connection: AsyncConnection) -> set[int]:
    """Return the accounts for which a lookup found something."""
    return set(await connection.scalars(select(lookup_repositories.c.account_id).distinct()))


async def save_accounts(connection: AsyncConnection, seen: Iterable[KnownAccount]) -> dict[int, int]:
    """Return each account's alias id. A login is taken from whichever account had it before."""
    alias_ids = {}
    for account in {account.id: account for account in seen}.values():
        address, login = account_address(account.id), (account.login or "").lower()
        await connection.execute(insert_new(connection, aliases).values(name="", email=address))
        alias_ids[account.id] = (await connection.scalars(select(aliases.c.id).filter_by(name="", email=address))).one()
        await release_login(connection, login)
        row = {field.name: getattr(account, field.name) for field in fields(account)}
        await upsert(connection, accounts, [row | {"lower_login": login, "alias_id": alias_ids[account.id]}])
        await save_addresses(connection, {address: account.id}, account.checked_at)
    return alias_ids


async def release_login(connection: AsyncConnection, login: str) -> None:
    holder = update(accounts).where(accounts.c.lower_login == login.lower())
    await connection.execute(holder.values(login=None, lower_login=None))


async def appears_anywhere(connection: AsyncConnection, account_id: int) -> bool:
    own = appearances.c.alias_id.in_(await aliases_of(connection, account_id))
    return bool(await connection.scalar(select(appearances.c.alias_id).where(own).limit(1)))


async def save_addresses(connection: AsyncConnection, owners: Mapping[str, int | None], now: datetime) -> None:
    rows = [{"email": email.lower(), "account_id": owner, "checked_at": now} for email, owner in owners.items()]
    await upsert(connection, addresses, rows)


async def aliases_of(connection: AsyncConnection, account_id: int) -> list[int]:
    owned = select(addresses.c.email).where(addresses.c.account_id == account_id)
    return list(await connection.scalars(select(aliases.c.id).where(func.lower(aliases.c.email).in_(owned))))


async def unchecked_addresses(connection: AsyncConnection, repository_id: int, since: datetime) -> dict[str, str]:
    """Return a repository's addresses that were not checked lately, the busiest first, each with a commit."""
    here = commits.c.repository_id == repository_id
    uses = union_all(
        select(commits.c.author_id.label("alias_id"), commits.c.sha).where(here),
        select(co_authors.c.alias_id, commits.c.sha).join_from(commits, co_authors).where(here),
    ).subquery()
    address = func.lower(aliases.c.email)
    checked = select(addresses.c.email).where(addresses.c.checked_at >= since)
    query = select(address, func.min(uses.c.sha)).join_from(uses, aliases, aliases.c.id == uses.c.alias_id)
    query = query.where(address.not_in(checked)).group_by(address).order_by(func.count().desc(), address)
    return dict((await connection.execute(query)).all())
