"""Reads a clone's history and tree."""

import asyncio
import os
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Mapping, Sequence
from contextlib import aclosing, asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.records import Change, GraphNode, RawCommit
from bot.sources.git.clone import BadSource
from bot.sources.git.diffs import read_diff
from bot.sources.git.mirror import hash_name
from bot.sources.git.parallel import read_in_parallel
from bot.sources.git.parsing import GRAPH_OPTIONS, decode, decode_path, parse_graph
from bot.sources.git.process import Git, GitFailed, isolated_environment

_CORES = min(os.cpu_count() or 1, 8)
_BATCH_SIZES = range(50, 401)
_ATTRIBUTES = ("linguist-generated", "linguist-vendored", "linguist-language")
_TOLERATED_MISSING_SHARE = 0.01


class MissingFiles(BadSource):
    def __init__(self) -> None:
        super().__init__("That is a partial clone, without the files to count; clone it again without --filter.")


class Reader:
    """Works in an empty repository that borrows the clone's objects.

    The clone's configuration, attributes, grafts and replaced objects therefore change nothing.
    """

    def __init__(self, git: Git, head: str) -> None:
        self._git = git
        self._head = head
        self.missing_files = 0

    async def graph(self, since: str | None = None) -> dict[str, GraphNode]:
        """The commits that the head reaches and `since` does not. A `since` that is gone hides nothing."""
        hidden = ("--ignore-missing", f"^{since}") if since else ()
        output = await self._git.run("rev-list", *GRAPH_OPTIONS, self._head, *hidden)
        return await asyncio.to_thread(parse_graph, output)

    async def commits(self, shas: Sequence[str], diffed: Mapping[str, bytes]) -> AsyncGenerator[list[RawCommit]]:
        """Streams batches in the order given. Newest first is fastest, as that is how git packs its deltas."""
        size = min(max(len(shas) // (_CORES * 10), _BATCH_SIZES[0]), _BATCH_SIZES[-1])
        unread = deque(shas[start : start + size] for start in range(0, len(shas), size))
        while unread:
            try:
                async with aclosing(read_in_parallel(self._git, list(unread), _CORES, diffed)) as batches:
                    async for batch in batches:
                        unread.popleft()
                        yield batch
            except GitFailed:
                if self.missing_files or not await self._stand_in_for_missing_files():
                    raise

    async def diff(self, changes: Sequence[Change], most_bytes: int) -> str:
        """What the head did to these files."""
        return await read_diff(self._git, self._head, changes, most_bytes)

    async def paths(self) -> list[str]:
        listing = await self._git.run("ls-tree", "-r", "-z", "--name-only", self._head)
        return [decode_path(path) for path in listing.split(b"\0")[:-1]]

    async def file(self, path: str) -> str:
        """The text of a file at the head; empty for a submodule or a folder."""
        try:
            return decode(await self._git.run("cat-file", "blob", f"{self._head}:{path}")).replace("\0", "")
        except GitFailed:
            return ""

    async def attributes(self, paths: Iterable[str]) -> dict[str, dict[str, str]]:
        """The `linguist-*` attributes that the head's `.gitattributes` files give to each path."""
        await self._git.run("read-tree", self._head)
        asked = "".join(f"{path}\0" for path in paths).encode()
        output = await self._git.run("check-attr", "--cached", "--stdin", "-z", *_ATTRIBUTES, stdin=asked)
        fields = iter(decode(output).split("\0")[:-1])
        found: dict[str, dict[str, str]] = {}
        for path, attribute, value in zip(fields, fields, fields, strict=True):
            if value != "unspecified":
                found.setdefault(path, {})[attribute] = value
        return found

    async def _stand_in_for_missing_files(self) -> int:
        """A clone made with `--filter=blob:limit` lacks its largest files. Those are read as binary."""
        listing = await self._git.text("rev-list", "--objects", "--no-object-names", "--missing=print", self._head)
        objects = listing.split()
        missing = [sha[1:] for sha in objects if sha.startswith("?")]
        if len(missing) > len(objects) * _TOLERATED_MISSING_SHARE:
            raise MissingFiles
        stand_in = await self._git.text("hash-object", "-w", "--stdin", stdin=b"\0")
        updates = "".join(f"update refs/replace/{sha} {stand_in}\n" for sha in missing)
        await self._git.run("update-ref", "--stdin", stdin=updates.encode())
        self.missing_files = len(missing)
        return self.missing_files


@asynccontextmanager
async def open_reader(objects: Path, head: str) -> AsyncIterator[Reader]:
    with TemporaryDirectory(prefix="commitcard-") as folder:
        yield Reader(await borrow_objects(Path(folder), objects, head), head)


async def borrow_objects(folder: Path, objects: Path, head: str) -> Git:
    git = Git(folder, isolated_environment(), yielding=True)
    await git.run("init", "--quiet", "--bare", "--template=", f"--object-format={hash_name(head)}")
    await asyncio.to_thread((folder / "objects/info/alternates").write_bytes, os.fsencode(objects) + b"\n")
    return git
