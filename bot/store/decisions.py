"""Merges, splits, hiding, links and claims."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.identity.decisions import Decisions
from bot.store.database import upsert
from bot.store.tables.decisions import alias_decisions, claims, hidings, links


class Link(NamedTuple):
    alias_id: int
    by_admin: bool


class Claim(NamedTuple):
    user_id: str
    alias_id: int
    own_alias_id: int


async def load_decisions(connection: AsyncConnection) -> Decisions:
    decided = (await connection.execute(select(alias_decisions))).all()
    hidden: dict[int, bool] = dict((await connection.execute(select(hidings))).all())
    return Decisions(
        detached={alias_id for alias_id, detached_by, _ in decided if detached_by},
        merged_as={alias_id: label for alias_id, _, label in decided if label},
        hidden=hidden.keys(),
        hidden_by_themselves={alias_id for alias_id, by_admin in hidden.items() if not by_admin},
    )


async def merge_aliases(connection: AsyncConnection, alias_ids: Collection[int]) -> None:
    label = await _new_label(connection)
    await upsert(connection, alias_decisions, [{"alias_id": key, "merged_as": label} for key in alias_ids])
    await connection.execute(
        delete(claims).where(claims.c.alias_id.in_(alias_ids), claims.c.own_alias_id.in_(alias_ids))
    )


async def detach_aliases(connection: AsyncConnection, alias_ids: Collection[int], user_id: str) -> None:
    """They leave together, as one person."""
    label = await _new_label(connection)
    await upsert(
        connection,
        alias_decisions,
        [{"alias_id": key, "detached_by": user_id, "merged_as": label} for key in alias_ids],
    )


async def undo_detaching(connection: AsyncConnection, alias_ids: Collection[int], user_id: str) -> bool:
    """Takes back this user's own decision, and says whether there was one."""
    own = delete(alias_decisions).where(
        alias_decisions.c.alias_id.in_(alias_ids), alias_decisions.c.detached_by == user_id
    )
    return bool((await connection.scalars(own.returning(alias_decisions.c.alias_id))).all())


async def hide_aliases(connection: AsyncConnection, alias_ids: Collection[int], *, by_admin: bool) -> None:
    await upsert(connection, hidings, [{"alias_id": key, "by_admin": by_admin} for key in alias_ids], replace=by_admin)


async def unhide_aliases(connection: AsyncConnection, alias_ids: Collection[int]) -> None:
    await connection.execute(delete(hidings).where(hidings.c.alias_id.in_(alias_ids)))


async def load_link(connection: AsyncConnection, user_id: str) -> Link | None:
    row = (
        await connection.execute(select(links.c.alias_id, links.c.by_admin).where(links.c.user_id == user_id))
    ).first()
    return Link(*row) if row else None


async def save_link(connection: AsyncConnection, user_id: str, link: Link | None) -> None:
    await connection.execute(delete(links).where(links.c.user_id == user_id))
    await upsert(connection, links, [{"user_id": user_id, **link._asdict()}] if link else [])


async def load_claims(connection: AsyncConnection) -> list[Claim]:
    return [Claim(*row) for row in await connection.execute(select(claims).order_by(claims.c.alias_id))]


async def add_claim(connection: AsyncConnection, claim: Claim) -> None:
    await upsert(connection, claims, [claim._asdict()])


async def drop_claims(connection: AsyncConnection, alias_id: int) -> None:
    await connection.execute(delete(claims).where(claims.c.alias_id == alias_id))


async def _new_label(connection: AsyncConnection) -> int:
    return (await connection.scalar(select(func.max(alias_decisions.c.merged_as))) or 0) + 1
