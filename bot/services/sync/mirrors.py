"""This machine's mirrors, and the locks that keep two processes off one repository."""

import asyncio
import fcntl
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import IO

from bot.records import Repository
from bot.sources.git.clone import BadSource, open_local
from bot.sources.git.mirror import Mirror, disk_usage
from bot.sources.location import contacts_github, is_local, is_on_github
from bot.store.database import Database
from bot.store.repositories import all_repository_ids, lookup_only_repositories
from config.settings import Settings

Lock = Callable[[int | str], AbstractAsyncContextManager[None]]


class Mirrors:
    def __init__(
        self, settings: Settings, database: Database, github_token: Callable[[], Awaitable[str | None]]
    ) -> None:
        self._github_token = github_token
        self._settings = settings
        self._database = database
        self._folder = settings.data_dir / "mirrors"
        self._room_changed = asyncio.Condition()
        self._being_fetched_mb = 0.0
        self._free_mb = 0.0
        """Of the lookups' budget: as last measured, less all that has been let in since."""

    @asynccontextmanager
    async def lock(self, name: int | str) -> AsyncIterator[None]:
        """Lock a repository, by its id, or any other work. It holds across machines, until its holder ends or dies."""
        with self._lock_file(name) as file:
            while not _try_to_lock(file):  # noqa: ASYNC110 - the holder may be another process
                await asyncio.sleep(0.1)
            async with self._database.lock(f"work:{name}"):
                yield

    async def open(self, repository_id: int, url: str) -> Mirror:
        settings = self._settings
        if settings.offline and contacts_github(url, settings.github_url):
            raise BadSource(f"{url} is on GitHub and COMMITCARD_OFFLINE is set; unset it, or sync a local clone.")
        token = await self._github_token() if is_on_github(url, settings.github_url) else None
        return Mirror(self.folder_of(repository_id), url, token, settings.repository_limit_mb)

    def folder_of(self, repository_id: int) -> Path:
        return self._folder / f"{repository_id}.git"

    async def objects_of(self, repository: Repository) -> Path:
        """Return where its history is on this machine. A tracked one is fetched if another machine did the syncing."""
        if is_local(repository.source):
            return (await open_local(Path(repository.source), repository.followed_branch)).objects
        folder = self.folder_of(repository.id)
        if repository.tracked and repository.head and not await Mirror(folder, "").holds(repository.head):
            async with self.lock(repository.id):
                mirror = await self.open(repository.id, repository.source)
                await mirror.fetch(await mirror.remote_tip(repository.followed_branch))
        return folder / "objects"

    async def remove(self, repository_id: int) -> None:
        """Delete a mirror. The caller holds its lock."""
        await asyncio.to_thread(shutil.rmtree, self.folder_of(repository_id), ignore_errors=True)

    async def remove_if_idle(self, repository_id: int) -> None:
        """Delete a mirror unless git is at work in it, in which case the sync or a later sweep does."""
        with self._lock_file(repository_id) as file:
            if _try_to_lock(file):
                await self.remove(repository_id)

    async def sweep(self) -> None:
        """Remove the mirrors of repositories that were untracked on another machine."""
        if mirrored := {int(folder.stem) for folder in self._folder.glob("*.git") if folder.stem.isdecimal()}:
            async with self._database.reading() as connection:
                known = await all_repository_ids(connection)
            for repository_id in mirrored - known:
                await self.remove_if_idle(repository_id)

    @asynccontextmanager
    async def room_for_lookup(self, size_mb: float) -> AsyncIterator[None]:
        """Make room in the lookups' disk budget before a fetch, waiting for other fetches if they fill it."""
        budget_mb = self._settings.look_up_disk_mb
        async with self._room_changed:
            await self._room_changed.wait_for(
                lambda: not self._being_fetched_mb or self._being_fetched_mb + size_mb <= budget_mb
            )
            if size_mb > self._free_mb:
                async with self._database.reading() as connection:
                    found = [each.id for each in await lookup_only_repositories(connection)]
                room_mb = budget_mb - self._being_fetched_mb
                self._free_mb = room_mb - await self.evict(found, room_mb - size_mb)
            self._free_mb -= size_mb
            self._being_fetched_mb += size_mb
        try:
            yield
        finally:
            self._being_fetched_mb -= size_mb
            async with self._room_changed:
                self._room_changed.notify_all()

    async def evict(self, repository_ids: Iterable[int], budget_mb: float) -> float:
        """Keep the most lately fetched of these mirrors that fit the budget, and return their megabytes.

        The commits of the others stay in the store.
        """
        usage = await asyncio.to_thread(lambda: {key: disk_usage(self.folder_of(key)) for key in repository_ids})
        total = kept = 0
        for repository_id, (_, size) in sorted(usage.items(), key=lambda entry: entry[1], reverse=True):
            total += size
            if total <= budget_mb * 2**20:
                kept = total
            elif size:
                await self.remove_if_idle(repository_id)
        return kept / 2**20

    def _lock_file(self, name: int | str) -> IO[str]:
        self._folder.mkdir(exist_ok=True)
        return (self._folder / f"{name}.lock").open("w")


def _try_to_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
