"""Work out when each commit first reached a shared branch, and which merge brought it there.

A shared branch is the followed one, or a long-lived one that was merged into it. Git keeps no record of branches, so
they are recognised from the shape of the graph and the messages of its merges.
"""

import re
from collections import deque
from collections.abc import Container, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from statistics import median_low, mode
from typing import NamedTuple

from bot.analysis.merges import MergeMessage
from bot.records import GraphNode

Graph = Mapping[str, GraphNode]
"""Commits by hash, parents before children."""

# Where a team's work may be going while its default branch stands still.
INTEGRATION_BRANCHES = ("dev", "devel", "develop", "development", "main", "master", "next", "trunk")
_LONG_LIVED = re.compile(
    rf"{'|'.join(INTEGRATION_BRANCHES)}|developing|stable|staging|production|canary|maint(?:enance)?"
    r"|(?:release|stable|maint|maintenance|support)s?[-/_]v?\d[\w.-]*"
    r"|v?\d+(?:\.\d+)*(?:\.x|-maintenance|-stable)|v?\d+\.\d+",
    re.IGNORECASE,
)
# A branch that took this many pull requests was shared, whatever it was called.
_MIN_REQUESTS = 3
_NO_MESSAGE = MergeMessage()

_EARLIEST = datetime(1971, 1, 1, tzinfo=UTC)
_GIT_BEGAN = datetime(2005, 4, 1, tzinfo=UTC)
_CLOCK_SKEW = timedelta(days=1)
# Rebases and imports put dates out of order by months, so only a larger jump is taken for a broken clock.
_MAX_DISORDER = timedelta(days=365)
_NEIGHBOURS = 5

_RECENT = timedelta(days=90)
_MIN_COMMITS_AHEAD = 10


class Landing(NamedTuple):
    at: datetime
    merged_by: str | None = None
    generation: int | None = None
    merge_message: str | None = None
    release: str | None = None
    imported: bool = False


def generations(graph: Graph) -> dict[str, int]:
    """Number each commit one higher than its highest parent."""
    numbers: dict[str, int] = {}
    for sha, (parents, _) in graph.items():
        numbers[sha] = 1 + max([numbers.get(parent, 0) for parent in parents], default=0)
    return numbers


def ancestors(graph: Graph, tips: Iterable[str], excluding: Container[str] = ()) -> set[str]:
    """Return the tips and all that they reach without passing through an excluded commit."""
    found: set[str] = set()
    frontier = list(tips)
    while frontier:
        sha = frontier.pop()
        if sha not in found and sha not in excluding and sha in graph:
            found.add(sha)
            frontier += graph[sha].parents
    return found


def imported_history(graph: Graph, head: str) -> set[str]:
    """Return the commits that do not descend from the branch's own root, as those of a merged-in repository do not."""
    root = head
    while (parents := graph[root].parents) and parents[0] in graph:
        root = parents[0]
    own = {root}
    for sha, (parents, _) in graph.items():
        if not own.isdisjoint(parents):
            own.add(sha)
    return graph.keys() - own


def landings(
    graph: Graph, head: str, merges: Mapping[str, MergeMessage], owner: str, now: datetime
) -> dict[str, Landing]:
    """Date each non-merge commit that the head reaches. `owner` tells the repository's branches from forks'."""
    dates: dict[str, datetime] = {}
    for line in _SharedBranches(graph, merges, owner).find(head):
        dates |= zip(line, _plausible_dates([graph[sha].committed_at for sha in line], now), strict=True)
    landed = {sha: Landing(at) for sha, at in dates.items()}
    shared_merges = [sha for sha in graph if sha in dates and len(graph[sha].parents) > 1]
    for merge in sorted(shared_merges, key=dates.__getitem__):
        parents, said = graph[merge].parents, merges.get(merge, _NO_MESSAGE)
        for parent in parents:
            brought = ancestors(graph, [parent], landed)
            if len(parents) > 2:  # an octopus brings several unrelated branches, which its message cannot title
                landing = Landing(dates[merge], parent)
            else:
                # What someone typed when merging a single commit by hand tells less than that commit does.
                is_title = said.is_request or len(brought) > 1
                landing = Landing(dates[merge], merge, merge_message=said.message if is_title else None)
            landed |= dict.fromkeys(brought, landing)
    return {sha: landed[sha] for sha, node in graph.items() if len(node.parents) < 2 and sha in landed}


class _SharedBranches:
    def __init__(self, graph: Graph, merges: Mapping[str, MergeMessage], owner: str) -> None:
        self._graph = graph
        self._merges = merges
        # A folder's name has no owner. Most pull requests come from the project's own branches.
        self._owner = (owner or mode([each.owner for each in merges.values() if each.owner] or [""])).lower()
        self._shared: set[str] = set()

    def find(self, head: str) -> list[list[str]]:
        """Return each stretch of a shared branch as its commits, oldest first."""
        lines = [self._line(head)]
        self._shared.update(lines[0])
        unexamined = deque(lines)
        while unexamined:
            for sha in unexamined.popleft():
                merge = _NO_MESSAGE if self._is_reversed(sha) else self._merges.get(sha, _NO_MESSAGE)
                for side in self._parents(sha)[1:]:
                    if (line := self._line(side)) and self._is_shared(line, merge):
                        self._shared.update(line)
                        lines.append(line)
                        unexamined.append(line)
        return lines

    def _line(self, tip: str) -> list[str]:
        """Follow a branch back until it meets a shared one."""
        line, sha = [], tip
        while sha in self._graph and sha not in self._shared:
            line.append(sha)
            sha = next(iter(self._parents(sha)), "")
        return line[::-1]

    def _parents(self, sha: str) -> Sequence[str]:
        parents = self._graph[sha].parents
        return parents[::-1] if self._is_reversed(sha) else parents

    def _is_reversed(self, sha: str) -> bool:
        """Whether this merged a shared branch into a topic, which was then pushed over it without another merge."""
        merge = self._merges.get(sha)
        if merge is None or merge.is_request or not (merge.branch and merge.target):
            return False
        is_into_a_topic = merge.branch in INTEGRATION_BRANCHES and not _LONG_LIVED.fullmatch(merge.target)
        return is_into_a_topic and len(self._graph[sha].parents) == 2

    def _is_shared(self, line: Sequence[str], merge: MergeMessage) -> bool:
        if not self._graph[line[0]].parents:
            return True  # history from an unrelated root was not waiting on a branch
        requests = [each for sha in line if (each := self._merges.get(sha, _NO_MESSAGE)).is_request]
        if not _LONG_LIVED.fullmatch(merge.branch or ""):
            return len(requests) >= _MIN_REQUESTS
        # Many people open a pull request from their own fork's `main` or `dev`.
        return (merge.owner or self._owner).lower() == self._owner or not all(map(self._updates_a_fork, requests))

    def _updates_a_fork(self, request: MergeMessage) -> bool:
        return (request.owner or "").lower() == self._owner and request.branch in INTEGRATION_BRANCHES


def _plausible_dates(dates: Sequence[datetime], now: datetime) -> list[datetime]:
    """Give each impossible date on a branch that of the nearest possible one before it, or else after it."""
    possible = [at for at, moment in enumerate(dates) if _EARLIEST <= moment <= now + _CLOCK_SKEW]
    candidates = [dates[at] for at in possible]
    kept = {at for index, at in enumerate(possible) if not _is_outlier(candidates, index)}
    if not kept:
        return list(dates)
    fixed, last = [], dates[min(kept)]
    for at, moment in enumerate(dates):
        last = moment if at in kept else last
        fixed.append(last)
    return fixed


def _is_outlier(dates: Sequence[datetime], index: int) -> bool:
    """Whether a date lies far outside those around it, which are in order."""
    if not index:
        return False
    moment, before = dates[index], median_low(dates[max(index - _NEIGHBOURS, 0) : index])
    if not (later := dates[index + 1 : index + 1 + _NEIGHBOURS]):
        return moment < _GIT_BEGAN < before
    after = median_low(later)
    return before <= after and not before - _MAX_DISORDER <= moment <= after + _MAX_DISORDER


def busier_branch(graph: Graph, followed: set[str], branches: Mapping[str, str]) -> tuple[str, int] | None:
    """Find a branch that has had more new commits lately than the followed one, and count those that it is ahead by."""

    def dates(shas: Iterable[str]) -> list[datetime]:
        return [graph[sha].committed_at for sha in shas if len(graph[sha].parents) < 2]

    found = []
    for name, tip in branches.items():
        if len(ahead := dates(ancestors(graph, [tip], followed))) >= _MIN_COMMITS_AHEAD:
            since = max(ahead) - _RECENT
            if sum(moment > since for moment in ahead) > sum(moment > since for moment in dates(followed)):
                found.append((name, len(ahead)))
    return max(found, key=lambda pair: (pair[1], pair[0]), default=None)
