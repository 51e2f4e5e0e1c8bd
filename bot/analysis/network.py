"""Find a person's closest collaborators and colleagues."""

import math
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from bot.analysis.directory import Directory
from bot.analysis.files import Role, role_of
from bot.analysis.identity import organization_of
from bot.analysis.statistics import grouped
from bot.analysis.text import fold
from bot.records import Commit, MergedPull, Person, ReviewGiven

NEAR = timedelta(days=14)
# A commit with more files is a sweep, which meets everybody's work and says nothing of any.
MAX_FILES_IN_OVERLAP = 30

# These bound the work for one card, however large the repositories.
_MAX_SPANS = 16
_COMMITS_READ = 4000
_MIN_READ = 200
_PATHS_READ = 2000
_LEDGERS = ("changelog", "changes", "history", "news", "authors", "contributors", "version", "readme")

_landed = attrgetter("landed_at")

_CO_AUTHORSHIP = 1.5
_REVIEW = 1.0
# One file that five others also changed is a coincidence.
_MIN_STRENGTH = 0.25

_LEGAL_FORM = re.compile(r"(?:\W+(?:inc|llc|ltd|gmbh|corp|corporation|co))*\W*$")
_NO_COMPANY = frozenset(
    {"", "none", "n/a", "self", "self-employed", "freelance", "freelancer", "independent", "student"}
)


class ActiveSpan(NamedTuple):
    """A time in which the person kept working in a repository."""

    repository: str
    start: datetime
    end: datetime
    paths: list[str]
    max_commits: int


class FileTouch(NamedTuple):
    """Someone's change to one file."""

    repository: str
    path: str
    author: int
    second: int
    """When it landed, counted from the epoch: most touches are dropped, and not worth making a date for."""
    sha: str


class Overlap(NamedTuple):
    own: Commit
    theirs: FileTouch
    seconds_apart: float

    @property
    def file(self) -> tuple[str, str]:
        return self.theirs.repository, self.theirs.path


def active_spans(commits: Sequence[Commit]) -> list[ActiveSpan]:
    """Find the person's busiest spans of work, each with its share of the commits that may be read."""
    paths = {commit.sha: _relevant_paths(commit) for commit in commits}
    telling = sorted((commit for commit in commits if paths[commit.sha]), key=_landed)
    runs = [run for own in grouped(telling, lambda commit: commit.repository).values() for run in _runs(own)]
    runs.sort(key=lambda run: (len(run), run[-1].landed_at), reverse=True)
    return [
        ActiveSpan(
            run[0].repository,
            run[0].landed_at - NEAR,
            run[-1].landed_at + NEAR,
            list(dict.fromkeys(path for commit in reversed(run) for path in paths[commit.sha]))[:_PATHS_READ],
            max(_MIN_READ, _COMMITS_READ * len(run) // len(telling)),
        )
        for run in runs[:_MAX_SPANS]
    ]


def overlaps(commits: Sequence[Commit], touches: Iterable[FileTouch]) -> Iterator[Overlap]:
    """Yield each touch that came near one of the person's own to that file, with the nearest of them."""
    changing: defaultdict[tuple[str, str], tuple[list[float], list[Commit]]] = defaultdict(lambda: ([], []))
    for commit in sorted(commits, key=_landed):
        second = commit.landed_at.timestamp()
        for path in _relevant_paths(commit):
            seconds, own = changing[commit.repository, path]
            seconds.append(second)
            own.append(commit)
    near = NEAR.total_seconds()
    for touch in touches:
        seconds, own = changing[touch.repository, touch.path]
        at = bisect_left(seconds, touch.second)
        if at == len(seconds) or (at and touch.second - seconds[at - 1] < seconds[at] - touch.second):
            at -= 1
        if own and (gap := abs(seconds[at] - touch.second)) <= near:
            yield Overlap(own[at], touch, gap)


def _runs(commits: Sequence[Commit]) -> list[list[Commit]]:
    runs: list[list[Commit]] = []
    for commit in commits:
        if not runs or commit.landed_at - runs[-1][-1].landed_at > 2 * NEAR:
            runs.append([])
        runs[-1].append(commit)
    return runs


def _relevant_paths(commit: Commit) -> list[str]:
    if len(commit.changes) > MAX_FILES_IN_OVERLAP:
        return []
    written = (change for change in commit.changes if change.lines and not _is_shared_by_all(change.path))
    return [change.current_path for change in written]


@lru_cache(2**14)
def _is_shared_by_all(path: str) -> bool:
    role = role_of(path)
    is_ledger = role is not Role.CODE and path.rpartition("/")[2].lower().startswith(_LEDGERS)
    return is_ledger or role is Role.HOUSEKEEPING


@dataclass(slots=True)
class Collaboration:
    """All that connects the person to one other."""

    other: Person
    written_together: list[Commit] = field(default_factory=list)
    reviewed_by_other: list[MergedPull] = field(default_factory=list)
    reviewed_for_other: list[MergedPull] = field(default_factory=list)
    overlaps: list[Overlap] = field(default_factory=list)
    files: dict[tuple[str, str], float] = field(default_factory=dict)
    """What each shared file, by repository and path, says of the two."""

    @property
    def strength(self) -> float:
        """The strength of the evidence. Square roots keep any one kind from drowning the others by its volume."""
        reviews = len(self.reviewed_by_other) + len(self.reviewed_for_other)
        shared = sum(self.files.values())
        together = _CO_AUTHORSHIP * math.sqrt(len(self.written_together))
        return together + _REVIEW * math.sqrt(reviews) + min(shared, math.sqrt(shared))


def closest_collaborators(
    person: Person,
    directory: Directory,
    commits: Sequence[Commit],
    reviews: Iterable[ReviewGiven],
    overlaps: Iterable[Overlap],
) -> list[Collaboration]:
    """Rank collaborators, closest first. `commits` were written or co-written; `reviews` were given or received."""
    collaborations: dict[int, Collaboration] = {}

    def collaborations_with(*aliases: int | None) -> Iterator[Collaboration]:
        people = (directory.by_id(alias) for alias in aliases if alias is not None)
        for key, other in {other.id: other for other in people if other and other.id != person.id}.items():
            yield collaborations.get(key) or collaborations.setdefault(key, Collaboration(other))

    own = person.alias_ids
    for commit in commits:
        for collaboration in collaborations_with(commit.author, *commit.co_authors):
            collaboration.written_together.append(commit)
    for review in reviews:
        given = review.reviewer in own
        for collaboration in collaborations_with(review.pull.author if given else review.reviewer):
            (collaboration.reviewed_for_other if given else collaboration.reviewed_by_other).append(review.pull)
    by_author = defaultdict(list)
    for overlap in overlaps:
        by_author[overlap.theirs.author].append(overlap)
    names = _names(person)
    for author, theirs in by_author.items():
        # A namesake in the same files is more likely the person at an address that could not be joined.
        for collaboration in (each for each in collaborations_with(author) if names.isdisjoint(_names(each.other))):
            collaboration.overlaps += theirs
    _weigh_files(collaborations)
    close = (collaboration for collaboration in collaborations.values() if collaboration.strength >= _MIN_STRENGTH)
    return sorted(
        close, key=lambda collaboration: (-collaboration.strength, collaboration.other.name, collaboration.other.id)
    )


def _names(person: Person) -> set[str]:
    return {fold(alias.name) for alias in person.aliases}


def _weigh_files(collaborations: Mapping[int, Collaboration]) -> None:
    """Weigh each shared file.

    A file's weight is divided among all who changed it, so one that everybody touches is worth little.
    """
    changes = {
        key: Counter(overlap.file for overlap in collaboration.overlaps)
        for key, collaboration in collaborations.items()
    }
    crowd = Counter(file for counts in changes.values() for file in counts)
    for key, counts in changes.items():
        collaborations[key].files = {file: math.log2(1 + count) / crowd[file] for file, count in counts.items()}


def members_of(organizations: Iterable[str], directory: Directory) -> list[Person]:
    members = directory.index(_organizations)
    return list({person.id: person for name in organizations for person in members.get(_key(name), ())}.values())


def _organizations(person: Person) -> list[str]:
    domains = (organization_of(alias.email) for alias in person.aliases)
    return [_key(name) for name in (_company(person), *domains) if name]


def affiliations(person: Person, commits: Sequence[Commit]) -> list[str]:
    """List their company, then the domain under which they wrote most of these commits, as people change employers."""
    domains = {alias.id: domain for alias in person.aliases if (domain := organization_of(alias.email))}
    used = (domains[alias] for c in reversed(commits) for alias in (c.author, *c.co_authors) if alias in domains)
    usual = [domain for domain, _ in Counter(used).most_common(1)]
    return [company, *usual] if (company := _company(person)) else usual


def _company(person: Person) -> str | None:
    """Read the account's company. The field is free text: `@acme`, `Freelance`, even an address."""
    name = (person.company or "").strip().lstrip("@").partition(" @")[0].strip(" ,")
    return None if "@" in name or _key(name) in _NO_COMPANY else name


def _key(name: str) -> str:
    return _LEGAL_FORM.sub("", fold(name))
