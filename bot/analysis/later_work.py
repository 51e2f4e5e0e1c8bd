"""Find what later commits did with a commit's code: built on it, copied it or removed it. Commits come oldest first."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from datetime import timedelta
from math import isclose
from posixpath import basename

from bot.analysis.changes.creations import is_source
from bot.records import Commit, FileChange

# A file that starts shorter than this is a placeholder.
_MIN_FIRST_LINES = 30
_MANY_LINES = 50
_MIN_COPIED_FILES = 10
_SHORT_LIFE = timedelta(days=180)
_TAKEN_BACK_TOLERANCE, _TAKEN_BACK_WITHIN = 0.2, timedelta(days=7)


def count_built_on(commits: Iterable[Commit]) -> Counter[str]:
    """Count, by a commit's hash, the later changes to the source files that it started."""
    starters: dict[tuple[str, str], Commit | None] = {}
    later = set()
    for commit in commits:
        for file in commit.changes:
            if (key := (commit.repository, file.current_path)) not in starters:
                starts = file.added >= _MIN_FIRST_LINES and not (file.deleted or file.moved_from)
                starters[key] = commit if starts and is_source(file) else None
            elif (starter := starters[key]) and starter.change_sha != commit.change_sha:
                later.add((starter.sha, commit.change_sha))
    return Counter(sha for sha, _ in later)


def find_copied_projects(commits: Iterable[Commit]) -> set[str]:
    """Find, by hash, the commits whose new source is mostly many files with the names of earlier ones elsewhere."""
    paths: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    copied = set()
    for commit in commits:
        seen_at = {file: paths[commit.repository, basename(file.path)] for file in commit.changes if is_source(file)}
        new = [file for file, seen in seen_at.items() if not (file.deleted or file.moved_from or file.path in seen)]
        copies = [file for file in new if seen_at[file]]
        is_most = 2 * sum(file.added for file in copies) > sum(file.added for file in new)
        if is_most and len({basename(file.path) for file in copies}) >= _MIN_COPIED_FILES:
            copied.add(commit.sha)
        for file, seen in seen_at.items():
            seen.add(file.path)
    return copied


def find_removed(commits: Iterable[Commit]) -> set[tuple[str, str]]:
    """Find, by hash and path, the edits that were soon deleted again."""
    edits: defaultdict[tuple[str, str], deque[tuple[Commit, int]]] = defaultdict(deque)
    removed = set()
    for commit in commits:
        for file in commit.changes:
            recent = edits[commit.repository, file.current_path]
            recent.append((commit, file.added - file.deleted))
            if file.deleted > file.added:
                while commit.landed_at - recent[0][0].landed_at >= _SHORT_LIFE:
                    recent.popleft()
                removed |= {(each.sha, file.current_path) for each in _undone_by(commit, file, recent)}
    return removed


def _undone_by(commit: Commit, file: FileChange, recent: Sequence[tuple[Commit, int]]) -> list[Commit]:
    """Return whose lines a deletion took. `recent` holds the file's growth in each commit, this one included."""
    deleted, left = file.deleted - file.added, sum(growth for _, growth in recent)
    if not (left or file.added):
        return [each for each, _ in recent]
    if deleted < _MANY_LINES:
        return []
    # By someone else, a partial deletion is too often of other lines.
    own = [(each, growth) for each, growth in recent if each.author == commit.author]
    if 0 < left <= deleted and _only_removes(commit):
        return [each for each, _ in own if each.change_sha != commit.change_sha]
    mirrored = (each for each, growth in own if isclose(growth, deleted, rel_tol=_TAKEN_BACK_TOLERANCE))
    return [each for each in mirrored if commit.landed_at - each.landed_at < _TAKEN_BACK_WITHIN][-1:]


def _only_removes(commit: Commit) -> bool:
    """Whether what a commit deletes is gone, and was neither moved nor rewritten."""
    return 10 * sum(file.added for file in commit.changes) < sum(file.deleted for file in commit.changes)
