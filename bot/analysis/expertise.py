"""Light commit rows, and scores for how well their authors know the code."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from bot.records import Kind

_HALF_LIFE = timedelta(days=365).total_seconds()
# Having written the thing ten years ago still counts for something.
_NEVER_FORGOTTEN = 0.3


class CommitRow(NamedTuple):
    """A commit without its text. `author` is an alias id. Asked about a path, the lines are those under it."""

    id: int
    sha: str
    repository: str
    author: int
    second: int
    """When it landed, counted from the epoch: few of a company's rows are worth making a date for."""
    kind: Kind
    added: int
    deleted: int

    @property
    def landed_at(self) -> datetime:
        return datetime.fromtimestamp(self.second, UTC)

    @property
    def lines(self) -> int:
        return self.added + self.deleted


@dataclass(slots=True)
class FileHistory:
    """What some commits did to one file, under its latest path."""

    repository: str
    path: str
    names: list[str] = field(default_factory=list)
    """The paths that it had in them."""
    growth: int = 0
    """Lines added less lines deleted. Over a whole history, that is its length."""
    edits: list[int] = field(default_factory=list)
    """The ids of the commits that changed its lines."""
    moves: list[int] = field(default_factory=list)
    """The ids of the commits that changed none of its lines."""


def familiarity(entries: Iterable[CommitRow], as_of: int) -> float:
    """Score how well someone knows the code that these commits changed.

    A commit counts from a third (one line) to one (a hundred or more), and fades up to the second `as_of`.
    """

    def worth(entry: CommitRow) -> float:
        depth = min(1, (1 + math.log10(max(entry.lines, 1))) / 3)
        freshness: float = 0.5 ** ((as_of - entry.second) / _HALF_LIFE)
        return depth * (_NEVER_FORGOTTEN + (1 - _NEVER_FORGOTTEN) * freshness)

    return sum(map(worth, entries))
