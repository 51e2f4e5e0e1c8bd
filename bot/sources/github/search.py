"""Search, which shows no more than 1,000 results of a query however many there are."""

from collections.abc import AsyncGenerator, Callable, Hashable
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from typing import TypeVar

from bot.sources.github import graphql_types, rest_types
from bot.sources.github.errors import RequestRejected
from bot.sources.github.graphql import GraphQL, ResultPage
from bot.sources.github.records import Listing
from bot.sources.github.rest_types import Payload
from bot.sources.github.transport import Transport

M = TypeVar("M", bound=Payload)

_CAP = 1000
# Copies of a popular repository can give one person tens of thousands of hits, at 30 requests a minute.
_MAX_PAGES = 40
# What REST says about a private profile. GraphQL says nothing, and finds nothing.
_SIGNS_OF_HIDING = ("cannot be searched", "search text is required")


class HiddenProfile(Exception):
    pass


def merged_by(login: str) -> str:
    return f"is:pr is:merged is:public author:{login}"


def reviewed_by(login: str) -> str:
    # Tracked repositories yield the reviews of merged pull requests, and a lookup must count the same ones.
    return f"is:pr is:merged is:public reviewed-by:{login} -author:{login}"


async def commits(transport: Transport, login: str) -> Listing[rest_types.FoundCommit]:
    return await _past_the_cap(
        lambda dates: _rest_pages(
            transport, "commits", rest_types.FoundCommit, f"author:{login}{dates}", "author-date"
        ),
        "author-date",
        date_of=lambda commit: commit.authored_at,
        key_of=lambda commit: (commit.repository.id, commit.sha),
    )


async def pull_requests_by_rest(transport: Transport, query: str) -> Listing[rest_types.FoundPullRequest]:
    return await _past_the_cap(
        lambda dates: _rest_pages(transport, "issues", rest_types.FoundPullRequest, query + dates, "created"),
        "created",
        date_of=lambda pull: pull.created_at,
        key_of=lambda pull: (pull.repository_url, pull.number),
    )


async def pull_requests_by_graphql(graphql: GraphQL, query: str) -> Listing[graphql_types.PullRequestNode]:
    return await _past_the_cap(
        lambda dates: graphql.pages(
            "search", graphql_types.PullRequestNode, size=50, query=f"{query}{dates} sort:created-desc"
        ),
        "created",
        date_of=lambda pull: pull.created_at,
        key_of=lambda pull: pull.id,
    )


async def _past_the_cap(
    read: Callable[[str], AsyncGenerator[ResultPage[M]]],
    qualifier: str,
    *,
    date_of: Callable[[M], datetime],
    key_of: Callable[[M], Hashable],
) -> Listing[M]:
    """Read a search past its cap: newest first, and then again from the oldest date reached."""
    found: dict[Hashable, M] = {}
    complete, pages_left = True, _MAX_PAGES
    until: datetime | None = None
    while pages_left:
        pages = await _take(read(f" {qualifier}:<={until:%Y-%m-%dT%H:%M:%SZ}" if until else ""), pages_left)
        pages_left -= len(pages)
        items = [item for page in pages for item in page.items]
        found |= {key_of(item): item for item in items}
        complete &= all(page.complete for page in pages)
        if pages[-1].total <= _CAP or not items:
            return Listing(tuple(found.values()), complete and pages[-1].cursor is None and pages[-1].total <= _CAP)
        oldest = min(map(date_of, items)).astimezone(UTC)
        if until and oldest >= until:  # Over a thousand share one second, which cannot be split.
            complete, oldest = False, until - timedelta(seconds=1)
        until = oldest
    return Listing(tuple(found.values()), complete=False)


async def _take(pages: AsyncGenerator[ResultPage[M]], most: int) -> list[ResultPage[M]]:
    taken: list[ResultPage[M]] = []
    async with aclosing(pages):
        async for page in pages:
            taken.append(page)
            if len(taken) == most or sum(len(page.items) for page in taken) >= _CAP:
                break
    return taken


async def _rest_pages(
    transport: Transport, kind: str, model: type[M], query: str, sort: str
) -> AsyncGenerator[ResultPage[M]]:
    try:
        async for page in transport.pages(f"/search/{kind}", q=query, sort=sort, order="desc", per_page=100):
            results = rest_types.SearchResults.parse(page.body)
            yield ResultPage(
                model.parse_each(results.items), page.next_url, not results.incomplete_results, results.total_count
            )
    except RequestRejected as error:
        if any(sign in error.reason for sign in _SIGNS_OF_HIDING):
            raise HiddenProfile from None
        raise
