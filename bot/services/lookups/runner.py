"""Run a lookup: find a person's repositories, and read them meanwhile, the most important first."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import aclosing
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, Any

from bot.analysis.statistics import grouped
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Finding, Lookup
from bot.services.grouping import regroup
from bot.services.lookups.findings import FindingReader, as_remote
from bot.services.lookups.requests import FRESH_FOR, NothingPublic
from bot.services.sync.commits import CommitSync
from bot.services.sync.github import AccountSync, GitHubClientFactory, PullRequestSync
from bot.services.sync.importer import Progress, Step, no_progress
from bot.services.sync.mirrors import Mirrors
from bot.services.sync.poll import upsert_github_repository
from bot.sources.github.errors import RateLimited
from bot.sources.github.records import Account, Contributions
from bot.store import lookups as store
from bot.store.database import Database
from bot.store.ingest import recount_appearances
from bot.store.people import aliases_of, appears_anywhere, load_hidden, release_login
from bot.store.privacy import load_erased
from bot.store.repositories import find_by_github_id, lookup_only_repositories, record_error, remove_repository
from bot.store.revisions import outdate_everything
from config.settings import Settings

if TYPE_CHECKING:
    from bot.sources.github.discovery import Discovery

_READ_AT_ONCE = 3
# The first card waits for the person's main repositories, but no longer than this.
_FIRST_CARD_WAIT = timedelta(seconds=30)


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
        self._mirrors = mirrors
        self._clock = clock
        self._accounts = AccountSync(database, github_factory, clock)
        self._pulls = PullRequestSync(database, github_factory, clock)
        self._reader = FindingReader(settings, database, github_factory, commit_sync, mirrors, clock)

    async def fetch(self, lookup_id: int, progress: Progress = no_progress) -> None:
        """Run a lookup, and store how it went. A rate limit leaves it pending until the reset, and is raised too."""
        async with self._mirrors.lock(f"look-up-{lookup_id}"):
            async with self._database.reading() as connection:
                lookup = await store.find_lookup(connection, lookup_id)
            if lookup is None or not lookup.pending:
                return
            try:
                progress(Step("Looking up"))
                await self._fetch(lookup, progress)
            except RateLimited as limit:
                await self._save(lookup, not_before=limit.reset_at, error=str(limit))
                raise
            except Exception as failure:
                reason = (
                    str(failure) if isinstance(failure, CommitcardError) else "The look-up broke; see the bot's log."
                )
                await self._save(lookup, pending=False, not_before=None, attempted_at=self._clock(), error=reason)
                raise
            finally:
                await self.prune()

    async def prune(self) -> None:
        """Forget repositories that no lookup needs any more, and keep the others' mirrors within their budget."""
        async with self._database.writing() as connection:
            found = await lookup_only_repositories(connection)
            unneeded = [each.id for each in found if not await store.is_lookup_repository(connection, each.id)]
            for repository_id in unneeded:
                await remove_repository(connection, repository_id)
        await self._mirrors.evict(unneeded, budget_mb=0)
        await self._mirrors.evict([each.id for each in found], self._settings.look_up_disk_mb)

    async def _fetch(self, lookup: Lookup, progress: Progress) -> None:
        started = self._clock()
        account = await self._account(lookup)
        outcome: dict[str, Any] = {}
        # Asked only whose a login is, we go on if it has passed to someone of whom we know nothing.
        if lookup.full or not await self._is_known(account):
            outcome = await self._read_work(lookup, account, started, progress)
        await self._save(lookup, pending=False, not_before=None, error=None, attempted_at=started, **outcome)

    async def _read_work(self, lookup: Lookup, account: Account, as_of: datetime, progress: Progress) -> dict[str, Any]:
        """Read all that is due, and return what to record of it."""
        github, hidden, complete = self._github_factory.client, False, True

        async def report(read: int, found: int) -> None:
            progress(Step("Reading the repositories of", read, found))
            await self._save(lookup, repositories_read=read, repositories_found=found)

        async with _Reading(self._database, self._reader, account, report) as reading:
            if lookup.searched_at and self._resumes(lookup, account):
                as_of = lookup.searched_at
                await reading.resume()
            else:
                await self._save(lookup, searched_at=None, repositories_read=0, repositories_found=None)
                discovery = await self._search(lookup, account, reading)
                hidden, complete = discovery.hidden, discovery.complete
                await self._save(lookup, had_token=github.has_token, searched_at=as_of if complete else None)
            complete &= await reading.finish()
        return {"full": True, "hidden": hidden, "incomplete": not complete, "finished_at": as_of}

    def _resumes(self, lookup: Lookup, account: Account) -> bool:
        """Whether the last search still serves, since the reading after it was stopped, or lately fell short."""
        assert lookup.searched_at
        was_stopped = lookup.attempted_at is None or lookup.attempted_at < lookup.searched_at
        fell_short = lookup.incomplete and self._clock() - lookup.searched_at < FRESH_FOR
        is_alike = (lookup.account_id, lookup.had_token) == (account.id, self._github_factory.client.has_token)
        return is_alike and (was_stopped or fell_short)

    async def _search(self, lookup: Lookup, account: Account, reading: "_Reading") -> "Discovery":
        async with self._database.reading() as connection:
            known = [as_remote(*each) for each in await store.load_found(connection, account.id)]
        discovery = self._github_factory.client.discover(account, known)
        async with aclosing(discovery.steps()) as steps:
            async for step in steps:
                await self._accounts.learn(dict.fromkeys(step.addresses, discovery.account), also=[discovery.account])
                await self._refuse_if_hidden_or_erased(lookup, account)
                findings = await self._add(account, step)
                await self._save_pulls(discovery.account, step)
                await reading.add(findings)
        if discovery.exhaustive:
            async with self._database.writing() as connection:
                for key in await store.prune_findings(connection, account.id, discovery.repository_ids):
                    await outdate_everything(connection)
                    await recount_appearances(connection, key)
                await regroup(connection)
        return discovery

    async def _add(self, account: Account, step: Contributions) -> list[Finding]:
        """Store a step's repositories, and return those with commits to read."""
        findings = []
        async with self._database.writing() as connection:
            for remote in step.repositories:
                repository = await upsert_github_repository(
                    connection, remote, self._settings.github_url, self._clock()
                )
                seen = (step.commits.get(remote.id, 0), remote.size_kb, remote.head, remote.pushed_at)
                if await store.add_finding(connection, account.id, repository.id):
                    await outdate_everything(connection)  # what it holds already comes into the person's view
                    await recount_appearances(connection, repository.id)
                findings.append(await store.renew_finding(connection, account.id, repository.id, *seen))
            await regroup(connection)
        return [finding for finding in findings if finding.commits]

    async def _save_pulls(self, account: Account, step: Contributions) -> None:
        for pulls, reviewer in ((step.pull_requests, None), (step.reviewed, account)):
            for github_id, there in grouped(pulls, lambda pull: pull.repository_id).items():
                async with self._database.reading() as connection:
                    repository = await find_by_github_id(connection, github_id)
                if repository:
                    await self._pulls.save_changed(repository.id, there, reviewer)

    async def _account(self, lookup: Lookup) -> Account:
        account = await self._github_factory.client.account(lookup.login)
        if account is None or account.organization or account.bot:
            async with self._database.writing() as connection:
                await release_login(connection, lookup.login)
                await store.update_lookup(connection, lookup.id, account_id=None)
            if account and account.organization:
                raise CommitcardError(f"{account.login} is an organisation; an admin can `track {account.login}`.")
            raise CommitcardError(f"GitHub has no person called “{lookup.login}”; check the spelling.")
        await self._accounts.learn({}, also=[account])
        await self._refuse_if_hidden_or_erased(lookup, account)
        anew: dict[str, Any] = {}
        if account.id != lookup.account_id:
            anew = {"finished_at": None, "searched_at": None, "had_token": self._github_factory.client.has_token}
        await self._save(lookup, account_id=account.id, not_before=None, error=None, **anew)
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

    async def _save(self, lookup: Lookup, **values: Any) -> None:
        async with self._database.writing() as connection:
            await store.update_lookup(connection, lookup.id, **values)


class _Reading:
    """Reads one person's repositories, a few at a time, while more are being found."""

    def __init__(
        self, database: Database, reader: FindingReader, account: Account, report: Callable[[int, int], Awaitable[None]]
    ) -> None:
        self._database = database
        self._reader = reader
        self._account = account
        self._report = report
        self._slots = asyncio.Semaphore(_READ_AT_ONCE)
        self._tasks: list[asyncio.Task[Any]] = []
        self._found = self._read = 0
        self._complete = True
        self._limit: RateLimited | None = None

    async def __aenter__(self) -> "_Reading":
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def resume(self) -> None:
        async with self._database.reading() as connection:
            unread = await store.load_unread(connection, self._account.id)
            found = [finding for _, finding in await store.load_found(connection, self._account.id) if finding.commits]
        self._found = self._read = len(found) - len(unread)
        await self.add(unread)

    async def add(self, findings: Sequence[Finding]) -> None:
        """Start to read more. The very first few are waited for, so that nothing else delays the first card."""
        ordered = sorted(findings, key=lambda finding: -finding.commits)
        main = [] if self._found else ordered[:_READ_AT_ONCE]
        reads = {finding: self._start(self._read_commits(finding, is_main=True)) for finding in main}
        self._found += len(ordered)
        if reads:
            await self._report(0, self._found)
            await asyncio.wait(reads.values(), timeout=_FIRST_CARD_WAIT.total_seconds())
        for finding in ordered:
            self._start(self._finish(finding, reads.get(finding)))
        await self._report(self._read, self._found)

    async def finish(self) -> bool:
        """Wait for all reads, and return whether nothing is missing. Raises `RateLimited` if any had to stop."""
        await asyncio.gather(*self._tasks)
        if self._limit:
            raise self._limit
        return self._complete

    def _start(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        self._tasks.append(asyncio.create_task(work))
        return self._tasks[-1]

    async def _read_commits(self, finding: Finding, *, is_main: bool) -> bool:
        async with self._slots:
            read = partial(self._reader.read_commits, self._account, finding, is_main=is_main)
            succeeded = await self._attempt(finding, read)
        self._read += 1
        if not is_main:
            await self._report(self._read, self._found)
        return succeeded

    async def _finish(self, finding: Finding, started: Awaitable[bool] | None) -> None:
        async def complete() -> bool:
            await self._reader.find_other_addresses(self._account, finding)
            async with self._database.writing() as connection:
                read = {"unread": False, "read_version": finding.version}
                await store.update_finding(connection, self._account.id, finding.repository_id, **read)
            return True

        if await (started or self._read_commits(finding, is_main=False)):
            async with self._slots:
                await self._attempt(finding, complete)

    async def _attempt(self, finding: Finding, work: Callable[[], Awaitable[bool]]) -> bool:
        """Do some work on one repository, whose failure must not cost the others."""
        try:
            if await work():
                return True
        except RateLimited as limit:
            self._limit = limit
        except CommitcardError as failure:
            async with self._database.writing() as connection:
                await record_error(connection, finding.repository_id, str(failure))
        self._complete = False
        return False
