"""Read from an account's contribution calendar where it has commits, and how many."""

from collections import Counter
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from pydantic import AliasPath, Field

from bot.sources.github.errors import Forbidden, Unavailable
from bot.sources.github.graphql import GraphQL
from bot.sources.github.graphql_types import Node, RepositoryRefNode
from bot.sources.github.records import Account
from bot.sources.github.search import DateRange

_MAX_LISTED = 100  # The list has no cursor.
# Splitting always cures an overflow, but a failure only sometimes, so that gives up sooner.
_SHORTEST_AFTER_OVERFLOW = timedelta(days=1)
_SHORTEST_AFTER_FAILURE = timedelta(days=100)


class Calendar(NamedTuple):
    commits: Counter[str]
    """By node id, in public repositories that are not forks. Merges count, so it is no total."""
    complete: bool


class _Entry(Node):
    repository: RepositoryRefNode
    commits: int = Field(validation_alias=AliasPath("contributions", "totalCount"))


class _Collection(Node):
    total: int = Field(validation_alias=AliasPath("contributionsCollection", "totalRepositoriesWithContributedCommits"))
    entries: list[_Entry] = Field(
        validation_alias=AliasPath("contributionsCollection", "commitContributionsByRepository")
    )

    @property
    def overflows(self) -> bool:
        return self.total > len(self.entries) >= _MAX_LISTED


async def read_calendar(graphql: GraphQL, account: Account, years: Iterable[int]) -> Calendar:
    """Ask for each year, and then for the halves of any stretch that failed or held too many repositories."""
    windows = [
        DateRange(datetime(year, 1, 1, tzinfo=UTC), datetime(year, 12, 31, 23, 59, 59, tzinfo=UTC)) for year in years
    ]
    commits: Counter[str] = Counter()
    complete = True
    while windows:
        questions = {
            window: {"user": account.node_id, "from": window.start.isoformat(), "to": window.end.isoformat()}
            for window in windows
        }
        try:
            answers = await graphql.batch("calendar", _Collection, questions, size=10)
        except (Forbidden, Unavailable):
            answers = {}
        windows = []
        for window in questions:
            collection = answers.get(window)
            is_whole = collection is not None and not collection.overflows
            if not is_whole and window.length > (_SHORTEST_AFTER_OVERFLOW if collection else _SHORTEST_AFTER_FAILURE):
                windows += window.halves()
                continue
            complete &= is_whole
            entries = collection.entries if collection else ()
            commits.update({each.repository.id: each.commits for each in entries if each.repository.counts})
    return Calendar(commits, complete)
