"""Choose which repositories are tracked, and say which are due."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import EVERYTHING, Audience, Viewer
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Repository, TrackedPattern
from bot.services.grouping import regroup
from bot.services.sync.commits import NotTracked, SyncResult
from bot.services.sync.importer import Progress
from bot.services.sync.mirrors import Mirrors
from bot.services.sync.poll import RepositoryPoller
from bot.services.sync.repository import RepositorySync
from bot.sources.github.errors import BadCredentials, BadPayload, BadSignature, RateLimited
from bot.sources.github.webhooks import read_webhook
from bot.sources.location import Location, as_pattern, existing_path, full_path, locate, locate_on_github
from bot.store.database import Database
from bot.store.ingest import start_tracking
from bot.store.lookups import is_lookup_repository
from bot.store.people import count_hidden_commits
from bot.store.privacy import AuditEntry, add_audit_entry
from bot.store.repositories import (
    add_pattern,
    add_repository,
    due_repositories,
    exclude,
    find_by_github_id,
    follow_branch,
    list_patterns,
    list_repositories,
    mark_untracked,
    remove_pattern,
    remove_repository,
    request_listing,
    request_refresh,
    set_public,
    tracked_only_by_pattern,
)
from config.settings import Settings

__all__ = ["BadCredentials", "BadPayload", "BadSignature", "Due", "RateLimited", "Tracking"]

_BRANCH_NAME = re.compile(r"(?!-)[^\s~^:?*\[\\]{1,200}")


class Due(NamedTuple):
    poll: bool
    repositories: list[int]


class Tracking:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        repository_sync: RepositorySync,
        poller: RepositoryPoller,
        mirrors: Mirrors,
        clock: Clock,
    ) -> None:
        self._settings = settings
        self._database = database
        self._repository_sync = repository_sync
        self._poller = poller
        self._mirrors = mirrors
        self._clock = clock

    async def repositories(self, audience: Audience) -> list[Repository]:
        return list(await self._database.cached_read(_without_hidden_commits, audience))

    async def patterns(self, audience: Audience) -> list[TrackedPattern]:
        """List the tracked patterns, but for those that could give away the name of a repository out of view."""
        async with self._database.reading() as connection:
            patterns = await list_patterns(connection) if audience.sees_private else []
        seen, everything = [{each.name for each in await self.repositories(whose)} for whose in (audience, EVERYTHING)]
        return [each for each in patterns if any(map(each.matches, seen)) or not any(map(each.matches, everything))]

    async def due(self) -> Due:
        stale_before = self._clock() - self._settings.refresh_interval
        async with self._database.reading() as connection:
            due = await due_repositories(connection, stale_before)
            patterns = await list_patterns(connection)
        due.sort(key=lambda each: not each.awaits_sync)
        alone = [each.id for each in due if each.awaits_sync or not self._poller.covers(each)]
        pattern_is_due = any(not pattern.attempted_at or pattern.attempted_at <= stale_before for pattern in patterns)
        return Due(pattern_is_due or len(alone) < len(due) or bool(await self._poller.lookup_repositories_due()), alone)

    async def on_webhook(self, secret: str, headers: Mapping[str, str], body: bytes) -> bool:
        """Make the repository that a webhook names due, and say whether the event matters.

        Raises `BadSignature` and `BadPayload`.
        """
        if (changed := read_webhook(secret, headers, body)) is None:
            return False
        async with self._database.writing() as connection:
            repository = await find_by_github_id(connection, changed.repository_id)
            if changed.other_branch and not (repository and repository.followed_branch == changed.other_branch):
                return False
            if repository and repository.tracked:
                await request_refresh(connection, repository.id)
            else:
                for pattern in await list_patterns(connection):
                    if pattern.matches(changed.repository_name):
                        await request_listing(connection, pattern.id)
        return True

    async def track(self, viewer: Viewer, source: str, branch: str | None = None) -> Repository | TrackedPattern:
        """Leave the sync to a job. A repository that is tracked already is refreshed, from where it is."""
        viewer.require_admin("track repositories")
        _check_branch(branch)
        if glob := as_pattern(source, self._settings.github_url):
            if branch:
                raise CommitcardError("A branch is chosen for one repository at a time; give owner/name.")
            pattern = await self._track_pattern(source, glob)
            await self._log(viewer, f"tracked {glob}")
            return pattern
        repository, is_new = await self._add(locate_on_github(source, self._settings.github_url))
        if is_new:
            await self._log(viewer, f"tracked {repository.name}")
        if branch:
            await self._follow(repository, branch)
            await self._log(viewer, f"set {repository.name} to follow {branch}")
        async with self._database.writing() as connection:
            await request_refresh(connection, repository.id)
        return repository

    def is_pattern(self, source: str) -> bool:
        """Whether a source typed in the terminal is a pattern and no folder."""
        return not existing_path(source) and as_pattern(source, self._settings.github_url) is not None

    async def list_pattern(self, viewer: Viewer, source: str) -> list[Repository]:
        """Track an organisation or a pattern at once, and give its repositories, which may still need syncing."""
        known = await self.patterns(viewer.audience)
        pattern = await self.track(viewer, source)
        assert isinstance(pattern, TrackedPattern)
        try:
            await self._poller.run()
        except CommitcardError:
            if pattern.id not in {each.id for each in known}:
                await self._untrack_pattern(pattern)
            raise
        return [each for each in await self.repositories(viewer.audience) if pattern.matches(each.name)]

    async def sync_source(
        self,
        viewer: Viewer,
        source: str,
        progress: Progress,
        *,
        name: str | None = None,
        public: bool | None = None,
        branch: str | None = None,
    ) -> SyncResult:
        """Track and sync at once, from any place. If that fails, everything stays as it was."""
        viewer.require_admin("track repositories")
        _check_branch(branch)
        location = await locate(source, self._settings.github_url, name)
        if name is None:
            location = await self._under_known_name(location)
        repository, is_new = await self._add(location)
        if branch:
            await self._follow(repository, branch)
        try:
            synced = await self._repository_sync.refresh(repository.id, progress, location)
        except CommitcardError:
            if branch:
                await self._follow(repository, repository.followed_branch)
            if is_new:
                await self._remove(repository)
            raise
        if is_new or repository.source != location.source:
            await self._log(viewer, f"{'tracked' if is_new else 'moved'} {synced.repository.name}")
        if branch:
            await self._log(viewer, f"set {synced.repository.name} to follow {branch}")
        if public is not None:
            await self._log(viewer, f"made {synced.repository.name} {'public' if public else 'private'}")
            async with self._database.invalidating() as connection:
                await set_public(connection, synced.repository.id, public=public)
        return synced

    async def untrack(self, viewer: Viewer, source: str) -> str:
        """Untrack a repository, by its name or source, or a pattern, and return what it was called."""
        viewer.require_admin("untrack repositories")
        wanted = {text.lower().rstrip("/").removesuffix(".git") for text in (source, full_path(source))}
        for repository in await self.repositories(EVERYTHING):
            known = (
                repository.name,
                repository.name.rstrip("."),
                repository.source.removesuffix(".git"),
                repository.web_url or "",
            )
            if not wanted.isdisjoint(map(str.lower, known)):
                await self._exclude(repository)
                await self._remove(repository)
                await self._log(viewer, f"untracked {repository.name}")
                return repository.name
        for pattern in await self.patterns(EVERYTHING):
            if pattern.glob == as_pattern(source, self._settings.github_url):
                await self._untrack_pattern(pattern)
                await self._log(viewer, f"untracked {pattern.glob}")
                return pattern.glob
        raise NotTracked(f"“{source}” is not tracked; `status` lists what is.")

    async def _follow(self, repository: Repository, branch: str | None) -> None:
        async with self._database.writing() as connection:
            await follow_branch(connection, repository.id, None if branch == "HEAD" else branch)

    async def _log(self, viewer: Viewer, action: str) -> None:
        async with self._database.writing() as connection:
            await add_audit_entry(connection, AuditEntry(self._clock(), viewer.id, action))

    async def _under_known_name(self, location: Location) -> Location:
        """Return the location under the name that its source was given before, if any."""
        for known in await self.repositories(EVERYTHING):
            if known.source == location.source:
                return Location(known.name, known.source, known.web_url)
        return location

    async def _add(self, location: Location) -> tuple[Repository, bool]:
        """Track a repository, and say whether it was untracked before."""
        async with self._database.writing() as connection:
            before = await add_repository(connection, location.name, location.source, location.web_url)
            await start_tracking(connection, before, named=True)
        return before, not before.tracked

    async def _remove(self, repository: Repository) -> None:
        """Delete a repository without waiting for its sync. One that a lookup found stays, for that person's card."""
        async with self._database.invalidating() as connection:
            if repository.public and await is_lookup_repository(connection, repository.id):
                await mark_untracked(connection, repository.id)
                return
            await remove_repository(connection, repository.id)
            await regroup(connection)
        await self._mirrors.remove_if_idle(repository.id)

    async def _exclude(self, repository: Repository) -> None:
        if repository.github_id and any(
            pattern.matches(repository.name) for pattern in await self.patterns(EVERYTHING)
        ):
            async with self._database.writing() as connection:
                await exclude(connection, repository.github_id)

    async def _track_pattern(self, source: str, glob: str) -> TrackedPattern:
        if not self._settings.reads_github:
            raise CommitcardError(
                f"“{source}” is no folder, and listing an organisation needs GitHub; give owner/name or a path."
            )
        async with self._database.writing() as connection:
            await add_pattern(connection, glob)
            return next(pattern for pattern in await list_patterns(connection) if pattern.glob == glob)

    async def _untrack_pattern(self, pattern: TrackedPattern) -> None:
        async with self._database.writing() as connection:
            await remove_pattern(connection, pattern.id)
            others, brought = await list_patterns(connection), await tracked_only_by_pattern(connection)
        for repository in await self.repositories(EVERYTHING):
            if (
                repository.id in brought
                and pattern.matches(repository.name)
                and not any(each.matches(repository.name) for each in others)
            ):
                await self._remove(repository)


def _check_branch(branch: str | None) -> None:
    if branch is not None and not (_BRANCH_NAME.fullmatch(branch) and branch.isprintable()):
        raise CommitcardError("That is not a branch's name; give one such as dev, or HEAD for the default branch.")


async def _without_hidden_commits(connection: AsyncConnection, audience: Audience) -> list[Repository]:
    repositories = await list_repositories(connection, audience)
    hidden = await count_hidden_commits(connection)
    return [
        replace(each, commits=each.commits - hidden[each.id]) if each.id in hidden else each for each in repositories
    ]
