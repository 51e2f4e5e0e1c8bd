"""Find the changes that started the repository, and those that started a folder that went on to matter."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from posixpath import commonpath, dirname

from bot.analysis.changes.history import HistoryCommit
from bot.analysis.files import Role, is_code, role_of
from bot.analysis.files.paths import PATH_CACHE_SIZE, PathRule
from bot.records import Commit, CommitRole, FileChange

# What a folder needs to be a real part of the project: this much code, and this many later changes.
_MIN_LINES = 200
_MIN_LATER_CHANGES = 2
_MIN_SECONDS_KEPT = 90 * 24 * 3600
_BROUGHT_IN = re.compile(
    r"(?:import|vendor|embed|bundl|cop[yi]|(?:re)?mov|migrat|renam|split|extract|refactor|reorgani[sz]|restructur)"
    r"(?:e|e?d|e?s|ing)?\b|重构|迁移|移动|拆分|去掉|删除|(?:修改|调整).{0,4}(?:包|结构)",
    re.IGNORECASE,
)
_ENDS_IN_REFACTOR = re.compile(r"\brefactor(?:ing)?$", re.IGNORECASE)
# A change that deletes this much for each line that it writes is moving code, even where git sees no rename.
_MAX_DELETED_SHARE = 0.45
_MIN_SWEPT_FILES = 20
_BUNDLED = re.compile(r".+/(?:packages|extern|externals?|deps)/")
_BUNDLED_WITH_A_PAGE = re.compile(
    r"(?:^|/)(?:static|assets|webapp|wwwroot)/(?:[^/]+/)?(?:plugins|libs?)/|(?:\b|_)dist/.+\.[cm]?[jt]sx?$"
)
_STATIC_SCRIPT, _LONG_SCRIPT = re.compile(r"(?:^|/)(?:static|webapp|wwwroot)/.*\.js$"), 500
_BESIDE_THE_PRODUCT = PathRule(
    pattern=r"""^/([^/]+/)?(bench(es|marks?)?|playground|sandbox|cookbook|recipes?|site|website|www|docs?[-_]\w+)/
        | ^/([^/]+[-_](docs?|demos?|examples?|samples?)|scripts|hack|xtask)/
        | ^/(tasks|fabfile|dodo)\.py$
        | /(run|release|deploy|publish|build|bump|ci|test|lint)[\w-]*\.(sh|bat|cmd|ps1)$"""
)
_OWN_LICENSE = re.compile(
    r"(?:^|/)(?:internal|libs?|pkg|src|utils?)/.+/(?:licen[sc]e|copying)(?:\.\w+)?$", re.IGNORECASE
)


@dataclass(slots=True)
class _Folder:
    first: int
    """The index of the change that first touched it."""
    last: int
    later_changes: int = 0
    lines: int = 0
    deleted: int = 0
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
    modules: dict[str, int] = {}
    founder = None
    first_gap = len(changes)
    for index, commits in enumerate(changes):
        for file in (file for commit in commits for file in commit.files):
            written = _written_lines(file)
            founder = index if founder is None and written else founder
            _record(folders, index, file, written)
            if written:
                modules.setdefault(file.path.rpartition(".")[0], index)
            if file.deleted and (file.moved_from or file.path) not in known:
                first_gap = min(first_gap, index)
                for path in _folders_above(file.path):
                    folders[path].has_gap = True
    created = defaultdict(list)
    for path, folder in sorted(folders.items()):
        parent = folders.get(path.rpartition("/")[0])
        is_outermost = parent is None or parent.first != folder.first or not _is_original(parent)
        is_real = folder.lines >= _MIN_LINES and folder.later_changes >= _MIN_LATER_CHANGES
        is_real = is_real and not _was_temporary(folder, changes)
        # A module that grows into a folder was there before.
        is_known = folder.first != founder and not folder.has_gap and modules.get(path, folder.first) >= folder.first
        if is_outermost and is_real and is_known and _is_original(folder) and _is_new_work(changes[folder.first]):
            created[folder.first].append(_place_of(path, folder))
    return {**created, founder: [""]} if founder is not None and founder < first_gap else created


def started_by(commits: Iterable[Commit]) -> dict[tuple[str, str], str]:
    """Find what one person's commits started, by repository and path. In a shared change they must have added it."""
    started: dict[tuple[str, str], str] = {}
    for commit in commits:
        for path in commit.change.created if commit.change and commit.role is not CommitRole.REPEAT else ():
            inside = [file for file in commit.changes if not path or file.path.startswith(f"{path}/")]
            adds_to_it = any(_written_lines(file) and not file.deleted for file in inside)
            if adds_to_it and (commit.role is CommitRole.MAIN or sum(map(_written_lines, inside)) >= _MIN_LINES / 2):
                started.setdefault((commit.repository, path), commit.sha)
    return started


def _place_of(path: str, folder: _Folder) -> str:
    """Narrow a new folder to where its code is, though not into the package path of a Java module."""
    place = commonpath(folder.first_folders)
    module = place.partition("/src/main/")[0]
    return module if len(module) >= len(path) else place


def _record(folders: dict[str, _Folder], index: int, file: FileChange, written: int) -> None:
    deleted = file.deleted if is_source(file) else 0
    for path in _folders_above(file.path):
        folder = folders.get(path) or folders.setdefault(path, _Folder(index, index))
        folder.lines += written
        folder.deleted += deleted
        if folder.last != index:
            folder.last = index
            folder.later_changes += 1
        elif folder.first == index and file.moved_from and not file.moved_from.startswith(f"{path}/"):
            folder.moved_in = True
        elif folder.first == index and written:
            folder.first_folders.add(file.path.rpartition("/")[0])


def _is_original(folder: _Folder) -> bool:
    return bool(folder.first_folders) and not folder.moved_in


def _was_temporary(folder: _Folder, changes: Sequence[Sequence[HistoryCommit]]) -> bool:
    """Whether all that was written there was soon deleted again."""
    lasted = changes[folder.last][0].landed_at - changes[folder.first][0].landed_at
    return folder.deleted >= folder.lines and lasted < _MIN_SECONDS_KEPT


def _written_lines(file: FileChange) -> int:
    return file.added if is_source(file) else 0


def is_source(file: FileChange) -> bool:
    """Whether a file is the product's own, hand-written code."""
    return not file.left_out and _is_source_path(file.path, file.language)


@lru_cache(PATH_CACHE_SIZE)
def _is_source_path(path: str, language: str | None) -> bool:
    is_own = not (is_bundled(path, language) or is_beside_the_product(path))
    return is_code(language) and is_own and role_of(path) is Role.CODE


def is_beside_the_product(path: str) -> bool:
    """Whether a file belongs to a project's website, benchmarks, helper scripts or demo modules."""
    return _BESIDE_THE_PRODUCT.matches(path.lower())


def is_bundled(path: str, language: str | None) -> bool:
    """Whether a file is probably another project's code. Its lines count, but nobody is said to have built it."""
    if _BUNDLED_WITH_A_PAGE.search(path):
        return True
    # In JavaScript, `packages` is where a monorepo keeps its own.
    return bool(_BUNDLED.match(path)) and language not in ("JavaScript", "TypeScript", "TSX")


def brings_a_library(files: Sequence[FileChange]) -> bool:
    """Whether most of the source went into folders that came with a license of their own, as a library's copy does."""
    folders = tuple(f"{dirname(file.path)}/" for file in files if not file.deleted and _OWN_LICENSE.search(file.path))
    copied = sum(_written_lines(file) for file in files if file.path.startswith(folders))
    return bool(copied) and 2 * copied > sum(map(_written_lines, files))


def is_a_copied_script(file: FileChange) -> bool:
    """Whether a long script arrived whole among a web page's static files, as a library does."""
    return file.added >= _LONG_SCRIPT and not file.deleted and bool(_STATIC_SCRIPT.search(file.path))


def reworks(source: Sequence[FileChange]) -> bool:
    """Whether these edits mostly move or replace code."""
    return sum(file.deleted for file in source) > _MAX_DELETED_SHARE * sum(file.added for file in source)


def is_a_sweep(source: Sequence[FileChange]) -> bool:
    """Whether many files got the same one or two edits, as they do a license header or a new import."""
    if len(source) < _MIN_SWEPT_FILES:
        return False
    edits = Counter((file.added, file.deleted) for file in source)
    sizes = [count * max(edit) for edit, count in edits.most_common()]
    return sum(sizes[:2]) > 0.75 * sum(sizes)


def _is_new_work(commits: Sequence[HistoryCommit]) -> bool:
    source = [file for commit in commits for file in commit.files if not file.left_out and is_code(file.language)]
    copies = brings_a_library([file for commit in commits for file in commit.files])
    title = commits[0].parsed
    says_so = any(map(_BROUGHT_IN.match, (title.statement, *title.prefixes)))
    return not (reworks(source) or copies or says_so or _ENDS_IN_REFACTOR.search(title.statement))


@lru_cache(2**14)
def _folders_above(path: str) -> tuple[str, ...]:
    return tuple(path[: slash.start()] for slash in re.finditer("/", path))
