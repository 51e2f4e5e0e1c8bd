"""What GitHub tells us. Here `None` means unknown, never zero."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, TypeVar

from bot.records import ClosedIssue, ReviewState, Signature

T = TypeVar("T")

# A stored cursor names its API, because a token can come or go before the read resumes.
GRAPH_CURSOR, REST_CURSOR = "graph:", "rest:"


@dataclass(frozen=True, slots=True)
class Listing(Generic[T]):
    """A list read to its end. Unless it is `complete`, an item's absence proves nothing."""

    items: tuple[T, ...]
    complete: bool = True


@dataclass(frozen=True, slots=True)
class Account:
    """A GitHub account. Only `id` lasts: a login can be given up and claimed by someone else."""

    id: int
    node_id: str
    login: str
    name: str | None = None
    avatar_url: str | None = None
    company: str | None = None
    organization: bool = False
    bot: bool = False


@dataclass(frozen=True, slots=True)
class RemoteRepository:
    id: int
    node_id: str
    name: str
    private: bool
    archived: bool
    fork: bool
    size_kb: int | None
    default_branch: str | None
    parent_id: int | None = None
    parent_name: str | None = None
    description: str | None = None
    pushed_at: str | None = None
    # The rest is known only with a token.
    empty: bool | None = None
    head: str | None = None
    # The latest update to a pull request, if there is one. While it stands still there is nothing to read.
    pull_requests_updated_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class RemoteCommit:
    sha: str
    author: Signature
    authored_at: datetime
    committed_at: datetime
    message: str


@dataclass(frozen=True, slots=True)
class Review:
    """A submitted review by someone other than the author. A deleted account leaves no reviewer."""

    reviewer: Account | None
    submitted_at: datetime


@dataclass(frozen=True, slots=True)
class PullRequest:
    """A pull request. A deleted account leaves no author; without a token, `reviews` is unknown."""

    repository_id: int
    number: int
    title: str
    body: str
    labels: tuple[str, ...]
    author: Account | None
    opened_at: datetime
    merged_at: datetime | None
    """When it was merged, or closed by the bot that landed it."""
    updated_at: datetime
    merge_commit: str | None
    reviews: tuple[Review, ...] | None
    review_state: ReviewState | None = None
    """Set while it is open."""
    issues: tuple[ClosedIssue, ...] = ()

    @property
    def key(self) -> tuple[int, int]:
        return self.repository_id, self.number

    @property
    def is_abandoned(self) -> bool:
        return not (self.merged_at or self.review_state)

    def has_review_by(self, account: Account) -> bool:
        return any(review.reviewer and review.reviewer.id == account.id for review in self.reviews or ())


def was_landed_by_a_bot(title: str, labels: Iterable[str]) -> bool:
    """Whether a closed pull request bears the mark that PyTorch's bot or Bors leaves on one that it has landed."""
    return title.lower().startswith("[merged by bors]") or "merged" in map(str.lower, labels)


@dataclass(frozen=True, slots=True)
class ListPage(Generic[T]):
    """One page of a long list. Store `cursor` with the page to resume after it. The last page has none."""

    items: tuple[T, ...]
    cursor: str | None
    complete: bool = True


def position(cursor: str | None, prefix: str) -> str | None:
    """Return where a stored cursor points, if it has this prefix."""
    return cursor.removeprefix(prefix) if cursor and cursor.startswith(prefix) else None


@dataclass(frozen=True, slots=True)
class Contributions:
    """Some of one person's work in public repositories that are not forks."""

    repositories: tuple[RemoteRepository, ...] = ()
    commits: Mapping[int, int] = field(default_factory=dict)
    """About how many are theirs, by repository id. Where they only reviewed or opened a pull request, none."""
    pull_requests: tuple[PullRequest, ...] = ()
    reviewed: tuple[PullRequest, ...] = ()
    addresses: frozenset[str] = frozenset()
    """Those under which they authored commits, in lower case."""


@dataclass(frozen=True, slots=True)
class RepositoryChanged:
    """A webhook's word that a repository is worth refreshing."""

    repository_id: int
    repository_name: str
    other_branch: str | None = None
    """Set for a push to a branch that is not the default one."""
