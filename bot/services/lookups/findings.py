"""Read a person's commits in one repository that a lookup found: by cloning it, or through the API."""

import math
from dataclasses import replace

from bot.clock import Clock
from bot.records import FetchMode, Finding, Repository
from bot.services.grouping import regroup
from bot.services.lookups.api_commits import ApiCommitImporter
from bot.services.sync.commits import CommitSync
from bot.services.sync.github import AccountSync, GitHubClientFactory, PullRequestSync
from bot.services.sync.importer import is_current
from bot.services.sync.mirrors import Mirrors
from bot.sources.github.limits import sparing
from bot.sources.github.records import Account, RemoteRepository
from bot.store.database import Database
from bot.store.ingest import change_fetch_mode, load_checkpoint, load_stored
from bot.store.people import aliases_of
from bot.store.repositories import find_repository, record_fetch
from config.settings import Settings

# The API costs a request for each of the person's commits, and a clone costs its size.
_ALWAYS_CLONED_MB = 100
_MB_A_COMMIT = 5
# Without a token the API gives no lines, so more is worth cloning.
_ALWAYS_CLONED_WITHOUT_TOKEN_MB = 500
# One request's worth: enough to find an address that only trailers use, without resolving a whole project.
_BUSIEST_ADDRESSES = 100
# Up to here, listing the person's commits takes fewer requests than asking about a repository's every address.
_MAX_COMMITS_LISTED = 500


def as_remote(repository: Repository, finding: Finding) -> RemoteRepository:
    """Return what GitHub last said of a repository that a lookup found."""
    return RemoteRepository(
        id=repository.github_id or 0,
        node_id=repository.github_node or "",
        name=repository.name,
        private=not repository.public,
        archived=repository.archived,
        fork=False,
        size_kb=finding.size_kb,
        default_branch=repository.branch,
        description=repository.description,
        head=finding.head,
    )


class FindingReader:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        github_factory: GitHubClientFactory,
        commit_sync: CommitSync,
        mirrors: Mirrors,
        clock: Clock,
    ) -> None:
        self._settings = settings
        self._database = database
        self._github_factory = github_factory
        self._commit_sync = commit_sync
        self._mirrors = mirrors
        self._clock = clock
        self._accounts = AccountSync(database, github_factory, clock)
        self._pulls = PullRequestSync(database, github_factory, clock)

    async def read_commits(self, account: Account, finding: Finding, *, is_main: bool) -> bool:
        """Return whether nothing is missing. A repository that has not moved costs no request of any kind."""
        if (repository := await self._repository(finding)) is None or await self._is_unmoved(repository, finding):
            return True
        remote, complete = as_remote(repository, finding), True
        if (await self._choose_fetch_mode(repository, finding)).fetch_mode == FetchMode.API:
            importer = ApiCommitImporter(
                self._settings, self._database, self._github_factory, self._clock, account, finding, remote
            )
            async with self._mirrors.lock(repository.id):
                complete = await importer.read()
        else:
            async with self._mirrors.room_for_lookup(0 if repository.tracked else _megabytes(finding)):
                await self._commit_sync.sync(repository.id)
            if is_main and finding.head:
                await self._accounts.resolve(repository.id, remote, most=_BUSIEST_ADDRESSES)
        await self._pulls.link(repository.id)
        return complete

    async def find_other_addresses(self, account: Account, finding: Finding) -> None:
        """Learn more of the person's addresses, if a clone shows fewer commits of theirs than GitHub counted."""
        repository = await self._repository(finding)
        is_due = finding.head and finding.head != finding.read_version
        if not (is_due and repository and repository.fetch_mode == FetchMode.GIT):
            return
        async with self._database.reading() as connection:
            own = await load_stored(connection, repository.id, await aliases_of(connection, account.id))
        if len(own) >= finding.commits:
            return
        remote = as_remote(repository, finding)
        with sparing():
            if finding.commits > _MAX_COMMITS_LISTED:
                await self._accounts.resolve(repository.id, remote)
            else:
                pages = self._github_factory.client.history(remote, account)
                found = {commit.author.email.lower(): account async for page in pages for commit in page.items}
                await self._accounts.learn(found)

    async def _repository(self, finding: Finding) -> Repository | None:
        async with self._database.reading() as connection:
            repository = await find_repository(connection, finding.repository_id)
        return repository if repository and repository.github_id else None  # else a local clone has its name

    async def _is_unmoved(self, repository: Repository, finding: Finding) -> bool:
        was_read = bool(finding.version) and finding.version == finding.read_version
        if repository.fetch_mode != FetchMode.API:
            async with self._database.reading() as connection:
                checkpoint = await load_checkpoint(connection, repository.id)
            is_at_head = finding.head and finding.head == repository.head and not repository.followed_branch
            was_read = bool(was_read or is_at_head) and is_current(checkpoint, self._settings)
        if was_read:
            async with self._database.writing() as connection:
                await record_fetch(connection, repository.id, self._clock())
        return was_read

    async def _choose_fetch_mode(self, repository: Repository, finding: Finding) -> Repository:
        if repository.tracked or repository.head:
            return repository
        always = _ALWAYS_CLONED_MB if finding.head else _ALWAYS_CLONED_WITHOUT_TOKEN_MB
        chosen = self._settings.clone_limit_mb
        most = min(always + _MB_A_COMMIT * finding.commits, math.inf if chosen is None else chosen)
        fits = _megabytes(finding) <= min(most, self._settings.look_up_disk_mb)
        if (fetch_mode := FetchMode.GIT if fits else FetchMode.API) != repository.fetch_mode:
            async with self._database.changing(repository.id) as connection:
                await change_fetch_mode(connection, repository, fetch_mode)
                await regroup(connection)
        return replace(repository, fetch_mode=fetch_mode)


def _megabytes(finding: Finding) -> float:
    return (finding.size_kb or 0) / 1024
