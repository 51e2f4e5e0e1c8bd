"""Rank commits by importance."""

import math
from collections.abc import Iterable

from bot.analysis.files import Role, role_of
from bot.analysis.kinds import is_vague
from bot.analysis.messages import parse_subject
from bot.records import Commit

# Past this size, a bigger diff is more often a bulk edit than a bigger idea.
_LINES_THAT_MATTER = 1500


def most_important_first(commits: Iterable[Commit]) -> list[Commit]:
    return sorted(commits, key=lambda commit: (commit.reverted, -_importance(commit), commit.landed_at, commit.sha))


def _importance(commit: Commit) -> float:
    weighed = sum(
        (change.added + change.deleted / 3) * (1 if role_of(change.path) is Role.CODE else 0.4)
        for change in commit.changes
        if not change.left_out
    )
    size = math.log2(2 + min(weighed, _LINES_THAT_MATTER))
    return size / 2 if is_vague(parse_subject(commit.subject).statement) else size
