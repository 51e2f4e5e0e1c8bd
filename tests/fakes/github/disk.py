"""What the fake knows about commits, it learns from git."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from tests.fakes.history import git

CO_AUTHOR = re.compile(r"^co-authored-by:\s*(.*?)\s*<(.+?)>\s*$", re.IGNORECASE | re.MULTILINE)
STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed", "T": "changed"}


@dataclass(frozen=True)
class Commit:
    sha: str
    parents: tuple[str, ...]
    name: str
    email: str
    authored_at: datetime
    committed_at: datetime
    message: str

    @property
    def authors(self):
        return [(self.name, self.email), *CO_AUTHOR.findall(self.message)]


def git_directory(path):
    return Path(path, ".git") if Path(path, ".git").is_dir() else Path(path)


def default_branch(path):
    return (path / "HEAD").read_text().strip().removeprefix("ref: refs/heads/")


def head(path):
    """Read from files where possible, since a listing asks for a hundred at once."""
    ref = f"refs/heads/{default_branch(path)}"
    if (path / ref).is_file():
        return (path / ref).read_text().strip()
    is_packed = (path / "packed-refs").exists()
    return (is_packed and git(path, "for-each-ref", "--format=%(objectname)", ref)) or None


@lru_cache(maxsize=2048)
def log(path, tip):
    """The commits reachable from a hash, by hash, newest first. Empty if there is no such commit."""
    if not re.fullmatch("[0-9a-f]{40}", tip or ""):
        return {}
    text = git(path, "log", "-z", "--ignore-missing", "--no-mailmap", "--format=%H%n%P%n%an%n%ae%n%at%n%ct%n%B", tip)
    commits = (_commit(*record.split("\n", 6)) for record in text.split("\0") if record)
    return {commit.sha: commit for commit in commits}


def _commit(sha, parents, name, email, authored, committed, message):
    dates = (datetime.fromtimestamp(int(seconds), UTC) for seconds in (authored, committed))
    return Commit(sha, tuple(parents.split()), name, email, *dates, message.rstrip("\n"))


@lru_cache(maxsize=16)
def files(path, commit):
    """A commit's files as REST lists them. A binary one has no patch and no lines, and no other mark."""
    sides = [commit.parents[0], commit.sha] if commit.parents else ["--root", "--no-commit-id", commit.sha]
    fields = iter(git(path, "diff-tree", "-r", "-z", "-M", "--raw", "--numstat", *sides).split("\0")[:-1])
    described, counted = [], []
    for field in fields:
        if field.startswith(":"):
            described.append(_describe(field, fields))
            continue
        added, deleted, name = field.replace("-\t-\t", "0\t0\t", 1).split("\t", 2)
        if not name:  # A rename's two names follow.
            next(fields), next(fields)
        counted.append((int(added), int(deleted)))
    return [_with_lines(*file, *lines) for file, lines in zip(described, counted, strict=True)]


def _describe(header, fields):
    old_mode, new_mode, old, new, status = header[1:].split()
    file = {"status": STATUSES[status[0]], "sha": old if status == "D" else new}
    if status.startswith("R"):
        file["previous_filename"] = next(fields)
    return file | {"filename": next(fields)}, "160000" in (old_mode, new_mode)


def _with_lines(file, submodule, added, deleted):
    # Patches have the right shape, not the real text.
    line = f"Subproject commit {file['sha']}" if submodule else "a line"
    patch = "\n".join([f"@@ -1,{deleted} +1,{added} @@", *[f"-{line}"] * deleted, *[f"+{line}"] * added])
    file |= {"additions": added, "deletions": deleted, "changes": added + deleted}
    return file | {"patch": patch} if added or deleted else file
