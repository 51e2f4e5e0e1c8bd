"""Whom a person works with most closely, and why."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from bot.analysis.directory import Directory
from bot.analysis.nearby import Overlap
from bot.records import Commit, MergedPull, Person, ReviewGiven

_CO_AUTHORSHIP = 1.5
_REVIEW = 1.0
# One file that five others also changed is a coincidence.
_WEAKEST_TIE = 0.25


@dataclass(slots=True)
class Tie:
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
        """Under roots, so that no one kind of evidence drowns the others by its volume."""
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
) -> list[Tie]:
    """Closest first. `commits` are those that the person wrote or co-wrote; `reviews` those given or received."""
    ties: dict[int, Tie] = {}

    def ties_to(*aliases: int | None) -> Iterator[Tie]:
        people = (directory.by_id(alias) for alias in aliases if alias is not None)
        for key, other in {other.id: other for other in people if other and other.id != person.id}.items():
            yield ties.get(key) or ties.setdefault(key, Tie(other))

    own = person.alias_ids
    for commit in commits:
        for tie in ties_to(commit.author, *commit.co_authors):
            tie.written_together.append(commit)
    for review in reviews:
        given = review.reviewer in own
        for tie in ties_to(review.pull.author if given else review.reviewer):
            (tie.reviewed_for_other if given else tie.reviewed_by_other).append(review.pull)
    by_author = defaultdict(list)
    for overlap in overlaps:
        by_author[overlap.theirs.author].append(overlap)
    for author, theirs in by_author.items():
        for tie in ties_to(author):
            tie.overlaps += theirs
    _weigh_files(ties)
    close = (tie for tie in ties.values() if tie.strength >= _WEAKEST_TIE)
    return sorted(close, key=lambda tie: (-tie.strength, tie.other.name, tie.other.id))


def _weigh_files(ties: Mapping[int, Tie]) -> None:
    """A file's weight is divided among all who changed it, so one that everybody touches is worth little."""
    changes = {key: Counter(overlap.file for overlap in tie.overlaps) for key, tie in ties.items()}
    crowd = Counter(file for counts in changes.values() for file in counts)
    for key, counts in changes.items():
        ties[key].files = {file: math.log2(1 + count) / crowd[file] for file, count in counts.items()}
