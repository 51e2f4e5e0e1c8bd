"""Sort changes into areas: folders that are deep enough to tell one part of someone's work from another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import log1p
from operator import itemgetter
from posixpath import basename, commonpath
from typing import NamedTuple

from bot.analysis.changes.creations import is_source
from bot.analysis.files.paths import short_name
from bot.analysis.importance import RankedChange, Tier
from bot.analysis.sizes import weighted_lines
from bot.analysis.statistics import grouped
from bot.records import Commit

# A folder with a larger share of the changes is divided among its subfolders, if they have a few each.
_MAX_SHARE = 0.25
_MIN_CHANGES = 2
_MAIN_FILES = 3
_MIN_COMMITS = 30
_MAX_FILES_IN_A_COMMIT = 30


class Area(NamedTuple):
    repository: str
    folder: str
    """Empty for the top of the repository."""


def main_folder(change: RankedChange, *, today: bool = False) -> str:
    """Return the deepest folder that holds most of a change, by its paths then or by those of `today`."""
    weights: defaultdict[str, float] = defaultdict(float)
    for file in (file for commit in change.commits for file in commit.changes):
        folder, weight = file.current_path if today else file.path, weighted_lines(file)
        while folder:
            folder = folder.rpartition("/")[0]
            weights[folder] += weight
    return max((folder for folder, weight in weights.items() if 2 * weight > weights[""]), key=len, default="")


def areas_of(changes: Sequence[RankedChange], *, today: bool = False) -> list[Area]:
    """Return each change's area, in the order given, by its paths then or by those of `today`."""
    folders = {index: main_folder(change, today=today) for index, change in enumerate(changes)}
    areas: dict[int, Area] = {}
    for repository, indexes in grouped(folders, lambda index: changes[index].main.repository).items():
        for group in _divide(indexes, folders, 1, _MAX_SHARE * len(indexes)):
            areas |= dict.fromkeys(group, Area(repository, commonpath([folders[index] for index in group])))
    return [areas[index] for index in folders]


def main_areas(changes: Sequence[RankedChange], areas: Sequence[Area]) -> list[Area]:
    """Return the folders with the most changes that are worth naming.

    Where a repository keeps its source at the top, a folder with far fewer changes than that would mislead.
    """
    worthy = [(area, each) for area, each in zip(areas, changes, strict=True) if each.tier < Tier.ROUTINE]
    on_top = Counter(area.repository for area, each in worthy if not area.folder and _edits_source_on_top(each))
    counts = Counter(area for area, _ in worthy if area.folder)
    return [area for area, count in counts.most_common() if 2 * count >= on_top[area.repository]]


def _edits_source_on_top(change: RankedChange) -> bool:
    return any("/" not in file.path and is_source(file) for file in change.main.changes)


def in_usual_area(changes: Sequence[RankedChange], areas: Sequence[Area]) -> list[RankedChange]:
    """Return the changes in the busiest area, if it holds a large share of them."""
    by_area = grouped(zip(areas, changes, strict=True), itemgetter(0))
    busiest = max((pairs for area, pairs in by_area.items() if area.folder), key=len, default=[])
    return [change for _, change in busiest] if len(busiest) > _MAX_SHARE * len(changes) else []


def main_files(commits: Sequence[Commit], *, today: bool = False) -> list[str]:
    """Name the source files that one repository's commits did most to. A few commits have no such files."""
    work: defaultdict[str, float] = defaultdict(float)
    known_as: dict[str, str] = {}
    for commit in commits if len(commits) >= _MIN_COMMITS else ():
        # A sweep says nothing of any one file, and the logarithm keeps one long edit from outweighing years of them.
        for file in commit.changes if len(commit.changes) <= _MAX_FILES_IN_A_COMMIT else ():
            if is_source(file):
                path = file.current_path if today else file.path
                work[path] += log1p(file.added)
                # A name that came after their work may be that of one part of the file.
                known_as[path] = path if basename(path) == basename(file.path) else file.path
    ranked = sorted(filter(work.get, work), key=lambda path: (-work[path], path))
    return list(dict.fromkeys(short_name(known_as[path]) for path in ranked[:_MAIN_FILES]))


def _divide(indexes: Sequence[int], folders: dict[int, str], depth: int, most: float) -> Iterator[list[int]]:
    rest = []
    for parts, group in grouped(indexes, lambda index: tuple(folders[index].split("/")[:depth])).items():
        if depth > 1 and (len(parts) < depth or len(group) < _MIN_CHANGES):
            rest += group
        elif len(group) > most and any(parts):
            yield from _divide(group, folders, depth + 1, most)
        else:
            yield group
    if rest:
        yield rest


def is_main_package(folder: str, repository: str) -> bool:
    """Whether a folder is named like its repository, and so tells nothing more."""
    return folder.rpartition("/")[2].lower() == repository.rpartition("/")[2].lower()
