"""Read a clone's commits, tree and diffs."""

import asyncio
import os
import re
import secrets
import sys
from asyncio import IncompleteReadError
from collections import deque
from collections.abc import AsyncGenerator, AsyncIterator, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.records import FileChange, GraphNode, RawCommit
from bot.sources.git.clone import BadSource
from bot.sources.git.mirror import hash_name
from bot.sources.git.parsing import GRAPH_OPTIONS, LOG_OPTIONS, decode, decode_path, parse_graph, parse_log
from bot.sources.git.process import BARE, Git, GitFailed, isolated_environment

_TAG_HEADER = re.compile(rb"^(\w+) tag \d+\nobject .*\ntype .*\ntag .*\ntagger .*> (\d{1,12}) ", re.MULTILINE)
_BATCHES_AHEAD = 4
# Spelt out, so that a new version of git with other defaults gives the same figures.
_DIFF_OPTIONS = (
    "-r",
    "--root",
    "--always",
    "--find-renames=50%",
    "-l5000",
    "--diff-algorithm=myers",
    "--encoding=UTF-8",
)
_DIFF_COMMAND = ("diff-tree", "--stdin", *_DIFF_OPTIONS, *LOG_OPTIONS)

_CORES = min(os.cpu_count() or 1, 8)
_BATCH_SIZES = range(50, 401)
_ATTRIBUTES = tuple(f"linguist-{name}" for name in ("generated", "vendored", "language", "detectable", "documentation"))
_OBJECT_HEADER = re.compile(rb"[0-9a-f]+ \w+ (\d+)\n")
_PIECE = 1 << 20
_TOLERATED_MISSING_SHARE = 0.01

_PATCH_OPTIONS = ("--patch", "--root", "--no-commit-id", "--find-renames")


class _Differ:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout and process.stderr
        self._stdin, self._stdout, self._stderr = process.stdin, process.stdout, process.stderr
        # Git echoes a line that is no hash. This one is random, so that no commit message can hold it.
        self._end = f"end-{secrets.token_hex(16)}\n".encode()
        self._complaints = b""

    async def read(self, shas: Sequence[str]) -> bytes:
        self._stdin.write("\n".join([*shas, ""]).encode() + self._end)
        output = bytearray()
        while not output.endswith(self._end):
            if not (piece := await self._stdout.read(_PIECE)):
                self._complaints += await self._stderr.read()
                raise GitFailed(self._complaints.decode(errors="replace"))
            output += piece
        return bytes(output[: -len(self._end)])


async def _read_in_parallel(git: Git, batches: Sequence[Sequence[str]], cores: int) -> AsyncGenerator[list[RawCommit]]:
    """Read batches with one long-lived git on each core, which keeps its cache of deltas warm.

    Whichever git is idle takes the next batch. Only a few batches are read ahead of the caller.
    """
    idle: asyncio.Queue[_Differ] = asyncio.Queue()
    ahead: deque[asyncio.Task[bytes]] = deque()

    async def read(shas: Sequence[str]) -> bytes:
        differ = await idle.get()
        try:
            return await differ.read(shas)
        finally:
            idle.put_nowait(differ)

    async with AsyncExitStack() as processes:
        for _ in batches[:cores]:
            idle.put_nowait(_Differ(await processes.enter_async_context(git.running(*_DIFF_COMMAND))))
        waiting = iter(batches)
        try:
            for _ in batches:
                ahead += (
                    asyncio.create_task(read(shas)) for shas in islice(waiting, cores * _BATCHES_AHEAD - len(ahead))
                )
                yield await asyncio.to_thread(list, parse_log(await ahead.popleft()))
        finally:
            for task in ahead:
                task.cancel()
            await asyncio.gather(*ahead, return_exceptions=True)


class MissingFiles(BadSource):
    def __init__(self) -> None:
        super().__init__("That is a partial clone, without the files to count; clone it again without --filter.")


class GitReader:
    """Reads history in an empty repository that borrows the clone's objects.

    The clone's configuration, attributes, grafts and replaced objects therefore change nothing.
    """

    def __init__(self, git: Git, head: str) -> None:
        self._git = git
        self._head = head
        self.missing_files = 0

    async def graph(self, other_tips: Iterable[str] = ()) -> dict[str, GraphNode]:
        """Return the commits that the head or any of the other tips reaches."""
        output = await self._git.run("rev-list", *GRAPH_OPTIONS, self._head, "--stdin", stdin=_lines(other_tips))
        return await asyncio.to_thread(parse_graph, output)

    async def peel(self, refs: Mapping[str, str]) -> dict[str, str]:
        """Return the commit behind each ref's object. One that leads to no commit is left out."""
        asked = _lines(f"{sha}^{{commit}}" for sha in refs.values())
        answers = await self._git.text("cat-file", "--batch-check=%(objectname)", stdin=asked) if refs else ""
        return {name: sha for name, sha in zip(refs, answers.splitlines(), strict=True) if sha.isalnum()}

    async def tag_times(self, tags: Mapping[str, str]) -> dict[str, int]:
        """Return the second at which each annotated tag was made."""
        objects = await self._git.run("cat-file", "--batch", stdin=_lines(tags.values())) if tags else b""
        seconds = {sha.decode(): int(second) for sha, second in _TAG_HEADER.findall(objects)}
        return {name: seconds[sha] for name, sha in tags.items() if sha in seconds}

    async def merge_messages(self) -> dict[str, str]:
        output = await self._git.run("log", "--merges", "-z", "--encoding=UTF-8", "--format=%H%x00%B", self._head)
        fields = map(decode, output.split(b"\0")[:-1])
        return dict(zip(fields, fields, strict=True))

    async def paths_changed_since(self, sha: str) -> list[str] | None:
        """List the paths that differ between a commit and the head, or return None if that commit is gone."""
        try:
            listing = await self._git.run("diff-tree", "-r", "-z", "--name-only", sha, self._head)
        except GitFailed:
            return None
        return [decode_path(path) for path in listing.split(b"\0")[:-1]]

    async def blobs(self, versions: Sequence[tuple[str, str]], most: int = sys.maxsize) -> AsyncGenerator[bytes]:
        """Stream the first bytes of each file, given as a revision and a path. One that is not there is empty."""
        if not versions:
            return
        async with self._git.running("cat-file", "--batch", "--buffer") as process:
            assert process.stdin and process.stdout and process.stderr
            # Git reads a name from each line, so it cannot be asked for a path with a line break.
            process.stdin.write(_lines(f"{revision}:{path}".replace("\n", " ") for revision, path in versions))
            process.stdin.close()
            try:
                for _ in versions:
                    header = _OBJECT_HEADER.fullmatch(await process.stdout.readuntil())
                    yield await _read_start(process.stdout, int(header[1]), most) if header else b""
            except IncompleteReadError:
                raise GitFailed(decode(await process.stderr.read())) from None
            await process.wait()

    async def commits(self, shas: Sequence[str]) -> AsyncGenerator[list[RawCommit]]:
        """Stream batches in the order given. Newest first is fastest, as that is how git packs its deltas."""
        size = min(max(len(shas) // (_CORES * 10), _BATCH_SIZES[0]), _BATCH_SIZES[-1])
        unread = deque(shas[start : start + size] for start in range(0, len(shas), size))
        while unread:
            try:
                async with aclosing(_read_in_parallel(self._git, list(unread), _CORES)) as batches:
                    async for batch in batches:
                        unread.popleft()
                        yield batch
            except GitFailed:
                if self.missing_files or not await self._stand_in_for_missing_files():
                    raise

    async def diff(self, changes: Sequence[FileChange], max_bytes: int) -> str:
        """Return the start of the head's diff of these files. Git is stopped at the limit, to bound memory."""
        paths = [path for change in changes for path in (change.path, change.moved_from) if path]
        command = ("--literal-pathspecs", "diff-tree", *_PATCH_OPTIONS, self._head, "--", *paths)
        async with self._git.running(*command) as process:
            assert process.stdout and process.stderr
            try:
                return decode((await process.stdout.readexactly(max_bytes)).rpartition(b"\n")[0])
            except IncompleteReadError as short:
                if await process.wait():
                    raise GitFailed(decode(await process.stderr.read())) from None
                return decode(short.partial)

    async def paths(self) -> list[str]:
        listing = await self._git.run("ls-tree", "-r", "-z", "--name-only", self._head)
        return [decode_path(path) for path in listing.split(b"\0")[:-1]]

    async def file(self, path: str) -> str:
        """Return the text of a file at the head; empty for a submodule or a folder."""
        try:
            return decode(await self._git.run("cat-file", "blob", f"{self._head}:{path}")).replace("\0", "")
        except GitFailed:
            return ""

    async def attributes(self, paths: Iterable[str]) -> dict[str, dict[str, str]]:
        """Return the `linguist-*` attributes that the head's `.gitattributes` files give to each path."""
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
        """Replace the large files that a `--filter=blob:limit` clone lacks with a binary stand-in, and count them."""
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


def _lines(texts: Iterable[str]) -> bytes:
    return "".join(f"{text}\n" for text in texts).encode()


async def _read_start(stream: asyncio.StreamReader, size: int, most: int) -> bytes:
    """Read the start of an object, and pass over the rest and the line feed after it."""
    start = await stream.readexactly(min(size, most))
    for unread in range(size - len(start) + 1, 0, -_PIECE):
        await stream.readexactly(min(unread, _PIECE))
    return start


@asynccontextmanager
async def open_reader(objects: Path, head: str) -> AsyncIterator[GitReader]:
    with TemporaryDirectory(prefix="commitcard-") as folder:
        yield GitReader(await _borrow_objects(Path(folder), objects, head), head)


async def _borrow_objects(folder: Path, objects: Path, head: str) -> Git:
    git = Git(folder, isolated_environment() | BARE, low_priority=True)
    await git.run("init", "--quiet", "--bare", "--template=", f"--object-format={hash_name(head)}")
    await asyncio.to_thread((folder / "objects/info/alternates").write_bytes, os.fsencode(objects) + b"\n")
    return git
