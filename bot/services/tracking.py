"""Chooses which repositories are tracked, and says which are due."""

from dataclasses import replace
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import MEMBERS, Audience, Viewer
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Repository, Watch
from bot.services.github.survey import Survey
from bot.services.people import regroup
from bot.services.refreshing import Refresher
from bot.services.sync.mirrors import Mirrors
from bot.services.sync.progress import Progress, Synced
from bot.services.sync.syncer import NotTracked
from bot.sources.location import Location, as_pattern, existing_path, full_path, locate, locate_on_github
from bot.store import audit, watches
from bot.store import repositories as store
from bot.store.database import Database
from bot.store.history import start_tracking
from bot.store.look_ups import is_found
from bot.store.people import count_hidden_commits
from config.settings import Settings


class Due(NamedTuple):
    survey: bool
    repositories: list[int]


class Tracking:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        refresher: Refresher,
        survey: Survey,
        mirrors: Mirrors,
        clock: Clock,
    ) -> None:
        self._settings = settings
        self._database = database
        self._refresher = refresher
        self._survey = survey
        self._mirrors = mirrors
        self._clock = clock

    async def repositories(self, audience: Audience) -> list[Repository]:
        return list(await self._database.recall(_without_hidden_commits, audience))

    async def watches(self, audience: Audience) -> list[Watch]:
        """A pattern can give a private repository's name away."""
        async with self._database.reading() as connection:
            return await watches.list_watches(connection) if audience.sees_private else []

    async def due(self) -> Due:
        stale_before = self._clock() - self._settings.refresh_interval
        async with self._database.reading() as connection:
            due = await store.due_repositories(connection, stale_before)
            patterns = await watches.list_watches(connection)
        alone = [each.id for each in due if each.awaits_sync or not self._survey.covers(each)]
        pattern_is_due = any(not watch.attempted_at or watch.attempted_at <= stale_before for watch in patterns)
        return Due(pattern_is_due or len(alone) < len(due) or bool(await self._survey.unchecked_finds()), alone)

    async def cue(self, github_id: int, name: str) -> None:
        """Hears from a webhook that a repository has changed, or is new."""
        async with self._database.writing() as connection:
            if (repository := await store.find_by_github_id(connection, github_id)) and repository.tracked:
                await store.request_refresh(connection, repository.id)
                return
            for watch in await watches.list_watches(connection):
                if watch.matches(name):
                    await watches.update_watch(connection, watch.id, attempted_at=None)

    async def track(self, viewer: Viewer, source: str) -> Repository | Watch:
        """Leaves the sync to a job. A repository that is tracked already is refreshed, from where it is."""
        viewer.require_admin("track repositories")
        if pattern := as_pattern(source, self._settings.github_url):
            watch = await self._watch(source, pattern)
            await self._log(viewer, f"tracked {pattern}")
            return watch
        repository, is_new = await self._add(locate_on_github(source, self._settings.github_url))
        if is_new:
            await self._log(viewer, f"tracked {repository.name}")
        async with self._database.writing() as connection:
            await store.request_refresh(connection, repository.id)
        return repository

    def is_pattern(self, source: str) -> bool:
        """In the terminal, where a word may also be a folder."""
        return not existing_path(source) and as_pattern(source, self._settings.github_url) is not None

    async def list_pattern(self, viewer: Viewer, source: str) -> list[Repository]:
        """Tracks an organisation or a pattern at once, and gives its repositories, which may still need syncing."""
        known = await self.watches(viewer.audience)
        watch = await self.track(viewer, source)
        assert isinstance(watch, Watch)
        try:
            await self._survey.run()
        except CommitcardError:
            if watch.id not in {each.id for each in known}:
                await self._unwatch(watch)
            raise
        return [each for each in await self.repositories(viewer.audience) if watch.matches(each.name)]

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
            synced = await self._refresher.refresh(repository.id, progress, location)
        except CommitcardError:
            if is_new:
                await self._remove(repository)
            raise
        if is_new or repository.source != location.source:
            await self._log(viewer, f"{'tracked' if is_new else 'moved'} {synced.repository.name}")
        if public is not None:
            await self._log(viewer, f"made {synced.repository.name} {'public' if public else 'private'}")
            async with self._database.revising() as connection:
                await store.update_repository(connection, synced.repository.id, public=public)
        return synced

    async def untrack(self, viewer: Viewer, source: str) -> str:
        """Takes a repository's name or source, or a pattern, and returns what it was called."""
        viewer.require_admin("untrack repositories")
        wanted = {text.lower().rstrip("/").removesuffix(".git") for text in (source, full_path(source))}
        for repository in await self.repositories(viewer.audience):
            known = (repository.name, repository.source.removesuffix(".git"), repository.web_url or "")
            if not wanted.isdisjoint(map(str.lower, known)):
                await self._exclude(repository)
                await self._remove(repository)
                await self._log(viewer, f"untracked {repository.name}")
                return repository.name
        for watch in await self.watches(viewer.audience):
            if watch.pattern == as_pattern(source, self._settings.github_url):
                await self._unwatch(watch)
                await self._log(viewer, f"untracked {watch.pattern}")
                return watch.pattern
        raise NotTracked(f"“{source}” is not tracked; `status` lists what is.")

    async def _log(self, viewer: Viewer, action: str) -> None:
        async with self._database.writing() as connection:
            await audit.record(connection, audit.Entry(self._clock(), viewer.id, action))

    async def _under_known_name(self, location: Location) -> Location:
        """A source that was given a name keeps it."""
        for known in await self.repositories(MEMBERS):
            if known.source == location.source:
                return Location(known.name, known.source, known.web_url)
        return location

    async def _add(self, location: Location) -> tuple[Repository, bool]:
        async with self._database.writing() as connection:
            await store.add_repository(
                connection, location.name, source=location.source, web_url=location.web_url, tracked=False
            )
            before = await store.find_repository(connection, location.name)
            assert before
            await start_tracking(connection, before, named=True)
        return before, not before.tracked

    async def _remove(self, repository: Repository) -> None:
        """One that a look-up found stays, for the card of whoever was looked up."""
        async with self._mirrors.lock(repository.id):
            async with self._database.revising() as connection:
                if repository.public and await is_found(connection, repository.id):
                    await store.update_repository(connection, repository.id, tracked=False, named=False)
                    return
                await store.remove_repository(connection, repository.id)
                await regroup(connection)
            await self._mirrors.remove(repository.id)

    async def _exclude(self, repository: Repository) -> None:
        if repository.github_id and any(watch.matches(repository.name) for watch in await self.watches(MEMBERS)):
            async with self._database.writing() as connection:
                await watches.exclude(connection, repository.github_id)

    async def _watch(self, source: str, pattern: str) -> Watch:
        if not self._settings.reads_github:
            raise CommitcardError(
                f"“{source}” is no folder, and listing an organisation needs GitHub; give owner/name or a path."
            )
        async with self._database.writing() as connection:
            await watches.add_watch(connection, pattern)
            return next(watch for watch in await watches.list_watches(connection) if watch.pattern == pattern)

    async def _unwatch(self, watch: Watch) -> None:
        async with self._database.writing() as connection:
            await watches.remove_watch(connection, watch.id)
            others, brought = await watches.list_watches(connection), await watches.brought_by_watches(connection)
        for repository in await self.repositories(MEMBERS):
            if (
                repository.id in brought
                and watch.matches(repository.name)
                and not any(w.matches(repository.name) for w in others)
            ):
                await self._remove(repository)


async def _without_hidden_commits(connection: AsyncConnection, audience: Audience) -> list[Repository]:
    repositories = await store.list_repositories(connection, audience)
    hidden = await count_hidden_commits(connection)
    return [replace(each, commits=each.commits - hidden.get(each.id, 0)) for each in repositories]
