"""This machine's mirrors, and the locks that keep two processes off one repository."""

import asyncio
import fcntl
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import IO

from bot.sources.git.clone import BadSource
from bot.sources.git.mirror import Mirror
from bot.sources.location import contacts_github, is_on_github
from config.settings import Settings


class Mirrors:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._folder = settings.data_dir / "mirrors"

    @asynccontextmanager
    async def lock(self, repository_id: int) -> AsyncIterator[None]:
        """The operating system releases it when its holder dies."""
        self._folder.mkdir(exist_ok=True)
        with (self._folder / f"{repository_id}.lock").open("w") as file:
            while not _try_to_lock(file):  # noqa: ASYNC110 - the holder may be another process
                await asyncio.sleep(0.1)
            yield

    def open(self, repository_id: int, url: str) -> Mirror:
        settings = self._settings
        if settings.offline and contacts_github(url, settings.github_url):
            raise BadSource(f"{url} is on GitHub and COMMITCARD_OFFLINE is set; unset it, or sync a local clone.")
        token = settings.github_token if is_on_github(url, settings.github_url) else None
        return Mirror(self._folder / f"{repository_id}.git", url, token.get_secret_value() if token else None)

    async def remove(self, repository_id: int) -> None:
        await asyncio.to_thread(shutil.rmtree, self._folder / f"{repository_id}.git", ignore_errors=True)


def _try_to_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
