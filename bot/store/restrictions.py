"""Rules that limit repositories to a group, and which rule each repository is under."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.scopes import matches
from bot.store.revisions import outdate_everything
from bot.store.tables import repositories, restrictions


class Restriction(NamedTuple):
    id: int
    pattern: str
    """A repository's name or a pattern, in lower case."""
    group_id: str
    """The chat's id for a user group or a channel."""


async def load_restrictions(connection: AsyncConnection) -> list[Restriction]:
    return list(map(Restriction._make, await connection.execute(select(restrictions).order_by(restrictions.c.pattern))))


async def restriction_of(connection: AsyncConnection, name: str) -> int | None:
    query = select(repositories.c.restriction_id).filter_by(lower_name=name.lower())
    held: int | None = await connection.scalar(query)
    return held


async def save_restriction(connection: AsyncConnection, pattern: str, group_id: str) -> None:
    if not (
        await connection.execute(update(restrictions).filter_by(pattern=pattern).values(group_id=group_id))
    ).rowcount:
        await connection.execute(restrictions.insert().values(pattern=pattern, group_id=group_id))
    await apply_restrictions(connection)


async def remove_restriction(connection: AsyncConnection, restriction_id: int) -> None:
    await connection.execute(update(repositories).filter_by(restriction_id=restriction_id).values(restriction_id=None))
    await connection.execute(delete(restrictions).filter_by(id=restriction_id))
    await apply_restrictions(connection)


async def apply_restrictions(connection: AsyncConnection, repository_id: int | None = None) -> None:
    """Put each repository under the most exact rule that matches it. It keeps its rule when it is renamed."""
    if not (rules := await load_restrictions(connection)):
        return
    query = select(repositories.c.id, repositories.c.lower_name, repositories.c.restriction_id)
    changed = []
    for key, name, held in await connection.execute(query.filter_by(id=repository_id) if repository_id else query):
        fitting = (rule for rule in rules if rule.id == held or matches(name, rule.pattern))
        best = max(fitting, key=lambda rule: ("*" not in rule.pattern, len(rule.pattern), rule.id), default=None)
        if best and best.id != held:
            changed.append({"repository": key, "restriction_id": best.id})
    if changed:
        await connection.execute(update(repositories).filter_by(id=bindparam("repository")), changed)
        await outdate_everything(connection)
