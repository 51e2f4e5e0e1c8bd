"""Search, which shows no more than 1,000 results of a query, and gives up on one that takes too long."""

import math
from collections.abc import AsyncGenerator, Callable, Hashable
from contextlib import aclosing
from datetime import UTC, datetime, timedelta
from typing import NamedTuple, TypeVar

from bot.sources.github import graphql_types, rest_types
from bot.sources.github.errors import RequestRejected
from bot.sources.github.graphql import GraphQL, ResultPage
from bot.sources.github.records import Listing
from bot.sources.github.rest_types import Payload
from bot.sources.github.transport import Transport

M = TypeVar("M", bound=Payload)

_CAP = 1000
_SECOND = timedelta(seconds=1)
_GIT_BEGAN = datetime(2005, 1, 1, tzinfo=UTC)
_SHORTEST_AFTER_TIMEOUT = timedelta(days=2 * 365)
# What REST says about a private profile. GraphQL says nothing, and finds nothing.
_SIGNS_OF_HIDING = ("cannot be searched", "search text is required")


class HiddenProfile(Exception):
    pass


class DateRange(NamedTuple):
    """Both ends are included."""

    start: datetime
    end: datetime

    @property
    def length(self) -> timedelta:
        return self.end - self.start

    def halves(self) -> list["DateRange"]:
        middle = (self.start + self.length / 2).replace(microsecond=0)
        return [DateRange(self.start, middle), DateRange(middle + _SECOND, self.end)]


def opened_by(login: str) -> str:
    return f"is:pr is:public author:{login}"


def reviewed_by(login: str) -> str:
    # Not `is:merged`: where a bot lands a pull request, it closes it.
    return f"is:pr is:closed is:public reviewed-by:{login} -author:{login}"


async def latest_commits(transport: Transport, login: str) -> ResultPage[rest_types.FoundCommit]:
    """Return the first page of someone's commits, which also says how many there are."""
    async with aclosing(_commit_pages(transport, login, "")) as pages:
        return await anext(pages)


async def commits(transport: Transport, login: str, most_pages: int) -> Listing[rest_types.FoundCommit]:
    """Find someone's commits, newest first. Copies can give one person millions of hits, hence the limit."""
    return await _whole_search(
        lambda dates: _commit_pages(transport, login, dates),
        "author-date",
        transport.clock.now(),
        date_of=lambda commit: commit.authored_at,
        key_of=lambda commit: (commit.repository.id, commit.sha),
        most_pages=most_pages,
    )


async def pull_requests_by_rest(transport: Transport, query: str) -> Listing[rest_types.FoundPullRequest]:
    return await _whole_search(
        lambda dates: _rest_pages(transport, "issues", rest_types.FoundPullRequest, query + dates, "created"),
        "created",
        transport.clock.now(),
        date_of=lambda pull: pull.created_at,
        key_of=lambda pull: (pull.repository_url, pull.number),
    )


async def pull_requests_by_graphql(graphql: GraphQL, query: str) -> Listing[graphql_types.PullRequestNode]:
    return await _whole_search(
        lambda dates: graphql.pages(
            "search", graphql_types.PullRequestNode, size=50, query=f"{query}{dates} sort:created-desc"
        ),
        "created",
        graphql.clock.now(),
        date_of=lambda pull: pull.created_at,
        key_of=lambda pull: pull.id,
    )


async def _whole_search(
    read: Callable[[str], AsyncGenerator[ResultPage[M]]],
    qualifier: str,
    now: datetime,
    *,
    date_of: Callable[[M], datetime],
    key_of: Callable[[M], Hashable],
    most_pages: float = math.inf,
) -> Listing[M]:
    """Read a search, newest first. At the cap it goes on from the oldest date, and after a timeout in two halves."""
    found: dict[Hashable, M] = {}
    all_time = DateRange(_GIT_BEGAN, now)
    unread, complete = [all_time], True
    while unread and most_pages:
        dates = unread.pop()
        pages = await _take(read(_date_term(qualifier, dates, all_time)), most_pages)
        most_pages -= len(pages)
        items = [item for page in pages for item in page.items]
        found |= {key_of(item): item for item in items}
        if pages[-1].timed_out and dates.length > _SHORTEST_AFTER_TIMEOUT:
            unread += dates.halves()
            continue
        complete &= all(page.complete and not page.timed_out for page in pages)
        if pages[-1].total <= _CAP or not items:
            complete &= pages[-1].cursor is None and pages[-1].total <= _CAP
        elif (oldest := min(map(date_of, items)).astimezone(UTC)) != dates.end:
            unread.append(dates._replace(end=oldest))
        else:  # Over a thousand share one second, which cannot be split.
            complete = False
            unread.append(dates._replace(end=oldest - _SECOND))
    return Listing(tuple(found.values()), complete and not unread)


def _date_term(qualifier: str, dates: DateRange, all_time: DateRange) -> str:
    """Write a range. The ends of all time are left open, since a commit can claim any date."""
    start, end = (f"{moment.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}" for moment in dates)
    if dates.start == all_time.start:
        return "" if dates.end == all_time.end else f" {qualifier}:<={end}"
    return f" {qualifier}:>={start}" if dates.end == all_time.end else f" {qualifier}:{start}..{end}"


async def _take(pages: AsyncGenerator[ResultPage[M]], most: float) -> list[ResultPage[M]]:
    taken: list[ResultPage[M]] = []
    async with aclosing(pages):
        async for page in pages:
            taken.append(page)
            if len(taken) == most or page.timed_out or sum(len(page.items) for page in taken) >= _CAP:
                break
    return taken


def _commit_pages(transport: Transport, login: str, dates: str) -> AsyncGenerator[ResultPage[rest_types.FoundCommit]]:
    return _rest_pages(transport, "commits", rest_types.FoundCommit, f"is:public author:{login}{dates}", "author-date")


async def _rest_pages(
    transport: Transport, kind: str, model: type[M], query: str, sort: str
) -> AsyncGenerator[ResultPage[M]]:
    try:
        async for page in transport.pages(f"/search/{kind}", q=query, sort=sort, order="desc", per_page=100):
            results = rest_types.SearchResults.parse(page.body)
            items = model.parse_each(results.items)
            yield ResultPage(items, page.next_url, total=results.total_count, timed_out=results.incomplete_results)
    except RequestRejected as error:
        if any(sign in error.reason for sign in _SIGNS_OF_HIDING):
            raise HiddenProfile from None
        raise
