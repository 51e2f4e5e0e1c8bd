"""Find the changes that started the repository, and those that started a folder that went on to matter."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from posixpath import commonpath

from bot.analysis.changes.history import HistoryCommit
from bot.analysis.files import Role, is_code, role_of
from bot.records import FileChange

# What a folder needs to be a real part of the project: this much code, and this many later changes.
_MIN_LINES = 200
_MIN_LATER_CHANGES = 2
_BROUGHT_IN = re.compile(
    r"(?:import|vendor|embed|bundl|cop[yi]|mov|migrat|renam|split|extract|refactor|reorgani[sz]|restructur)"
    r"(?:e|e?d|e?s|ing)?\b",
    re.IGNORECASE,
)
# Inside a package, these usually hold other projects' code. Its lines count, but nobody is said to have created it.
_BUNDLED = re.compile(r".+/(?:packages|extern|externals?|deps)/")


@dataclass(slots=True)
class _Folder:
    first: int
    """The index of the change that first touched it."""
    last: int
    later_changes: int = 0
    lines: int = 0
    moved_in: bool = False
    has_gap: bool = False
    """Whether it holds a file that no stored commit added, as after an erasure. Its start is then unknown."""
    first_folders: set[str] = field(default_factory=set)
    """Where that change wrote code, at or under this folder."""


def find_creations(changes: Sequence[Sequence[HistoryCommit]], known: Container[str]) -> dict[int, list[str]]:
    """Return the paths that each change created, by its index. Changes come oldest first, led by their main commit.

    `known` holds the paths that some commit may have added.
    """
    folders: dict[str, _Folder] = {}
    founder = None
    first_gap = len(changes)
    for index, commits in enumerate(changes):
        for file in (file for commit in commits for file in commit.files):
            written = _written_lines(file)
            founder = index if founder is None and written else founder
            _record(folders, index, file, written)
            if file.deleted and (file.moved_from or file.path) not in known:
                first_gap = min(first_gap, index)
                for path in _folders_above(file.path):
                    folders[path].has_gap = True
    created = defaultdict(list)
    for path, folder in sorted(folders.items()):
        parent = folders.get(path.rpartition("/")[0])
        is_outermost = parent is None or parent.first != folder.first or not _is_original(parent)
        is_real = folder.lines >= _MIN_LINES and folder.later_changes >= _MIN_LATER_CHANGES
        is_written = folder.first != founder and not _BROUGHT_IN.match(changes[folder.first][0].parsed.statement)
        if is_outermost and is_real and is_written and _is_original(folder) and not folder.has_gap:
            created[folder.first].append(commonpath(folder.first_folders))
    return {**created, founder: [""]} if founder is not None and founder < first_gap else created


def _record(folders: dict[str, _Folder], index: int, file: FileChange, written: int) -> None:
    for path in _folders_above(file.path):
        folder = folders.get(path) or folders.setdefault(path, _Folder(index, index))
        folder.lines += written
        if folder.last != index:
            folder.last = index
            folder.later_changes += 1
        elif folder.first == index and file.moved_from and not file.moved_from.startswith(f"{path}/"):
            folder.moved_in = True
        elif folder.first == index and written:
            folder.first_folders.add(file.path.rpartition("/")[0])


def _is_original(folder: _Folder) -> bool:
    return bool(folder.first_folders) and not folder.moved_in


def _written_lines(file: FileChange) -> int:
    is_source = not file.left_out and is_code(file.language) and role_of(file.path) is Role.CODE
    return file.added if is_source and not _BUNDLED.match(file.path) else 0


@lru_cache(2**14)
def _folders_above(path: str) -> tuple[str, ...]:
    return tuple(path[: slash.start()] for slash in re.finditer("/", path))
