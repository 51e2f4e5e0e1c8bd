"""Reads one person's commits through the API, from a repository that is too large to clone."""

from collections.abc import Sequence

from bot.analysis.files import dialects_of
from bot.analysis.labels import label_file
from bot.analysis.landing import Landing
from bot.clock import Clock
from bot.records import RawCommit
from bot.services.github.accounts import Accounts
from bot.services.github.gateway import Gateway
from bot.services.people import regroup
from bot.services.sync.judging import judge
from bot.sources.github.records import Account, RemoteCommit, RemoteRepository
from bot.store import history
from bot.store.accounts import aliases_of
from bot.store.database import Database
from bot.store.erasing import load_erased
from bot.store.repositories import update_repository
from bot.store.staging import Staging

_PUBLISHED_AT_ONCE = 50


class LargeRepository:
    """The API gives neither the merge that brought a commit nor attributes, so dates and paths stand in for them."""

    def __init__(
        self, database: Database, gateway: Gateway, clock: Clock, repository_id: int, remote: RemoteRepository
    ) -> None:
        self._database = database
        self._github = gateway.client
        self._accounts = Accounts(database, gateway, clock)
        self._clock = clock
        self._repository_id = repository_id
        self._remote = remote

    async def read(self, account: Account, *, afresh: bool) -> bool:
        """Returns whether nothing is missing. `afresh` replaces commits that were stored without their files."""
        listing = await self._github.history(self._remote, account)
        await self._accounts.learn({commit.author.email.lower(): account for commit in listing.items})
        async with self._database.reading() as connection:
            stored = await history.load_stored(connection, self._repository_id)
            own = await history.load_stored(connection, self._repository_id, await aliases_of(connection, account.id))
        wanted = {commit.sha for commit in listing.items}
        gone = {sha: commit.id for sha, commit in own.items() if afresh or (listing.complete and sha not in wanted)}
        await self._publish([], gone=list(gone.values()))
        complete = listing.complete
        batch: list[tuple[RemoteCommit, RawCommit]] = []
        try:
            for commit in (each for each in listing.items if each.sha not in stored or each.sha in gone):
                changes = await self._github.changes(self._remote, commit.sha) if self._github.has_token else None
                complete &= changes is None or changes.complete
                files = list(changes.items) if changes else []
                batch.append((commit, RawCommit(commit.sha, commit.author, commit.authored_at, commit.message, files)))
                if len(batch) == _PUBLISHED_AT_ONCE:
                    await self._publish(batch)
                    batch = []
        finally:
            # Each commit cost a request, so none is thrown away.
            await self._publish(batch)
        return complete

    async def _publish(self, read: Sequence[tuple[RemoteCommit, RawCommit]], gone: Sequence[int] = ()) -> None:
        async with self._database.reading() as connection:
            erased = await load_erased(connection)
        batch = judge(
            [raw for _, raw in read], {commit.sha: Landing(commit.committed_at) for commit, _ in read}, erased
        )
        staging = Staging(self._repository_id)
        paths = staging.unmet_paths(batch)
        dialects = dialects_of(paths)
        async with self._database.revising() as connection:
            if batch:
                await staging.add(connection, batch, {path: label_file(path, dialects, {}) for path in paths})
            await history.publish(connection, self._repository_id, gone, {})
            await update_repository(connection, self._repository_id, fetched_at=self._clock(), error=None)
            await regroup(connection)
