"""The words that everything else uses."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import NamedTuple


class Kind(StrEnum):
    FEATURE = "feature"
    BUG = "bug"
    PERFORMANCE = "performance"
    REFACTOR = "refactor"
    DOCS = "docs"
    TEST = "test"
    CI = "ci"
    BUILD = "build"
    STYLE = "style"
    CHORE = "chore"
    REVERT = "revert"


class Classification(NamedTuple):
    """A commit's kind, and a short phrase that says why: `tagged “fix”`."""

    kind: Kind
    reason: str


class ExclusionReason(StrEnum):
    """Why a changed file counts no lines."""

    BINARY = "binary"
    LOCK = "lock"
    GENERATED = "generated"
    VENDORED = "vendored"
    SUBMODULE = "submodule"
    EXPORT = "export"
    LFS = "lfs"
    NOTEBOOK_OUTPUT = "notebook-output"
    # These three are true of a whole commit.
    IGNORED_BY_BLAME = "ignored-by-blame"
    SUBTREE = "subtree"
    REPEATED = "repeated"


class FileLabel(NamedTuple):
    language: str | None
    left_out: ExclusionReason | None
    detectable: bool = False
    """Whether the repository declares that the language counts, even if it is prose or data."""


class Signature(NamedTuple):
    """A name and an address, as a commit spells them."""

    name: str
    email: str


class FileChange(NamedTuple):
    """What one commit did to one file."""

    path: str
    added: int
    deleted: int
    left_out: ExclusionReason | None = None
    language: str | None = None
    moved_from: str | None = None
    renamed_to: str | None = None
    """The file's latest path, if it has moved since."""
    output_lines: int = 0
    """The changed lines of a notebook that are not its source. They are in neither `added` nor `deleted`."""
    detectable: bool = False

    @property
    def lines(self) -> int:
        return 0 if self.left_out else self.added + self.deleted

    @property
    def current_path(self) -> str:
        return self.renamed_to or self.path


class GraphNode(NamedTuple):
    parents: tuple[str, ...]
    committed_at: datetime


class RawCommit(NamedTuple):
    """A commit as a source reports it, before any judgement."""

    sha: str
    author: Signature
    authored_at: datetime
    message: str
    changes: list[FileChange]


class Anonymous(StrEnum):
    """Who did work that is no named person's."""

    AGENT = "coding agents"
    STAND_IN = "unnamed authors"


class CommitRole(StrEnum):
    """What a commit is to its change."""

    MAIN = "main"
    PART = "part"
    FOLLOW_UP = "follow-up"
    """It only corrects its own change, before that lands."""
    REPEAT = "repeat"
    """A cherry-picked or rebased copy of one of the change's commits."""
    RELAND = "reland"


class ClosedIssue(NamedTuple):
    number: int
    title: str


@dataclass(frozen=True, slots=True)
class Change:
    """One piece of work as people think of it: a pull request, a merged branch or a lone commit."""

    sha: str
    """The hash of its main commit."""
    title: str
    label: str | None
    kind: Kind
    pull_request: int | None
    security: bool = False
    breaking: bool = False
    reverted: bool = False
    created: tuple[str, ...] = ()
    """The folders that it started. The repository itself is the empty path."""


@dataclass(frozen=True, slots=True)
class Commit:
    """A stored commit. `author` and `co_authors` are alias ids."""

    sha: str
    repository: str
    url: str | None
    author: int
    co_authors: tuple[int, ...]
    landed_at: datetime
    subject: str
    body: str
    kind: Kind
    kind_reason: str
    changes: tuple[FileChange, ...]
    # The merged pull request that brought it, where GitHub has told us.
    pull_request: int | None = None
    pull_title: str | None = None
    ai_marked: bool | None = None
    """Set when someone has corrected what the message declares."""
    by_agent: bool = False
    """Whether a coding agent signed it, and `author` is the person whom it names as co-author."""
    role: CommitRole | None = None
    """None until a sync has worked out the repository's changes."""
    change: Change | None = None
    """Also None where the change's main commit is a hidden person's."""
    reverted: bool = False
    release: str | None = None
    corrected: bool = False
    """Whether a user chose its kind."""
    pull_body: str = ""
    """The start of its pull request's description, from GitHub or else from the merge."""
    issues: tuple[ClosedIssue, ...] = ()
    """Those of its repository that its pull request closed."""
    imported: bool = False
    """Whether it came with another repository's history. The numbers in its message are then that repository's."""
    titled_by: str | None = None
    """The hash of the merge that gave its change a title."""
    release_last_landed_at: datetime | None = None
    """When the last commit of its release landed."""
    authored_at: datetime | None = None

    def __hash__(self) -> int:
        return hash(self.sha)

    @property
    def change_sha(self) -> str:
        """The hash that names its change. One without a known change stands for itself."""
        return self.change.sha if self.change else self.sha

    @property
    def repository_url(self) -> str | None:
        return self.url and self.url.rpartition("/commit/")[0]

    @property
    def lines(self) -> int:
        return sum([change.added + change.deleted for change in self.changes if not change.left_out])


@dataclass(frozen=True, slots=True)
class MergedPull:
    """A merged pull request. `author` is an alias id, or None for a deleted account."""

    repository: str
    number: int
    url: str | None
    author: int | None
    title: str
    merged_at: datetime
    merge_commit: str | None
    opened_at: datetime | None = None


class ReviewState(StrEnum):
    """Where an open pull request stands."""

    DRAFT = "draft"
    WAITING = "waiting for review"
    IN_REVIEW = "in review"
    CHANGES_REQUESTED = "changes requested"
    APPROVED = "approved"
    UNKNOWN = "open"


@dataclass(frozen=True, slots=True)
class OpenPull:
    """An open pull request. It counts in no total. `author` is an alias id."""

    repository: str
    number: int
    url: str | None
    author: int
    title: str
    opened_at: datetime
    updated_at: datetime
    state: ReviewState


@dataclass(frozen=True, slots=True)
class ReviewGiven:
    """One person's review of one pull request, dated by their first look. `reviewer` is an alias id."""

    reviewer: int
    submitted_at: datetime
    pull: MergedPull


@dataclass(frozen=True, slots=True)
class Alias:
    """One signature, with how much it was used. A lower id was seen earlier."""

    id: int
    name: str
    email: str
    commits: int = 0
    co_authored: int = 0
    last_used: datetime | None = None
    repositories: frozenset[int] = frozenset()
    # The GitHub account behind the address, where the API has told us.
    account_id: int | None = None
    login: str | None = None


@dataclass(frozen=True, slots=True)
class KnownAccount:
    """A GitHub account as we last saw it. It has no login once another account has been seen with that one."""

    id: int
    login: str | None
    name: str | None
    company: str | None
    avatar_url: str | None
    bot: bool
    checked_at: datetime


class JoinReason(StrEnum):
    MAILMAP = "mailmap"
    ACCOUNT = "account"
    ADDRESS = "address"
    NAME = "name"
    ADMIN = "admin"


class Membership(NamedTuple):
    """Whose an alias is. A person's id is that of their oldest alias, which alone has no reason."""

    person_id: int
    reason: JoinReason | None


@dataclass(frozen=True, slots=True)
class Person:
    id: int
    name: str
    login: str | None
    account_id: int | None
    bot: bool
    aliases: tuple[Alias, ...]
    account: KnownAccount | None = None
    was_looked_up: bool = False
    hidden: bool = False
    anonymous: Anonymous | None = None
    """Set for a bot whose commits are real work, and count for the repository."""

    @property
    def company(self) -> str | None:
        return self.account.company if self.account else None

    @property
    def listed(self) -> bool:
        """Whether the person may be named, and their commits counted in a total."""
        return not (self.bot or self.hidden)

    @property
    def alias_ids(self) -> frozenset[int]:
        return frozenset(alias.id for alias in self.aliases)

    @property
    def commits(self) -> int:
        """The number of commits, for ordering only: one that two repositories hold is in here twice."""
        return sum(alias.commits for alias in self.aliases)


class FetchMode(StrEnum):
    """How much of a repository is read."""

    GIT = "git"
    API = "api"  # too large to clone: only the commits of those who were looked up
    REVIEWS = "reviews"  # they only reviewed there: no commits


@dataclass(frozen=True, slots=True)
class Repository:
    id: int
    name: str
    source: str
    web_url: str | None
    public: bool
    branch: str | None
    head: str | None
    commits: int
    fetched_at: datetime | None
    error: str | None
    requests: int = 0
    requests_served: int = 0
    tracked: bool = True
    """False for one that a lookup found."""
    fetch_mode: str = FetchMode.GIT
    github_id: int | None = None
    github_node: str | None = None
    github_checked_at: datetime | None = None
    github_error: str | None = None
    upstream: str | None = None
    archived: bool = False
    gone: bool = False
    pulls_read: bool = False
    followed_branch: str | None = None
    """None for the default branch."""
    busier_branch: str | None = None
    """A branch where most recent work is, with commits that the followed one lacks."""
    busier_commits: int | None = None
    github_pushed_at: str | None = None
    """GitHub's time of the latest push, as it was when the last sync began."""
    serial: int = 0
    """It rises with each write that can change one of its figures."""
    description: str | None = None

    @property
    def awaits_sync(self) -> bool:
        return self.awaits_first_sync or self.requests > self.requests_served

    @property
    def awaits_first_sync(self) -> bool:
        return self.tracked and self.fetched_at is None and self.error is None


@dataclass(frozen=True, slots=True)
class TrackedPattern:
    """An organisation's repositories, or those of them whose names match."""

    id: int
    glob: str
    """`acme/*`, `acme/api-*`; in lower case."""
    attempted_at: datetime | None
    error: str | None

    def matches(self, repository_name: str) -> bool:
        return fnmatchcase(repository_name.lower(), self.glob)


@dataclass(frozen=True, slots=True)
class Lookup:
    """The state of fetching one login's public work."""

    id: int
    login: str
    full: bool
    """False when all that is asked is whose the login is now."""
    account_id: int | None
    pending: bool
    not_before: datetime | None
    repositories_read: int
    repositories_found: int | None
    attempted_at: datetime | None
    finished_at: datetime | None
    error: str | None
    hidden: bool
    incomplete: bool
    had_token: bool
    searched_at: datetime | None = None
    """When the latest search that found all of their repositories began."""

    @property
    def saw_activity(self) -> bool:
        """Whether their pull requests and reviews are known, so that finding none means that there are none."""
        return self.finished_at is not None and not self.hidden


class Finding(NamedTuple):
    """A repository in which a lookup found someone's commits, and how far it has been read."""

    repository_id: int
    commits: int
    """About how many are theirs."""
    size_kb: int | None
    head: str | None
    pushed_at: str | None
    read_version: str | None
    """Its `version` when it was last read to the end."""
    cursor: str | None
    """Where a read through the API stopped."""

    @property
    def version(self) -> str:
        """What a push changes. Empty where GitHub did not say."""
        return self.head or self.pushed_at or ""


class Folder(NamedTuple):
    """A part of a repository that a digest, a card or a question is limited to."""

    repository_id: int
    path: str

    def holds(self, *paths: str) -> bool:
        return any(path.startswith(f"{self.path}/") for path in paths)


class Verdict(StrEnum):
    """How an answer was received."""

    HELPFUL = "helpful"
    WRONG = "wrong"
    NOT_UNDERSTOOD = "not_understood"
