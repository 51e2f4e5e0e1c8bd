"""Teams and the aliases in them."""

from collections.abc import Collection

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.store.database import insert_new
from bot.store.tables.digests import team_members, teams


async def load_teams(connection: AsyncConnection, audience: Audience) -> dict[str, set[int]]:
    """Each team's aliases, by its name. Only full members know of teams."""
    found: dict[str, set[int]] = {}
    if audience.sees_private:
        query = select(teams.c.name, team_members.c.alias_id).outerjoin_from(teams, team_members).order_by(teams.c.name)
        for name, alias_id in await connection.execute(query):
            found.setdefault(name, set()).update([] if alias_id is None else [alias_id])
    return found


async def add_members(connection: AsyncConnection, name: str, aliases: Collection[int]) -> None:
    """Makes the team if it is new."""
    await connection.execute(insert_new(connection, teams).values(name=name))
    team_id = await connection.scalar(select(teams.c.id).where(teams.c.name == name))
    if rows := [{"team_id": team_id, "alias_id": alias} for alias in aliases]:
        await connection.execute(insert_new(connection, team_members), rows)


async def remove_members(connection: AsyncConnection, name: str, aliases: Collection[int]) -> None:
    of_team = team_members.c.team_id.in_(select(teams.c.id).where(teams.c.name == name))
    await connection.execute(delete(team_members).where(of_team, team_members.c.alias_id.in_(aliases)))


async def remove_team(connection: AsyncConnection, name: str) -> None:
    await connection.execute(delete(teams).where(teams.c.name == name))
