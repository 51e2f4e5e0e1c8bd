"""Refresh one tracked repository: its commits from git, and the rest from GitHub's API."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Repository
from bot.services.sync.commits import UNTRACKED_MEANWHILE, CommitSync, NotTracked, SyncResult
from bot.services.sync.github import AccountSync, GitHubClientFactory, PullRequestSync
from bot.services.sync.importer import Progress, Step, no_progress
from bot.services.sync.poll import has_moved, upsert_github_repository
from bot.sources.git.mirror import TooLarge
from bot.sources.github.errors import GitHubError, Unavailable
from bot.sources.github.records import RemoteRepository
from bot.sources.location import Location, contacts_github
from bot.store.database import Database
from bot.store.repositories import (
    GONE_FROM_GITHUB,
    find_by_github_id,
    find_repository,
    mark_gone,
    mark_named,
    record_github_error,
    record_push,
    remove_repository,
    set_github_id,
)
from config.settings import Settings

# Without a token there are sixty requests an hour, which lookups need more.
_BETWEEN_ANONYMOUS_CHECKS = timedelta(hours=6)


class RepositoryGone(CommitcardError):
    pass


class RepositorySync:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        github_factory: GitHubClientFactory,
        commit_sync: CommitSync,
        clock: Clock,
    ) -> None:
        self._settings = settings
        self._database = database
        self._github_factory = github_factory
        self._commit_sync = commit_sync
        self._clock = clock
        self._accounts = AccountSync(database, github_factory, clock)
        self._pulls = PullRequestSync(database, github_factory, clock)

    async def refresh(
        self, repository_id: int, progress: Progress = no_progress, location: Location | None = None
    ) -> SyncResult:
        """Sync commits, then accounts and pull requests.

        A fault of the API costs no commit: it is recorded and returned beside them.
        """
        repository = await self._load(repository_id)
        synced = None
        if location and location.source != repository.source:
            synced = await self._commit_sync.sync(repository_id, progress, location)
            repository = await self._load(repository_id)
        if not self._should_ask_github(repository):
            return synced or await self._commit_sync.sync(repository_id, progress)
        remote, failure = None, None
        try:
            repository, remote = await self._identify(repository)
        except (RepositoryGone, NotTracked):
            raise
        except CommitcardError as error:
            failure = error
        if remote and (remote.size_kb or 0) > self._settings.repository_limit_mb * 1024:
            await self._commit_sync.refuse(repository, TooLarge(self._settings.repository_limit_mb))
        if synced is None and remote and remote.head and not has_moved(repository, remote):
            synced = await self._commit_sync.confirm(repository)
        synced = synced or await self._commit_sync.sync(repository.id, progress)
        if remote and self._github_factory.client.has_token:
            try:
                progress(Step("Finding accounts in"))
                await self._accounts.resolve(repository.id, remote)
                await self._pulls.read(repository.id, remote, progress)
            except GitHubError as error:
                failure = error
        async with self._database.writing() as connection:
            await record_github_error(connection, repository.id, str(failure) if failure else None)
            await record_push(connection, repository.id, remote.pushed_at if remote else None)
        return replace(synced, repository=await self._load(repository.id), github_failure=failure)

    def _should_ask_github(self, repository: Repository) -> bool:
        settings, checked_at = self._settings, repository.github_checked_at
        if not (settings.reads_github and contacts_github(repository.source, settings.github_url)):
            return False
        is_recent = checked_at and self._clock() - checked_at < _BETWEEN_ANONYMOUS_CHECKS and not repository.error
        return settings.has_github_credentials or not is_recent

    async def _identify(self, repository: Repository) -> tuple[Repository, RemoteRepository]:
        remote = await self._fetch_remote(repository)
        async with self._database.writing() as connection:
            if not ((now := await find_repository(connection, repository.id)) and now.tracked):
                raise NotTracked(UNTRACKED_MEANWHILE)
            if remote is None:
                await mark_gone(connection, repository, self._clock())
            else:
                if repository.github_id is None:
                    repository = await self._adopt_github_id(connection, repository, remote)
                return await upsert_github_repository(
                    connection, remote, self._settings.github_url, self._clock(), tracked=True
                ), remote
        raise RepositoryGone(f"{repository.name}: {GONE_FROM_GITHUB}")

    async def _fetch_remote(self, repository: Repository) -> RemoteRepository | None:
        github = self._github_factory.client
        if repository.github_id is None or repository.github_node is None:
            return await github.repository((repository.web_url or "").removeprefix(f"{self._settings.github_url}/"))
        if not github.has_token:
            return await github.public_repository(repository.github_id)
        if repository.github_node not in (heads := await github.heads([repository.github_node])):
            raise Unavailable
        return heads[repository.github_node]

    async def _adopt_github_id(
        self, connection: AsyncConnection, repository: Repository, remote: RemoteRepository
    ) -> Repository:
        """Store a repository's GitHub id, or return the row that has it already, tracked under a newer name."""
        twin = await find_by_github_id(connection, remote.id)
        if twin and twin.id != repository.id:
            await remove_repository(connection, repository.id)
            await mark_named(connection, twin.id)
            return twin
        await set_github_id(connection, repository.id, remote.id)
        return repository

    async def _load(self, repository_id: int) -> Repository:
        async with self._database.reading() as connection:
            if repository := await find_repository(connection, repository_id):
                return repository
        raise NotTracked(UNTRACKED_MEANWHILE)
