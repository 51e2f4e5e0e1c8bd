"""Sync one repository's commits from git. If it is killed, the last sync stays in force and the next resumes."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Repository
from bot.services.sync.changes import derive, publish_commits
from bot.services.sync.importer import CommitImporter, ImportResult, Progress, Step, is_current, no_progress
from bot.services.sync.mirrors import Mirrors
from bot.sources.git.clone import Tip, open_local
from bot.sources.git.log import MissingFiles
from bot.sources.git.process import GitFailed
from bot.sources.location import Location, is_local
from bot.store import ingest
from bot.store.database import Database
from bot.store.ingest import Checkpoint
from bot.store.privacy import erase_again, load_erased
from bot.store.releases import save_releases
from bot.store.repositories import find_repository, move_repository, record_failed_sync, record_sync
from config.settings import Settings

UNTRACKED_MEANWHILE = "That repository was untracked just now; track it again to sync it."


@dataclass(frozen=True, slots=True)
class SyncResult:
    repository: Repository
    added: int = 0
    removed: int = 0
    missing_files: int = 0
    oversized: int = 0
    github_failure: CommitcardError | None = None
    """The commits were read, but not all that GitHub knows of them."""


class NotTracked(CommitcardError):
    pass


class CommitSync:
    def __init__(self, settings: Settings, database: Database, mirrors: Mirrors, clock: Clock) -> None:
        self._settings = settings
        self._database = database
        self._mirrors = mirrors
        self._clock = clock

    async def sync(
        self, repository_id: int, progress: Progress = no_progress, location: Location | None = None
    ) -> SyncResult:
        """Fetch and import a repository's new commits.

        A failure is recorded beside the figures that it leaves standing. A failed move changes nothing.
        """
        progress(Step("Fetching"))
        async with self._mirrors.lock(repository_id):
            async with self._database.reading() as connection:
                before = await find_repository(connection, repository_id)
                if before is None:
                    raise NotTracked(UNTRACKED_MEANWHILE)
                checkpoint = await ingest.load_checkpoint(connection, repository_id)
            after = replace(before, fetched_at=self._clock(), error=None, requests_served=before.requests)
            if location and location.source != before.source:
                after = replace(after, source=location.source, web_url=location.web_url, public=False)
            try:
                tip, imported = await self._read(after, checkpoint, progress)
                return await self._finish(before, replace(after, branch=tip.branch, head=tip.head), imported)
            except Exception as failure:
                await self._stop_if_untracked(repository_id)
                if after.source == before.source:
                    await self._record(before, failure)
                raise

    async def confirm(self, repository: Repository) -> SyncResult | None:
        """Record, without asking git, that a repository known to be unmoved is current. None if it needs a sync."""
        async with self._database.writing() as connection:
            now = await find_repository(connection, repository.id)
            if not (now and now.fetched_at and (now.head, now.error) == (repository.head, None)):
                return None
            if not is_current(await ingest.load_checkpoint(connection, repository.id), self._settings):
                return None
            confirmed = replace(now, fetched_at=self._clock(), requests_served=repository.requests)
            await record_sync(connection, confirmed)
        return SyncResult(confirmed)

    async def refuse(self, repository: Repository, reason: CommitcardError) -> NoReturn:
        await self._record(repository, reason)
        raise reason

    async def _record(self, repository: Repository, failure: Exception) -> None:
        reason = str(failure) if isinstance(failure, CommitcardError) else "The sync broke; see the bot's log."
        async with self._database.writing() as connection:
            await record_failed_sync(connection, repository, reason, self._clock())

    async def _stop_if_untracked(self, repository_id: int) -> None:
        """Raise `NotTracked` and delete the mirror if the repository was untracked while this sync held its lock."""
        async with self._database.reading() as connection:
            if await find_repository(connection, repository_id):
                return
        await self._mirrors.remove(repository_id)
        raise NotTracked(UNTRACKED_MEANWHILE) from None

    async def _read(
        self, repository: Repository, checkpoint: Checkpoint, progress: Progress
    ) -> tuple[Tip, ImportResult | None]:
        async with self._database.reading() as connection:
            erased = await load_erased(connection)
        reader = CommitImporter(self._settings, self._database, repository, erased, progress, self._clock())

        def is_up_to_date(tip: Tip) -> bool:
            is_unmoved = (checkpoint.head, checkpoint.refs_hash) == (tip.head, tip.refs_hash)
            return is_unmoved and is_current(checkpoint, self._settings)

        if is_local(repository.source):
            clone = await open_local(Path(repository.source), repository.followed_branch)
            return clone.tip, None if is_up_to_date(clone.tip) else await reader.read(clone, checkpoint)
        mirror = await self._mirrors.open(repository.id, repository.source)
        tip = await mirror.remote_tip(repository.followed_branch)
        if is_up_to_date(tip):
            return tip, None
        clone = await mirror.fetch(tip)
        try:
            return clone.tip, await reader.read(clone, checkpoint)
        except (GitFailed, MissingFiles):
            await mirror.discard()
            clone = await mirror.fetch(tip)
            return clone.tip, await reader.read(clone, checkpoint._replace(interrupted_since=True))

    async def _finish(self, before: Repository, after: Repository, imported: ImportResult | None) -> SyncResult:
        moved, derived = after.source != before.source, None
        if imported:
            async with self._database.reading() as connection:
                derived = await derive(connection, after.id, imported.edits)
        async with self._database.changing(after.id) if imported else self._database.writing() as connection:
            if await find_repository(connection, after.id) is None:
                raise NotTracked(UNTRACKED_MEANWHILE)
            if moved:
                await move_repository(connection, after.id, after.source, after.web_url)
            await record_sync(connection, after)
            if imported is None:
                return SyncResult(after)
            await ingest.save_state(connection, after.id, imported.state)
            await save_releases(connection, after.id, imported.releases)
            if set((await load_erased(connection)).hashes) != set(imported.erased.hashes):
                await erase_again(connection)
                derived = None
            count = await publish_commits(connection, self._settings, after.id, imported.edits, derived)
        after = replace(after, busier_branch=imported.state.busier_branch, busier_commits=imported.state.busier_commits)
        removed = min(len(imported.edits.gone), before.commits) if after.head != before.head else 0
        added = count - before.commits + removed
        return SyncResult(replace(after, commits=count), added, removed, imported.missing_files, imported.oversized)
