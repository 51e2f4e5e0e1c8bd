"""Count over a list of commits."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, tzinfo
from typing import Self, TypeVar

from bot.analysis.expertise import CommitRow
from bot.analysis.files import is_code
from bot.records import Commit, ExclusionReason, FileChange, Kind, Person

K = TypeVar("K")
T = TypeVar("T")

_MIN_LANGUAGE_SHARE = 0.01


@dataclass(frozen=True, slots=True)
class Tally:
    commits: int
    features: int
    bugs: int
    lines: int

    @classmethod
    def of(cls, commits: Sequence[Commit | CommitRow]) -> Self:
        kinds = Counter(commit.kind for commit in commits)
        return cls(len(commits), kinds[Kind.FEATURE], kinds[Kind.BUG], sum(commit.lines for commit in commits))

    @property
    def feature_share(self) -> int | None:
        return percentage(self.features, self.features + self.bugs)


def percentage(part: float, whole: float) -> int | None:
    """Return a whole percentage. Halves round up, as people expect and `round` does not."""
    return int(100 * part / whole + 0.5) if whole else None


def split_credit(person: Person, commits: Iterable[Commit]) -> tuple[list[Commit], list[Commit]]:
    """Split the commits that involve a person into those authored and those only co-authored."""
    own = person.alias_ids
    authored: list[Commit] = []
    co_authored: list[Commit] = []
    for commit in commits:
        (authored if commit.author in own else co_authored).append(commit)
    return authored, co_authored


def grouped(items: Iterable[T], key: Callable[[T], K]) -> dict[K, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def by_month(commits: Iterable[Commit], zone: tzinfo) -> dict[date, list[Commit]]:
    """Group commits by the first day of their month."""
    return grouped(commits, lambda commit: month_of(commit.landed_at, zone))


def month_of(moment: datetime, zone: tzinfo) -> date:
    return moment.astimezone(zone).date().replace(day=1)


def language_shares(commits: Iterable[Commit]) -> dict[str, float]:
    """Return each language's share, strongest first: the mean of its shares of lines and of commits."""
    lines: Counter[str] = Counter()
    appearances: Counter[str] = Counter()
    for commit in commits:
        written = [change for change in commit.changes if change.language and change.lines]
        # The README or the fixture that comes with code is no language of its author's, and plain text never is.
        code = [change for change in written if change.detectable or is_code(change.language)]
        written = code or [change for change in written if change.language != "Text"]
        for change in written:
            lines[change.language or ""] += change.lines
        appearances.update({change.language or "" for change in written})
    shares = {name: (lines[name] / lines.total() + appearances[name] / appearances.total()) / 2 for name in lines}
    ranked = sorted(shares, key=lambda name: (-shares[name], name))
    return {name: shares[name] for name in ranked if shares[name] >= _MIN_LANGUAGE_SHARE}


def counted_lines(files: Sequence[FileChange]) -> tuple[int, int]:
    """Sum the lines added and the lines deleted, of the files that count."""
    counted = [file for file in files if not file.left_out]
    return sum([file.added for file in counted]), sum([file.deleted for file in counted])


def excluded_lines(commits: Iterable[Commit]) -> dict[ExclusionReason, tuple[int, int]]:
    """Count, for each reason, the changes to files and the lines that were left out."""
    totals: dict[ExclusionReason, tuple[int, int]] = {}
    for commit in commits:
        for change in commit.changes:
            if reason := change.left_out or (change.output_lines and ExclusionReason.NOTEBOOK_OUTPUT):
                files, lines = totals.get(reason, (0, 0))
                totals[reason] = (files + 1, lines + change.added + change.deleted + change.output_lines - change.lines)
    return totals
