"""Look up a GitHub login that no tracked repository has: request it, fetch its work, and report progress."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

from bot.access import OPERATOR, Audience, Viewer
from bot.analysis.files import extension_overrides_of
from bot.analysis.files.labels import label_file
from bot.analysis.landing import Landing
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import FetchMode, Lookup, Person, RawCommit, Repository
from bot.services.grouping import regroup
from bot.services.people import People
from bot.services.sync.changes import publish_commits
from bot.services.sync.classify import prepare_commits
from bot.services.sync.commits import CommitSync
from bot.services.sync.github import AccountSync, GitHubClientFactory, PullRequestSync
from bot.services.sync.importer import Progress, Step, no_progress
from bot.services.sync.mirrors import Mirrors
from bot.services.sync.poll import upsert_github_repository
from bot.sources.github.errors import RateLimited
from bot.sources.github.records import Account, Contributions, RemoteCommit, RemoteRepository
from bot.store.database import Database
from bot.store.ingest import PendingEdits, Staging, change_fetch_mode, load_stored, recount_appearances
from bot.store.lookups import (
    add_lookup_repository,
    due_lookups,
    find_lookup,
    is_lookup_repository,
    lookups_started_by,
    prune_lookup_repositories,
    record_lookup_start,
    request_lookup,
    update_lookup,
)
from bot.store.people import aliases_of, appears_anywhere, load_hidden, release_login
from bot.store.privacy import load_erased
from bot.store.repositories import lookup_only_repositories, record_error, record_fetch, remove_repository
from bot.writing.prose import pluralize
from config.settings import Settings

_LOGIN = re.compile(r"[A-Za-z\d][\w-]{0,38}", re.ASCII)
_FRESH_FOR = timedelta(hours=1)
_BETWEEN_RETRIES = timedelta(minutes=1)

_PUBLISH_BATCH_SIZE = 50

# One request's worth: enough to find an address that only trailers use, without resolving a whole project.
_MAX_ADDRESSES_RESOLVED = 100


class NothingPublic(CommitcardError):
    def __init__(self, login: str) -> None:
        super().__init__(f"I have no public work to show for {login}; check the spelling, or track their repository.")


class Lookups:
    def __init__(self, settings: Settings, database: Database, people: People, clock: Clock) -> None:
        self._settings = settings
        self._database = database
        self._people = people
        self._clock = clock

    def can_look_up(self, login: str) -> bool:
        return self._settings.reads_github and bool(_LOGIN.fullmatch(login))

    async def start(self, viewer: Viewer, login: str) -> Lookup:
        """Request a lookup for a viewer.

        A new login spends the budget that everyone shares, so one person can start only so many.
        """
        if viewer is not OPERATOR and self.can_look_up(login) and await self.state(login) is None:
            await self._count_against_limit(viewer)
        return await self.request(login)

    async def request(self, login: str, *, full: bool = True) -> Lookup:
        """Make a lookup due, unless it is under way or was done lately."""
        if not self.can_look_up(login):
            raise CommitcardError(f"I cannot look “{login}” up: it takes a GitHub login, and GitHub within reach.")
        known = await self.state(login)
        if known and (known.full or not full) and (known.pending or self._is_recent(known)):
            return known
        async with self._database.writing() as connection:
            await request_lookup(connection, login, full=full)
            wanted = await find_lookup(connection, login)
        assert wanted
        return wanted

    async def renew(self, person: Person, asked_for_as: str) -> Lookup | None:
        """Refresh a looked-up card, and check that a login is still theirs. Returns the lookup if one is due."""
        account = person.account
        if not (account and account.login and self.can_look_up(account.login)):
            return None
        asked_by_login = account.login.lower() in re.findall(r"[\w-]+", asked_for_as.lower())
        if not person.was_looked_up and not (asked_by_login and self._clock() - account.checked_at > _FRESH_FOR):
            return None
        lookup = await self.request(account.login, full=person.was_looked_up)
        return lookup if lookup.pending else None

    async def state(self, login: str) -> Lookup | None:
        async with self._database.reading() as connection:
            return await find_lookup(connection, login)

    async def person_found(self, lookup: Lookup, audience: Audience) -> Person | None:
        async with self._database.reading() as connection:
            directory = await self._people.directory(connection, audience)
        if lookup.account_id:
            return directory.by_account(lookup.account_id)
        # GitHub has not answered yet, so the login is whose it was.
        return next((person for person in directory.exactly(f"github:{lookup.login}") if person.account), None)

    async def due(self) -> list[int]:
        async with self._database.reading() as connection:
            return await due_lookups(connection, self._clock())

    async def _count_against_limit(self, viewer: Viewer) -> None:
        an_hour_ago, most = self._clock() - timedelta(hours=1), self._settings.look_ups_per_hour
        async with self._database.writing() as connection:
            if len(recent := await lookups_started_by(connection, viewer.id, since=an_hour_ago)) >= most:
                wait = pluralize(math.ceil((recent[-most] - an_hour_ago) / timedelta(minutes=1)), "minute")
                raise CommitcardError(
                    f"You have reached the limit of {most} new look-ups an hour; try again in {wait}."
                )
            await record_lookup_start(connection, viewer.id, self._clock())

    def _is_recent(self, lookup: Lookup) -> bool:
        gained_a_token = lookup.finished_at and self._settings.has_github_credentials and not lookup.had_token
        keeps_for = _BETWEEN_RETRIES if lookup.error or lookup.incomplete else _FRESH_FOR
        return bool(lookup.attempted_at and self._clock() - lookup.attempted_at < keeps_for and not gained_a_token)


class ApiCommitImporter:
    """Imports one person's commits through the API, from a repository that is too large to clone.

    The API gives neither the merge that brought a commit nor attributes, so dates and paths stand in for them.
    """

    def __init__(
        self,
        settings: Settings,
        database: Database,
        github_factory: GitHubClientFactory,
        clock: Clock,
        repository_id: int,
        remote: RemoteRepository,
    ) -> None:
        self._settings = settings
        self._database = database
        self._github = github_factory.client
        self._accounts = AccountSync(database, github_factory, clock)
        self._clock = clock
        self._repository_id = repository_id
        self._remote = remote

    async def read(self, account: Account, *, afresh: bool) -> bool:
        """Return whether nothing is missing. `afresh` replaces commits that were stored without their files."""
        listing = await self._github.history(self._remote, account)
        await self._accounts.learn({commit.author.email.lower(): account for commit in listing.items})
        async with self._database.reading() as connection:
            stored = await load_stored(connection, self._repository_id)
            own = await load_stored(connection, self._repository_id, await aliases_of(connection, account.id))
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
                if len(batch) == _PUBLISH_BATCH_SIZE:
                    await self._publish(batch)
                    batch = []
        finally:
            # Each commit cost a request, so none is thrown away.
            await self._publish(batch)
        return complete

    async def _publish(self, read: Sequence[tuple[RemoteCommit, RawCommit]], gone: Sequence[int] = ()) -> None:
        async with self._database.reading() as connection:
            erased = await load_erased(connection)
        batch = prepare_commits(
            [raw for _, raw in read],
            {commit.sha: Landing(commit.committed_at) for commit, _ in read},
            erased,
            self._settings,
        )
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


class LookupRunner:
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

    async def fetch(self, lookup_id: int, progress: Progress = no_progress) -> None:
        """How it went is stored. A rate limit leaves it pending, to go on after the reset, and is raised too."""
        async with self._mirrors.lock(f"look-up-{lookup_id}"):
            async with self._database.reading() as connection:
                lookup = await find_lookup(connection, lookup_id)
            if lookup is None or not lookup.pending:
                return
            try:
                progress(Step("Looking up"))
                await self._fetch(lookup, progress)
            except RateLimited as limit:
                await self._save_progress(lookup, not_before=limit.reset_at, error=str(limit))
                raise
            except Exception as failure:
                reason = (
                    str(failure) if isinstance(failure, CommitcardError) else "The look-up broke; see the bot's log."
                )
                await self._save_progress(
                    lookup, pending=False, not_before=None, attempted_at=self._clock(), error=reason
                )
                raise
            finally:
                await self.prune()

    async def _fetch(self, lookup: Lookup, progress: Progress) -> None:
        started = self._clock()
        account = await self._account(lookup)
        outcome: dict[str, Any] = {}
        # Asked only whose a login is, we go on if it has passed to someone of whom we know nothing.
        if lookup.full or not await self._is_known(account):
            work = await self._github_factory.client.contributions(account)
            await self._accounts.learn(work.addresses, also=[work.account])
            await self._refuse_if_hidden_or_erased(lookup, account)
            complete = await self._read_all(lookup, work, progress)
            outcome = {"full": True, "hidden": work.hidden, "incomplete": not complete}
            outcome |= {"finished_at": started, "had_token": self._github_factory.client.has_token}
        await self._save_progress(lookup, pending=False, not_before=None, error=None, attempted_at=started, **outcome)

    async def _account(self, lookup: Lookup) -> Account:
        account = await self._github_factory.client.account(lookup.login)
        if account is None or account.organization or account.bot:
            async with self._database.writing() as connection:
                await release_login(connection, lookup.login)
                await update_lookup(connection, lookup.id, account_id=None)
            if account and account.organization:
                raise CommitcardError(f"{account.login} is an organisation; an admin can `track {account.login}`.")
            raise CommitcardError(f"GitHub has no person called “{lookup.login}”; check the spelling.")
        await self._accounts.learn({}, also=[account])
        await self._refuse_if_hidden_or_erased(lookup, account)
        anew: dict[str, Any] = {}
        if account.id != lookup.account_id:
            anew = {"finished_at": None, "had_token": self._github_factory.client.has_token}
        await self._save_progress(lookup, account_id=account.id, not_before=None, error=None, **anew)
        return account

    async def _refuse_if_hidden_or_erased(self, lookup: Lookup, account: Account) -> None:
        """Stop the lookup of someone who is hidden or erased, with the error for someone unknown."""
        async with self._database.reading() as connection:
            hidden = await load_hidden(connection) & set(await aliases_of(connection, account.id))
            if hidden or (await load_erased(connection)).owns(account.id):
                raise NothingPublic(lookup.login)

    async def _is_known(self, account: Account) -> bool:
        async with self._database.reading() as connection:
            return await appears_anywhere(connection, account.id)

    async def _read_all(self, lookup: Lookup, work: Contributions, progress: Progress) -> bool:
        remotes = [*sorted(work.repositories, key=lambda remote: remote.size_kb or 0), *work.only_reviewed_in]
        complete = not work.incomplete
        for done, remote in enumerate(remotes):
            await self._save_progress(lookup, repositories_read=done, repositories_found=len(remotes))
            progress(Step("Reading the repositories of", done, len(remotes)))
            repository = await self._add(remote, work)
            try:
                complete &= await self._read(repository, remote, work, lookup)
            except RateLimited:
                raise
            except CommitcardError as failure:
                complete = False
                async with self._database.writing() as connection:
                    await record_error(connection, repository.id, str(failure))
        if not work.incomplete and not work.hidden:
            async with self._database.invalidating() as connection:
                for repository_id in await prune_lookup_repositories(
                    connection, work.account.id, [each.id for each in remotes]
                ):
                    await recount_appearances(connection, repository_id)
                await regroup(connection)
        return complete

    async def _add(self, remote: RemoteRepository, work: Contributions) -> Repository:
        async with self._database.invalidating() as connection:
            repository = await upsert_github_repository(connection, remote, self._settings.github_url, self._clock())
            await add_lookup_repository(connection, work.account.id, repository.id)
            await recount_appearances(connection, repository.id)
            await regroup(connection)
            if repository.tracked or repository.head:
                return repository
            fits = (remote.size_kb or 0) <= self._settings.clone_limit_mb * 1024
            if remote in work.repositories:
                fetch_mode = FetchMode.GIT if fits else FetchMode.API
            else:
                fetch_mode = FetchMode(repository.fetch_mode) if repository.commits else FetchMode.REVIEWS
            await change_fetch_mode(connection, repository, fetch_mode)
            return replace(repository, fetch_mode=fetch_mode)

    async def _read(
        self, repository: Repository, remote: RemoteRepository, work: Contributions, lookup: Lookup
    ) -> bool:
        github, complete = self._github_factory.client, True
        if repository.github_id != remote.id:
            return True  # a local clone stands under this name
        if remote in work.repositories and repository.fetch_mode == FetchMode.API:
            large = ApiCommitImporter(
                self._settings, self._database, self._github_factory, self._clock, repository.id, remote
            )
            afresh = github.has_token and not lookup.had_token and lookup.account_id == work.account.id
            async with self._mirrors.lock(repository.id):
                complete = await large.read(work.account, afresh=afresh)
        elif remote in work.repositories:
            await self._commit_sync.sync(repository.id)
            await self._learn_addresses(repository, remote, work)
        if own := [pull for pull in work.pull_requests if pull.repository_id == remote.id]:
            await self._pulls.save(repository.id, own)
        if reviewed := [pull for pull in work.reviewed if pull.repository_id == remote.id]:
            await self._pulls.save(repository.id, reviewed, work.account)
        await self._pulls.link(repository.id)
        return complete

    async def _learn_addresses(self, repository: Repository, remote: RemoteRepository, work: Contributions) -> None:
        """Learn which addresses in a repository are the person's, beyond those that search has named."""
        github = self._github_factory.client
        if not work.addresses or (work.incomplete and github.has_token):
            commits = await github.history(remote, work.account)
            await self._accounts.learn({commit.author.email.lower(): work.account for commit in commits.items})
        elif github.has_token:
            await self._accounts.resolve(repository.id, remote, most=_MAX_ADDRESSES_RESOLVED)

    async def prune(self) -> None:
        """Forget repositories that no lookup needs any more, and keep the others' mirrors within their budget."""
        async with self._database.writing() as connection:
            found = await lookup_only_repositories(connection)
            unneeded = [each.id for each in found if not await is_lookup_repository(connection, each.id)]
            for repository_id in unneeded:
                await remove_repository(connection, repository_id)
        await self._mirrors.evict(unneeded, budget_mb=0)
        await self._mirrors.evict([each.id for each in found], self._settings.look_up_disk_mb)

    async def _save_progress(self, lookup: Lookup, **values: Any) -> None:
        async with self._database.writing() as connection:
            await update_lookup(connection, lookup.id, **values)
