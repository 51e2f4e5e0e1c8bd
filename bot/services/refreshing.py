"""Refreshes one tracked repository: its commits by git, and by GitHub's API whatever git cannot tell."""

from dataclasses import replace
from datetime import timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Repository
from bot.services.github.accounts import Accounts
from bot.services.github.gateway import Gateway
from bot.services.github.placing import GONE, Placer
from bot.services.github.pulls import Pulls
from bot.services.sync.progress import Progress, Step, Synced, unwatched
from bot.services.sync.syncer import UNTRACKED_MEANWHILE, NotTracked, Syncer
from bot.sources.git.size import TooLarge
from bot.sources.github.errors import GitHubError, Unavailable
from bot.sources.github.records import RemoteRepository
from bot.sources.location import Location, contacts_github
from bot.store import repositories as store
from bot.store.database import Database
from config.settings import Settings

# Without a token there are sixty requests an hour, which look-ups need more.
_BETWEEN_ANONYMOUS_CHECKS = timedelta(hours=6)


class RepositoryGone(CommitcardError):
    pass


class Refresher:
    def __init__(self, settings: Settings, database: Database, gateway: Gateway, syncer: Syncer, clock: Clock) -> None:
        self._settings = settings
        self._database = database
        self._gateway = gateway
        self._syncer = syncer
        self._clock = clock
        self._placer = Placer(settings.github_url)
        self._accounts = Accounts(database, gateway, clock)
        self._pulls = Pulls(database, gateway, clock)

    async def refresh(
        self, repository_id: int, progress: Progress = unwatched, place: Location | None = None
    ) -> Synced:
        """A fault of the API costs no commit: it is recorded and returned beside them."""
        repository = await self._load(repository_id)
        moved = None
        if place and place.source != repository.source:
            moved = await self._syncer.sync(repository_id, progress, place)
            repository = await self._load(repository_id)
        if not self._should_ask_about(repository):
            return moved or await self._syncer.sync(repository_id, progress)
        remote, failure = None, None
        try:
            repository, remote = await self._identify(repository)
        except (RepositoryGone, NotTracked):
            raise
        except CommitcardError as error:
            failure = error
        if remote and (remote.size_kb or 0) > self._settings.repository_limit_mb * 1024:
            await self._syncer.refuse(repository, TooLarge(self._settings.repository_limit_mb))
        synced = moved or await self._syncer.sync(repository.id, progress)
        if remote and self._gateway.client.has_token:
            try:
                progress(Step("Finding accounts in"))
                await self._accounts.resolve(repository.id, remote)
                await self._pulls.read(repository.id, remote, progress)
            except GitHubError as error:
                failure = error
        async with self._database.writing() as connection:
            await store.update_repository(connection, repository.id, github_error=failure and str(failure))
        return replace(synced, repository=await self._load(repository.id), github_failure=failure)

    def _should_ask_about(self, repository: Repository) -> bool:
        settings, checked_at = self._settings, repository.github_checked_at
        if not (settings.reads_github and contacts_github(repository.source, settings.github_url)):
            return False
        is_recent = checked_at and self._clock() - checked_at < _BETWEEN_ANONYMOUS_CHECKS and not repository.error
        return settings.has_github_credentials or not is_recent

    async def _identify(self, repository: Repository) -> tuple[Repository, RemoteRepository]:
        remote = await self._ask_after(repository)
        async with self._database.writing() as connection:
            if not ((now := await store.find_repository(connection, repository.id)) and now.tracked):
                raise NotTracked(UNTRACKED_MEANWHILE)
            if remote is None:
                await self._placer.mark_gone(connection, repository, self._clock())
            else:
                if repository.github_id is None:
                    repository = await self._claim(connection, repository, remote)
                return await self._placer.place(connection, remote, self._clock(), tracked=True), remote
        raise RepositoryGone(f"{repository.name}: {GONE}")

    async def _ask_after(self, repository: Repository) -> RemoteRepository | None:
        github = self._gateway.client
        if repository.github_id is None or repository.github_node is None:
            return await github.repository((repository.web_url or "").removeprefix(f"{self._settings.github_url}/"))
        if not github.has_token:
            return await github.repository_by_id(repository.github_id)
        if repository.github_node not in (heads := await github.heads([repository.github_node])):
            raise Unavailable
        return heads[repository.github_node]

    async def _claim(self, connection: AsyncConnection, repository: Repository, remote: RemoteRepository) -> Repository:
        """Tracked under a former name, a repository may turn out to be one that we have."""
        twin = await store.find_by_github_id(connection, remote.id)
        if twin and twin.id != repository.id:
            await store.remove_repository(connection, repository.id)
            await store.update_repository(connection, twin.id, named=True)
            return twin
        await store.update_repository(connection, repository.id, github_id=remote.id)
        return repository

    async def _load(self, repository_id: int) -> Repository:
        async with self._database.reading() as connection:
            if repository := await store.find_repository(connection, repository_id):
                return repository
        raise NotTracked(UNTRACKED_MEANWHILE)
