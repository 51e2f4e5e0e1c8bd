"""Follow each file through renames and moved folders to its latest path."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from bot.records import FileChange


class Renames(NamedTuple):
    by_commit: list[dict[str, str]]
    """For each commit, the latest path of each of its files that has moved since."""
    moved_away: dict[str, str]
    """For each path that was left and not used again, the latest path of the file that had it."""


@dataclass(eq=False, slots=True)
class _File:
    path: str
    moved_at: int = 0


class Edits(Protocol):
    """A commit's files, and when it was written and landed."""

    files: Sequence[FileChange]
    authored_at: int
    landed_at: int


def follow_renames(commits: Iterable[Edits]) -> Renames:
    """Follow the files of commits that come with ancestors first. A new file at an old one's path is another file."""
    at: dict[str, _File] = {}
    left: dict[str, _File] = {}
    seen: list[list[tuple[str, _File]]] = []
    for commit in commits:
        moves = _moves(commit.files)
        # All leave before any arrives, since two files can swap names.
        moving = {new: at.pop(old) if old in at else left.get(old, _File(old)) for new, old in moves.items()}
        left |= {moves[new]: file for new, file in moving.items()}
        for new, moved in moving.items():
            at[new], moved.path, moved.moved_at = moved, new, commit.landed_at
        sources = set(moves.values()) - moves.keys()
        seen.append([])
        for change in commit.files:
            file = at.get(change.path)
            # A branch that began before a move still edits the old path.
            if file is None and (former := left.get(change.path)):
                is_old_name = change.deleted or change.path in sources or commit.authored_at < former.moved_at
                file = former if is_old_name else None
            file = file or at.setdefault(change.path, _File(change.path))
            seen[-1].append((change.path, file))
    return Renames(
        [{path: file.path for path, file in files if file.path != path} for files in seen],
        {path: file.path for path, file in left.items() if path not in at},
    )


def _moves(changes: Sequence[FileChange]) -> dict[str, str]:
    """Return old paths by new. To git, a file rewritten as its folder moved is one deleted and one added."""
    moves = {change.path: change.moved_from for change in changes if change.moved_from}
    if not moves:
        return moves
    folders = Counter(_moved_folders(old, new) for new, old in moves.items())
    added = {change.path for change in changes if not change.deleted and not change.moved_from}
    for old in (change.path for change in changes if change.deleted and not change.added and not change.moved_from):
        for (before, after), _ in folders.most_common(3):
            if old.startswith(before) and (new := after + old.removeprefix(before)) in added:
                moves.setdefault(new, old)
                break
    return moves


def _moved_folders(old: str, new: str) -> tuple[str, str]:
    """Return the parts of two paths that differ, without the ending that they share."""
    before, after = old.split("/"), new.split("/")
    while before and after and before[-1] == after[-1]:
        before.pop()
        after.pop()
    return "".join(f"{part}/" for part in before), "".join(f"{part}/" for part in after)
