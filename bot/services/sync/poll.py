"""Ask GitHub, in a few requests, what has changed across every tracked repository and pattern."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import EVERYTHING
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Repository, TrackedPattern
from bot.services.sync.github import GitHubClientFactory, PullRequestSync
from bot.services.sync.importer import is_current
from bot.sources.github.errors import Unavailable
from bot.sources.github.records import RemoteRepository
from bot.sources.location import contacts_github, is_on_github
from bot.store.database import Database
from bot.store.ingest import load_checkpoint, start_tracking
from bot.store.repositories import (
    add_repository,
    find_by_github_id,
    find_repository,
    free_name,
    list_patterns,
    list_repositories,
    load_exclusions,
    mark_gone,
    record_attempt,
    record_error,
    record_fetch,
    record_github_check,
    record_listing,
    request_refresh,
    save_github_details,
    unchecked_lookup_repositories,
)
from config.settings import Settings

_RECHECK_LOOKUPS_AFTER = timedelta(hours=1)
_RECHECK_LOOKUPS_ANONYMOUSLY_AFTER = timedelta(days=1)

Seen = dict[int, RemoteRepository | None]
"""By GitHub's id. None for one that is gone."""


class RepositoryPoller:
    def __init__(
        self, settings: Settings, database: Database, github_factory: GitHubClientFactory, clock: Clock
    ) -> None:
        self._settings = settings
        self._database = database
        self._github_factory = github_factory
        self._pulls = PullRequestSync(database, github_factory, clock)
        self._clock = clock

    def covers(self, repository: Repository) -> bool:
        """Whether polling finds this repository's changes.

        Without a token GitHub gives no heads, so git has to ask each repository.
        """
        return self._settings.has_github_credentials and repository.github_node is not None

    async def run(self) -> None:
        """Add new repositories and request a refresh of those that moved. The first failure is raised at the end."""
        seen: Seen = {}
        async with self._database.reading() as connection:
            patterns = await list_patterns(connection)
        failures = [await self._list(owner, patterns, seen) for owner in dict.fromkeys(map(_owner, patterns))]
        async with self._database.reading() as connection:
            covered = list(filter(self.covers, await list_repositories(connection, EVERYTHING)))
        failures.append(await self._fetch_heads([each for each in covered if each.github_id not in seen], seen))
        for repository in covered:
            await self._compare(repository, seen, failures[-1] or Unavailable())
        await self._check_lookup_repositories()
        if failure := next(filter(None, failures), None):
            raise failure

    async def lookup_repositories_due(self) -> list[Repository]:
        """List the repositories from lookups to check again. Guests see them, so they must still be public."""
        if not self._settings.reads_github:
            return []
        before = self._clock() - (
            _RECHECK_LOOKUPS_AFTER if self._settings.has_github_credentials else _RECHECK_LOOKUPS_ANONYMOUSLY_AFTER
        )
        async with self._database.reading() as connection:
            return await unchecked_lookup_repositories(connection, before)

    async def _check_lookup_repositories(self) -> None:
        found = await self.lookup_repositories_due()
        seen: Seen = {}
        if self._settings.has_github_credentials:
            await self._fetch_heads(found, seen)
        # An organisation that refuses the token still shows its public repositories to anyone.
        with suppress(CommitcardError):
            for github_id in (each.github_id for each in found if each.github_id and not seen.get(each.github_id)):
                seen[github_id] = await self._github_factory.client.public_repository(github_id)
        for ours in found:
            async with self._database.writing() as connection:
                await record_attempt(connection, ours.id, self._clock())
                remote = seen.get(ours.github_id or 0)
                if ours.github_id in seen and (remote is None or remote.private):
                    await mark_gone(connection, ours, self._clock())

    async def _list(self, owner: str, patterns: Iterable[TrackedPattern], seen: Seen) -> CommitcardError | None:
        own = [pattern for pattern in patterns if _owner(pattern) == owner]
        failure: CommitcardError | None = None
        listed: tuple[RemoteRepository, ...] = ()
        try:
            listing = await self._github_factory.client.repositories_of(owner)
            listed, failure = listing.items, None if listing.complete else Unavailable()
        except CommitcardError as error:
            failure = error
        seen |= {remote.id: remote for remote in listed}
        async with self._database.writing() as connection:
            # A pattern may have been untracked while GitHub was answering.
            own = [pattern for pattern in await list_patterns(connection) if pattern.id in {each.id for each in own}]
            excluded = await load_exclusions(connection)
            wanted = [each for each in listed if each.id not in excluded and any(p.matches(each.name) for p in own)]
            upstreams = {each.id for each in wanted} | {
                r.github_id for r in await list_repositories(connection, EVERYTHING)
            }
            for remote in wanted:
                # On its own, a fork would take the credit for all of its upstream's history.
                if not remote.fork or remote.parent_id in upstreams:
                    await upsert_github_repository(
                        connection, remote, self._settings.github_url, self._clock(), tracked=True
                    )
            for pattern in own:
                await record_listing(connection, pattern.id, self._clock(), str(failure) if failure else None)
        return failure

    async def _fetch_heads(self, repositories: Iterable[Repository], seen: Seen) -> CommitcardError | None:
        ids = {each.github_node: each.github_id for each in repositories if each.github_node and each.github_id}
        try:
            heads = await self._github_factory.client.heads(ids) if ids else {}
        except CommitcardError as failure:
            return failure
        seen |= {ids[node]: remote for node, remote in heads.items()}
        return None

    async def _compare(self, ours: Repository, seen: Mapping[int, RemoteRepository | None], failure: Exception) -> None:
        now, remote = self._clock(), seen.get(ours.github_id or 0)
        pulls_hold = remote is not None and ours.pulls_read and await self._pulls.are_current(ours.id, remote)
        async with self._database.writing() as connection:
            if await find_repository(connection, ours.id) is None or ours.awaits_first_sync:
                return
            if ours.github_id not in seen:
                await record_attempt(connection, ours.id, now)
                await record_error(connection, ours.id, str(failure))
            elif remote is None:
                await mark_gone(connection, ours, now)
            else:
                await upsert_github_repository(connection, remote, self._settings.github_url, now)
                checkpoint = await load_checkpoint(connection, ours.id)
                is_as_read = is_current(checkpoint, self._settings) and not has_moved(ours, remote)
                if is_as_read and pulls_hold and not ours.github_error:
                    await record_attempt(connection, ours.id, now)
                    await record_fetch(connection, ours.id, now)
                else:
                    await request_refresh(connection, ours.id)


def has_moved(ours: Repository, remote: RemoteRepository) -> bool:
    """Whether anything was pushed. Only the time of the latest push tells of tags and of other branches."""
    if ours.github_pushed_at != remote.pushed_at:
        return True
    if ours.followed_branch:
        return ours.branch != ours.followed_branch
    return (ours.head, ours.branch) != (remote.head, remote.head and remote.default_branch)


def _owner(pattern: TrackedPattern) -> str:
    return pattern.glob.partition("/")[0]


async def upsert_github_repository(
    connection: AsyncConnection, remote: RemoteRepository, github_url: str, now: datetime, *, tracked: bool = False
) -> Repository:
    """Store what GitHub says of a repository, in a new row if need be. One that is tracked stays so.

    Rows are matched by GitHub's id, since a name can be given up and taken by another repository.
    """
    clone_url = f"{github_url}/{remote.name}.git"
    ours = await find_by_github_id(connection, remote.id)
    namesake = await find_repository(connection, remote.name)
    if namesake and namesake != ours:
        if ours is None and namesake.github_id is None:
            ours = namesake
        else:
            await free_name(connection, namesake)
    ours = ours or await add_repository(connection, remote.name, clone_url)
    # A local clone under the same name may hold commits that GitHub has never seen.
    if not contacts_github(ours.source, github_url):
        return ours
    if tracked:
        await start_tracking(connection, ours)
    current = replace(
        ours,
        name=remote.name,
        source=clone_url if is_on_github(ours.source, github_url) else ours.source,
        web_url=f"{github_url}/{remote.name}",
        public=not remote.private,
        github_id=remote.id,
        github_node=remote.node_id,
        upstream=remote.parent_name or (ours.upstream if remote.fork else None),
        archived=remote.archived,
        gone=False,
        description=remote.description,
    )
    await record_github_check(connection, ours.id, now)
    if current != ours:
        await save_github_details(connection, current, remote.parent_id or (0 if remote.fork else None))
    return replace(current, tracked=ours.tracked or tracked, github_checked_at=now)
