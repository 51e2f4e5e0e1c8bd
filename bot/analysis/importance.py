"""Gather commits into their changes, and rank those by importance."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from bot.analysis.changes.titles import label_of
from bot.analysis.files import Role, is_code, role_of
from bot.analysis.kinds import is_vague, stated_kind, tagged_subject_kind
from bot.analysis.messages import parse_subject, whole_subject
from bot.analysis.statistics import grouped
from bot.records import Change, Commit, CommitRole, FileChange, Kind

# What a line is worth, beside one of hand-written source.
_ROLE_WEIGHTS = {Role.CODE: 1, Role.TEST: 0.25, Role.EXAMPLE: 0.25, Role.DOCS: 0.25, Role.CI: 0.25, Role.BUILD: 0.25}
_DATA_WEIGHT = 0.05
_DELETED_WEIGHT = 0.05
# Translations and fixtures come by the ten thousand lines, so what is not source cannot outweigh it by much.
_MAX_SIZE_WITHOUT_SOURCE = 300
_KIND_WEIGHTS = {Kind.FEATURE: 1, Kind.PERFORMANCE: 0.8, Kind.BUG: 0.25, Kind.REFACTOR: 0.25}
_UPKEEP_WEIGHT = 0.15
# Added to every size, so that among small changes the kind decides.
_BASE_SIZE = 20
_CREATION_FACTOR = 1.5
_UNSTATED_FACTOR = 0.7
_CONTRADICTED_FACTOR = 0.25

_ROUTINE = re.compile(
    r"""
    ^ (?: bump\w* | cherry.?pick\w* | sync\w*\ (?:with|from|to)\ (?:main|master|upstream)
        | (?:re-?)?generat\w+\ (?:\S+\ )?(?:files?|code|docs|mocks|snapshots?|lock\w*)
        | (?:update|upgrade)\w*\ (?:\S+\ ){0,2}(?:dependenc\w+|deps|lock\w*|snapshots?|copyright\w*|version)$
        | (?:update|upgrade)\w*\ \S+\ (?:from\ \S+\ )?to\ v?\d+\.\d\S*$
        | merge\ (?:remote|branch|pull|main|master|upstream|origin|tag|dev\w*)
      ) \b
    | ^ (?:release|version)\ v?\d | ^ v?\d+\.\d+\S*$
    | \b (?: (?:merge|rebase|resolv\w+|fix\w*)\ (?:the\ )?conflicts? | typos? | whitespaces? | changelog
           | (?:fix\w*|run|apply|code)\ (?:\w+\ )?(?:lint|pre-commit|formatting)\w* | format\ check ) \b
    | 版本号 | 发布\ ?v?\d | 解决冲突 | 格式化代码 | 代码格式
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STARTS_A_PROJECT = re.compile(
    r"(?:the )?(?:init\w*|first)(?: (?:commit|import|check-?in|version))?|初始化.{0,2}", re.IGNORECASE
)


class Tier(IntEnum):
    """How fit a change is to be named. Any change of one tier comes before all those of the next."""

    NOTABLE = auto()
    VAGUE = auto()
    """Its title says nothing."""
    ROUTINE = auto()
    """A version bump, formatting, generated files, a revert or the like."""
    REVERTED = auto()


@dataclass(frozen=True, slots=True)
class RankedChange:
    change: Change
    commits: Sequence[Commit]
    """Those of its commits that were given, the main one first."""
    tier: Tier
    score: float

    @property
    def main(self) -> Commit:
        return self.commits[0]


def rank_changes(commits: Iterable[Commit]) -> list[RankedChange]:
    """Return the changes that these commits belong to, the most important first."""
    groups = grouped(commits, lambda commit: (commit.repository, commit.change.sha if commit.change else commit.sha))
    ranked = [_ranked(group) for group in groups.values()]
    return sorted(ranked, key=lambda each: (each.tier, -each.score, each.main.landed_at, each.main.sha))


def own_change(commit: Commit) -> Change:
    """Describe a commit by its own subject, as if it were a change by itself."""
    subject = parse_subject(whole_subject(commit.subject, commit.body))
    number = subject.pull_request or commit.pull_request or (commit.change and commit.change.pull_request) or None
    title = subject.statement or commit.subject
    return Change(commit.sha, title, label_of(subject), commit.kind, number, reverted=commit.reverted)


def weighted_lines(file: FileChange) -> float:
    """Measure an edit in lines of hand-written source."""
    return 0 if file.left_out else _weight(file) * (file.added + _DELETED_WEIGHT * file.deleted)


def _weight(file: FileChange) -> float:
    role = role_of(file.path)
    is_data = role in (Role.CODE, Role.TEST, Role.EXAMPLE) and not (file.detectable or is_code(file.language))
    return _DATA_WEIGHT if is_data else _ROLE_WEIGHTS.get(role, _DATA_WEIGHT)


def _ranked(commits: Sequence[Commit]) -> RankedChange:
    commits = sorted(commits, key=_precedence)
    main = commits[0]
    # Whoever wrote only a part of a change is credited with that part, in their own words.
    change = main.change if main.change and main.role in (CommitRole.MAIN, CommitRole.RELAND) else own_change(main)
    counted = [each for each in commits if each is main or each.role is not CommitRole.RELAND]
    size = _size([file for commit in counted for file in commit.changes])
    score = (_BASE_SIZE + size) * _KIND_WEIGHTS.get(change.kind, _UPKEEP_WEIGHT) * _certainty(change, main)
    return RankedChange(change, commits, _tier(change, main, size), score * (_CREATION_FACTOR if change.created else 1))


def _certainty(change: Change, main: Commit) -> float:
    """Favour a change whose kind its author states, since a guess that leads a list is the likeliest to be wrong."""
    worded, tagged = stated_kind(change.title), tagged_subject_kind(main.subject)
    if worded and worded is not change.kind and (change.kind is Kind.BUG or tagged is not change.kind):
        return _CONTRADICTED_FACTOR
    return 1 if change.kind in (worded, tagged) else _UNSTATED_FACTOR


def _precedence(commit: Commit) -> tuple[bool, bool, int, str]:
    is_minor = commit.role in (CommitRole.FOLLOW_UP, CommitRole.REPEAT)
    return commit.role is not CommitRole.MAIN, is_minor, -commit.lines, commit.sha


def _size(files: Sequence[FileChange]) -> float:
    """Sum the weighted lines. Lines that replace others, as moved or reworked code does, count half."""
    added = sum(file.added for file in files if not file.left_out)
    deleted = sum(file.deleted for file in files if not file.left_out)
    source = sum(weighted_lines(file) for file in files if _weight(file) == 1)
    rest = min(sum(map(weighted_lines, files)) - source, source + _MAX_SIZE_WITHOUT_SOURCE)
    return (source + rest) * (1 - min(added, deleted) / max(added, 1) / 2)


def _tier(change: Change, main: Commit, size: float) -> Tier:
    if change.reverted:
        return Tier.REVERTED
    # Without a token the API lists no files, which says nothing of a commit's size.
    wrote_nothing = bool(main.changes) and not size
    is_minor = change.kind in (Kind.STYLE, Kind.REVERT) or main.role in (CommitRole.FOLLOW_UP, CommitRole.REPEAT)
    if not change.security and (wrote_nothing or is_minor or _is_routine(change)):
        return Tier.ROUTINE
    return Tier.VAGUE if is_vague(change.title) or _STARTS_A_PROJECT.fullmatch(change.title) else Tier.NOTABLE


def _is_routine(change: Change) -> bool:
    """Whether the title names a chore. "Add a changelog page" names one too, but is a feature."""
    match = _ROUTINE.search(change.title)
    return bool(match and (match.start() == 0 or change.kind is not Kind.FEATURE))
