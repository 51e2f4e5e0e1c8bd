"""Import one person's commits through the API, from a repository that is not worth cloning."""

from collections.abc import Sequence
from contextlib import aclosing, nullcontext

from bot.analysis.files import extension_overrides_of
from bot.analysis.files.labels import label_file
from bot.analysis.landing import Landing
from bot.clock import Clock
from bot.records import Finding, RawCommit
from bot.services.sync.changes import publish_commits
from bot.services.sync.classify import prepare_commits
from bot.services.sync.github import AccountSync, GitHubClientFactory
from bot.sources.github.limits import sparing
from bot.sources.github.records import Account, RemoteCommit, RemoteRepository
from bot.store.database import Database
from bot.store.ingest import PendingEdits, Staging, load_stored, load_without_files
from bot.store.lookups import update_finding
from bot.store.people import aliases_of
from bot.store.privacy import load_erased
from bot.store.repositories import record_fetch
from config.settings import Settings

_PUBLISH_BATCH_SIZE = 50


class ApiCommitImporter:
    """The API gives neither the merge that brought a commit nor attributes, so dates and paths stand in for them."""

    def __init__(
        self,
        settings: Settings,
        database: Database,
        github_factory: GitHubClientFactory,
        clock: Clock,
        account: Account,
        finding: Finding,
        remote: RemoteRepository,
    ) -> None:
        self._settings = settings
        self._database = database
        self._github = github_factory.client
        self._accounts = AccountSync(database, github_factory, clock)
        self._clock = clock
        self._account = account
        self._finding = finding
        self._repository_id = finding.repository_id
        self._remote = remote

    async def read(self) -> bool:
        """Return whether nothing is missing. Each page is stored with its cursor, so a stopped read goes on."""
        async with self._database.reading() as connection:
            stored = await load_stored(connection, self._repository_id)
            own = await load_stored(connection, self._repository_id, await aliases_of(connection, self._account.id))
            # Without a token, commits are stored without their files.
            bare = await load_without_files(connection, self._repository_id) if self._github.has_token else {}
        have, listed = stored.keys() - bare.keys(), set[str]()
        complete, is_first = True, self._finding.cursor is None
        async with aclosing(self._github.history(self._remote, self._account, self._finding.cursor)) as pages:
            while True:
                # The first page is enough for a card. The rest must not use up what others are waiting for.
                with nullcontext() if is_first else sparing():
                    if (page := await anext(pages, None)) is None:
                        break
                    new = [commit for commit in page.items if commit.sha not in have]
                    complete &= await self._import(new, bare) and page.complete
                is_first = False
                listed.update(commit.sha for commit in page.items)
                have |= listed
                if not (new or self._github.has_token or self._finding.read_version is None):
                    await self._save_cursor(None)
                    return complete  # the older pages were read before, and each would cost one of sixty requests
                await self._save_cursor(page.cursor if complete else None)
        is_whole_list = complete and self._finding.cursor is None
        await self._publish([], [commit.id for sha, commit in own.items() if is_whole_list and sha not in listed])
        return complete

    async def _import(self, commits: Sequence[RemoteCommit], replaced: dict[str, int]) -> bool:
        await self._accounts.learn({commit.author.email.lower(): self._account for commit in commits})
        complete = True
        batch: list[tuple[RemoteCommit, RawCommit]] = []

        async def publish() -> None:
            if gone := [replaced[commit.sha] for commit, _ in batch if commit.sha in replaced]:
                await self._publish([], gone)
            if batch:
                await self._publish(batch)
            batch.clear()

        try:
            for commit in commits:
                changes = await self._github.changes(self._remote, commit.sha) if self._github.has_token else None
                complete &= changes is None or changes.complete
                files = list(changes.items) if changes else []
                if files or commit.sha not in replaced:
                    batch.append(
                        (commit, RawCommit(commit.sha, commit.author, commit.authored_at, commit.message, files))
                    )
                if len(batch) == _PUBLISH_BATCH_SIZE:
                    await publish()
        finally:
            await publish()  # each commit cost a request, so none is thrown away
        return complete

    async def _save_cursor(self, cursor: str | None) -> None:
        async with self._database.writing() as connection:
            await update_finding(connection, self._account.id, self._repository_id, cursor=cursor)
            await record_fetch(connection, self._repository_id, self._clock())

    async def _publish(self, read: Sequence[tuple[RemoteCommit, RawCommit]], gone: Sequence[int] = ()) -> None:
        async with self._database.reading() as connection:
            erased = await load_erased(connection)
        landings = {commit.sha: Landing(commit.committed_at) for commit, _ in read}
        batch = prepare_commits([raw for _, raw in read], landings, erased, self._settings)
        staging = Staging(self._repository_id)
        paths = staging.unmet_paths(batch)
        extension_overrides = extension_overrides_of(paths)
        async with self._database.changing(self._repository_id) as connection:
            if batch:
                await staging.add(
                    connection, batch, {path: label_file(path, extension_overrides, {}) for path in paths}
                )
            await publish_commits(connection, self._settings, self._repository_id, PendingEdits(gone))
            await record_fetch(connection, self._repository_id, self._clock())
