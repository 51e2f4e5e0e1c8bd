"""Which commits were later reverted, or named as a cause by a fix."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.analysis.causes import Cause, causes_named, keys_of
from bot.analysis.messages import parse_subject
from bot.records import Commit, Kind


class Fault(NamedTuple):
    found_by: Commit
    reverted: bool


def find_faults(commits: Sequence[Commit], later: Iterable[Commit]) -> dict[str, Fault]:
    """By the hash of the faulty commit. A revert says more than a fix, so it is the one kept."""
    called = defaultdict(list)
    for commit in commits:
        for key in keys_of(commit):
            called[commit.repository, key].append(commit)
    faults: dict[str, Fault] = {}
    for finder in later:
        for cause in causes_named(finder.subject, finder.body):
            for faulty in _meant(cause, finder, called[finder.repository, cause.key]):
                if cause.reverted:
                    faults[faulty.sha] = Fault(finder, reverted=True)
                elif _is_fix(finder):
                    faults.setdefault(faulty.sha, Fault(finder, reverted=False))
    return faults


def _is_fix(commit: Commit) -> bool:
    """A fix to the build or to CI may have that for its kind."""
    return commit.kind in (Kind.BUG, Kind.REVERT) or parse_subject(commit.subject).statement.lower().startswith("fix")


def _meant(cause: Cause, finder: Commit, candidates: Sequence[Commit]) -> list[Commit]:
    if cause.project not in (None, finder.repository.rpartition("/")[2].lower()):
        return []
    earlier = [commit for commit in candidates if commit.sha != finder.sha and commit.landed_at <= finder.landed_at]
    if cause.reference.startswith("#"):
        # What a pull request mends within itself never reached anybody.
        return [] if cause.reference in keys_of(finder) else earlier
    if cause.reference.startswith('"'):
        return sorted(earlier, key=lambda commit: commit.landed_at)[-1:]
    return [commit for commit in earlier if commit.sha.startswith(cause.reference)]
