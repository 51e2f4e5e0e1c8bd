"""Record what a write has changed, so that only what rests on it is built again.

A write either outdates everything, by replacing the token, or stamps the repositories and aliases that it changed with
the next serial number.
"""

import secrets
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import bindparam, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables import aliases, repositories, revision


class Revision(NamedTuple):
    token: str
    serial: int


async def current_revision(connection: AsyncConnection) -> Revision:
    return Revision(*(await connection.execute(select(revision.c.token, revision.c.serial))).one())


async def changed_repositories(connection: AsyncConnection, since: Revision) -> list[int]:
    is_newer = (repositories.c.serial > since.serial) | (select(revision.c.token).scalar_subquery() != since.token)
    return list(await connection.scalars(select(repositories.c.id).where(is_newer)))


async def outdate_everything(connection: AsyncConnection) -> None:
    await connection.execute(update(revision).values(token=secrets.token_hex(8)))


async def outdate_repository(connection: AsyncConnection, repository_id: int) -> None:
    await connection.execute(update(repositories).filter_by(id=repository_id).values(serial=await _next(connection)))


async def outdate_aliases(connection: AsyncConnection, alias_ids: Collection[int], *, regroup: bool = False) -> None:
    """Outdate the people behind some aliases. `regroup` says that the evidence of whose they are has changed too."""
    if alias_ids:
        values = {"serial": await _next(connection)} | ({"ungrouped": True} if regroup else {})
        one = update(aliases).where(aliases.c.id == bindparam("alias")).values(values)
        await connection.execute(one, [{"alias": key} for key in alias_ids])


async def _next(connection: AsyncConnection) -> int:
    raised = update(revision).values(serial=revision.c.serial + 1).returning(revision.c.serial)
    serial: int = (await connection.execute(raised)).scalar_one()
    return serial
