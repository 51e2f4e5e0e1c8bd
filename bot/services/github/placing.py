"""Matches a repository on GitHub to ours. Only its id lasts: a name can be given up and taken by another."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.records import Repository
from bot.sources.github.records import RemoteRepository
from bot.sources.location import contacts_github, is_on_github
from bot.store import repositories as store
from bot.store.database import revise
from bot.store.history import start_tracking

GONE = "GitHub no longer shows this repository; restore the token's access, or untrack it."


class Placer:
    def __init__(self, github_url: str) -> None:
        self._github_url = github_url

    async def place(
        self, connection: AsyncConnection, remote: RemoteRepository, now: datetime, *, tracked: bool = False
    ) -> Repository:
        """Stores what GitHub says, in a new row if need be. A repository that is tracked stays so."""
        ours = await store.find_by_github_id(connection, remote.id)
        namesake = await store.find_repository(connection, remote.name)
        if namesake and namesake != ours:
            if ours is None and namesake.github_id is None:
                ours = namesake
            else:
                await self._vacate(connection, namesake)
        if ours is None:
            await store.add_repository(connection, remote.name, source=self._clone_url(remote), tracked=False)
            ours = await store.find_repository(connection, remote.name)
            assert ours
        # A local clone under the same name may hold commits that GitHub has never seen.
        if not contacts_github(ours.source, self._github_url):
            return ours
        if tracked:
            await start_tracking(connection, ours)
        return await self._update(connection, replace(ours, tracked=ours.tracked or tracked), remote, now)

    async def _update(
        self, connection: AsyncConnection, ours: Repository, remote: RemoteRepository, now: datetime
    ) -> Repository:
        facts: dict[str, Any] = {
            "name": remote.name,
            "source": self._clone_url(remote) if is_on_github(ours.source, self._github_url) else ours.source,
            "web_url": f"{self._github_url}/{remote.name}",
            "public": not remote.private,
            "github_id": remote.id,
            "github_node": remote.node_id,
            "upstream": remote.parent_name or (ours.upstream if remote.fork else None),
            "archived": remote.archived,
            "gone": False,
        }
        await store.update_repository(connection, ours.id, github_checked_at=now)
        if any(getattr(ours, name) != value for name, value in facts.items()):
            lineage = {"upstream_id": remote.parent_id or (0 if remote.fork else None), "fork_depth": 0}
            await _change(connection, ours, facts | lineage | {"lower_name": remote.name.lower()})
            await store.rank_forks(connection)
        return replace(ours, **facts, github_checked_at=now)

    async def mark_gone(self, connection: AsyncConnection, ours: Repository, now: datetime) -> None:
        """A deleted repository looks like one that the token lost, so its history stays, for members only."""
        await store.update_repository(connection, ours.id, attempted_at=now, requests_served=ours.requests, error=GONE)
        if not ours.gone:
            await _change(connection, ours, {"gone": True, "public": False})

    async def _vacate(self, connection: AsyncConnection, holder: Repository) -> None:
        """Its own next refresh finds it its new name."""
        name = f"{holder.name}~{holder.id}"
        await _change(connection, holder, {"name": name, "lower_name": name.lower(), "github_checked_at": None})

    def _clone_url(self, remote: RemoteRepository) -> str:
        return f"{self._github_url}/{remote.name}.git"


async def _change(connection: AsyncConnection, repository: Repository, values: Mapping[str, Any]) -> None:
    await revise(connection)
    await store.update_repository(connection, repository.id, **values)
