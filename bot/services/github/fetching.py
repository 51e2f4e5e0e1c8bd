"""Carries out a look-up: finds a login's public repositories and reads them, the smallest first."""

from dataclasses import replace
from typing import Any

from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import LookUp, Repository, Route
from bot.services.github.accounts import Accounts
from bot.services.github.gateway import Gateway
from bot.services.github.large import LargeRepository
from bot.services.github.placing import Placer
from bot.services.github.pulls import Pulls
from bot.services.look_ups import NothingPublic
from bot.services.people import regroup
from bot.services.sync.mirrors import Mirrors
from bot.services.sync.progress import Progress, Step, unwatched
from bot.services.sync.syncer import Syncer
from bot.sources.github.errors import RateLimited
from bot.sources.github.records import Account, Contributions, RemoteRepository
from bot.store import look_ups as store
from bot.store import repositories
from bot.store.accounts import aliases_of, appears_anywhere, release_login
from bot.store.appearances import recount_appearances
from bot.store.database import Database
from bot.store.erasing import load_erased
from bot.store.history import change_route
from bot.store.people import load_hidden
from config.settings import Settings

# One request's worth: enough to find an address that only trailers use, without resolving a whole project.
_ADDRESSES_ASKED_ABOUT = 100


class Fetcher:
    def __init__(
        self, settings: Settings, database: Database, gateway: Gateway, syncer: Syncer, mirrors: Mirrors, clock: Clock
    ) -> None:
        self._settings = settings
        self._database = database
        self._gateway = gateway
        self._syncer = syncer
        self._mirrors = mirrors
        self._clock = clock
        self._placer = Placer(settings.github_url)
        self._accounts = Accounts(database, gateway, clock)
        self._pulls = Pulls(database, gateway, clock)

    async def fetch(self, look_up_id: int, progress: Progress = unwatched) -> None:
        """How it went is stored. A rate limit leaves it wanted, to go on after the reset, and is raised too."""
        async with self._mirrors.lock(f"look-up-{look_up_id}"):
            async with self._database.reading() as connection:
                look_up = await store.find_look_up(connection, look_up_id)
            if look_up is None or not look_up.wanted:
                return
            try:
                progress(Step("Looking up"))
                await self._fetch(look_up, progress)
            except RateLimited as limit:
                await self._note(look_up, not_before=limit.reset_at, error=str(limit))
                raise
            except Exception as failure:
                reason = (
                    str(failure) if isinstance(failure, CommitcardError) else "The look-up broke; see the bot's log."
                )
                await self._note(look_up, wanted=False, not_before=None, attempted_at=self._clock(), error=reason)
                raise
            finally:
                await self.tidy()

    async def _fetch(self, look_up: LookUp, progress: Progress) -> None:
        started = self._clock()
        account = await self._account(look_up)
        outcome: dict[str, Any] = {}
        # Asked only whose a login is, we go on if it has passed to someone of whom we know nothing.
        if look_up.whole or not await self._is_known(account):
            work = await self._gateway.client.contributions(account)
            await self._accounts.learn(work.addresses, also=[work.account])
            await self._refuse_if_withdrawn(look_up, account)
            complete = await self._read_all(look_up, work, progress)
            outcome = {"whole": True, "hidden": work.hidden, "incomplete": not complete}
            outcome |= {"finished_at": started, "had_token": self._gateway.client.has_token}
        await self._note(look_up, wanted=False, not_before=None, error=None, attempted_at=started, **outcome)

    async def _account(self, look_up: LookUp) -> Account:
        account = await self._gateway.client.account(look_up.login)
        if account is None or account.organization or account.bot:
            async with self._database.revising() as connection:
                await release_login(connection, look_up.login)
                await store.update_look_up(connection, look_up.id, account_id=None)
            if account and account.organization:
                raise CommitcardError(f"{account.login} is an organisation; an admin can `track {account.login}`.")
            raise CommitcardError(f"GitHub has no person called “{look_up.login}”; check the spelling.")
        await self._accounts.learn({}, also=[account])
        await self._refuse_if_withdrawn(look_up, account)
        anew: dict[str, Any] = {}
        if account.id != look_up.account_id:
            anew = {"finished_at": None, "had_token": self._gateway.client.has_token}
        await self._note(look_up, account_id=account.id, not_before=None, error=None, **anew)
        return account

    async def _refuse_if_withdrawn(self, look_up: LookUp, account: Account) -> None:
        """Nothing more is fetched about someone who is hidden or erased. The words are those for someone unknown."""
        async with self._database.reading() as connection:
            hidden = await load_hidden(connection) & set(await aliases_of(connection, account.id))
            if hidden or (await load_erased(connection)).owns(account.id):
                raise NothingPublic(look_up.login)

    async def _is_known(self, account: Account) -> bool:
        async with self._database.reading() as connection:
            return await appears_anywhere(connection, account.id)

    async def _read_all(self, look_up: LookUp, work: Contributions, progress: Progress) -> bool:
        remotes = [*sorted(work.repositories, key=lambda remote: remote.size_kb or 0), *work.only_reviewed_in]
        complete = not work.incomplete
        for done, remote in enumerate(remotes):
            await self._note(look_up, repositories_read=done, repositories_found=len(remotes))
            progress(Step("Reading the repositories of", done, len(remotes)))
            repository = await self._add(remote, work)
            try:
                complete &= await self._read(repository, remote, work, look_up)
            except RateLimited:
                raise
            except CommitcardError as failure:
                complete = False
                async with self._database.writing() as connection:
                    await repositories.update_repository(connection, repository.id, error=str(failure))
        if not work.incomplete and not work.hidden:
            async with self._database.revising() as connection:
                for repository_id in await store.keep_findings(
                    connection, work.account.id, [each.id for each in remotes]
                ):
                    await recount_appearances(connection, repository_id)
                await regroup(connection)
        return complete

    async def _add(self, remote: RemoteRepository, work: Contributions) -> Repository:
        async with self._database.revising() as connection:
            repository = await self._placer.place(connection, remote, self._clock())
            await store.add_finding(connection, work.account.id, repository.id)
            await recount_appearances(connection, repository.id)
            await regroup(connection)
            if repository.tracked or repository.head:
                return repository
            fits = (remote.size_kb or 0) <= self._settings.clone_limit_mb * 1024
            if remote in work.repositories:
                route = Route.GIT if fits else Route.API
            else:
                route = Route(repository.route) if repository.commits else Route.REVIEWS
            await change_route(connection, repository, route)
            return replace(repository, route=route)

    async def _read(
        self, repository: Repository, remote: RemoteRepository, work: Contributions, look_up: LookUp
    ) -> bool:
        github, complete = self._gateway.client, True
        if repository.github_id != remote.id:
            return True  # a local clone stands under this name
        if remote in work.repositories and repository.route == Route.API:
            large = LargeRepository(self._database, self._gateway, self._clock, repository.id, remote)
            afresh = github.has_token and not look_up.had_token and look_up.account_id == work.account.id
            async with self._mirrors.lock(repository.id):
                complete = await large.read(work.account, afresh=afresh)
        elif remote in work.repositories:
            await self._syncer.sync(repository.id)
            await self._learn_addresses(repository, remote, work)
        if own := [pull for pull in work.pull_requests if pull.repository_id == remote.id]:
            await self._pulls.save(repository.id, own)
        if reviewed := [pull for pull in work.reviewed if pull.repository_id == remote.id]:
            await self._pulls.save(repository.id, reviewed, work.account)
        await self._pulls.link(repository.id)
        return complete

    async def _learn_addresses(self, repository: Repository, remote: RemoteRepository, work: Contributions) -> None:
        """Search has named the addresses of the person's own commits, unless it failed."""
        github = self._gateway.client
        if not work.addresses or (work.incomplete and github.has_token):
            commits = await github.history(remote, work.account)
            await self._accounts.learn({commit.author.email.lower(): work.account for commit in commits.items})
        elif github.has_token:
            await self._accounts.resolve(repository.id, remote, most=_ADDRESSES_ASKED_ABOUT)

    async def tidy(self) -> None:
        """Forgets repositories that no look-up needs any more, and keeps the others' mirrors within their budget."""
        async with self._database.writing() as connection:
            found = await repositories.found_repositories(connection)
            unneeded = [each.id for each in found if not await store.is_found(connection, each.id)]
            for repository_id in unneeded:
                await repositories.remove_repository(connection, repository_id)
        await self._mirrors.evict(unneeded, budget_mb=0)
        await self._mirrors.evict([each.id for each in found], self._settings.look_up_disk_mb)

    async def _note(self, look_up: LookUp, **values: Any) -> None:
        async with self._database.writing() as connection:
            await store.update_look_up(connection, look_up.id, **values)
