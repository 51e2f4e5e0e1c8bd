"""HTTP to GitHub, with the policy that gidgethub leaves to its user: where the token goes, waits and retries."""

import logging
import random
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode, urljoin

import aiohttp
from gidgethub import GitHubException
from gidgethub.aiohttp import GitHubAPI

from bot.sources.github.credentials import Credentials
from bot.sources.github.errors import BadCredentials, Forbidden, Overloaded, RateLimited, Unavailable
from bot.sources.github.etags import EtagCache
from bot.sources.github.hosts import Host
from bot.sources.github.limits import Budget, Pauses, Resource, Timekeeper
from bot.sources.github.responses import Response, Throttled, raise_for_failure

logger = logging.getLogger(__name__)

T = TypeVar("T")

_RETRIES = 3
_MOST_REFUSALS = 5
_MOST_REDIRECTS = 5
_TIMEOUT = aiohttp.ClientTimeout(total=60, sock_connect=10)
_HEADERS = {"x-github-api-version": "2022-11-28", "x-github-next-global-id": "1"}


class RestPage(NamedTuple):
    body: Any
    next_url: str | None


class Transport:
    """`patience` is how many seconds one request may spend waiting for rate limits."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        host: Host,
        credentials: Credentials,
        pauses: Pauses,
        *,
        patience: float,
        clock: Timekeeper,
    ) -> None:
        self.host, self.clock = host, clock
        self._credentials, self._patience = credentials, patience
        self._budget = Budget(credentials.key, pauses, clock)
        self._api = _Api(session, host, self._budget)

    async def get(self, path: str, **query: str | int) -> RestPage:
        url = f"{path}?{urlencode(query)}" if query else path
        return await self._persist(url, lambda token: self._api.page(url, token))

    async def pages(self, path: str, **query: str | int) -> AsyncGenerator[RestPage]:
        page = await self.get(path, **query)
        yield page
        while page.next_url:
            page = await self.get(page.next_url)
            yield page

    async def post(self, url: str, data: object, *, can_shrink: bool = False) -> Any:
        """A caller that `can_shrink` its request hears of an overload at once: sending it unchanged is penalised."""
        return await self._persist(url, lambda token: self._api.post(url, data=data, jwt=token), can_shrink)

    async def _persist(self, url: str, send: Callable[[str | None], Awaitable[T]], can_shrink: bool = False) -> T:
        resource, patience = _resource(self.host, url), self._patience
        refusals = failures = renewals = 0
        while True:
            patience = await self._budget.wait(resource, patience)
            token = await self._credentials.token()
            try:
                return await _as_our_errors(send(token))
            except Throttled as refusal:
                until = await self._budget.back_off(resource, refusal.headers, refusals)
                refusals += 1
                if refusals == _MOST_REFUSALS:
                    raise RateLimited(until) from None
            except BadCredentials:
                if renewals or token is None or not self._credentials.discard(token):
                    raise
                renewals += 1
            except Unavailable as error:
                if failures == _RETRIES or (can_shrink and isinstance(error, Overloaded)):
                    raise
                await self.clock.sleep(2**failures * random.uniform(0.5, 1))
                failures += 1


class _Api(GitHubAPI):
    """One attempt at a request. Tokens go in as `jwt`, the one way to have gidgethub say `Bearer`, which suits all."""

    def __init__(self, session: aiohttp.ClientSession, host: Host, budget: Budget) -> None:
        super().__init__(session, "commitcard", cache=EtagCache(), base_url=host.api_url)
        self._host, self._budget = host, budget

    async def page(self, url: str, token: str | None) -> RestPage:
        # `getiter` would hide a page's totals and its link, which search and resuming need.
        body, next_url, _ = await self._make_request("GET", url, None, b"", "application/vnd.github+json", jwt=token)
        return RestPage(body, next_url)

    async def _request(self, method: str, url: str, headers: Mapping[str, str], body: bytes = b"") -> Response:
        response = await self._follow(method, url, {**headers, **_HEADERS}, body)
        raise_for_failure(response)
        await self._budget.note(_resource(self._host, url), response.headers)
        return response

    async def _follow(self, method: str, url: str, headers: Mapping[str, str], body: bytes) -> Response:
        for _ in range(_MOST_REDIRECTS):
            if not self._host.serves(url):
                raise Forbidden("GitHub pointed to another host, where the token may not go: check the API URL.")
            async with self._session.request(
                method, url, headers=headers, data=body, allow_redirects=False, timeout=_TIMEOUT
            ) as reply:
                response = Response(reply.status, reply.headers, await reply.read())
            if response.status not in {301, 302, 307, 308}:
                return response
            url = urljoin(url, response.headers.get("location", ""))
        raise Unavailable


async def _as_our_errors(attempt: Awaitable[T]) -> T:
    try:
        return await attempt
    except (aiohttp.ClientError, TimeoutError, ValueError, GitHubException) as error:
        # Some of aiohttp's errors carry the request's headers, so only the name is passed on.
        logger.warning("A request to GitHub failed with %s", type(error).__name__)
    raise Unavailable


def _resource(host: Host, url: str) -> Resource:
    if url == host.graphql_url:
        return "graphql"
    return "search" if url.removeprefix(host.api_url).startswith("/search/") else "core"
