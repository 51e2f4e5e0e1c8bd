"""Syncs one repository. Killed at any moment, it leaves the last finished sync in force and resumes later."""

from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from bot.analysis import kinds, labels
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Repository
from bot.services.people import regroup
from bot.services.sync.mirrors import Mirrors
from bot.services.sync.progress import Progress, Step, Synced, unwatched
from bot.services.sync.reading import HistoryReader, Reading
from bot.sources.git.clone import Tip, open_local
from bot.sources.git.head_start import HeadStart
from bot.sources.git.process import GitFailed
from bot.sources.git.reader import MissingFiles
from bot.sources.location import Location, is_local
from bot.store import history
from bot.store.database import Database
from bot.store.erasing import erase_again, load_erased
from bot.store.history import Checkpoint
from bot.store.repositories import find_repository, update_repository

# Whatever was known of a repository's old place, that it was public above all, need not hold for the new one.
_UNKNOWN_TO_GITHUB = {"public": False, "github_id": None, "github_node": None, "github_error": None, "gone": False}

UNTRACKED_MEANWHILE = "That repository was untracked just now; track it again to sync it."


class NotTracked(CommitcardError):
    pass


class Syncer:
    def __init__(self, database: Database, mirrors: Mirrors, clock: Clock) -> None:
        self._database = database
        self._mirrors = mirrors
        self._clock = clock
        self.head_start: HeadStart | None = None
        """The next sync to read commits takes whichever of them it has."""

    async def sync(self, repository_id: int, progress: Progress = unwatched, place: Location | None = None) -> Synced:
        """A failure is recorded beside the figures that it leaves standing. A failed move changes nothing."""
        progress(Step("Fetching"))
        async with self._mirrors.lock(repository_id):
            async with self._database.reading() as connection:
                before = await find_repository(connection, repository_id)
                if before is None:
                    raise NotTracked(UNTRACKED_MEANWHILE)
                checkpoint = await history.load_checkpoint(connection, repository_id)
            after = replace(before, fetched_at=self._clock(), error=None, requests_served=before.requests)
            if place and place.source != before.source:
                after = replace(after, source=place.source, web_url=place.web_url, public=False)
            try:
                tip, reading = await self._read(after, checkpoint, progress)
                return await self._finish(before, replace(after, branch=tip.branch, head=tip.head), reading)
            except Exception as failure:
                if after.source == before.source:
                    await self._record(before, failure)
                raise

    async def refuse(self, repository: Repository, reason: CommitcardError) -> NoReturn:
        await self._record(repository, reason)
        raise reason

    async def _record(self, repository: Repository, failure: Exception) -> None:
        reason = str(failure) if isinstance(failure, CommitcardError) else "The sync broke; see the bot's log."
        attempt = {"attempted_at": self._clock(), "requests_served": repository.requests}
        async with self._database.writing() as connection:
            await update_repository(connection, repository.id, error=reason, **attempt)

    async def _read(
        self, repository: Repository, checkpoint: Checkpoint, progress: Progress
    ) -> tuple[Tip, Reading | None]:
        async with self._database.reading() as connection:
            reader = HistoryReader(
                self._database, repository.id, await load_erased(connection), progress, self.head_start
            )
        if is_local(repository.source):
            clone = await open_local(Path(repository.source))
            return clone.tip, None if is_settled(checkpoint, clone.tip.head) else await reader.read(clone, checkpoint)
        mirror = await self._mirrors.open(repository.id, repository.source)
        tip = await mirror.remote_tip()
        if is_settled(checkpoint, tip.head):
            return tip, None
        clone = await mirror.fetch(tip)
        try:
            return clone.tip, await reader.read(clone, checkpoint)
        except (GitFailed, MissingFiles):
            await mirror.discard()
            clone = await mirror.fetch(tip)
            return clone.tip, await reader.read(clone, checkpoint._replace(interrupted_since=True))

    async def _finish(self, before: Repository, after: Repository, reading: Reading | None) -> Synced:
        moved = after.source != before.source
        place = {"source": after.source, "web_url": after.web_url, **_UNKNOWN_TO_GITHUB} if moved else {}
        state = {"branch": after.branch, "head": after.head, "fetched_at": after.fetched_at, "error": None}
        attempt = {"attempted_at": after.fetched_at, "requests_served": after.requests_served}
        async with self._database.revising() if reading or moved else self._database.writing() as connection:
            await update_repository(connection, after.id, **attempt, **place, **state)
            if reading is None:
                return Synced(after)
            rules = {"kind_rules": kinds.VERSION, "file_rules": reading.file_rules, "mailmap": reading.mailmap}
            await update_repository(connection, after.id, **rules)
            await history.save_labels(connection, after.id, reading.relabelled)
            if set((await load_erased(connection)).hashes) != set(reading.erased.hashes):
                await erase_again(connection)
            count = await history.publish(connection, after.id, reading.gone, reading.relanded)
            await regroup(connection)
        removed = min(len(reading.gone), before.commits) if after.head != before.head else 0
        added = count - before.commits + removed
        return Synced(replace(after, commits=count), added, removed, reading.missing_files, reading.oversized)


def is_settled(checkpoint: Checkpoint, head: str | None) -> bool:
    """Whether a sync to this head would have nothing to do."""
    rules_hold = checkpoint.kind_rules == kinds.VERSION and (head is None or labels.is_current(checkpoint.file_rules))
    return checkpoint.head == head and rules_hold and not checkpoint.interrupted_since
