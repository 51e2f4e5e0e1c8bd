"""Real git repositories, written a commit at a time."""

import os
import subprocess
from datetime import datetime
from pathlib import Path

ADA = "Ada Lindqvist <ada@acme.test>"
BORIS = "Boris Okafor <boris@acme.test>"


def code(count, word="value"):
    """A source file of so many lines."""
    return "".join(f"{word}_{number} = {number}\n" for number in range(count))


def git(folder, *arguments, stdin=None):
    isolated = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    isolated |= {"GIT_DIR": "."} if Path(folder, "HEAD").is_file() else {}
    command = ["git", "-C", folder, *arguments]
    return subprocess.run(command, input=stdin, env=isolated, capture_output=True, check=True).stdout.decode().strip()


class Submodule(str):
    """File content that stands for a submodule at this hash."""


class History:
    """A bare repository."""

    def __init__(self, path, branch="main"):
        self.path, self.branch = Path(path), branch
        self._tips = {}
        self._count = 0
        # What `git init --bare` makes, without starting a process for each of a thousand repositories.
        for folder in ("objects/info", "objects/pack", "refs/heads", "refs/tags"):
            (self.path / folder).mkdir(parents=True)
        (self.path / "HEAD").write_text(f"ref: refs/heads/{branch}\n")
        (self.path / "config").write_text("[core]\n\trepositoryformatversion = 0\n\tbare = true\n")

    @property
    def url(self):
        return self.path.as_uri()

    def commit(self, message, files=None, **options):
        """Adds a commit and returns its hash. `files` maps a path to its content, or to None to delete it."""
        return self.commits([{"message": message, "files": files, **options}])[0]

    def commits(self, descriptions):
        """Adds many commits at once, each described by `commit`'s arguments."""
        tips = dict(self._tips)
        stream = b"".join(self._describe(tips, **description) for description in descriptions)
        shas = git(self.path, "fast-import", "--quiet", "--force", stdin=stream).split()
        for description, sha in zip(descriptions, shas, strict=True):
            self._tips[description.get("on") or self.branch] = sha
        return shas

    def _describe(
        self, tips, message, files=None, by=ADA, at="2026-03-10T12:00Z", on=None, after=None, merge=None, authored=None
    ):
        self._count += 1
        branch, mark = on or self.branch, f":{self._count}"
        parent = after or tips.get(branch)
        tips[branch] = mark
        if files is None:
            files = {f"src/part{self._count}.py": code(2, f"{self.path.name}{self._count}")}
        author, committer = (
            b"%s %d +0000" % (_encode(by), datetime.fromisoformat(when).timestamp()) for when in (authored or at, at)
        )
        lines = [f"commit refs/heads/{branch}", f"mark {mark}", b"author " + author, b"committer " + committer]
        lines.append(_data(message))
        lines += [f"from {parent}"] if parent else []
        lines += [f"merge {merge}"] if merge else []
        lines += [_file(path, content) for path, content in files.items()]
        return b"\n".join(map(_encode, [*lines, "", f"get-mark {mark}", ""]))


def _encode(text):
    return text if isinstance(text, bytes) else text.encode()


def _data(content):
    return b"data %d\n%s" % (len(_encode(content)), _encode(content))


def _file(path, content):
    quoted = b'"%s"' % b"".join(b"\\%03o" % byte for byte in _encode(path))
    if content is None:
        return b"D " + quoted
    if isinstance(content, Submodule):
        return b"M 160000 %s %s" % (content.encode(), quoted)
    return b"M 100644 inline %s\n%s" % (quoted, _data(content))
