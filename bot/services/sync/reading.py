"""Works out what a clone has that the store lacks, and stages it."""

import asyncio
from collections.abc import Mapping
from contextlib import aclosing
from dataclasses import dataclass, field

from bot.analysis import kinds
from bot.analysis.erasure import Erased
from bot.analysis.landing import Landing, continues_from, landings
from bot.records import FileLabel
from bot.services.sync.judging import judge, judge_again
from bot.services.sync.labelling import Labeller
from bot.services.sync.limits import is_oversized
from bot.services.sync.progress import Progress, Step
from bot.sources.git.clone import Clone
from bot.sources.git.head_start import HeadStart
from bot.sources.git.reader import Reader, open_reader
from bot.store import history
from bot.store.database import Database
from bot.store.history import Checkpoint, StoredCommit
from bot.store.staging import Staging


@dataclass(frozen=True, slots=True)
class Reading:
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


class HistoryReader:
    def __init__(
        self, database: Database, repository_id: int, erased: Erased, progress: Progress, head_start: HeadStart | None
    ) -> None:
        self._erased = erased
        self._database = database
        self._repository_id = repository_id
        self._progress = progress
        self._oversized = 0
        self._head_start = head_start

    async def read(self, clone: Clone, checkpoint: Checkpoint) -> Reading:
        if clone.tip.head is None:
            return Reading(gone=[commit.id for commit in (await self._stored()).values()])
        async with open_reader(clone.objects, clone.tip.head) as reader:
            comparing = self._compare(reader, clone.tip.head, checkpoint)
            (landed, stored), labeller = await asyncio.gather(comparing, Labeller.at_head(reader))
            labels_hold = checkpoint.file_rules == labeller.fingerprint and not checkpoint.interrupted_since
            relabelled = {} if labels_hold else await labeller.label(await self._stored_paths())
            if checkpoint.kind_rules != kinds.VERSION:
                await judge_again(self._database, [commit.id for commit in (await self._stored()).values()])
            await self._stage(reader, labeller, {sha: when for sha, when in landed.items() if sha not in stored})
            return Reading(
                gone=[commit.id for sha, commit in stored.items() if sha not in landed],
                relanded={key: landed[sha] for sha, (key, was) in stored.items() if landed.get(sha, was) != was},
                relabelled=relabelled,
                file_rules=labeller.fingerprint,
                mailmap=self._erased.struck_from(await reader.file(".mailmap")),
                missing_files=reader.missing_files,
                oversized=self._oversized,
                erased=self._erased,
            )

    async def _compare(
        self, reader: Reader, head: str, checkpoint: Checkpoint
    ) -> tuple[dict[str, Landing], dict[str, StoredCommit]]:
        """The part of history that may have changed: as it should be, and as it is stored."""
        if checkpoint.head and not checkpoint.interrupted_since:
            graph = await reader.graph(since=checkpoint.head)
            if continues_from(graph, head, checkpoint.head):
                return await asyncio.to_thread(landings, graph, head), {}
        return await asyncio.to_thread(landings, await reader.graph(), head), await self._stored()

    async def _stage(self, reader: Reader, labeller: Labeller, landed: dict[str, Landing]) -> None:
        staging, done = Staging(self._repository_id), 0
        self._progress(Step("Reading", done, len(landed)))
        diffed = self._head_start.finish() if self._head_start else {}
        async with aclosing(reader.commits(list(reversed(landed)), diffed)) as batches:
            async for raw in batches:
                batch = await asyncio.to_thread(judge, raw, landed, self._erased)
                labels = await labeller.label(staging.unmet_paths(batch))
                async with self._database.writing() as connection:
                    await staging.add(connection, batch, labels)
                done += len(raw)
                self._oversized += sum(map(is_oversized, raw))
                self._progress(Step("Reading", done, len(landed)))

    async def _stored(self) -> dict[str, StoredCommit]:
        async with self._database.reading() as connection:
            return await history.load_stored(connection, self._repository_id)

    async def _stored_paths(self) -> list[str]:
        async with self._database.reading() as connection:
            return await history.load_paths(connection, self._repository_id)
