"""Chooses which repositories are tracked."""

from bot.access import MEMBERS, Audience, Viewer
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Repository
from bot.services.people import regroup
from bot.services.sync.mirrors import Mirrors
from bot.services.sync.progress import Progress, Synced
from bot.services.sync.syncer import NotTracked, Syncer
from bot.sources.location import Location, locate, locate_on_github
from bot.store import repositories as store
from bot.store.database import Database
from config.settings import Settings


class Tracking:
    def __init__(self, settings: Settings, database: Database, syncer: Syncer, mirrors: Mirrors, clock: Clock) -> None:
        self._settings = settings
        self._database = database
        self._syncer = syncer
        self._mirrors = mirrors
        self._clock = clock

    async def repositories(self, audience: Audience) -> list[Repository]:
        async with self._database.reading() as connection:
            return await store.list_repositories(connection, audience)

    async def due(self) -> list[int]:
        async with self._database.reading() as connection:
            return await store.due_repositories(connection, self._clock() - self._settings.refresh_interval)

    async def track(self, viewer: Viewer, source: str) -> Repository:
        """Leaves the sync to a job. A repository that is tracked already is refreshed, from where it is."""
        viewer.require_admin("track repositories")
        repository, _ = await self._add(locate_on_github(source, self._settings.github_url))
        async with self._database.writing() as connection:
            await store.request_refresh(connection, repository.id)
        return repository

    async def sync_source(
        self, viewer: Viewer, source: str, progress: Progress, *, name: str | None = None, public: bool | None = None
    ) -> Synced:
        """Tracks and syncs at once, from any place. If that fails, everything stays as it was."""
        viewer.require_admin("track repositories")
        location = await locate(source, self._settings.github_url, name)
        if name is None:
            location = await self._under_known_name(location)
        repository, is_new = await self._add(location)
        try:
            synced = await self._syncer.sync(repository.id, progress, location)
        except CommitcardError:
            if is_new:
                await self._remove(repository)
            raise
        if public is not None:
            async with self._database.revising() as connection:
                await store.update_repository(connection, repository.id, public=public)
        return synced

    async def untrack(self, viewer: Viewer, source: str) -> Repository:
        """Takes a repository's name or its source."""
        viewer.require_admin("untrack repositories")
        wanted = source.lower().rstrip("/").removesuffix(".git")
        for repository in await self.repositories(viewer.audience):
            known = (repository.name, repository.source.removesuffix(".git"), repository.web_url or "")
            if wanted in map(str.lower, known):
                await self._remove(repository)
                return repository
        raise NotTracked(f"“{source}” is not tracked; `status` lists what is.")

    async def _under_known_name(self, location: Location) -> Location:
        """A source that was given a name keeps it."""
        for known in await self.repositories(MEMBERS):
            if known.source == location.source:
                return Location(known.name, known.source, known.web_url)
        return location

    async def _add(self, location: Location) -> tuple[Repository, bool]:
        async with self._database.writing() as connection:
            is_new = await store.add_repository(
                connection, location.name, source=location.source, web_url=location.web_url
            )
            repository = await store.find_repository(connection, MEMBERS, location.name)
        assert repository
        return repository, is_new

    async def _remove(self, repository: Repository) -> None:
        async with self._mirrors.lock(repository.id):
            async with self._database.revising() as connection:
                await store.remove_repository(connection, repository.id)
                await regroup(connection)
            await self._mirrors.remove(repository.id)
