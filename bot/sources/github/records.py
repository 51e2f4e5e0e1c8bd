"""What GitHub tells us. Here `None` means unknown, never zero."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Generic, TypeVar

from bot.records import Signature

T = TypeVar("T")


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
    # The rest is known only with a token.
    empty: bool | None = None
    head: str | None = None
    # The latest update to a merged pull request, if there is one. While it stands still there is nothing to read.
    pull_requests_updated_at: datetime | None = None
    pushed_at: str | None = None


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
    """A merged pull request. A deleted account leaves no author; without a token, `reviews` is unknown."""

    repository_id: int
    number: int
    title: str
    body: str
    labels: tuple[str, ...]
    author: Account | None
    merged_at: datetime
    updated_at: datetime
    merge_commit: str | None
    reviews: tuple[Review, ...] | None


@dataclass(frozen=True, slots=True)
class PullRequestPage:
    """One page of pull requests. Store `cursor` with the page to resume after it. The last page has none."""

    pull_requests: tuple[PullRequest, ...]
    cursor: str | None
    complete: bool = True


@dataclass(frozen=True, slots=True)
class Contributions:
    """One person's work in public repositories that are not forks."""

    account: Account
    # Where they have commits or merged pull requests, and where they only reviewed.
    repositories: tuple[RemoteRepository, ...] = ()
    only_reviewed_in: tuple[RemoteRepository, ...] = ()
    pull_requests: tuple[PullRequest, ...] = ()
    reviewed: tuple[PullRequest, ...] = ()
    # The addresses, in lower case, under which they authored commits.
    addresses: Mapping[str, Account] = field(default_factory=dict)
    hidden: bool = False
    incomplete: bool = False


@dataclass(frozen=True, slots=True)
class RepositoryChanged:
    """A webhook's word that a repository is worth refreshing."""

    repository_id: int
    repository_name: str
    other_branch: str | None = None
    """Set for a push to a branch that is not the default one."""
