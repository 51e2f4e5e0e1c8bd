"""Teams, their members, and where those come from."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.store.database import insert_new
from bot.store.tables import team_members, teams


class TeamSource(NamedTuple):
    """What a team is kept in step with."""

    name: str
    source: str
    """A user group's id, or `organisation/team` on GitHub."""
    attempted_at: datetime | None
    error: str | None
    unmatched: int

    @property
    def is_on_github(self) -> bool:
        return "/" in self.source


async def load_sources(connection: AsyncConnection) -> dict[str, TeamSource]:
    query = select(*(teams.c[name] for name in TeamSource._fields)).where(teams.c.source.is_not(None))
    return {row.name: TeamSource(*row) for row in await connection.execute(query)}


async def update_team(connection: AsyncConnection, name: str, **values: Any) -> None:
    await connection.execute(update(teams).filter_by(name=name).values(values))


async def request_team_syncs(connection: AsyncConnection, source: str | None = None) -> None:
    """Make the teams of one source due, or all of them."""
    due = update(teams).where(teams.c.source == source if source else teams.c.source.is_not(None))
    await connection.execute(due.values(attempted_at=None))


async def load_teams(connection: AsyncConnection, audience: Audience) -> dict[str, set[int]]:
    """Return each team's aliases, by its name. Only full members know of teams."""
    found: dict[str, set[int]] = {}
    if audience.sees_private:
        query = select(teams.c.name, team_members.c.alias_id).outerjoin_from(teams, team_members).order_by(teams.c.name)
        for name, alias_id in await connection.execute(query):
            found.setdefault(name, set()).update([] if alias_id is None else [alias_id])
    return found


async def add_members(connection: AsyncConnection, name: str, aliases: Collection[int]) -> None:
    """Make the team if it is new."""
    await connection.execute(insert_new(connection, teams).values(name=name))
    team_id = await connection.scalar(select(teams.c.id).where(teams.c.name == name))
    if rows := [{"team_id": team_id, "alias_id": alias} for alias in aliases]:
        await connection.execute(insert_new(connection, team_members), rows)


async def remove_members(connection: AsyncConnection, name: str, aliases: Collection[int]) -> None:
    of_team = team_members.c.team_id.in_(select(teams.c.id).where(teams.c.name == name))
    await connection.execute(delete(team_members).where(of_team, team_members.c.alias_id.in_(aliases)))


async def remove_team(connection: AsyncConnection, name: str) -> None:
    await connection.execute(delete(teams).where(teams.c.name == name))
