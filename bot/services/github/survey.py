"""Asks GitHub, in a few requests, what has changed across every tracked repository and pattern."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import timedelta

from bot.access import MEMBERS
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Repository, Watch
from bot.services.github.gateway import Gateway
from bot.services.github.placing import Placer
from bot.services.github.pulls import Pulls
from bot.services.sync.syncer import is_settled
from bot.sources.github.errors import Unavailable
from bot.sources.github.records import RemoteRepository
from bot.store import watches as store
from bot.store.database import Database
from bot.store.history import load_checkpoint
from bot.store.repositories import (
    find_repository,
    list_repositories,
    request_refresh,
    unchecked_finds,
    update_repository,
)
from config.settings import Settings

_FINDS_CHECKED = timedelta(hours=1)
_FINDS_CHECKED_ANONYMOUSLY = timedelta(days=1)

Seen = dict[int, RemoteRepository | None]
"""By GitHub's id. None for one that is gone."""


class Survey:
    def __init__(self, settings: Settings, database: Database, gateway: Gateway, clock: Clock) -> None:
        self._settings = settings
        self._database = database
        self._gateway = gateway
        self._pulls = Pulls(database, gateway, clock)
        self._clock = clock
        self._placer = Placer(settings.github_url)

    def covers(self, repository: Repository) -> bool:
        """Without a token GitHub gives no heads, so git has to ask each repository."""
        return self._settings.has_github_credentials and repository.github_node is not None

    async def run(self) -> None:
        """Adds new repositories and requests a refresh of those that moved. The first failure is raised at the end."""
        seen: Seen = {}
        async with self._database.reading() as connection:
            watches = await store.list_watches(connection)
        failures = [await self._list(owner, watches, seen) for owner in dict.fromkeys(map(_owner, watches))]
        async with self._database.reading() as connection:
            covered = list(filter(self.covers, await list_repositories(connection, MEMBERS)))
        failures.append(await self._ask_after([each for each in covered if each.github_id not in seen], seen))
        for repository in covered:
            await self._compare(repository, seen, failures[-1] or Unavailable())
        await self._check_found()
        if failure := next(filter(None, failures), None):
            raise failure

    async def unchecked_finds(self) -> list[Repository]:
        """What look-ups found is shown to guests, so it must be seen to be public still."""
        if not self._settings.reads_github:
            return []
        before = self._clock() - (
            _FINDS_CHECKED if self._settings.has_github_credentials else _FINDS_CHECKED_ANONYMOUSLY
        )
        async with self._database.reading() as connection:
            return await unchecked_finds(connection, before)

    async def _check_found(self) -> None:
        found = await self.unchecked_finds()
        seen: Seen = {}
        if self._settings.has_github_credentials:
            await self._ask_after(found, seen)
        else:
            with suppress(CommitcardError):
                for github_id in filter(None, (each.github_id for each in found)):
                    seen[github_id] = await self._gateway.client.repository_by_id(github_id)
        for ours in found:
            async with self._database.writing() as connection:
                await update_repository(connection, ours.id, attempted_at=self._clock())
                remote = seen.get(ours.github_id or 0)
                if ours.github_id in seen and (remote is None or remote.private):
                    await self._placer.mark_gone(connection, ours, self._clock())

    async def _list(self, owner: str, watches: Iterable[Watch], seen: Seen) -> CommitcardError | None:
        own = [watch for watch in watches if _owner(watch) == owner]
        failure: CommitcardError | None = None
        listed: tuple[RemoteRepository, ...] = ()
        try:
            listing = await self._gateway.client.repositories_of(owner)
            listed, failure = listing.items, None if listing.complete else Unavailable()
        except CommitcardError as error:
            failure = error
        seen |= {remote.id: remote for remote in listed}
        async with self._database.writing() as connection:
            # A pattern may have been untracked while GitHub was answering.
            own = [watch for watch in await store.list_watches(connection) if watch.id in {each.id for each in own}]
            excluded = await store.load_exclusions(connection)
            wanted = [each for each in listed if each.id not in excluded and any(w.matches(each.name) for w in own)]
            upstreams = {each.id for each in wanted} | {
                r.github_id for r in await list_repositories(connection, MEMBERS)
            }
            for remote in wanted:
                # On its own, a fork would take the credit for all of its upstream's history.
                if not remote.fork or remote.parent_id in upstreams:
                    await self._placer.place(connection, remote, self._clock(), tracked=True)
            for watch in own:
                await store.update_watch(
                    connection, watch.id, attempted_at=self._clock(), error=failure and str(failure)
                )
        return failure

    async def _ask_after(self, repositories: Iterable[Repository], seen: Seen) -> CommitcardError | None:
        ids = {each.github_node: each.github_id for each in repositories if each.github_node and each.github_id}
        try:
            heads = await self._gateway.client.heads(ids) if ids else {}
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
                await update_repository(connection, ours.id, attempted_at=now, error=str(failure))
            elif remote is None:
                await self._placer.mark_gone(connection, ours, now)
            else:
                await self._placer.place(connection, remote, now)
                checkpoint = await load_checkpoint(connection, ours.id)
                unmoved = is_settled(checkpoint, remote.head) and ours.branch == (remote.head and remote.default_branch)
                if unmoved and pulls_hold and not ours.github_error:
                    await update_repository(connection, ours.id, attempted_at=now, fetched_at=now, error=None)
                else:
                    await request_refresh(connection, ours.id)


def _owner(watch: Watch) -> str:
    return watch.pattern.partition("/")[0]
