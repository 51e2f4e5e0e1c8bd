"""GitHub, in the product's words."""

from collections.abc import AsyncGenerator, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime

import aiohttp

from bot.records import FileChange
from bot.sources.github import accounts, commits, pull_requests, repositories
from bot.sources.github.credentials import Anonymous, Credentials
from bot.sources.github.discovery import Discovery
from bot.sources.github.errors import Forbidden, NeedsToken, NotFound
from bot.sources.github.graphql import GraphQL
from bot.sources.github.hosts import Host
from bot.sources.github.limits import SYSTEM_TIMER, RateLimit, RateLimitStore, Timer
from bot.sources.github.records import Account, Listing, ListPage, PullRequest, RemoteCommit, RemoteRepository
from bot.sources.github.transport import Transport


class GitHub:
    """Reads through GraphQL where there is a token, and makes do with REST where there is none.

    One request waits up to `max_wait_seconds` seconds for a rate limit, then raises `RateLimited`. Search budgets
    last a minute, so with less than that a prolific person cannot be looked up without a token.
    """

    def __init__(
        self,
        session: aiohttp.ClientSession,
        host: Host,
        credentials: Credentials,
        pauses: RateLimitStore,
        *,
        max_wait_seconds: float,
        clock: Timer = SYSTEM_TIMER,
    ) -> None:
        self.host, self.credentials = host, credentials
        self.has_token = not isinstance(credentials, Anonymous)
        self._transport = Transport(session, host, credentials, pauses, max_wait_seconds=max_wait_seconds, clock=clock)
        self._anonymous = self._transport
        if self.has_token:
            self._anonymous = Transport(
                session, host, Anonymous(), pauses, max_wait_seconds=max_wait_seconds, clock=clock
            )
        self._graphql = GraphQL(self._transport)

    async def rate_limit(self) -> RateLimit | None:
        """Return the tighter of the REST and GraphQL budgets. None where limits are off, as on Enterprise Server."""
        try:
            budgets = (await self._transport.get("/rate_limit")).body["resources"]
        except NotFound:
            return None
        used = [budgets[name] for name in ("core", "graphql") if budgets.get(name, {}).get("limit")]
        return min((RateLimit(each["remaining"], each["limit"], each["reset"]) for each in used), default=None)

    async def account(self, login: str) -> Account | None:
        return await accounts.account_by_login(self._transport, login)

    async def account_by_id(self, account_id: int) -> Account | None:
        return await accounts.account_by_id(self._transport, account_id)

    async def team_members(self, team: str) -> list[Account]:
        self._need_token("read a team")
        try:
            return await accounts.team_members(self._transport, team)
        except (Forbidden, NotFound):
            raise Forbidden(
                f"GitHub shows me no team {team}: check its name, and let the token read the organisation's Members."
            ) from None

    async def accounts_behind(self, repository: RemoteRepository, shas: Iterable[str]) -> dict[str, Account | None]:
        """Return the authors and co-authors of these commits, by address in lower case.

        None means that the address belongs to no account. An address that could not be read is left out.
        """
        self._need_token("match addresses to accounts")
        return await accounts.commit_accounts(self._graphql, repository, shas)

    async def repository(self, name: str) -> RemoteRepository:
        """Fetch a repository. Renames are followed, so the name that comes back may differ."""
        if self.has_token:
            found = await repositories.named_by_graphql(self._graphql, name)
        else:
            found = await repositories.named_by_rest(self._transport, name)
        if found is None:
            raise NotFound(name)
        return found

    async def public_repository(self, repository_id: int) -> RemoteRepository | None:
        """Fetch a repository without its head, as anyone may: for where there is no token, or it is refused."""
        return await repositories.repository_by_id(self._anonymous, repository_id)

    async def repositories_of(self, owner: str) -> Listing[RemoteRepository]:
        """List all that the credential can see of an organisation or a user, forks and archives included."""
        with _looking_for(owner):
            if self.has_token:
                return await repositories.owned_by_graphql(self._graphql, owner)
            return await repositories.owned_by_rest(self._transport, owner)

    async def heads(self, node_ids: Iterable[str]) -> dict[str, RemoteRepository | None]:
        """Fetch many repositories with their heads.

        None means deleted, or no longer visible to the credential. One that could not be read is left out.
        """
        self._need_token("check many repositories at once")
        return await repositories.heads(self._graphql, node_ids)

    def discover(self, account: Account, known: Iterable[RemoteRepository] = ()) -> Discovery:
        """Start to find an account's public work. It goes by the id, so a login that has changed hands does no harm."""
        return Discovery(account, self._anonymous, self._graphql if self.has_token else None, known)

    async def history(
        self, repository: RemoteRepository, account: Account, cursor: str | None = None
    ) -> AsyncGenerator[ListPage[RemoteCommit]]:
        """Yield the person's non-merge commits up to `repository.head`, newest first."""
        with _looking_for(repository.name):
            if self.has_token:
                pages = commits.history_by_graphql(self._graphql, repository, account, cursor)
            else:
                pages = commits.history_by_rest(self._transport, repository, await self._current(account), cursor)
            async for page in pages:
                yield page

    async def changes(self, repository: RemoteRepository, sha: str) -> Listing[FileChange]:
        """List a commit's files, with binaries and submodules marked. The caller labels the rest by their paths."""
        self._need_token("count lines in a repository too large to clone")
        with _looking_for(f"commit {sha[:12]} in {repository.name}"):
            return await commits.changes(self._transport, repository, sha)

    async def pull_requests(
        self, repository: RemoteRepository, since: datetime | None = None, *, cursor: str | None = None
    ) -> AsyncGenerator[ListPage[PullRequest]]:
        """Yield pull requests in any state, the newest update first, back to and including `since`.

        What is updated during a read moves ahead of it, so the next `since` is the first page's newest update.
        """
        if self.has_token:
            pages = pull_requests.updated_by_graphql(self._graphql, repository, since, cursor)
        else:
            pages = pull_requests.updated_by_rest(self._transport, repository, since, cursor)
        with _looking_for(repository.name):
            async for page in pages:
                yield page

    async def _current(self, account: Account) -> Account:
        if current := await self.account_by_id(account.id):
            return current
        raise NotFound

    def _need_token(self, purpose: str) -> None:
        if not self.has_token:
            raise NeedsToken(purpose)


@contextmanager
def _looking_for(subject: str) -> Iterator[None]:
    try:
        yield
    except NotFound:
        raise NotFound(subject) from None
