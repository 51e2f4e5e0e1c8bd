"""Look-ups of logins, and the repositories that they found."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, delete, insert, or_, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.records import LookUp
from bot.store.database import insert_new
from bot.store.tables.decisions import look_up_starts
from bot.store.tables.github import findings, look_ups
from bot.store.tables.history import repositories


async def find_look_up(connection: AsyncConnection, key: str | int) -> LookUp | None:
    """By login, or by id."""
    return await _first(connection, look_ups.c.id == key if isinstance(key, int) else look_ups.c.login == key.lower())


async def look_up_of(connection: AsyncConnection, account_id: int) -> LookUp | None:
    return await _first(connection, (look_ups.c.account_id == account_id) & look_ups.c.whole)


async def want_look_up(connection: AsyncConnection, login: str, *, whole: bool) -> None:
    await connection.execute(insert_new(connection, look_ups).values(login=login.lower(), whole=whole, wanted=True))
    widened = {"whole": True} if whole else {}
    await connection.execute(update(look_ups).where(look_ups.c.login == login.lower()).values(wanted=True, **widened))


async def update_look_up(connection: AsyncConnection, look_up_id: int, **values: Any) -> None:
    await connection.execute(update(look_ups).where(look_ups.c.id == look_up_id).values(**values))


async def due_look_ups(connection: AsyncConnection, now: datetime) -> list[int]:
    may_start = or_(look_ups.c.not_before.is_(None), look_ups.c.not_before <= now)
    return list(
        await connection.scalars(select(look_ups.c.id).where(look_ups.c.wanted, may_start).order_by(look_ups.c.id))
    )


async def starts_by(connection: AsyncConnection, user_id: str, since: datetime) -> list[datetime]:
    """Oldest first. Earlier ones are forgotten."""
    await connection.execute(delete(look_up_starts).where(look_up_starts.c.at <= since))
    own = select(look_up_starts.c.at).where(look_up_starts.c.user_id == user_id)
    return list(await connection.scalars(own.order_by(look_up_starts.c.at)))


async def add_start(connection: AsyncConnection, user_id: str, now: datetime) -> None:
    await connection.execute(insert(look_up_starts).values(user_id=user_id, at=now))


async def add_finding(connection: AsyncConnection, account_id: int, repository_id: int) -> None:
    await connection.execute(
        insert_new(connection, findings).values(account_id=account_id, repository_id=repository_id)
    )


async def keep_findings(connection: AsyncConnection, account_id: int, github_ids: Collection[int]) -> list[int]:
    """Drops an account's other findings, and returns their repositories."""
    others = select(repositories.c.id).where(or_(repositories.c.github_id.not_in(github_ids), repositories.c.gone))
    statement = delete(findings).where(findings.c.account_id == account_id, findings.c.repository_id.in_(others))
    return list(await connection.scalars(statement.returning(findings.c.repository_id)))


async def is_found(connection: AsyncConnection, repository_id: int) -> bool:
    return bool(await connection.scalar(select(findings.c.account_id).filter_by(repository_id=repository_id).limit(1)))


async def _first(connection: AsyncConnection, condition: ColumnElement[bool]) -> LookUp | None:
    latest = select(look_ups).where(condition).order_by(look_ups.c.id.desc())
    row = (await connection.execute(latest)).first()
    return LookUp(*row) if row else None
