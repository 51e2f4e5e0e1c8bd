"""Sync accounts and pull requests from GitHub's API."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing
from datetime import datetime, timedelta
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.erasure import hashes_of
from bot.analysis.identity.emails import is_placeholder
from bot.clock import Clock, Sleep
from bot.errors import CommitcardError
from bot.records import Alias, KnownAccount, Signature
from bot.services.grouping import regroup
from bot.services.sync.changes import refresh_changes
from bot.services.sync.classify import MAX_BODY_LENGTH, reclassify
from bot.services.sync.importer import Progress, Step
from bot.sources.github.errors import GitHubError, Unavailable
from bot.sources.github.records import Account, PullRequest, RemoteRepository
from bot.store.database import Database, in_chunks
from bot.store.ingest import recount_appearances
from bot.store.lookups import StoredRateLimits
from bot.store.people import save_accounts, save_addresses, unchecked_addresses
from bot.store.privacy import erase_accounts, erase_again, load_erased
from bot.store.pull_requests import (
    NewOpenPull,
    NewPull,
    PullsRead,
    load_position,
    load_update_times,
    mark_pulls_read,
    save_open,
    save_position,
    save_pulls,
    unlinked_commits,
)
from config.settings import Settings

if TYPE_CHECKING:
    from bot.sources.github.client import GitHub

# Long enough for search, whose budget lasts a minute. Any longer limit is reported with its reset time.
_MAX_WAIT_SECONDS = 65

# People add addresses to their accounts and change their logins.
_RECHECK_ADDRESSES_AFTER = timedelta(days=7)
_BATCH_SIZE = 500


class GitHubClientFactory:
    def __init__(
        self, settings: Settings, database: Database, clock: Clock, sleep: Sleep, closing: AsyncExitStack
    ) -> None:
        self._settings = settings
        self._database = database
        self._clock = clock
        self._sleep = sleep
        self._closing = closing

    async def token(self) -> str | None:
        return await self.client.credentials.token() if self._settings.has_github_credentials else None

    @cached_property
    def client(self) -> "GitHub":
        import aiohttp

        from bot.sources.github import app, client, credentials, hosts, limits

        settings = self._settings
        if not settings.reads_github:
            raise CommitcardError("That needs GitHub, and COMMITCARD_OFFLINE is set; unset it and try again.")
        host = hosts.Host.of(settings.github_api_url, settings.github_url)
        session = aiohttp.ClientSession(trust_env=True)
        self._closing.push_async_callback(session.close)
        clock = limits.Timer(self._clock, self._sleep)
        identity: credentials.Credentials = credentials.Anonymous()
        if settings.github_app_id:
            installation, key = settings.github_app_installation_id, _private_key(settings)
            identity = app.AppCredentials(
                session, host, app_id=settings.github_app_id, private_key=key, installation_id=installation, clock=clock
            )
        elif settings.github_token:
            identity = credentials.TokenCredentials(settings.github_token.get_secret_value())
        return client.GitHub(
            session, host, identity, StoredRateLimits(self._database), max_wait_seconds=_MAX_WAIT_SECONDS, clock=clock
        )


def _private_key(settings: Settings) -> str:
    """Return the key itself, or the path of its file."""
    given = settings.github_app_private_key.get_secret_value() if settings.github_app_private_key else ""
    if "PRIVATE KEY" in given:
        return given.replace("\\n", "\n")
    try:
        return Path(given).expanduser().read_text()
    except (OSError, ValueError):
        raise CommitcardError("GITHUB_APP_PRIVATE_KEY must hold the App's key, or the path of its .pem file.") from None


class AccountSync:
    def __init__(self, database: Database, github_factory: GitHubClientFactory, clock: Clock) -> None:
        self._database = database
        self._github_factory = github_factory
        self._clock = clock

    async def resolve(self, repository_id: int, remote: RemoteRepository, most: int | None = None) -> None:
        """Ask about the addresses in a repository, through one commit of each."""
        async with self._database.reading() as connection:
            unchecked = await unchecked_addresses(connection, repository_id, self._clock() - _RECHECK_ADDRESSES_AFTER)
        shas = dict.fromkeys(sha for address, sha in unchecked.items() if not is_placeholder(address))
        for chunk in in_chunks(list(islice(shas, most)), _BATCH_SIZE):
            await self.learn(await self._github_factory.client.accounts_behind(remote, chunk))

    async def learn(self, owners: Mapping[str, Account | None], also: Iterable[Account] = ()) -> None:
        # Someone has always claimed root@localhost, and did not write what others signed with it.
        owners = {address: owner for address, owner in owners.items() if not is_placeholder(address)}
        now = self._clock()
        async with self._database.writing() as connection:
            owners = await _without_erased(connection, owners)
            await store_accounts(connection, [*filter(None, owners.values()), *also], now)
            await save_addresses(connection, {a: owner.id if owner else None for a, owner in owners.items()}, now)
            await regroup(connection)


async def store_accounts(connection: AsyncConnection, accounts: Iterable[Account], now: datetime) -> dict[int, int]:
    """Store accounts and return each one's alias id. Those of erased people are not stored."""
    erased = await load_erased(connection)
    kept = (each for each in accounts if not erased.owns(each.id))
    known = (
        KnownAccount(each.id, each.login, each.name, each.company, each.avatar_url, each.bot, now) for each in kept
    )
    return await save_accounts(connection, known)


async def _without_erased(
    connection: AsyncConnection, owners: Mapping[str, Account | None]
) -> dict[str, Account | None]:
    """Drop erased people's addresses and accounts.

    An account is erased with any of its addresses, even if we had not heard of it at the time.
    """
    erased = await load_erased(connection)
    theirs = {address for address in owners if erased.matches(Signature("", address))}
    accounts = {owner.id for address, owner in owners.items() if owner and (address in theirs or erased.owns(owner.id))}
    await erase_accounts(connection, accounts)
    if news := [Alias(0, "", address) for address, owner in owners.items() if owner and owner.id in accounts]:
        await erase_again(connection, hashes_of(news, ()))
    return {a: owner for a, owner in owners.items() if a not in theirs and not (owner and owner.id in accounts)}


class PullRequestSync:
    def __init__(self, database: Database, github_factory: GitHubClientFactory, clock: Clock) -> None:
        self._database = database
        self._github_factory = github_factory
        self._clock = clock

    async def are_current(self, repository_id: int, remote: RemoteRepository) -> bool:
        async with self._database.reading() as connection:
            read = await load_position(connection, repository_id)
        latest = remote.pull_requests_updated_at
        return read.cursor is None and (latest is None or (read.through is not None and latest <= read.through))

    async def read(self, repository_id: int, remote: RemoteRepository, progress: Progress) -> None:
        """Read the pull requests updated since the last read. If it is stopped half way, it goes on from there."""
        if not await self.are_current(repository_id, remote):
            await self._read_pages(repository_id, remote, progress)
        async with self._database.writing() as connection:
            await mark_pulls_read(connection, repository_id)
        await self.link(repository_id)

    async def save(
        self,
        repository_id: int,
        pulls: Sequence[PullRequest],
        reviewer: Account | None = None,
        position: PullsRead | None = None,
    ) -> None:
        """Store pull requests and their reviews.

        `reviewer` is known to have reviewed each, for when GitHub lists no reviews without a token.
        """
        pulls = list({pull.number: pull for pull in sorted(pulls, key=lambda pull: pull.updated_at)}.values())
        named = [pull.author for pull in pulls if not pull.is_abandoned]
        named += [review.reviewer for pull in pulls if pull.merged_at for review in pull.reviews or ()]
        async with self._database.changing(repository_id) as connection:
            alias_ids = await store_accounts(connection, filter(None, [*named, reviewer]), self._clock())
            merged = [_as_merged(pull, pull.merged_at, alias_ids, reviewer) for pull in pulls if pull.merged_at]
            await save_pulls(connection, repository_id, merged, whole=all(each.updated_at for each in merged))
            still_open = [each for pull in pulls if (each := _as_open(pull, alias_ids))]
            await save_open(connection, repository_id, still_open, [pull.number for pull in pulls])
            if position:
                await save_position(connection, repository_id, position)
            await recount_appearances(connection, repository_id)
            await regroup(connection)

    async def save_changed(self, repository_id: int, pulls: Sequence[PullRequest], reviewer: Account | None) -> None:
        """Store and link those of some pull requests that differ from what is stored."""
        async with self._database.reading() as connection:
            stored = await load_update_times(connection, repository_id)
        changed = [
            pull
            for pull in pulls
            if (pull.number in stored if pull.is_abandoned else stored.get(pull.number) != pull.updated_at)
        ]
        if changed:
            await self.save(repository_id, changed, reviewer)
            await self.link(repository_id)

    async def link(self, repository_id: int) -> None:
        async with self._database.reading() as connection:
            numbers = await unlinked_commits(connection, repository_id)
        await reclassify(self._database, repository_id, list(numbers), pull_requests=numbers)
        await refresh_changes(self._database)

    async def _read_pages(self, repository_id: int, remote: RemoteRepository, progress: Progress) -> None:
        async with self._database.reading() as connection:
            since, cursor, through = await load_position(connection, repository_id)
        unsaved: list[PullRequest] = []
        count, whole = 0, True

        async def save() -> None:
            await self.save(repository_id, unsaved, position=PullsRead(since, cursor, through))
            unsaved.clear()

        try:
            async with aclosing(self._github_factory.client.pull_requests(remote, since, cursor=cursor)) as pages:
                async for page in pages:
                    through = through or max((pull.updated_at for pull in page.items), default=None)
                    # After a page with a hole in it the cursor stays put, so that the page is read again.
                    whole = whole and page.complete
                    cursor = page.cursor if whole else cursor
                    unsaved += page.items
                    count += len(page.items)
                    progress(Step("Reading pull requests of", count))
                    if len(unsaved) >= _BATCH_SIZE and page.cursor:
                        await save()
            if not whole:
                raise Unavailable("GitHub left some pull requests out of its answer: the next refresh asks again.")
        except GitHubError:
            await save()
            raise
        await self.save(repository_id, unsaved, position=PullsRead(through or since, None, None))


def _as_merged(
    pull: PullRequest, merged_at: datetime, alias_ids: Mapping[int, int], reviewer: Account | None
) -> NewPull:
    reviewers = {alias_ids[reviewer.id]: merged_at} if reviewer and pull.reviews is None else {}
    for review in sorted(pull.reviews or (), key=lambda review: review.submitted_at):
        if review.reviewer and review.reviewer.id in alias_ids:
            reviewers.setdefault(alias_ids[review.reviewer.id], review.submitted_at)
    updated_at = None if pull.reviews is None else pull.updated_at
    blank = NewPull(pull.number, None, "", "", [], merged_at, None, reviewers, pull.opened_at, updated_at, [])
    if pull.author and pull.author.id not in alias_ids:  # erased
        return blank
    return blank._replace(
        author_id=alias_ids[pull.author.id] if pull.author else None,
        title=_cut(pull.title),
        body=_cut(pull.body),
        labels=pull.labels,
        merge_commit=pull.merge_commit,
        issues=pull.issues,
    )


def _as_open(pull: PullRequest, alias_ids: Mapping[int, int]) -> NewOpenPull | None:
    if not (pull.review_state and pull.author and (author := alias_ids.get(pull.author.id))):
        return None
    return NewOpenPull(pull.number, author, _cut(pull.title), pull.opened_at, pull.updated_at, pull.review_state)


def _cut(text: str) -> str:
    return text[:MAX_BODY_LENGTH].replace("\0", "")
