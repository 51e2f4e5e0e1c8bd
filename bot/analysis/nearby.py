"""Changes by others to the same files at about the same time: where to look for them, and which count."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from bot.analysis.files import Role, role_of
from bot.analysis.statistics import grouped
from bot.records import Commit

NEAR = timedelta(days=14)
# A commit with more files is a sweep, which meets everybody's work and says nothing of any.
MOST_FILES = 30

# These bound the work for one card, however large the repositories.
_MOST_STRETCHES = 16
_COMMITS_READ = 4000
_FEWEST_READ = 200
_PATHS_READ = 2000
_LEDGERS = ("changelog", "changes", "history", "news", "authors", "contributors", "version", "readme")

_landed = attrgetter("landed_at")


class Stretch(NamedTuple):
    """A time in which the person kept working in a repository."""

    repository: str
    start: datetime
    end: datetime
    paths: list[str]
    most_commits: int


class Touch(NamedTuple):
    """Someone's change to one file."""

    repository: str
    path: str
    author: int
    second: int
    """When it landed, counted from the epoch: most touches are dropped, and not worth making a date for."""
    sha: str


class Overlap(NamedTuple):
    own: Commit
    theirs: Touch
    seconds_apart: float

    @property
    def file(self) -> tuple[str, str]:
        return self.theirs.repository, self.theirs.path


def stretches(commits: Sequence[Commit]) -> list[Stretch]:
    """The busiest ones, each with its share of the commits that may be read."""
    paths = {commit.sha: _telling_paths(commit) for commit in commits}
    telling = sorted((commit for commit in commits if paths[commit.sha]), key=_landed)
    runs = [run for own in grouped(telling, lambda commit: commit.repository).values() for run in _runs(own)]
    runs.sort(key=lambda run: (len(run), run[-1].landed_at), reverse=True)
    return [
        Stretch(
            run[0].repository,
            run[0].landed_at - NEAR,
            run[-1].landed_at + NEAR,
            list(dict.fromkeys(path for commit in reversed(run) for path in paths[commit.sha]))[:_PATHS_READ],
            max(_FEWEST_READ, _COMMITS_READ * len(run) // len(telling)),
        )
        for run in runs[:_MOST_STRETCHES]
    ]


def overlaps(commits: Sequence[Commit], touches: Iterable[Touch]) -> Iterator[Overlap]:
    """Each touch that came near one of the person's own to that file, with the nearest of them."""
    changing: defaultdict[tuple[str, str], tuple[list[float], list[Commit]]] = defaultdict(lambda: ([], []))
    for commit in sorted(commits, key=_landed):
        second = commit.landed_at.timestamp()
        for path in _telling_paths(commit):
            seconds, own = changing[commit.repository, path]
            seconds.append(second)
            own.append(commit)
    near = NEAR.total_seconds()
    for touch in touches:
        seconds, own = changing[touch.repository, touch.path]
        at = bisect_left(seconds, touch.second)
        if at == len(seconds) or (at and touch.second - seconds[at - 1] < seconds[at] - touch.second):
            at -= 1
        if own and (gap := abs(seconds[at] - touch.second)) <= near:
            yield Overlap(own[at], touch, gap)


def _runs(commits: Sequence[Commit]) -> list[list[Commit]]:
    runs: list[list[Commit]] = []
    for commit in commits:
        if not runs or commit.landed_at - runs[-1][-1].landed_at > 2 * NEAR:
            runs.append([])
        runs[-1].append(commit)
    return runs


def _telling_paths(commit: Commit) -> list[str]:
    if len(commit.changes) > MOST_FILES:
        return []
    return [change.path for change in commit.changes if change.lines and not _is_everybodys(change.path)]


@lru_cache(2**14)
def _is_everybodys(path: str) -> bool:
    role = role_of(path)
    is_ledger = role is not Role.CODE and path.rpartition("/")[2].lower().startswith(_LEDGERS)
    return is_ledger or role is Role.HOUSEKEEPING
