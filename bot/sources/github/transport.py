"""HTTP to GitHub, with the policy that gidgethub leaves to its user: redirects, caching, rate limits and retries."""

import json
import logging
import random
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode, urljoin

import aiohttp
from cachetools import LRUCache
from gidgethub import GitHubException
from gidgethub.aiohttp import GitHubAPI

from bot.sources.github.credentials import Credentials
from bot.sources.github.errors import (
    BadCredentials,
    Forbidden,
    NotFound,
    Overloaded,
    RateLimited,
    RequestRejected,
    Unavailable,
)
from bot.sources.github.hosts import Host
from bot.sources.github.limits import RateLimiter, RateLimitStore, Resource, Timer

logger = logging.getLogger(__name__)
T = TypeVar("T")

# gidgethub's layout: ETag, last modification, body, next link.
_CachedResponse = tuple[str | None, str | None, Any, str | None]

# GraphQL says so inside a 200, with no type. It passes, as a 500 does.
_INTERNAL_ERROR = "something went wrong while executing your query"
_RETRIES = 3
_MAX_REFUSALS = 5
_MAX_REDIRECTS = 5
_TIMEOUT = aiohttp.ClientTimeout(total=60, sock_connect=10)
_HEADERS = {"x-github-api-version": "2022-11-28", "x-github-next-global-id": "1"}


class Response(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes


class Throttled(Exception):
    """A refusal that waiting will cure. It never leaves the transport."""

    def __init__(self, headers: Mapping[str, str]) -> None:
        super().__init__()
        self.headers = headers


def raise_for_failure(response: Response) -> None:
    if _is_throttled(response):
        raise Throttled(response.headers)
    match response.status:
        case 200 if _failed_internally(response):
            raise Overloaded if "timeout" in _complaints(response) else Unavailable
        case 200 | 201 | 304:
            return
        case 401:
            raise BadCredentials
        case 403 | 451:
            raise Forbidden
        case 404 | 410:
            raise NotFound
        case 502 | 504:  # How GitHub cuts off work that has run for ten seconds.
            raise Overloaded
        case status if 400 <= status < 500:
            raise RequestRejected(status, _complaints(response))
        case _:
            raise Unavailable


def _is_throttled(response: Response) -> bool:
    if response.status == HTTPStatus.TOO_MANY_REQUESTS:
        return True
    if response.status == HTTPStatus.FORBIDDEN and (
        response.headers.get("x-ratelimit-remaining") == "0" or "retry-after" in response.headers
    ):
        return True
    # GraphQL reports limits inside a 200. Only complaints count: a commit message may mention rate limits too.
    if response.status == HTTPStatus.FORBIDDEN or (response.status == HTTPStatus.OK and _may_complain(response)):
        complaints = _complaints(response)
        return any(sign in complaints for sign in ("rate limit", "rate_limit", "abuse detection"))
    return False


def _failed_internally(response: Response) -> bool:
    """Whether all of a GraphQL query failed for no stated reason. A failure in one item is its reader's to handle."""
    if not (_may_complain(response) and _INTERNAL_ERROR in _complaints(response)):
        return False
    return not any(error.get("path") for error in json.loads(response.body).get("errors", ()))


def _may_complain(response: Response) -> bool:
    """Whether a response may hold errors. This spares large, healthy ones a second parsing."""
    return b'"errors"' in response.body or b'"documentation_url"' in response.body


def _complaints(response: Response) -> str:
    """Return the types and messages of a response's errors, in lower case."""
    try:
        body: Any = json.loads(response.body)
    except ValueError:
        return ""
    if not isinstance(body, dict):
        return ""
    errors = body.get("errors")
    sources = [body, *errors] if isinstance(errors, list) else [body]
    return " ".join(
        str(source.get(key, "")) for source in sources if isinstance(source, dict) for key in ("type", "message")
    ).lower()


class EtagCache(LRUCache[str, _CachedResponse]):
    """Responses kept for revalidation, since with a token a 304 costs nothing.

    It is bounded by size rather than by count, because one page of patches outweighs a thousand accounts.
    """

    def __init__(self, capacity: int = 4_000_000) -> None:
        super().__init__(capacity, getsizeof=lambda response: len(repr(response)))

    def __setitem__(self, url: str, response: _CachedResponse) -> None:
        self.pop(url, None)
        with suppress(ValueError):  # it is larger than the whole cache
            super().__setitem__(url, response)


class RestPage(NamedTuple):
    body: Any
    next_url: str | None


class Transport:
    """Sends requests to GitHub.

    `max_wait_seconds` is how many seconds one request may spend waiting for rate limits.
    """

    def __init__(
        self,
        session: aiohttp.ClientSession,
        host: Host,
        credentials: Credentials,
        pauses: RateLimitStore,
        *,
        max_wait_seconds: float,
        clock: Timer,
    ) -> None:
        self.host, self.clock = host, clock
        self._credentials, self._max_wait_seconds = credentials, max_wait_seconds
        self._budget = RateLimiter(credentials.key, pauses, clock)
        self._api = _Api(session, host, self._budget)

    async def get(self, path: str, **query: str | int) -> RestPage:
        url = f"{path}?{urlencode(query)}" if query else path
        return await self._with_retries(url, lambda token: self._api.page(url, token))

    async def pages(self, path: str, **query: str | int) -> AsyncGenerator[RestPage]:
        page = await self.get(path, **query)
        yield page
        while page.next_url:
            page = await self.get(page.next_url)
            yield page

    async def post(self, url: str, data: object, *, can_shrink: bool = False) -> Any:
        """Send a POST. A caller that `can_shrink` it gets an overload at once: sending it unchanged is penalised."""
        return await self._with_retries(url, lambda token: self._api.post(url, data=data, jwt=token), can_shrink)

    async def _with_retries(self, url: str, send: Callable[[str | None], Awaitable[T]], can_shrink: bool = False) -> T:
        resource, max_wait_seconds = _resource(self.host, url), self._max_wait_seconds
        refusals = failures = renewals = 0
        while True:
            max_wait_seconds = await self._budget.wait(resource, max_wait_seconds)
            token = await self._credentials.token()
            try:
                return await _as_our_errors(send(token))
            except Throttled as refusal:
                until = await self._budget.back_off(resource, refusal.headers, refusals)
                refusals += 1
                if refusals == _MAX_REFUSALS:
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

    def __init__(self, session: aiohttp.ClientSession, host: Host, budget: RateLimiter) -> None:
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
        for _ in range(_MAX_REDIRECTS):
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
