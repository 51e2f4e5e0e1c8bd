"""Sync one repository's commits from git. If it is killed, the last sync stays in force and the next resumes."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, NoReturn

from bot.analysis import kinds
from bot.analysis.erasure import Erased
from bot.analysis.files import labels
from bot.analysis.landing import Landing, continues_from, landings
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import FileLabel, Repository
from bot.services.people import regroup
from bot.services.sync.classify import FileLabeller, is_oversized, prepare_commits, reclassify
from bot.services.sync.mirrors import Mirrors
from bot.sources.git.clone import Clone, Tip, open_local
from bot.sources.git.log import GitReader, MissingFiles, open_reader
from bot.sources.git.process import GitFailed
from bot.sources.location import Location, is_local
from bot.store import ingest
from bot.store.database import Database
from bot.store.ingest import Checkpoint, Staging, StoredCommit
from bot.store.privacy import erase_again, load_erased
from bot.store.repositories import find_repository, move_repository, record_failed_sync, record_sync

UNTRACKED_MEANWHILE = "That repository was untracked just now; track it again to sync it."


class Step(NamedTuple):
    activity: str
    done: int = 0
    total: int | None = None


Progress = Callable[[Step], None]


def no_progress(step: Step) -> None:
    pass


@dataclass(frozen=True, slots=True)
class SyncResult:
    repository: Repository
    added: int = 0
    removed: int = 0
    missing_files: int = 0
    oversized: int = 0
    github_failure: CommitcardError | None = None
    """The commits were read, but not all that GitHub knows of them."""


@dataclass(frozen=True, slots=True)
class ImportResult:
    """What remains to be written, in one transaction, for the staged commits to count."""

    gone: list[int]
    relanded: Mapping[int, Landing] = field(default_factory=dict)
    relabelled: Mapping[str, FileLabel] = field(default_factory=dict)
    file_rules: str | None = None
    mailmap: str = ""
    missing_files: int = 0
    oversized: int = 0
    erased: Erased = field(default_factory=Erased)
    """Whom it knew to leave out."""


class CommitImporter:
    def __init__(self, database: Database, repository_id: int, erased: Erased, progress: Progress) -> None:
        self._erased = erased
        self._database = database
        self._repository_id = repository_id
        self._progress = progress
        self._oversized = 0

    async def read(self, clone: Clone, checkpoint: Checkpoint) -> ImportResult:
        if clone.tip.head is None:
            return ImportResult(gone=[commit.id for commit in (await self._stored()).values()])
        async with open_reader(clone.objects, clone.tip.head) as reader:
            comparing = self._compare(reader, clone.tip.head, checkpoint)
            (landed, stored), labeller = await asyncio.gather(comparing, FileLabeller.at_head(reader))
            labels_hold = checkpoint.file_rules == labeller.fingerprint and not checkpoint.interrupted_since
            relabelled = {} if labels_hold else await labeller.label(await self._stored_paths())
            if checkpoint.kind_rules != kinds.VERSION:
                await reclassify(self._database, [commit.id for commit in (await self._stored()).values()])
            await self._stage(reader, labeller, {sha: when for sha, when in landed.items() if sha not in stored})
            return ImportResult(
                gone=[commit.id for sha, commit in stored.items() if sha not in landed],
                relanded={key: landed[sha] for sha, (key, was) in stored.items() if landed.get(sha, was) != was},
                relabelled=relabelled,
                file_rules=labeller.fingerprint,
                mailmap=self._erased.redact(await reader.file(".mailmap")),
                missing_files=reader.missing_files,
                oversized=self._oversized,
                erased=self._erased,
            )

    async def _compare(
        self, reader: GitReader, head: str, checkpoint: Checkpoint
    ) -> tuple[dict[str, Landing], dict[str, StoredCommit]]:
        """Return the part of history that may have changed: as it should be, and as it is stored."""
        if checkpoint.head and not checkpoint.interrupted_since:
            graph = await reader.graph(since=checkpoint.head)
            if continues_from(graph, head, checkpoint.head):
                return await asyncio.to_thread(landings, graph, head), {}
        return await asyncio.to_thread(landings, await reader.graph(), head), await self._stored()

    async def _stage(self, reader: GitReader, labeller: FileLabeller, landed: dict[str, Landing]) -> None:
        staging, done = Staging(self._repository_id), 0
        self._progress(Step("Reading", done, len(landed)))
        async with aclosing(reader.commits(list(reversed(landed)))) as batches:
            async for raw in batches:
                batch = await asyncio.to_thread(prepare_commits, raw, landed, self._erased)
                labels = await labeller.label(staging.unmet_paths(batch))
                async with self._database.writing() as connection:
                    await staging.add(connection, batch, labels)
                done += len(raw)
                self._oversized += sum(map(is_oversized, raw))
                self._progress(Step("Reading", done, len(landed)))

    async def _stored(self) -> dict[str, StoredCommit]:
        async with self._database.reading() as connection:
            return await ingest.load_stored(connection, self._repository_id)

    async def _stored_paths(self) -> list[str]:
        async with self._database.reading() as connection:
            return await ingest.load_paths(connection, self._repository_id)


class NotTracked(CommitcardError):
    pass


class CommitSync:
    def __init__(self, database: Database, mirrors: Mirrors, clock: Clock) -> None:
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
            reader = CommitImporter(self._database, repository.id, await load_erased(connection), progress)
        if is_local(repository.source):
            clone = await open_local(Path(repository.source))
            return clone.tip, None if is_up_to_date(checkpoint, clone.tip.head) else await reader.read(
                clone, checkpoint
            )
        mirror = await self._mirrors.open(repository.id, repository.source)
        tip = await mirror.remote_tip()
        if is_up_to_date(checkpoint, tip.head):
            return tip, None
        clone = await mirror.fetch(tip)
        try:
            return clone.tip, await reader.read(clone, checkpoint)
        except (GitFailed, MissingFiles):
            await mirror.discard()
            clone = await mirror.fetch(tip)
            return clone.tip, await reader.read(clone, checkpoint._replace(interrupted_since=True))

    async def _finish(self, before: Repository, after: Repository, imported: ImportResult | None) -> SyncResult:
        moved = after.source != before.source
        async with self._database.invalidating() if imported or moved else self._database.writing() as connection:
            if await find_repository(connection, after.id) is None:
                raise NotTracked(UNTRACKED_MEANWHILE)
            if moved:
                await move_repository(connection, after.id, after.source, after.web_url)
            await record_sync(connection, after)
            if imported is None:
                return SyncResult(after)
            await ingest.save_rules(connection, after.id, kinds.VERSION, imported.file_rules, imported.mailmap)
            await ingest.save_labels(connection, after.id, imported.relabelled)
            if set((await load_erased(connection)).hashes) != set(imported.erased.hashes):
                await erase_again(connection)
            count = await ingest.publish(connection, after.id, imported.gone, imported.relanded)
            await regroup(connection)
        removed = min(len(imported.gone), before.commits) if after.head != before.head else 0
        added = count - before.commits + removed
        return SyncResult(replace(after, commits=count), added, removed, imported.missing_files, imported.oversized)


def is_up_to_date(checkpoint: Checkpoint, head: str | None) -> bool:
    """Whether a sync to this head would have nothing to do."""
    rules_hold = checkpoint.kind_rules == kinds.VERSION and (
        head is None or labels.is_current_fingerprint(checkpoint.file_rules)
    )
    return checkpoint.head == head and rules_hold and not checkpoint.interrupted_since
