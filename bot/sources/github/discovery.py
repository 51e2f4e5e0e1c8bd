"""The repositories behind a person's contribution calendar: good for discovery, never for totals."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from pydantic import AliasPath, Field

from bot.sources.github import nodes
from bot.sources.github.graph import Graph
from bot.sources.github.records import Account, Listing

_MOST_LISTED = 100  # The list has no cursor.
_SECOND = timedelta(seconds=1)


class _Window(NamedTuple):
    start: datetime
    end: datetime

    def halves(self) -> list["_Window"]:
        middle = (self.start + (self.end - self.start) / 2).replace(microsecond=0)
        return [_Window(self.start, middle), _Window(middle + _SECOND, self.end)]


class _Entry(nodes.Node):
    repository: nodes.Place


class _Collection(nodes.Node):
    total: int = Field(validation_alias=AliasPath("contributionsCollection", "totalRepositoriesWithContributedCommits"))
    entries: list[_Entry] = Field(
        validation_alias=AliasPath("contributionsCollection", "commitContributionsByRepository")
    )

    @property
    def overflows(self) -> bool:
        return self.total > len(self.entries) >= _MOST_LISTED


async def committed_to(graph: Graph, account: Account, years: Iterable[int]) -> Listing[nodes.Place]:
    windows = [
        _Window(datetime(year, 1, 1, tzinfo=UTC), datetime(year, 12, 31, 23, 59, 59, tzinfo=UTC)) for year in years
    ]
    places: dict[str, nodes.Place] = {}
    complete = True
    while windows:
        questions = {
            window: {"user": account.node_id, "from": window.start.isoformat(), "to": window.end.isoformat()}
            for window in windows
        }
        answers = await graph.batch("calendar", _Collection, questions, size=10)
        windows = []
        for window in questions:
            collection = answers.get(window)
            if collection:
                places |= {entry.repository.id: entry.repository for entry in collection.entries}
                if not collection.overflows:
                    continue
            # Splitting always cures an overflow, but a failure only sometimes, so that gives up sooner.
            if window.end - window.start > timedelta(days=1 if collection else 100):
                windows += window.halves()
            else:
                complete = False
    return Listing(tuple(places.values()), complete)
