"""Reads the beginning of one commit's diff."""

from asyncio import IncompleteReadError
from collections.abc import Sequence

from bot.records import Change
from bot.sources.git.parsing import decode
from bot.sources.git.process import Git, GitFailed

_OPTIONS = ("--patch", "--root", "--no-commit-id", "--find-renames")


async def read_diff(git: Git, sha: str, changes: Sequence[Change], most_bytes: int) -> str:
    """Git is stopped at the limit, so a huge diff is never held in memory."""
    paths = [path for change in changes for path in (change.path, change.moved_from) if path]
    async with git.running("--literal-pathspecs", "diff-tree", *_OPTIONS, sha, "--", *paths) as process:
        assert process.stdout and process.stderr
        try:
            return decode((await process.stdout.readexactly(most_bytes)).rpartition(b"\n")[0])
        except IncompleteReadError as short:
            if await process.wait():
                raise GitFailed(decode(await process.stderr.read())) from None
            return decode(short.partial)
