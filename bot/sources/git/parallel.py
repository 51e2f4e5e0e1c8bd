"""Reads batches of commits with one long-lived git on each core, which keeps its cache of deltas warm."""

import asyncio
import secrets
from collections import deque
from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import AsyncExitStack
from itertools import islice

from bot.records import RawCommit
from bot.sources.git.parsing import LOG_OPTIONS, parse_log
from bot.sources.git.process import Git, GitFailed

_AHEAD = 4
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
DIFF_COMMAND = ("diff-tree", "--stdin", *_DIFF_OPTIONS, *LOG_OPTIONS)


def end_mark() -> bytes:
    """Git echoes a line that is no hash. This one is random, so that no commit message can hold it."""
    return f"end-{secrets.token_hex(16)}\n".encode()


class _Differ:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin and process.stdout and process.stderr
        self._stdin, self._stdout, self._stderr = process.stdin, process.stdout, process.stderr
        self._end = end_mark()
        self._complaints = b""

    async def read(self, shas: Sequence[str]) -> bytes:
        self._stdin.write("\n".join([*shas, ""]).encode() + self._end)
        output = bytearray()
        while not output.endswith(self._end):
            if not (piece := await self._stdout.read(1 << 20)):
                self._complaints += await self._stderr.read()
                raise GitFailed(self._complaints.decode(errors="replace"))
            output += piece
        return bytes(output[: -len(self._end)])


async def read_in_parallel(
    git: Git, batches: Sequence[Sequence[str]], cores: int, diffed: Mapping[str, bytes]
) -> AsyncGenerator[list[RawCommit]]:
    """Whichever git is idle takes the next batch. Only a few batches are read ahead of the caller.

    `diffed` is git's output for commits that need not be read again.
    """
    idle: asyncio.Queue[_Differ] = asyncio.Queue()
    ahead: deque[asyncio.Task[bytes]] = deque()

    async def read(shas: Sequence[str]) -> bytes:
        ready = b"".join(diffed[sha] for sha in shas if sha in diffed)
        differ = await idle.get()
        try:
            return ready + await differ.read([sha for sha in shas if sha not in diffed])
        finally:
            idle.put_nowait(differ)

    async with AsyncExitStack() as processes:
        for _ in batches[:cores]:
            idle.put_nowait(_Differ(await processes.enter_async_context(git.running(*DIFF_COMMAND))))
        waiting = iter(batches)
        try:
            for batch in batches:
                ahead += (asyncio.create_task(read(shas)) for shas in islice(waiting, cores * _AHEAD - len(ahead)))
                yield await asyncio.to_thread(_in_order, batch, await ahead.popleft())
        finally:
            for task in ahead:
                task.cancel()
            await asyncio.gather(*ahead, return_exceptions=True)


def _in_order(shas: Sequence[str], output: bytes) -> list[RawCommit]:
    commits = {commit.sha: commit for commit in parse_log(output)}
    return [commits[sha] for sha in shas]
