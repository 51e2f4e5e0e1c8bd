"""The people around a person, with the evidence for each collaborator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.analysis.files.paths import short_name
from bot.analysis.network import Collaboration, Overlap
from bot.records import MergedPull
from bot.writing.nouns import COMMITS
from bot.writing.prose import Prose, Span, listed, pluralize, prose, pull_reference, reference

_MAX_COLLABORATORS = 5


class ReviewedPull(NamedTuple):
    reference: Span
    title: str


class SharedFile(NamedTuple):
    """A file that two people changed, with their two changes that came closest in time."""

    path: str
    own: Span
    theirs: Span


@dataclass(frozen=True, slots=True)
class Collaborator:
    id: int
    name: str
    reason: Prose
    written_together: tuple[str, ...]
    """Hashes, newest first."""
    reviews_by_them: tuple[ReviewedPull, ...]
    reviews_for_them: tuple[ReviewedPull, ...]
    files: tuple[SharedFile, ...]
    """The most telling first."""


@dataclass(frozen=True, slots=True)
class Network:
    collaborators: tuple[Collaborator, ...] = ()
    shared_repositories: int = 0
    """How many other people wrote a commit in the same repositories."""
    organization: str | None = None
    same_organization: int | None = None


def describe_collaborators(collaborations: Sequence[Collaboration], name: str) -> tuple[Collaborator, ...]:
    """Describe the closest collaborators. `name` is that of the person whose collaborations these are."""
    return tuple(_collaborator(collaboration, name) for collaboration in collaborations[:_MAX_COLLABORATORS])


def _collaborator(collaboration: Collaboration, name: str) -> Collaborator:
    closest_last = sorted(collaboration.overlaps, key=lambda o: (o.seconds_apart, o.theirs.sha))[::-1]
    closest = {overlap.file: overlap for overlap in closest_last}
    files = [
        _shared_file(closest[file])
        for file in sorted(collaboration.files, key=lambda file: (-collaboration.files[file], file))
    ]
    return Collaborator(
        id=collaboration.other.id,
        name=collaboration.other.name,
        reason=_reason(collaboration, files, name),
        written_together=tuple(commit.sha for commit in reversed(collaboration.written_together)),
        reviews_by_them=_reviews(collaboration.reviewed_by_other),
        reviews_for_them=_reviews(collaboration.reviewed_for_other),
        files=tuple(files),
    )


def _reason(collaboration: Collaboration, files: Sequence[SharedFile], name: str) -> Prose:
    """Say what connects two people. Only the first ground has an example, which keeps the reason to about a line."""
    grounds: list[tuple[str, Span]] = []
    if together := collaboration.written_together:
        grounds.append((f"co-wrote {COMMITS.amount(len(together))}", reference(together[-1])))
    if pulls := collaboration.reviewed_by_other:
        grounds.append((f"reviewed {pluralize(len(pulls), 'pull request')}", pull_reference(pulls[-1])))
    if pulls := collaboration.reviewed_for_other:
        grounds.append((f"had {pluralize(len(pulls), 'pull request')} reviewed by {name}", pull_reference(pulls[-1])))
    if files:
        grounds.append(
            (f"changed {len(files):,} of the same files", Span(short_name(files[0].path), files[0].theirs.url))
        )
    (first, example), *others = grounds
    return listed([prose(first, " (", example, ")"), *(ground for ground, _ in others)])


def _reviews(pulls: Sequence[MergedPull]) -> tuple[ReviewedPull, ...]:
    return tuple(
        ReviewedPull(pull_reference(pull), pull.title)
        for pull in sorted(pulls, key=lambda p: p.merged_at, reverse=True)
    )


def _shared_file(overlap: Overlap) -> SharedFile:
    own, theirs = overlap.own, overlap.theirs
    # Both are in one repository, so their links differ only in the hash that ends them.
    folder, _, own_hash = (own.url or "").rpartition("/")
    url = f"{folder}/{theirs.sha[: len(own_hash)]}" if own.url else None
    return SharedFile(theirs.path, reference(own), Span(theirs.sha[:7], url))
