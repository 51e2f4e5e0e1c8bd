"""Keeps one repository from filling the disk."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from bot.sources.git.clone import BadSource

T = TypeVar("T")

_SECONDS_BETWEEN_LOOKS = 1


class TooLarge(BadSource):
    def __init__(self, limit_mb: float) -> None:
        super().__init__(f"That repository is over {limit_mb:,g} MB; raise COMMITCARD_REPOSITORY_LIMIT_MB to read it.")


async def within_limit(download: Awaitable[T], folder: Path, limit_mb: float) -> T:
    """Git does not say how much it will send, so the download is watched, and stopped once it is too much."""
    task = asyncio.ensure_future(download)
    try:
        while True:
            done, _ = await asyncio.wait([task], timeout=_SECONDS_BETWEEN_LOOKS)
            if (await asyncio.to_thread(disk_usage, folder))[1] > limit_mb * 2**20:
                raise TooLarge(limit_mb)
            if done:
                return task.result()
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)


def disk_usage(folder: Path) -> tuple[float, int]:
    """When a folder was last written, and its size."""
    written, size = 0.0, 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            status = path.stat()
            written, size = max(written, status.st_mtime), size + status.st_size
    return written, size
