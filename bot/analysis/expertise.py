"""Light commit rows, and scores for how well their authors know the code."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from bot.records import Kind

_HALF_LIFE = timedelta(days=365)
# Having written the thing ten years ago still counts for something.
_NEVER_FORGOTTEN = 0.3


class CommitRow(NamedTuple):
    """A commit without its text. `author` is an alias id. Asked about a path, the lines are those under it."""

    id: int
    sha: str
    repository: str
    author: int
    landed_at: datetime
    kind: Kind
    added: int
    deleted: int

    @property
    def lines(self) -> int:
        return self.added + self.deleted


class FileEdit(NamedTuple):
    """What one commit, by its entry's id, did to one file whose lines count."""

    entry: int
    path: str
    added: int
    deleted: int
    current_path: str


@dataclass(slots=True)
class FileHistory:
    entries: list[CommitRow] = field(default_factory=list)
    length: int = 0


def familiarity(entries: Iterable[CommitRow], as_of: datetime) -> float:
    """Score how well someone knows the code that these commits changed.

    A commit counts from a third (one line) to one (a hundred or more), and fades with age.
    """

    def worth(entry: CommitRow) -> float:
        depth = min(1, (1 + math.log10(max(entry.lines, 1))) / 3)
        freshness: float = 0.5 ** ((as_of - entry.landed_at) / _HALF_LIFE)
        return depth * (_NEVER_FORGOTTEN + (1 - _NEVER_FORGOTTEN) * freshness)

    return sum(map(worth, entries))


def living_files(entries: Sequence[CommitRow], edits: Iterable[FileEdit]) -> Mapping[tuple[str, str], FileHistory]:
    """Return each surviving file's history, by repository and path, with renames followed."""
    by_entry = defaultdict(list)
    for edit in edits:
        by_entry[edit.entry].append(edit)
    files: dict[tuple[str, str], FileHistory] = {}
    for entry in entries:
        for _, _, added, deleted, path in by_entry[entry.id]:
            history = files.setdefault((entry.repository, path), FileHistory())
            history.length += added - deleted
            if added or deleted:
                history.entries.append(entry)
    return {key: history for key, history in files.items() if history.length > 0}
