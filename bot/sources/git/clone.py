"""A repository on this machine, and the commit at the tip of its default branch."""

from dataclasses import dataclass
from pathlib import Path

from bot.errors import CommitcardError
from bot.sources.git.process import Git, GitFailed, user_environment

_USUAL_BRANCHES = ("main", "master", "trunk", "develop")


class BadSource(CommitcardError):
    pass


class ShallowRepository(BadSource):
    def __init__(self, where: object) -> None:
        super().__init__(
            f"{where} is a shallow clone, whose oldest commit would get credit for every file; "
            "run `git fetch --unshallow` there and sync again."
        )


@dataclass(frozen=True, slots=True)
class Tip:
    """A branch and its latest commit. Both are None in an empty repository."""

    branch: str | None = None
    head: str | None = None


@dataclass(frozen=True, slots=True)
class Clone:
    objects: Path
    tip: Tip


async def open_local(path: Path) -> Clone:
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
    return Clone(path / objects, await _default_tip(git))


async def origin_of(path: Path) -> str | None:
    return await _git_at(path).try_run("config", "--get", "remote.origin.url")


def _git_at(path: Path) -> Git:
    # The ceiling stops a plain folder from passing for the repository that it lies in.
    return Git(path, user_environment() | {"GIT_CEILING_DIRECTORIES": str(path.parent)})


async def _default_tip(git: Git) -> Tip:
    listing = await git.text(
        "for-each-ref", "--format=%(HEAD)%00%(refname)%00%(objectname)%00%(symref)", "refs/heads", "refs/remotes/origin"
    )
    rows = [line.split("\0") for line in listing.split("\n") if line]
    heads = {ref: sha for _, ref, sha, _ in rows}
    current = next((ref.removeprefix("refs/heads/") for mark, ref, _, _ in rows if mark == "*"), None)
    declared = next((target.removeprefix("refs/remotes/origin/") for *_, target in rows if target), None)
    # A bare repository's HEAD is its default branch; a checkout's is only what someone is working on.
    trust_current = current in _USUAL_BRANCHES or await git.text("rev-parse", "--is-bare-repository") == "true"
    for branch in (declared, current if trust_current else None, *_USUAL_BRANCHES, current):
        if branch and (
            head := await _newer(git, heads.get(f"refs/heads/{branch}"), heads.get(f"refs/remotes/origin/{branch}"))
        ):
            return Tip(branch, head)
    if detached := await git.try_run("rev-parse", "--verify", "--quiet", "HEAD"):
        return Tip("HEAD", detached)
    if heads:
        raise BadSource("That repository's HEAD names no branch; set it with `git symbolic-ref HEAD refs/heads/NAME`.")
    return Tip()


async def _newer(git: Git, local: str | None, fetched: str | None) -> str | None:
    if local and fetched and local != fetched:
        is_behind = await git.try_run("merge-base", "--is-ancestor", local, fetched) is not None
        return fetched if is_behind else local
    return local or fetched
