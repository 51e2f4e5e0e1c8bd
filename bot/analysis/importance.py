"""Gather commits into their changes, and rank those by importance."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import lru_cache
from math import prod
from operator import attrgetter

from bot.analysis.changes.creations import (
    brings_a_library,
    is_a_copied_script,
    is_a_sweep,
    is_beside_the_product,
    is_bundled,
    reworks,
)
from bot.analysis.changes.titles import label_of
from bot.analysis.files import Role, is_code, role_of
from bot.analysis.files.paths import PATH_CACHE_SIZE
from bot.analysis.headings import clear_kind, is_upkeep
from bot.analysis.kinds import is_vague, stated_kind, tagged_subject_kind
from bot.analysis.later_work import count_built_on, find_copied_projects, find_removed
from bot.analysis.messages import parse_subject, whole_subject
from bot.analysis.statistics import grouped
from bot.records import Change, Commit, CommitRole, FileChange, Kind

# What a line is worth, beside one of hand-written source.
_ROLE_WEIGHTS = {Role.CODE: 1, Role.TEST: 0.25, Role.EXAMPLE: 0.25, Role.DOCS: 0.25, Role.CI: 0.25, Role.BUILD: 0.25}
_MARKUP, _MARKUP_WEIGHT = ("HTML", "CSS", "SCSS", "Less"), 0.25
_DATA_WEIGHT = 0.05
_DELETED_WEIGHT = 0.05
# Past this, what one commit adds to one file is a table or a copy more often than it was typed.
_MAX_TYPED_LINES = 1000
# Translations and fixtures come by the ten thousand lines, so what is not source cannot outweigh it by much.
_MAX_SIZE_WITHOUT_SOURCE = 300
_KIND_WEIGHTS = {Kind.FEATURE: 1, Kind.PERFORMANCE: 0.8, Kind.BUG: 0.25, Kind.REFACTOR: 0.25}
_UPKEEP_WEIGHT = 0.15
# With more source than this, "a linter" or "benchmarks" may be the product.
_MAX_UPKEEP_SIZE = 500
_MIN_SOURCE_SHARE = 0.1
# Added to every size, so that among small changes the kind decides.
_BASE_SIZE = 20
_CREATION_FACTOR = 1.5
_UNCLEAR_FACTOR = 0.5
_NOT_NEW_FACTOR = 0.05
_MIN_REFORMATTED_FILES, _REFORMATTED_SHARE = 10, 0.75
_MIN_KEPT_SHARE, _REMOVED_FACTOR = 2 / 3, 0.05
# Each later change to a file adds this many lines to the change that started it.
_BUILT_ON_LINES = 15
_MIN_LATER_CHANGES = 10
_MIN_DISTINCT_WORDS = 4

_TRANSLATION = re.compile(r"(?:^|/)(?:locales?|i18n|l10n|translations?)/(?:\w+/)?[a-z]{2}(?:[-_][A-Za-z]{2,4})?[/.]")
_ROUTINE = re.compile(
    r"""
    ^ (?: bump\w* | cherry.?pick\w* | sync\w*\ (?:(?:with|from|to)\ )?(?:main|master|upstream)
        | (?:re-?)?generat\w+\ (?:\S+\ )?(?:files?|code|docs|mocks|snapshots?|lock\w*)
        | (?:update|upgrade)\w*\ (?:\S+\ ){0,2}(?:dependenc\w+|deps|lock\w*|snapshots?|copyright\w*|version)$
        | (?:update|upgrade)\w*\ \S+\ (?:from\ \S+\ )?to\ v?\d+\.\d\S*$
        | (?:change|set|update)\ (?:\w+\ )?version\ to\ v?\d\S*$
        | merge\ (?:v?\d[\d.]*|remote|branch|pull|main|master|upstream|origin|tag|dev\w*)
      ) \b
    | ^ (?:fixup|squash|amend)! | ^ apply\ suggestions?\ from\b
    | ^ deploy\w*\ to\ \S+\ from\b | ^ (?:this\ is\ )?(?:(?:[\w@/-]+@|v)?\d+\.\d\S*(?:\ |$))+$
    | ^ (?:prepare\ )?(?:releas\w+|version) [\ /] (?:(?:v|version\ )?\d|[\w-]+-\d+\.\d)
    | ^ prepare\ for\ (?:the\ )?next\ (?:development|release) | ^ (?:re)?build\ (?:new\ version|dist)
    | \b (?: (?:merge|rebase|resolv\w+|fix\w*)\ (?:the\ )?conflicts? | typos? | whitespaces? | changelog
           | (?:fix\w*|run|apply|code)\ (?:\w+\ )?(?:lint|pre-commit|formatting)\w* | format\ check
           | (?:go|cargo|run)\ ?fmt | rustfmt
           | code\ (?:\w+\ and\ )?format$ ) \b
    | 版本号 | 发布\ ?v?\d | 解决冲突 | ^还原 | 格式化代码 | 代码.{0,2}格式
    """,
    re.IGNORECASE | re.VERBOSE,
)
_BROUGHT_IN = re.compile(
    r"(?:vendor(?:i[sz]ed?)?|embed|bundle|inline|copy|import)(?:ed)? \S+(?:$| (?:in)?to | from | dependency)",
    re.IGNORECASE,
)
_MOVES_CODE = re.compile(
    r"""
    (?: (?:(?:re)?mov|renam|delet|re-?organi[sz]|re-?structur)(?:e[ds]?|ing) | split(?:s|ting)? | clean(?:ed|ing|up)?
      | tid(?:y|ied) | comment(?:ed)?\ out | put\ back ) \b
    | 删除 | 移除 | 重命名 | 加回 | .*(?:移动|独立出来)$
    """,
    re.IGNORECASE | re.VERBOSE,
)
# With this much behind it, such a title is a new generation of the project, and no version bump or tidying.
_MAJOR = re.compile(
    r"(?:^|\bfor )v\d+(?:\.0)*(?: changes)?$|^(?:complete )?(?:re-?writ|redesign|overhaul)"
    r"|\bnew architecture|重写|新架构",
    re.IGNORECASE,
)
_MIN_MAJOR_SIZE = 100
# These tell a change's kind or its author's mood, and nothing of what it is.
_NAMES_NO_WORK = re.compile(
    r"(?:the |add )?(?:init\w*|first)(?: (?:\w+ )?(?:commit|import|check-?in|version))?|\w+ initial commit"
    r"|初始(?:化.{0,2}|导入|提交|版本)"
    r"|(?:more |some |minor |small |code )?(?:optimi[sz]\w+|refactor\w*|clean ?ups?|tidy|simplif\w+)(?: code)?"
    r"|merge (?:the|some) (?:changes?|updates)\b.*|\w+\+\+|\w+ wip|oops\b.*|.*\b(?:fuck\w*|shit\w*|wtf|crap)\b.*"
    r"|\w*(\w)\1{3}\w*!*|(?:(?:it|this|all|finally) )?(?:works?|working)(?: now)?!*"
    r"|(?:新增|优化|完善|相关|功能点?|部分|实现|代码|重构|[、，])+",
    re.IGNORECASE,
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
    clear_kind: Kind | None
    """Its kind, if that is sure enough to list it under a heading."""

    @property
    def main(self) -> Commit:
        return self.commits[0]


def rank_changes(commits: Iterable[Commit]) -> list[RankedChange]:
    """Return the changes that these commits belong to, the most important first."""
    groups = grouped(commits, lambda commit: (commit.repository, commit.change_sha))
    in_order = sorted((commit for group in groups.values() for commit in group), key=attrgetter("landed_at"))
    built_on, removed, copied = count_built_on(in_order), find_removed(in_order), find_copied_projects(in_order)
    # Without a token the API lists no files, which says nothing of a commit's size.
    with_files = {commit.repository for commit in in_order if commit.changes}
    ranked = sorted(
        (_ranked(group, built_on, removed, copied, knows_files=key[0] in with_files) for key, group in groups.items()),
        key=lambda each: (each.main.landed_at, each.change.pull_request or 0, each.main.sha),
    )
    distinct = [
        replace(first, commits=[commit for each in (first, *copies) for commit in each.commits]) if copies else first
        for first, *copies in grouped(ranked, _identity).values()
    ]
    return sorted(distinct, key=lambda each: (each.tier, -each.score))


def _identity(ranked: RankedChange) -> object:
    """Return what a backport shares with its original, where git shows no copy: the title, in the same month.

    A short title may be anyone's, so it is shared only within one author's work.
    """
    change, main = ranked.change, ranked.main
    if ranked.tier is not Tier.NOTABLE:
        return main.repository, main.sha
    author = main.author if change.title.count(" ") < _MIN_DISTINCT_WORDS - 1 else None
    return main.repository, author, change.label, change.title, main.landed_at.year, main.landed_at.month


def own_change(commit: Commit) -> Change:
    """Describe a commit by its own subject, as if it were a change by itself."""
    subject = parse_subject(whole_subject(commit.subject, commit.body))
    # The branch that carried a part here may be about something else, so its number is not borrowed.
    number = subject.pull_request or commit.pull_request
    title = subject.statement or commit.subject
    return Change(commit.sha, title, label_of(subject), commit.kind, number, reverted=commit.reverted)


def weighted_lines(file: FileChange) -> float:
    """Measure an edit in lines of hand-written source."""
    return 0 if file.left_out else _weight(file) * _written(file)


def _written(file: FileChange) -> float:
    untyped = max(file.added - _MAX_TYPED_LINES, 0)
    return file.added - (1 - _DATA_WEIGHT) * untyped + _DELETED_WEIGHT * file.deleted


def _weight(file: FileChange) -> float:
    return _DATA_WEIGHT if is_a_copied_script(file) else _weight_of_path(file.path, file.language, file.detectable)


@lru_cache(PATH_CACHE_SIZE)
def _weight_of_path(path: str, language: str | None, is_declared_code: bool) -> float:
    role = role_of(path)
    is_data = role in (Role.CODE, Role.TEST, Role.EXAMPLE) and not (is_declared_code or is_code(language))
    if is_data or is_bundled(path, language) or _TRANSLATION.search(path):
        return _DATA_WEIGHT
    if role is Role.CODE and is_beside_the_product(path):
        role = Role.EXAMPLE
    return min(_ROLE_WEIGHTS.get(role, _DATA_WEIGHT), _MARKUP_WEIGHT if language in _MARKUP else 1)


def _ranked(
    commits: Sequence[Commit],
    built_on: Counter[str],
    removed: set[tuple[str, str]],
    copied: set[str],
    *,
    knows_files: bool,
) -> RankedChange:
    """Rank one change. `built_on`, `removed` and `copied` tell how each commit stands to the others."""
    commits = sorted(commits, key=_precedence) if len(commits) > 1 else commits
    main = commits[0]
    # Whoever wrote only a part of a change is credited with that part, in their own words.
    change = main.change if main.change and main.role in (CommitRole.MAIN, CommitRole.RELAND) else own_change(main)
    counted = (each for each in commits if each is main or each.role is not CommitRole.RELAND)
    files = [file for commit in counted for file in commit.changes if not file.left_out]
    source = [file for file in files if _weight(file) == 1]
    size, heading = _size(files, source), clear_kind(change, main, files, source)
    later, written = max(built_on[commit.sha] for commit in commits), sum(map(_written, source))
    is_substantial = written >= _MIN_MAJOR_SIZE or later >= _MIN_LATER_CHANGES
    is_major = is_substantial and not change.reverted and _MAJOR.search(change.title)
    # Work in a file that code was only moved to is not built on the move.
    later = 0 if reworks(source) and not is_major else later
    gone = {file for commit in commits for file in commit.changes if (commit.sha, file.current_path) in removed}
    kept = 1 - sum(file.added for file in source if file in gone) / max(sum(file.added for file in source), 1)
    # What much was built on was a feature, unless its author said otherwise.
    is_foundation = later >= _MIN_LATER_CHANGES and not stated_kind(main.pull_title or main.subject)
    is_chore = not heading and written < _MAX_UPKEEP_SIZE and is_upkeep(change, files, source)
    is_minor = is_chore or written < _MIN_SOURCE_SHARE * size
    is_new = main.sha not in copied and _is_new(change, main, files, source)
    score = prod(
        (
            _BASE_SIZE + size + _BUILT_ON_LINES * later,
            1 if is_major or is_foundation else _kind_weight(heading, change.kind, is_minor=is_minor),
            _CREATION_FACTOR if change.created else 1,
            1 if is_new and (heading or not is_a_sweep(source)) else _NOT_NEW_FACTOR,
            1 if kept >= _MIN_KEPT_SHARE else max(kept**3, _REMOVED_FACTOR),
        )
    )
    tier = Tier.NOTABLE if is_major else _tier(change, main, heading, wrote_nothing=knows_files and not size)
    return RankedChange(change, commits, tier, score, heading)


def _is_new(change: Change, main: Commit, files: Sequence[FileChange], source: Sequence[FileChange]) -> bool:
    """Whether its lines were written for it. "feat: move to the trash" is no move of code."""
    moves = _MOVES_CODE.match(change.title) and tagged_subject_kind(main.pull_title or main.subject) is not Kind.FEATURE
    reformats = _rewrites_in_place(files) and not _MAJOR.search(change.title)
    return not (moves or reformats or _BROUGHT_IN.match(change.title) or brings_a_library(files))


def _rewrites_in_place(files: Sequence[FileChange]) -> bool:
    """Whether many files each lost about as many lines as they gained, as they do to a formatter or a new name."""
    replaced = sum(min(file.added, file.deleted) for file in files)
    return len(files) >= _MIN_REFORMATTED_FILES and replaced >= _REFORMATTED_SHARE * sum(file.added for file in files)


def _kind_weight(clear: Kind | None, guessed: Kind, *, is_minor: bool) -> float:
    """Weigh a kind. A guess counts for less, and least where the change is upkeep, data or bundled code."""
    if clear:
        return _KIND_WEIGHTS.get(clear, _UPKEEP_WEIGHT)
    if is_minor:
        return _UNCLEAR_FACTOR * _UPKEEP_WEIGHT
    return max(_UNCLEAR_FACTOR * _KIND_WEIGHTS.get(guessed, 0), _UPKEEP_WEIGHT)


def _precedence(commit: Commit) -> tuple[bool, bool, int, str]:
    is_minor = commit.role in (CommitRole.FOLLOW_UP, CommitRole.REPEAT)
    return commit.role is not CommitRole.MAIN, is_minor, -commit.lines, commit.sha


def _size(files: Sequence[FileChange], source: Sequence[FileChange]) -> float:
    """Sum the weighted lines. Lines that replace others, as moved or reworked code does, count half."""
    added = sum(file.added for file in files)
    deleted = sum(file.deleted for file in files)
    in_source = sum(map(_written, source))
    rest = min(sum(map(weighted_lines, files)) - in_source, in_source + _MAX_SIZE_WITHOUT_SOURCE)
    return (in_source + rest) * (1 - min(added, deleted) / max(added, 1) / 2)


def _tier(change: Change, main: Commit, heading: Kind | None, *, wrote_nothing: bool) -> Tier:
    if change.reverted:
        return Tier.REVERTED
    is_minor = change.kind in (Kind.STYLE, Kind.REVERT) or main.role in (CommitRole.FOLLOW_UP, CommitRole.REPEAT)
    if not change.security and (wrote_nothing or is_minor or _is_routine(change.title, heading)):
        return Tier.ROUTINE
    return Tier.VAGUE if is_vague(change.title) or _NAMES_NO_WORK.fullmatch(change.title) else Tier.NOTABLE


def _is_routine(title: str, heading: Kind | None) -> bool:
    """Whether the title names a chore. "Add a changelog page" names one too, but is a feature."""
    match = _ROUTINE.search(title)
    return bool(match and (match.start() == 0 or heading is not Kind.FEATURE))
