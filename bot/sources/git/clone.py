"""A repository on this machine, and the commit at the tip of its default branch."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from bot.analysis.landing import INTEGRATION_BRANCHES
from bot.analysis.releases import is_version_tag
from bot.errors import CommitcardError
from bot.sources.git.process import BARE, Git, GitFailed, user_environment

_USUAL_BRANCHES = ("main", "master", "trunk", "develop")


class BadSource(CommitcardError):
    pass


class ShallowRepository(BadSource):
    def __init__(self, where: object) -> None:
        super().__init__(
            f"{where} is a shallow clone, whose oldest commit would get credit for every file; "
            "run `git fetch --unshallow` there and sync again."
        )


class NoSuchBranch(BadSource):
    def __init__(self, branch: str) -> None:
        super().__init__(f"That repository has no branch “{branch}”; name another, or HEAD for the default one.")


@dataclass(frozen=True, slots=True)
class Tip:
    """The followed branch and its latest commit. Both are None in an empty repository."""

    branch: str | None = None
    head: str | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    """The objects that its version tags name."""
    other_branches: Mapping[str, str] = field(default_factory=dict)
    """The heads of those where a team's work may be going instead."""

    @classmethod
    def among(cls, branch: str, head: str, tags: Mapping[str, str], branches: Mapping[str, str]) -> Self:
        versions = {name: sha for name, sha in tags.items() if is_version_tag(name)}
        others = {name: branches[name] for name in INTEGRATION_BRANCHES if name in branches and name != branch}
        return cls(branch, head, versions, others)

    @property
    def refs_hash(self) -> str:
        return hashlib.sha256(repr((sorted(self.tags.items()), self.other_branches)).encode()).hexdigest()[:16]


def refs_under(prefix: str, refs: Mapping[str, str]) -> dict[str, str]:
    return {name.removeprefix(prefix): sha for name, sha in refs.items() if name.startswith(prefix)}


@dataclass(frozen=True, slots=True)
class Clone:
    objects: Path
    tip: Tip


async def open_local(path: Path, branch: str | None = None) -> Clone:
    """Open a bare repository or a checkout. Nothing in it is ever written."""
    git = _git_at(path)
    try:
        answer = await git.text("rev-parse", "--is-shallow-repository", "--git-path", "objects")
    except GitFailed as failure:
        if "dubious ownership" in failure.stderr:
            raise BadSource(f"{path} belongs to another user; add it to git's `safe.directory` setting.") from None
        raise BadSource(f"{path} is not a git repository; give the top folder of a clone.") from None
    shallow, objects = answer.split("\n", 1)
    if shallow == "true":
        raise ShallowRepository(path)
    return Clone(path / objects, await _tip(git, branch))


async def origin_of(path: Path) -> str | None:
    return await _git_at(path).try_run("config", "--get", "remote.origin.url")


def _git_at(path: Path) -> Git:
    # The ceiling stops a plain folder from passing for the repository that it lies in.
    environment = user_environment() | {"GIT_CEILING_DIRECTORIES": str(path.parent)}
    is_bare = (path / "HEAD").is_file() and not (path / ".git").exists()
    return Git(path, environment | BARE if is_bare else environment)


async def _is_bare(git: Git) -> bool:
    """Whether a repository has no work tree. With `GIT_DIR` set, git takes one with no configuration for a checkout."""
    is_declared = await git.text("rev-parse", "--is-bare-repository") == "true"
    return is_declared or await git.try_run("config", "--local", "core.bare") is None


async def _tip(git: Git, followed: str | None) -> Tip:
    fields = "--format=%(HEAD)%00%(refname)%00%(objectname)%00%(symref)"
    listing = await git.text("for-each-ref", fields, "refs/heads", "refs/remotes/origin", "refs/tags")
    rows = [line.split("\0") for line in listing.split("\n") if line]
    refs = {ref: sha for _, ref, sha, _ in rows}
    local, fetched, tags = (refs_under(f"refs/{kind}/", refs) for kind in ("heads", "remotes/origin", "tags"))
    current = next((ref.removeprefix("refs/heads/") for mark, ref, _, _ in rows if mark == "*"), None)
    declared = next((target.removeprefix("refs/remotes/origin/") for *_, target in rows if target), None)
    # A bare repository's HEAD is its default branch; a checkout's is only what someone is working on.
    trust_current = current in _USUAL_BRANCHES or await _is_bare(git)
    for branch in (
        (followed,) if followed else (declared, current if trust_current else None, *_USUAL_BRANCHES, current)
    ):
        if branch and (head := await _newer(git, local.get(branch), fetched.get(branch))):
            return Tip.among(branch, head, tags, local | fetched)
    if followed:
        raise NoSuchBranch(followed)
    if detached := await git.try_run("rev-parse", "--verify", "--quiet", "HEAD"):
        return Tip.among("HEAD", detached, tags, local | fetched)
    if local or fetched:
        raise BadSource("That repository's HEAD names no branch; set it with `git symbolic-ref HEAD refs/heads/NAME`.")
    return Tip()


async def _newer(git: Git, local: str | None, fetched: str | None) -> str | None:
    if local and fetched and local != fetched:
        is_behind = await git.try_run("merge-base", "--is-ancestor", local, fetched) is not None
        return fetched if is_behind else local
    return local or fetched
