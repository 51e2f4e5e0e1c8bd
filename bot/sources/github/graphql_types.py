"""Models of GraphQL objects, as far as `queries/` selects them."""

from datetime import datetime
from typing import Generic, TypeVar

from pydantic import AliasPath, ConfigDict, Field
from pydantic.alias_generators import to_camel

from bot.sources.github.records import Account, RemoteRepository
from bot.sources.github.rest_types import Payload

T = TypeVar("T")


class Node(Payload):
    model_config = ConfigDict(alias_generator=to_camel)


class PageInfo(Node):
    has_next_page: bool
    end_cursor: str | None


class Connection(Node, Generic[T]):
    page_info: PageInfo
    nodes: list[T | None] | None
    issue_count: int = 0

    @property
    def cursor(self) -> str | None:
        return self.page_info.end_cursor if self.page_info.has_next_page else None

    @property
    def present(self) -> list[T]:
        return [node for node in self.nodes or () if node is not None]

    @property
    def intact(self) -> bool:
        return self.nodes is not None and len(self.present) == len(self.nodes)


class Actor(Node):
    kind: str = Field(alias="__typename")
    login: str
    avatar_url: str
    # Only users and bots have these: the placeholders that an import leaves behind are nobody.
    id: str | None = None
    database_id: int | None = None
    name: str | None = None
    company: str | None = None

    def account(self) -> Account | None:
        if self.id is None or self.database_id is None or self.login == "ghost":
            return None
        # A Bot's login lacks the suffix that REST gives it, and a commit's author is typed User even if it is a bot.
        bot = self.kind == "Bot" or self.login.endswith("[bot]")
        login = self.login.removesuffix("[bot]") + "[bot]" if bot else self.login
        return Account(
            self.database_id, self.id, login, self.name or None, self.avatar_url, self.company or None, bot=bot
        )


class RepositoryNode(Node):
    id: str
    database_id: int
    name_with_owner: str
    description: str | None
    is_private: bool
    is_archived: bool
    is_fork: bool
    is_empty: bool
    disk_usage: int | None
    pushed_at: str | None
    branch: str | None = Field(None, validation_alias=AliasPath("defaultBranchRef", "name"))
    head: str | None = Field(None, validation_alias=AliasPath("defaultBranchRef", "target", "oid"))
    parent_id: int | None = Field(None, validation_alias=AliasPath("parent", "databaseId"))
    parent_name: str | None = Field(None, validation_alias=AliasPath("parent", "nameWithOwner"))
    last_update: datetime | None = Field(None, validation_alias=AliasPath("pullRequests", "nodes", 0, "updatedAt"))

    def record(self) -> RemoteRepository:
        return RemoteRepository(
            id=self.database_id,
            node_id=self.id,
            name=self.name_with_owner,
            private=self.is_private,
            archived=self.is_archived,
            fork=self.is_fork,
            size_kb=self.disk_usage,
            default_branch=self.branch,
            parent_id=self.parent_id,
            parent_name=self.parent_name,
            empty=self.is_empty,
            head=self.head,
            pull_requests_updated_at=self.last_update,
            pushed_at=self.pushed_at,
            description=self.description or None,
        )


class RepositoryRefNode(Node):
    """Just enough of a repository to decide whether it counts."""

    id: str
    database_id: int
    is_private: bool
    is_fork: bool

    @property
    def counts(self) -> bool:
        return not self.is_private and not self.is_fork


class GitActor(Node):
    name: str | None
    email: str | None
    user: Actor | None


class CommitNode(Node):
    oid: str
    message: str
    authored_date: datetime
    committed_date: datetime
    author: GitActor | None
    parent_count: int = Field(validation_alias=AliasPath("parents", "totalCount"))


class LabelNode(Node):
    name: str


class ReviewNode(Node):
    id: str
    author: Actor | None
    state: str
    submitted_at: datetime | None


class IssueNode(Node):
    number: int
    title: str
    repository_id: int = Field(validation_alias=AliasPath("repository", "databaseId"))


class PullRequestNode(Node):
    id: str
    number: int
    title: str
    body: str
    author: Actor | None
    created_at: datetime
    merged_at: datetime | None
    closed_at: datetime | None
    is_draft: bool
    updated_at: datetime
    merge_commit_oid: str | None = Field(None, validation_alias=AliasPath("mergeCommit", "oid"))
    repository: RepositoryRefNode
    labels: Connection[LabelNode] | None
    reviews: Connection[ReviewNode] | None
    issues: list[IssueNode | None] | None = Field(None, validation_alias=AliasPath("closingIssuesReferences", "nodes"))
