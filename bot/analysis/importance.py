"""Gather commits into their changes, and rank those by importance."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from math import prod
from operator import attrgetter

from bot.analysis.changes.creations import brings_a_library, is_a_sweep, is_source, reworks
from bot.analysis.changes.titles import label_of
from bot.analysis.headings import clear_kind, is_upkeep
from bot.analysis.kinds import is_vague, stated_kind, tagged_subject_kind
from bot.analysis.later_work import count_built_on, find_copied_projects, find_removed
from bot.analysis.messages import parse_subject, whole_subject
from bot.analysis.sizes import counts_in_full, size_of, written_lines
from bot.analysis.statistics import grouped
from bot.records import Change, Commit, CommitRole, FileChange, Kind
from config.vocabulary import importance as words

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
_MIN_MAJOR_SIZE = 100
_MAX_BUMP_SIZE = 10
# More commits than this land at once when history is rewritten or imported.
_MAX_SERIES = 30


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
    return sorted(_demote_follow_ups(sorted(distinct, key=_sort_key)), key=_sort_key)


def _sort_key(ranked: RankedChange) -> tuple[Tier, float]:
    return ranked.tier, -ranked.score


def _demote_follow_ups(ranked: Sequence[RankedChange]) -> list[RankedChange]:
    """Mark as routine the commits of a rebased series that only follow up a higher-ranked one.

    They are often drafts that the series went on to replace. Only GitHub can say that they were one pull request, so
    they are still counted apart.
    """
    follow_ups = set()
    for series in grouped((each for each in ranked if _was_rebased(each)), _series_key).values():
        told: list[RankedChange] = []
        for each in series if len(series) <= _MAX_SERIES else ():
            if any(_follows_up(each, main) for main in told):
                follow_ups.add(each.main)
            else:
                told.append(each)
    return [replace(each, tier=Tier.ROUTINE) if each.main in follow_ups else each for each in ranked]


def _was_rebased(ranked: RankedChange) -> bool:
    main = ranked.main
    is_alone = len(ranked.commits) == 1 and not ranked.change.pull_request and ranked.tier < Tier.ROUTINE
    return is_alone and main.authored_at is not None and main.authored_at < main.landed_at


def _series_key(ranked: RankedChange) -> object:
    return ranked.main.repository, ranked.main.author, ranked.main.landed_at


def _follows_up(ranked: RankedChange, main: RankedChange) -> bool:
    """Whether a change only tests, documents or reworks the files of another, and is no news of its own."""
    change = ranked.change
    own, theirs = ({file.path for file in each.main.changes if is_source(file)} for each in (ranked, main))
    if not own:
        return bool(theirs) and change.kind in (Kind.TEST, Kind.DOCS)
    is_news = Kind.FEATURE in (ranked.clear_kind, stated_kind(change.title)) or change.security or change.breaking
    is_tidying = change.kind not in (Kind.FEATURE, Kind.BUG, Kind.PERFORMANCE)
    return bool(own & theirs) and not is_news and (is_tidying or main.clear_kind is Kind.FEATURE)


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
    source = [file for file in files if counts_in_full(file)]
    size, heading = size_of(files, source), clear_kind(change, main, files, source)
    later, written = max(built_on[commit.sha] for commit in commits), sum(map(written_lines, source))
    is_substantial = written >= _MIN_MAJOR_SIZE or later >= _MIN_LATER_CHANGES
    is_major = is_substantial and not change.reverted and words.MAJOR.search(change.title)
    # Work in a file that code was only moved to is not built on the move.
    later = 0 if reworks(source) and not is_major else later
    gone = {file for commit in commits for file in commit.changes if (commit.sha, file.current_path) in removed}
    kept = 1 - sum(file.added for file in source if file in gone) / max(sum(file.added for file in source), 1)
    # What much was built on was a feature, unless its author said otherwise.
    is_foundation = later >= _MIN_LATER_CHANGES and not stated_kind(main.pull_title or main.subject)
    is_chore = not heading and written < _MAX_UPKEEP_SIZE and is_upkeep(change, files, source)
    is_minor = is_chore or written < _MIN_SOURCE_SHARE * size
    is_new = main.sha not in copied and _is_new(change, main, files)
    score = prod(
        (
            _BASE_SIZE + size + _BUILT_ON_LINES * later,
            1 if is_major or is_foundation else _kind_weight(heading, change.kind, is_minor=is_minor),
            _CREATION_FACTOR if change.created else 1,
            1 if is_new and (heading or not is_a_sweep(source)) else _NOT_NEW_FACTOR,
            1 if kept >= _MIN_KEPT_SHARE else max(kept**3, _REMOVED_FACTOR),
        )
    )
    tier = _tier(change, main, heading, wrote_nothing=knows_files and not size, written=written)
    return RankedChange(change, commits, Tier.NOTABLE if is_major else tier, score, heading)


def _is_new(change: Change, main: Commit, files: Sequence[FileChange]) -> bool:
    """Whether its lines were written for it. "feat: move to the trash" is no move of code."""
    moves = (
        words.MOVES_CODE.match(change.title)
        and tagged_subject_kind(main.pull_title or main.subject) is not Kind.FEATURE
    )
    reformats = _rewrites_in_place(files) and not words.MAJOR.search(change.title)
    return not (moves or reformats or words.BROUGHT_IN.match(change.title) or brings_a_library(files))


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


def _tier(change: Change, main: Commit, heading: Kind | None, *, wrote_nothing: bool, written: float) -> Tier:
    if change.reverted:
        return Tier.REVERTED
    # Some tag work on a product's looks as "style".
    is_formatting = change.kind is Kind.STYLE and stated_kind(change.title) is not Kind.FEATURE
    is_minor = is_formatting or change.kind is Kind.REVERT or main.role in (CommitRole.FOLLOW_UP, CommitRole.REPEAT)
    is_a_bump = (
        written < _MAX_BUMP_SIZE and not stated_kind(change.title) and words.NAMES_A_VERSION.search(change.title)
    )
    if not change.security and (wrote_nothing or is_minor or is_a_bump or _is_routine(change.title, heading)):
        return Tier.ROUTINE
    return Tier.VAGUE if is_vague(change.title) or words.NAMES_NO_WORK.fullmatch(change.title) else Tier.NOTABLE


def _is_routine(title: str, heading: Kind | None) -> bool:
    """Whether the title names a chore. "Add a changelog page" names one too, but is a feature."""
    match = words.ROUTINE.search(title)
    return bool(match and (match.start() == 0 or heading is not Kind.FEATURE))
