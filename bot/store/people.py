"""Aliases, GitHub accounts, and the people whom they belong to."""

import asyncio
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, exists, func, or_, select, true, union_all, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import EVERYTHING, Audience
from bot.analysis.identity.emails import canonical, parse_noreply
from bot.analysis.identity.keys import account_key, hashed
from bot.analysis.identity.mailmap import Mailmap
from bot.analysis.identity.person import AddressBook, account_address
from bot.records import Alias, JoinReason, KnownAccount, Membership
from bot.store.database import among, insert_new, upsert
from bot.store.grouping import load_holders
from bot.store.revisions import outdate_aliases, outdate_everything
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


class StoredAliases(NamedTuple):
    aliases: list[tuple[Alias, Membership]]
    accounts: dict[int, KnownAccount]
    """Those that the aliases belong to, or that now have a login of theirs."""


async def load_aliases(
    connection: AsyncConnection, audience: Audience, people: Collection[int] | None = None
) -> StoredAliases:
    """Return the aliases in use where the audience can look, with their use counted there alone.

    Of a repository that a look-up found, that is only the person who was looked up.
    """
    theirs = true() if people is None else among(connection, aliases.c.person_id, people)
    return await _load_aliases(connection, theirs & or_(visible(audience), found_for(aliases.c.person_id)))


async def load_changed_people(connection: AsyncConnection, since: int) -> set[int]:
    changed = select(aliases.c.person_id).where(aliases.c.serial > since)
    return set(filter(None, await connection.scalars(changed)))


async def load_evidence(
    connection: AsyncConnection, alias_ids: Collection[int] | None = None
) -> tuple[list[tuple[Alias, Membership]], dict[int, Mailmap]]:
    """Load some aliases, or all, for grouping and not for a reply.

    Anyone can start a look-up, so only tracked mailmaps count.
    """
    wanted = true() if alias_ids is None else among(connection, aliases.c.id, alias_ids)
    evidence = (await _load_aliases(connection, wanted)).aliases
    # A hidden alias whose repository was untracked still hides its person elsewhere.
    unused = select(aliases.c.id, aliases.c.name, aliases.c.email, aliases.c.person_id).join_from(hidings, aliases)
    rows = await connection.execute(unused.where(wanted, ~exists().where(appearances.c.alias_id == aliases.c.id)))
    evidence += [(Alias(key, name, email), Membership(person_id, None)) for key, name, email, person_id in rows]
    return evidence, await load_mailmaps(
        connection, EVERYTHING, {key for each, _ in evidence for key in each.repositories}
    )


async def _load_aliases(connection: AsyncConnection, where: ColumnElement[bool]) -> StoredAliases:
    query = select(
        *(aliases.c.id, aliases.c.name, aliases.c.email, aliases.c.person_id, aliases.c.joined_by),
        *(appearances.c.repository_id, appearances.c.commits, appearances.c.co_authored, appearances.c.last_used),
    )
    rows = await connection.execute(query.select_from(appearances.join(aliases).join(repositories)).where(where))
    found = await asyncio.to_thread(_aliases_in, rows)
    book = await _load_address_book(connection, [alias.email for alias, _ in found])
    identified = await asyncio.to_thread(lambda: [(book.identify(alias), whose) for alias, whose in found])
    return StoredAliases(identified, dict(book.accounts))


def _aliases_in(rows: Iterable[Sequence[Any]]) -> list[tuple[Alias, Membership]]:
    found = []
    in_order = sorted(rows, key=itemgetter(0))
    for (alias_id, name, email, person_id, joined_by), uses in groupby(in_order, itemgetter(slice(5))):
        seen_in, commits, co_authored, moments = zip(*(use[5:] for use in uses), strict=True)
        last_used = max(filter(None, moments), default=None)
        alias = Alias(alias_id, name, email, sum(commits), sum(co_authored), last_used, frozenset(seen_in))
        found.append((alias, Membership(person_id, JoinReason(joined_by) if joined_by else None)))
    return found


async def load_mailmaps(
    connection: AsyncConnection, audience: Audience, repository_ids: Collection[int] | None = None
) -> dict[int, Mailmap]:
    query = select(repositories.c.id, repositories.c.mailmap).where(visible(audience), repositories.c.mailmap != "")
    if repository_ids is not None:
        query = query.where(among(connection, repositories.c.id, repository_ids))
    rows = await connection.execute(query)
    return await asyncio.to_thread(lambda: {key: Mailmap.parse(text) for key, text in rows})


async def load_hidden(connection: AsyncConnection) -> set[int]:
    return set(await connection.scalars(select(aliases.c.id).where(aliases.c.hidden == true())))


async def count_hidden_commits(connection: AsyncConnection) -> dict[int, int]:
    """Count hidden people's commits, by repository."""
    totals = select(appearances.c.repository_id, func.sum(appearances.c.commits)).join_from(aliases, appearances)
    return dict(
        (await connection.execute(totals.where(aliases.c.hidden == true()).group_by(appearances.c.repository_id))).all()
    )


async def _load_accounts(connection: AsyncConnection, where: ColumnElement[bool]) -> dict[int, KnownAccount]:
    rows = await connection.execute(select(*(accounts.c[field.name] for field in fields(KnownAccount))).where(where))
    return await asyncio.to_thread(lambda: {row.id: KnownAccount(*row) for row in rows})


async def _load_owners(connection: AsyncConnection, emails: Iterable[str]) -> dict[str, int]:
    owned = select(addresses.c.email, addresses.c.account_id).where(addresses.c.account_id.is_not(None))
    return dict((await connection.execute(owned.where(among(connection, addresses.c.email, emails)))).all())


async def _load_address_book(connection: AsyncConnection, emails: Sequence[str]) -> AddressBook:
    """Load what GitHub has said that bears on these addresses."""
    owners = await _load_owners(connection, map(str.lower, emails))
    noreplies = list(filter(None, map(parse_noreply, emails)))
    # Anyone can sign with a number that is too long to be an id.
    ids = {*owners.values(), *(each.account_id for each in noreplies if each.account_id and each.account_id < 2**63)}
    logins = among(connection, accounts.c.lower_login, {each.login.lower() for each in noreplies})
    return AddressBook(await _load_accounts(connection, among(connection, accounts.c.id, ids) | logins), owners)


async def load_looked_up(connection: AsyncConnection) -> set[int]:
    """Return the accounts for which a lookup found something."""
    return set(await connection.scalars(select(lookup_repositories.c.account_id).distinct()))


async def save_accounts(connection: AsyncConnection, seen: Iterable[KnownAccount]) -> dict[int, int]:
    """Return each account's alias id. A login is taken from whichever account had it before."""
    by_id, alias_ids = {account.id: account for account in seen}, {}
    known = await _load_accounts(connection, among(connection, accounts.c.id, by_id))
    for account in by_id.values():
        address, login = account_address(account.id), (account.login or "").lower()
        await connection.execute(insert_new(connection, aliases).values(name="", email=address))
        alias_ids[account.id] = (await connection.scalars(select(aliases.c.id).filter_by(name="", email=address))).one()
        await release_login(connection, login, unless=account.id)
        row = {field.name: getattr(account, field.name) for field in fields(account)}
        await upsert(connection, accounts, [row | {"lower_login": login, "alias_id": alias_ids[account.id]}])
        await save_addresses(connection, {address: account.id}, account.checked_at)
        was = known.get(account.id)
        if was and (was.login, was.name, was.bot) != (account.login, account.name, account.bot):
            await outdate_everything(connection)
        await _outdate_holders(connection, [account_key(account.id), login], regroup=was is None)
    return alias_ids


async def release_login(connection: AsyncConnection, login: str, unless: int = 0) -> None:
    holder = update(accounts).where(accounts.c.lower_login == login.lower(), accounts.c.id != unless)
    if (await connection.execute(holder.values(login=None, lower_login=None))).rowcount:
        await outdate_everything(connection)


async def _outdate_holders(connection: AsyncConnection, keys: Iterable[str], *, regroup: bool) -> None:
    await outdate_aliases(connection, await load_holders(connection, hashed(keys)), regroup=regroup)


async def appears_anywhere(connection: AsyncConnection, account_id: int) -> bool:
    own = appearances.c.alias_id.in_(await aliases_of(connection, account_id))
    return bool(await connection.scalar(select(appearances.c.alias_id).where(own).limit(1)))


async def save_addresses(connection: AsyncConnection, owners: Mapping[str, int | None], now: datetime) -> None:
    rows = [{"email": email.lower(), "account_id": owner, "checked_at": now} for email, owner in owners.items()]
    known = await _load_owners(connection, map(str.lower, owners))
    await upsert(connection, addresses, rows)
    changed = [email for email, owner in owners.items() if owner != known.get(email.lower())]
    await _outdate_holders(connection, map(canonical, changed), regroup=True)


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
