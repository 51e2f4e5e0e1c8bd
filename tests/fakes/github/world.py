"""Who and what exists on the fake GitHub, and the ways in which a test changes that."""

import itertools
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from tests.fakes.github import disk


def moment(value):
    return datetime.fromisoformat(value) if isinstance(value, str) else value


def stamp(value):
    return value and f"{value.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"


class FakeClock:
    """Stands still until someone sleeps, which takes no time."""

    def __init__(self):
        self._now = datetime.now(UTC).replace(microsecond=0)
        self.sleeps = []

    def now(self):
        return self._now

    def advance(self, seconds):
        self._now += timedelta(seconds=seconds)

    async def sleep(self, seconds):
        self.sleeps.append(seconds)
        self.advance(seconds)


@dataclass(eq=False)
class Entity:
    id: int

    @property
    def node_id(self):
        return f"{type(self).__name__}_{self.id}"


@dataclass(eq=False)
class User(Entity):
    login: str
    kind: str = "User"
    name: str | None = None
    emails: tuple[str, ...] = ()
    company: str | None = None
    hidden: bool = False
    deleted: bool = False
    refuses_tokens: bool = False
    """As an organisation with an IP allow list does. Anonymous reads of what is public still work."""


@dataclass(eq=False)
class Review(Entity):
    author: User | None
    state: str
    submitted_at: datetime | None


@dataclass(eq=False)
class Repository(Entity):
    owner: User
    short_name: str
    path: Path
    private: bool
    parent: "Repository | None"
    size_kb: int
    on_calendars: bool
    archived: bool = False
    description: str | None = None
    pulls: list["Pull"] = field(default_factory=list)

    @property
    def name(self):
        return f"{self.owner.login}/{self.short_name}"

    @property
    def branch(self):
        return disk.default_branch(self.path)

    @property
    def head(self):
        return disk.head(self.path)

    @property
    def pushed_at(self):
        times = [ref.stat().st_mtime for ref in (self.path / "refs").rglob("*") if ref.is_file()]
        return datetime.fromtimestamp(max(times), UTC) if times else None

    def commits(self, tip=None):
        return list(disk.log(self.path, tip or self.head).values())

    def commit(self, sha):
        return disk.log(self.path, self.head).get(sha) or disk.log(self.path, sha).get(sha)


@dataclass(eq=False)
class Pull(Entity):
    repository: Repository
    number: int
    title: str
    body: str
    author: User | None
    labels: list[str]
    state: str
    created_at: datetime
    merged_at: datetime | None
    updated_at: datetime
    merge_commit: str | None
    reviews: list[Review] = field(default_factory=list)
    draft: bool = False
    issues: list[tuple[Repository, int, str]] = field(default_factory=list)
    closed_at: datetime | None = None


class World:
    def __init__(self):
        self.clock = FakeClock()
        self.users, self.repositories = [], []
        self.teams = {}  # logins, by `organisation/team`
        self._ids = itertools.count(1001)
        self._former_names = {}

    def add_user(self, login, *, name=None, emails=(), company=None, hidden=False):
        """A login that ends in `[bot]` makes a bot."""
        assert self.user(login) is None, f"{login} is taken"
        kind = "Bot" if login.endswith("[bot]") else "User"
        self.users.append(User(next(self._ids), login, kind, name, tuple(map(str.lower, emails)), company, hidden))
        return self.users[-1]

    def add_organization(self, login, *, name=None):
        organization = self.add_user(login, name=name)
        organization.kind = "Organization"
        return organization

    def add_repository(self, name, path, *, private=False, fork_of=None, size_kb=100, on_calendars=True):
        """An unknown owner becomes an organisation.

        Without `on_calendars`, its authors have no tie to it, as with an uploaded copy, so only search finds them.
        """
        login, short_name = name.split("/")
        owner = self.user(login) or self.add_organization(login)
        parent = self._existing(fork_of) if fork_of else None
        place = disk.git_directory(path)
        repository = Repository(next(self._ids), owner, short_name, place, private, parent, size_kb, on_calendars)
        self.repositories.append(repository)
        return repository

    def add_pull_request(
        self,
        repository,
        title,
        *,
        author,
        number=None,
        body="",
        labels=(),
        reviews=(),
        state="MERGED",
        merged_at="2026-03-10T12:00Z",
        updated_at=None,
        merge_commit=None,
        opened_at=None,
        draft=False,
    ):
        """`author` is a login, or None for a deleted account. A review is a login or `(login, state[, time])`."""
        home, when = self._existing(repository), moment(merged_at)
        pull = Pull(
            next(self._ids),
            home,
            number or max((pull.number for pull in home.pulls), default=0) + 1,
            title,
            body,
            self._person(author),
            list(labels),
            state,
            created_at=moment(opened_at) or when - timedelta(days=1),
            merged_at=when if state == "MERGED" else None,
            updated_at=moment(updated_at) or when,
            merge_commit=merge_commit,
            draft=draft,
            closed_at=None if state == "OPEN" else when,
        )
        home.pulls.append(pull)
        for review in reviews:
            self.add_review(pull, *(review if isinstance(review, tuple) else [review]))
        return pull

    def add_review(self, pull, reviewer, state="APPROVED", at=None):
        when = moment(at) or pull.created_at + timedelta(hours=23)
        pull.reviews.append(
            Review(next(self._ids), self._person(reviewer), state, None if state == "PENDING" else when)
        )
        pull.updated_at = max(pull.updated_at, when)
        return pull.reviews[-1]

    def close(self, pull, at, *, merged):
        pull.state, pull.closed_at = "MERGED" if merged else "CLOSED", moment(at)
        pull.updated_at, pull.merged_at = moment(at), moment(at) if merged else None

    def rename_repository(self, name, new_name):
        """Also transfers. The old name redirects until it is used again."""
        repository = self._former_names[name.lower()] = self._existing(name)
        login, repository.short_name = new_name.split("/")
        repository.owner = self.user(login) or self.add_organization(login)

    def archive_repository(self, name):
        self._existing(name).archived = True

    def make_private(self, name, private=True):
        self._existing(name).private = private

    def delete_repository(self, name):
        self.repositories.remove(self._existing(name))

    def rename_user(self, login, new_login):
        """Frees the old login for `add_user`."""
        user = self._person(login)
        self._former_names |= {owned.name.lower(): owned for owned in self.repositories if owned.owner is user}
        user.login = new_login

    def delete_user(self, login):
        user = self._person(login)
        user.deleted = True
        self.users.remove(user)
        self.repositories = [repository for repository in self.repositories if repository.owner is not user]

    def user(self, login):
        return next((user for user in self.users if user.login.lower() == login.lower()), None)

    def user_with_address(self, email):
        if noreply := re.fullmatch(r"(?:(\d+)\+)?(.+)@users\.noreply\.github\.com", email.lower()):
            number, login = noreply.groups()
            return next((user for user in self.users if user.id == int(number)), None) if number else self.user(login)
        return next((user for user in self.users if email.lower() in user.emails), None)

    def repository(self, name):
        """By its present name, else by a former one."""
        present = (repository for repository in self.repositories if repository.name.lower() == name.lower())
        found = next(present, self._former_names.get(name.lower()))
        return found if found in self.repositories else None

    def commits_by(self, user, repository, tip=None):
        return [commit for commit in repository.commits(tip) if self.user_with_address(commit.email) is user]

    def _existing(self, name):
        repository = self.repository(name)
        assert repository, f"there is no repository {name}"
        return repository

    def _person(self, login):
        if login is None:
            return None
        user = self.user(login)
        assert user, f"there is no user {login}"
        return user
