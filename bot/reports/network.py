"""The people around a person, with the evidence for each collaborator."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.analysis.nearby import Overlap
from bot.analysis.network import Tie
from bot.records import MergedPull
from bot.writing.prose import Prose, Span, counted, listed, prose, reference
from bot.writing.pulls import pull_reference

_MOST_COLLABORATORS = 5
_COMMON_NAMES = ("__init__", "index", "main", "mod", "utils")


class Review(NamedTuple):
    reference: Span
    title: str


class SharedFile(NamedTuple):
    """With the two changes to it that came closest in time."""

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
    reviews_by_them: tuple[Review, ...]
    reviews_for_them: tuple[Review, ...]
    files: tuple[SharedFile, ...]
    """The most telling first."""


@dataclass(frozen=True, slots=True)
class Network:
    collaborators: tuple[Collaborator, ...] = ()
    shared_repositories: int = 0
    """How many other people wrote a commit in the same repositories."""
    organization: str | None = None
    same_organization: int | None = None


def describe_collaborators(ties: Sequence[Tie], name: str) -> tuple[Collaborator, ...]:
    """`name` is that of the person whose ties these are."""
    return tuple(_collaborator(tie, name) for tie in ties[:_MOST_COLLABORATORS])


def _collaborator(tie: Tie, name: str) -> Collaborator:
    closest_last = sorted(tie.overlaps, key=lambda o: (o.seconds_apart, o.theirs.sha))[::-1]
    closest = {overlap.file: overlap for overlap in closest_last}
    files = [_shared_file(closest[file]) for file in sorted(tie.files, key=lambda file: (-tie.files[file], file))]
    return Collaborator(
        id=tie.other.id,
        name=tie.other.name,
        reason=_reason(tie, files, name),
        written_together=tuple(commit.sha for commit in reversed(tie.written_together)),
        reviews_by_them=_reviews(tie.reviewed_by_other),
        reviews_for_them=_reviews(tie.reviewed_for_other),
        files=tuple(files),
    )


def _reason(tie: Tie, files: Sequence[SharedFile], name: str) -> Prose:
    """Only the first ground has an example, which keeps the reason to about a line."""
    grounds: list[tuple[str, Span]] = []
    if together := tie.written_together:
        grounds.append((f"co-wrote {counted(len(together), 'commit')}", reference(together[-1])))
    if pulls := tie.reviewed_by_other:
        grounds.append((f"reviewed {counted(len(pulls), 'pull request')}", pull_reference(pulls[-1])))
    if pulls := tie.reviewed_for_other:
        grounds.append((f"had {counted(len(pulls), 'pull request')} reviewed by {name}", pull_reference(pulls[-1])))
    if files:
        grounds.append((f"changed {len(files):,} of the same files", Span(_short(files[0].path), files[0].theirs.url)))
    (first, example), *others = grounds
    return listed([prose(first, " (", example, ")"), *(ground for ground, _ in others)])


def _short(path: str) -> str:
    """The file's name, with its folder where the name is one that every folder has."""
    *folders, name = path.split("/")
    return "/".join([*folders[-1:], name]) if name.partition(".")[0] in _COMMON_NAMES else name


def _reviews(pulls: Sequence[MergedPull]) -> tuple[Review, ...]:
    return tuple(
        Review(pull_reference(pull), pull.title) for pull in sorted(pulls, key=lambda p: p.merged_at, reverse=True)
    )


def _shared_file(overlap: Overlap) -> SharedFile:
    own, theirs = overlap.own, overlap.theirs
    # Both are in one repository, so their links differ only in the hash that ends them.
    folder, _, own_hash = (own.url or "").rpartition("/")
    url = f"{folder}/{theirs.sha[: len(own_hash)]}" if own.url else None
    return SharedFile(theirs.path, reference(own), Span(theirs.sha[:7], url))
