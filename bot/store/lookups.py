"""Lookups of GitHub logins, the repositories that they found, and GitHub's rate limits."""

import math
from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, delete, insert, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.records import Finding, Lookup, Repository
from bot.store.database import Database, among, insert_new
from bot.store.repositories import REPOSITORY
from bot.store.tables import lookup_repositories, lookup_starts, lookups, rate_limits, repositories

_FINDING = [lookup_repositories.c[name] for name in Finding._fields]


async def find_lookup(connection: AsyncConnection, key: str | int) -> Lookup | None:
    """Find a lookup by login, or by id."""
    return await _first(connection, lookups.c.id == key if isinstance(key, int) else lookups.c.login == key.lower())


async def lookup_of(connection: AsyncConnection, account_id: int) -> Lookup | None:
    return await _first(connection, (lookups.c.account_id == account_id) & lookups.c.full)


async def request_lookup(connection: AsyncConnection, login: str, *, full: bool) -> None:
    await connection.execute(insert_new(connection, lookups).values(login=login.lower(), full=full, pending=True))
    widened = {"full": True} if full else {}
    await connection.execute(update(lookups).where(lookups.c.login == login.lower()).values(pending=True, **widened))


async def update_lookup(connection: AsyncConnection, lookup_id: int, **values: Any) -> None:
    await connection.execute(update(lookups).where(lookups.c.id == lookup_id).values(**values))


async def due_lookups(connection: AsyncConnection, now: datetime) -> list[int]:
    may_start = or_(lookups.c.not_before.is_(None), lookups.c.not_before <= now)
    return list(
        await connection.scalars(select(lookups.c.id).where(lookups.c.pending, may_start).order_by(lookups.c.id))
    )


async def lookups_started_by(connection: AsyncConnection, user_id: str, since: datetime) -> list[datetime]:
    """List when a user started lookups since a moment, oldest first. Earlier starts are deleted."""
    await connection.execute(delete(lookup_starts).where(lookup_starts.c.at <= since))
    own = select(lookup_starts.c.at).where(lookup_starts.c.user_id == user_id)
    return list(await connection.scalars(own.order_by(lookup_starts.c.at)))


async def record_lookup_start(connection: AsyncConnection, user_id: str, now: datetime) -> None:
    await connection.execute(insert(lookup_starts).values(user_id=user_id, at=now))


async def add_finding(connection: AsyncConnection, account_id: int, repository_id: int) -> bool:
    """Link an account to a repository, and say whether that is new."""
    row = insert_new(connection, lookup_repositories).values(account_id=account_id, repository_id=repository_id)
    return await connection.scalar(row.returning(lookup_repositories.c.account_id)) is not None


async def renew_finding(
    connection: AsyncConnection,
    account_id: int,
    repository_id: int,
    commits: int,
    size_kb: int | None,
    head: str | None,
    pushed_at: str | None,
) -> Finding:
    """Store what a search has just seen of a repository, which is then to be read if it has commits."""
    seen = {"commits": commits, "size_kb": size_kb, "head": head, "pushed_at": pushed_at, "unread": bool(commits)}
    row = update(lookup_repositories).filter_by(account_id=account_id, repository_id=repository_id).values(seen)
    return Finding(*(await connection.execute(row.returning(*_FINDING))).one())


async def update_finding(connection: AsyncConnection, account_id: int, repository_id: int, **values: Any) -> None:
    row = update(lookup_repositories).filter_by(account_id=account_id, repository_id=repository_id)
    await connection.execute(row.values(values))


async def load_unread(connection: AsyncConnection, account_id: int) -> list[Finding]:
    query = select(*_FINDING).filter_by(account_id=account_id, unread=True)
    return [Finding(*row) for row in await connection.execute(query)]


async def load_found(connection: AsyncConnection, account_id: int) -> list[tuple[Repository, Finding]]:
    query = select(*_FINDING, *REPOSITORY).join_from(lookup_repositories, repositories)
    rows = await connection.execute(query.where(lookup_repositories.c.account_id == account_id))
    return [(Repository(*row[len(_FINDING) :]), Finding(*row[: len(_FINDING)])) for row in rows]


async def prune_findings(connection: AsyncConnection, account_id: int, github_ids: Collection[int]) -> list[int]:
    """Unlink an account from the repositories that its lookup no longer finds, and return their ids."""
    others = select(repositories.c.id).where(
        or_(~among(connection, repositories.c.github_id, github_ids), repositories.c.gone)
    )
    statement = delete(lookup_repositories).where(
        lookup_repositories.c.account_id == account_id, lookup_repositories.c.repository_id.in_(others)
    )
    return list(await connection.scalars(statement.returning(lookup_repositories.c.repository_id)))


async def is_lookup_repository(connection: AsyncConnection, repository_id: int) -> bool:
    return bool(
        await connection.scalar(
            select(lookup_repositories.c.account_id).filter_by(repository_id=repository_id).limit(1)
        )
    )


async def _first(connection: AsyncConnection, condition: ColumnElement[bool]) -> Lookup | None:
    latest = select(lookups).where(condition).order_by(lookups.c.id.desc())
    row = (await connection.execute(latest)).first()
    return Lookup(*row) if row else None


class StoredRateLimits:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def paused_until(self, key: str) -> datetime | None:
        async with self._database.reading() as connection:
            until: datetime | None = await connection.scalar(
                select(rate_limits.c.until).where(rate_limits.c.key == key)
            )
        return until

    async def pause(self, key: str, until: datetime) -> None:
        until = datetime.fromtimestamp(math.ceil(until.timestamp()), until.tzinfo)  # only full seconds are stored
        async with self._database.writing() as connection:
            await connection.execute(insert_new(connection, rate_limits).values(key=key, until=until))
            await connection.execute(
                update(rate_limits).where(rate_limits.c.key == key, rate_limits.c.until < until).values(until=until)
            )
