"""Models of REST responses. They declare only the fields in use, so the others are free to change."""

import logging
from datetime import datetime
from typing import Annotated, Any, Self

from pydantic import AliasPath, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from bot.records import ReviewState, Signature
from bot.sources.github import records
from bot.sources.github.errors import Unavailable

logger = logging.getLogger(__name__)


class Payload(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True, defer_build=True)

    @classmethod
    def parse(cls, data: object) -> Self:
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            logger.warning("GitHub sent something unexpected: %s", error)
            raise Unavailable from None

    @classmethod
    def parse_each(cls, data: object) -> list[Self]:
        if not isinstance(data, list):
            raise Unavailable
        return [cls.parse(item) for item in data]


class RestUser(Payload):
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
MaybeUser = Annotated[RestUser | None, BeforeValidator(lambda user: user or None)]


class RestRepositoryRef(Payload):
    """A repository as a search result describes it."""

    id: int
    node_id: str
    full_name: str
    private: bool
    fork: bool


class RestRepository(RestRepositoryRef):
    archived: bool
    size: int | None
    default_branch: str | None
    parent: RestRepositoryRef | None = None
    description: str | None = None
    pushed_at: str | None = None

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
            description=self.description or None,
            pushed_at=self.pushed_at,
        )


class RestCommit(Payload):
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


class FoundCommit(RestCommit):
    repository: RestRepositoryRef


class RestFile(Payload):
    filename: str
    status: str
    additions: int
    deletions: int
    sha: str | None = None
    patch: str | None = None
    previous_filename: str | None = None


class RestDiff(Payload):
    files: list[RestFile]
    lines: int = Field(0, validation_alias=AliasPath("stats", "total"))


class RestLabel(Payload):
    name: str


class RestPullRequest(Payload):
    number: int
    title: str
    body: str | None = None
    labels: list[RestLabel]
    user: MaybeUser
    created_at: datetime
    updated_at: datetime
    merged_at: datetime | None
    closed_at: datetime | None
    draft: bool = False
    merge_commit_sha: str | None = None

    @property
    def is_open(self) -> bool:
        return self.closed_at is None

    @property
    def landed_at(self) -> datetime | None:
        by_a_bot = records.was_landed_by_a_bot(self.title, (label.name for label in self.labels))
        return self.merged_at or (self.closed_at if by_a_bot else None)

    def record(self, repository_id: int) -> records.PullRequest:
        return records.PullRequest(
            repository_id=repository_id,
            number=self.number,
            title=self.title,
            body=self.body or "",
            labels=tuple(label.name for label in self.labels),
            author=self.user.account() if self.user else None,
            opened_at=self.created_at,
            merged_at=self.landed_at,
            updated_at=self.updated_at,
            merge_commit=self.merge_commit_sha if self.merged_at else None,  # otherwise it is a test merge
            reviews=None,
            review_state=(ReviewState.DRAFT if self.draft else ReviewState.UNKNOWN) if self.is_open else None,
        )


class FoundPullRequest(RestPullRequest):
    merged_at: datetime | None = Field(None, validation_alias=AliasPath("pull_request", "merged_at"))
    repository_url: str

    @property
    def repository_name(self) -> str:
        return "/".join(self.repository_url.split("/")[-2:])


class SearchResults(Payload):
    total_count: int
    incomplete_results: bool
    items: list[Any]
