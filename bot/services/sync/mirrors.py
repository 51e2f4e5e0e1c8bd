"""This machine's mirrors, and the locks that keep two processes off one repository."""

import asyncio
import fcntl
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO

from bot.records import Repository
from bot.sources.git.clone import BadSource, open_local
from bot.sources.git.mirror import Mirror
from bot.sources.location import contacts_github, is_local, is_on_github
from config.settings import Settings


class Mirrors:
    def __init__(self, settings: Settings, github_token: Callable[[], Awaitable[str | None]]) -> None:
        self._github_token = github_token
        self._settings = settings
        self._folder = settings.data_dir / "mirrors"

    @asynccontextmanager
    async def lock(self, name: int | str) -> AsyncIterator[None]:
        """On a repository, by its id, or on any other work. The operating system releases it when its holder dies."""
        self._folder.mkdir(exist_ok=True)
        with (self._folder / f"{name}.lock").open("w") as file:
            while not _try_to_lock(file):  # noqa: ASYNC110 - the holder may be another process
                await asyncio.sleep(0.1)
            yield

    async def open(self, repository_id: int, url: str) -> Mirror:
        settings = self._settings
        if settings.offline and contacts_github(url, settings.github_url):
            raise BadSource(f"{url} is on GitHub and COMMITCARD_OFFLINE is set; unset it, or sync a local clone.")
        token = await self._github_token() if is_on_github(url, settings.github_url) else None
        return Mirror(self.folder_of(repository_id), url, token)

    def folder_of(self, repository_id: int) -> Path:
        return self._folder / f"{repository_id}.git"

    async def objects_of(self, repository: Repository) -> Path:
        """Where its history is on this machine. Nothing is fetched."""
        if is_local(repository.source):
            return (await open_local(Path(repository.source))).objects
        return self.folder_of(repository.id) / "objects"

    async def remove(self, repository_id: int) -> None:
        await asyncio.to_thread(shutil.rmtree, self.folder_of(repository_id), ignore_errors=True)

    async def evict(self, repository_ids: Iterable[int], budget_mb: float) -> None:
        """Keeps the most lately fetched of these mirrors that fit the budget. Their commits stay in the store."""
        usage = await asyncio.to_thread(lambda: {key: _usage(self.folder_of(key)) for key in repository_ids})
        room = budget_mb * 2**20
        for repository_id, (_, size) in sorted(usage.items(), key=lambda entry: entry[1], reverse=True):
            room -= size
            if size and room < 0:
                async with self.lock(repository_id):
                    await self.remove(repository_id)


def _usage(folder: Path) -> tuple[float, int]:
    """When a folder was last written, and its size."""
    written, size = 0.0, 0
    for path in folder.rglob("*"):
        with suppress(FileNotFoundError):
            status = path.stat()
            written, size = max(written, status.st_mtime), size + status.st_size
    return written, size


def _try_to_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
