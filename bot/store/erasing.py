"""Deletes a person's rows. Whatever refers to an alias goes with it, by the tables' cascades."""

from collections.abc import Collection, Sequence

from sqlalchemy import Column, bindparam, delete, func, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.erasure import Erased, account_hash
from bot.records import Alias, Signature
from bot.store.database import upsert
from bot.store.model_answers import forget_answers
from bot.store.tables.decisions import corrections, erasures
from bot.store.tables.github import accounts, addresses, look_ups, pull_requests
from bot.store.tables.history import aliases, appearances, commits, repositories


async def load_erased(connection: AsyncConnection) -> Erased:
    return Erased(set(await connection.scalars(select(erasures.c.hash))))


async def erase_aliases(connection: AsyncConnection, erased: Sequence[Alias], hashes: Collection[str]) -> None:
    ids = [alias.id for alias in erased]
    account_ids = {alias.account_id for alias in erased if alias.account_id}
    emails = {alias.email.lower() for alias in erased if alias.email}
    logins = {alias.login.lower() for alias in erased if alias.login}
    await upsert(connection, erasures, [{"hash": each} for each in hashes], replace=False)
    await _take_from_counts(connection, ids)
    await forget_answers(connection, alias_ids=ids)
    theirs = select(commits.c.sha).where(commits.c.author_id.in_(ids))
    await connection.execute(delete(corrections).where(corrections.c.sha.in_(theirs)))
    # Others' reviews of their pull requests are the others' work, so an empty row stays to hold them.
    blank: dict[str, object] = {"author_id": None, "title": "", "body": "", "labels": []}
    await connection.execute(update(pull_requests).where(pull_requests.c.author_id.in_(ids)).values(blank))
    await connection.execute(
        delete(look_ups).where(or_(look_ups.c.account_id.in_(account_ids), look_ups.c.login.in_(logins)))
    )
    await connection.execute(
        delete(addresses).where(or_(addresses.c.account_id.in_(account_ids), addresses.c.email.in_(emails)))
    )
    await connection.execute(delete(aliases).where(aliases.c.id.in_(ids)))
    everyone_erased = await load_erased(connection)
    await _delete_unused_aliases(connection, everyone_erased)
    for column in (commits.c.body, pull_requests.c.body, repositories.c.mailmap):
        await _strike_signatures(connection, column, emails, everyone_erased)


async def erase_again(connection: AsyncConnection, hashes: Collection[str] = ()) -> None:
    """Erases what slipped in before it was known to be an erased person's, as these further hashes may show."""
    erased = Erased({*(await load_erased(connection)).hashes, *hashes})
    rows = await connection.execute(select(aliases.c.id, aliases.c.name, aliases.c.email))
    theirs = [Alias(key, name, email) for key, name, email in rows if erased.signed(Signature(name, email))]
    await erase_aliases(connection, theirs, hashes)


async def erase_accounts(connection: AsyncConnection, account_ids: Collection[int]) -> None:
    if account_ids:
        own = select(accounts.c.alias_id, accounts.c.id, accounts.c.login).where(accounts.c.id.in_(account_ids))
        stored = [
            Alias(key, "", "", account_id=account, login=login) for key, account, login in await connection.execute(own)
        ]
        await erase_aliases(connection, stored, set(map(account_hash, account_ids)))


async def _take_from_counts(connection: AsyncConnection, alias_ids: Collection[int]) -> None:
    theirs = select(func.coalesce(func.sum(appearances.c.commits), 0)).where(
        appearances.c.repository_id == repositories.c.id, appearances.c.alias_id.in_(alias_ids)
    )
    await connection.execute(update(repositories).values(commits=repositories.c.commits - theirs.scalar_subquery()))


async def _delete_unused_aliases(connection: AsyncConnection, erased: Erased) -> None:
    """Those left by an untracked repository or an unfinished sync, and the alias that is their account."""
    unused = select(aliases.c.id, aliases.c.name, aliases.c.email).where(
        aliases.c.id.not_in(select(appearances.c.alias_id))
    )
    theirs = [key for key, name, email in await connection.execute(unused) if erased.signed(Signature(name, email))]
    await connection.execute(delete(aliases).where(aliases.c.id.in_(theirs)))


async def _strike_signatures(
    connection: AsyncConnection, column: Column[str], emails: Collection[str], erased: Erased
) -> None:
    if emails:
        table = column.table
        holding = select(table.c.id, column).where(
            or_(*(func.lower(column).contains(email, autoescape=True) for email in emails))
        )
        rows = [{"row": key, column.name: erased.struck_from(text)} for key, text in await connection.execute(holding)]
        if rows:
            await connection.execute(update(table).where(table.c.id == bindparam("row")), rows)
