"""Decide which commits landed together as one piece of work."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from bot.analysis.changes.history import HistoryCommit
from bot.analysis.changes.titles import is_a_roll_up_title, request_title, says_nothing
from bot.analysis.statistics import grouped

# GitHub commits all of a rebased pull request at once, when it is merged.
_REBASE_SECONDS = 10
_PULL_SECONDS = 24 * 3600
_MIN_ROLL_UP_PARTS = 3


def without_misleading_merges(commits: Sequence[HistoryCommit]) -> list[HistoryCommit]:
    """Detach commits from the merges whose titles do not speak for them."""
    detached = _gathered_requests(commits) | _under_borrowed_titles(commits)
    return [
        replace(each, merged_by=None, merge_message=None, pull=None) if each in detached else each for each in commits
    ]


def _gathered_requests(commits: Sequence[HistoryCommit]) -> set[HistoryCommit]:
    """Find the squashed pull requests of each branch that gathered several, as a next version's does."""
    squashed = grouped(
        (each for each in commits if each.merged_by and each.parsed.pull_request), lambda commit: commit.merged_by
    )
    return {
        commit
        for group in squashed.values()
        if len({each.parsed.pull_request for each in group}) >= _MIN_ROLL_UP_PARTS
        for commit in group
    }


def _under_borrowed_titles(commits: Sequence[HistoryCommit]) -> set[HistoryCommit]:
    """Find the commits whose merge repeats the subject of a commit outside it, as some editors do on a pull."""
    merged = [each for each in commits if each.merge_message and not each.pull_request]
    titles = {each.merge_message for each in merged}
    by_subject = grouped((each for each in commits if each.subject in titles), lambda commit: commit.subject)

    def is_borrowed(commit: HistoryCommit) -> bool:
        titled_so = by_subject.get(commit.merge_message or "", [])
        namesakes = [each for each in titled_so if abs(each.landed_at - commit.landed_at) <= _PULL_SECONDS]
        return bool(namesakes) and all(each.merged_by != commit.merged_by for each in namesakes)

    return set(filter(is_borrowed, merged))


def group_by_branch(commits: Sequence[HistoryCommit]) -> list[list[HistoryCommit]]:
    """Group commits by the merge or the rebased pull request that brought them."""
    groups: defaultdict[str, list[HistoryCommit]] = defaultdict(list)
    rebased: HistoryCommit | None = None
    for commit in reversed(commits):
        if commit.merged_by:
            groups[commit.merged_by].append(commit)
            continue
        # GitHub names only the last commit of a rebased pull request.
        if not (rebased and _was_rebased_with(commit, rebased)):
            rebased = commit
        groups[rebased.sha].append(commit)
    return [part for group in reversed(groups.values()) for part in _split_roll_up(group[::-1])]


def _split_roll_up(group: list[HistoryCommit]) -> list[list[HistoryCommit]]:
    """Split a branch that gathers unrelated work: a release or cherry-picks by commit, and "Bugfix" by author."""
    if len(group) < _MIN_ROLL_UP_PARTS:
        return [group]
    title = request_title(group[-1]) or ""
    if is_a_roll_up_title(title):
        return [[commit] for commit in group]
    by_author = grouped(group, lambda commit: commit.signer)
    return list(by_author.values()) if len(by_author) >= _MIN_ROLL_UP_PARTS and says_nothing(title) else [group]


def _was_rebased_with(commit: HistoryCommit, last: HistoryCommit) -> bool:
    if last.pull is None or last.parsed.pull_request or commit.pull_request:
        return False
    return commit.authored_at < commit.landed_at and abs(commit.landed_at - last.pull.merged_at) <= _REBASE_SECONDS
