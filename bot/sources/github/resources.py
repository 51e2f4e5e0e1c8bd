"""REST's objects, as far as we use them."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import AliasPath, BeforeValidator, Field

from bot.records import Signature
from bot.sources.github import records
from bot.sources.github.payloads import Payload


class User(Payload):
    id: int
    node_id: str
    login: str
    type: str
    avatar_url: str | None = None
    name: str | None = None
    company: str | None = None

    def account(self) -> records.Account | None:
        if self.login == "ghost":  # GitHub's stand-in for every deleted account.
            return None
        return records.Account(
            self.id,
            self.node_id,
            self.login,
            self.name or None,
            self.avatar_url,
            self.company or None,
            organization=self.type == "Organization",
            bot=self.type == "Bot",
        )


# An address that belongs to no account comes as null, or as an empty object.
MaybeUser = Annotated[User | None, BeforeValidator(lambda user: user or None)]


class Place(Payload):
    """A repository as a search result describes it."""

    id: int
    node_id: str
    full_name: str
    private: bool
    fork: bool


class Repository(Place):
    archived: bool
    size: int | None
    default_branch: str | None
    parent: Place | None = None

    def record(self) -> records.RemoteRepository:
        return records.RemoteRepository(
            id=self.id,
            node_id=self.node_id,
            name=self.full_name,
            private=self.private,
            archived=self.archived,
            fork=self.fork,
            size_kb=self.size,
            default_branch=self.default_branch,
            parent_id=self.parent.id if self.parent else None,
            parent_name=self.parent.full_name if self.parent else None,
        )


class Commit(Payload):
    sha: str
    author: MaybeUser
    parents: list[Any]
    message: str = Field(validation_alias=AliasPath("commit", "message"))
    name: str = Field("", validation_alias=AliasPath("commit", "author", "name"))
    email: str = Field("", validation_alias=AliasPath("commit", "author", "email"))
    authored_at: datetime = Field(validation_alias=AliasPath("commit", "author", "date"))
    committed_at: datetime = Field(validation_alias=AliasPath("commit", "committer", "date"))

    def is_by(self, account: records.Account) -> bool:
        return self.author is not None and self.author.id == account.id

    def record(self) -> records.RemoteCommit:
        author = Signature(self.name, self.email)
        return records.RemoteCommit(self.sha, author, self.authored_at, self.committed_at, self.message)


class FoundCommit(Commit):
    repository: Place


class File(Payload):
    filename: str
    status: str
    additions: int
    deletions: int
    sha: str | None = None
    patch: str | None = None
    previous_filename: str | None = None


class Diff(Payload):
    files: list[File]
    lines: int = Field(0, validation_alias=AliasPath("stats", "total"))


class Label(Payload):
    name: str


class PullRequest(Payload):
    number: int
    title: str
    body: str | None = None
    labels: list[Label]
    user: MaybeUser
    created_at: datetime
    updated_at: datetime
    merged_at: datetime | None
    merge_commit_sha: str | None = None

    def record(self, repository_id: int) -> records.PullRequest | None:
        """None unless it was merged."""
        if self.merged_at is None:
            return None
        return records.PullRequest(
            repository_id=repository_id,
            number=self.number,
            title=self.title,
            body=self.body or "",
            labels=tuple(label.name for label in self.labels),
            author=self.user.account() if self.user else None,
            merged_at=self.merged_at,
            updated_at=self.updated_at,
            merge_commit=self.merge_commit_sha,
            reviews=None,
        )


class FoundPullRequest(PullRequest):
    merged_at: datetime | None = Field(None, validation_alias=AliasPath("pull_request", "merged_at"))
    repository_url: str

    @property
    def repository_name(self) -> str:
        return "/".join(self.repository_url.split("/")[-2:])


class SearchResults(Payload):
    total_count: int
    incomplete_results: bool
    items: list[Any]
