"""GitHub accounts, and the addresses that are theirs."""

from collections.abc import Iterable, Mapping
from dataclasses import fields
from datetime import datetime

from sqlalchemy import func, select, union_all, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.identity.roster import AddressBook, account_address
from bot.records import KnownAccount
from bot.store.database import insert_new, upsert
from bot.store.tables.github import accounts, addresses, findings
from bot.store.tables.history import aliases, appearances, co_authors, commits


async def load_accounts(connection: AsyncConnection) -> dict[int, KnownAccount]:
    rows = await connection.execute(select(*(accounts.c[field.name] for field in fields(KnownAccount))))
    return {row.id: KnownAccount(*row) for row in rows}


async def load_address_book(connection: AsyncConnection) -> AddressBook:
    owned = select(addresses.c.email, addresses.c.account_id).where(addresses.c.account_id.is_not(None))
    return AddressBook(await load_accounts(connection), dict((await connection.execute(owned)).all()))


async def load_looked_up(connection: AsyncConnection) -> set[int]:
    """The accounts for which a look-up found something."""
    return set(await connection.scalars(select(findings.c.account_id).distinct()))


async def save_accounts(connection: AsyncConnection, seen: Iterable[KnownAccount]) -> dict[int, int]:
    """Returns each account's alias id. A login is taken from whichever account had it before."""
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
    """Addresses in a repository that GitHub was not asked about lately, the busiest first, each with a commit."""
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
