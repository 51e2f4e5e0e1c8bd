"""Reads batches of commits with one long-lived git on each core, which keeps its cache of deltas warm."""

import asyncio
import secrets
from collections import deque
from collections.abc import AsyncGenerator, Sequence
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
            if not (piece := await self._stdout.read(1 << 20)):
                self._complaints += await self._stderr.read()
                raise GitFailed(self._complaints.decode(errors="replace"))
            output += piece
        return bytes(output[: -len(self._end)])


async def read_in_parallel(git: Git, batches: Sequence[Sequence[str]], cores: int) -> AsyncGenerator[list[RawCommit]]:
    """Whichever git is idle takes the next batch. Only a few batches are read ahead of the caller."""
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
            command = git.running("diff-tree", "--stdin", *_DIFF_OPTIONS, *LOG_OPTIONS)
            idle.put_nowait(_Differ(await processes.enter_async_context(command)))
        waiting = iter(batches)
        try:
            for _ in batches:
                ahead += (asyncio.create_task(read(shas)) for shas in islice(waiting, cores * _AHEAD - len(ahead)))
                yield await asyncio.to_thread(list, parse_log(await ahead.popleft()))
        finally:
            for task in ahead:
                task.cancel()
            await asyncio.gather(*ahead, return_exceptions=True)
