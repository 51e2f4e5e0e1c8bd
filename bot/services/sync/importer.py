"""Read a clone's history: stage its new commits, and work out what else differs from the store."""

import asyncio
import hashlib
import re
from collections.abc import Callable, Collection, Container, Mapping, Sequence
from contextlib import aclosing
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from bot.analysis import kinds
from bot.analysis.erasure import Erased
from bot.analysis.files import labels
from bot.analysis.files.paths import exclusion_by_path
from bot.analysis.landing import Landing, ancestors, busier_branch, generations, imported_history, landings
from bot.analysis.merges import parse_merge
from bot.analysis.releases import Release, assign_releases
from bot.records import FileLabel, Repository
from bot.services.sync.classify import is_oversized, prepare_commits, reclassify
from bot.services.sync.files import FileLabeller, measure_notebooks
from bot.sources.git.clone import Clone, Tip
from bot.sources.git.log import GitReader, open_reader
from bot.store import ingest
from bot.store.database import Database
from bot.store.ingest import Checkpoint, HistoryState, PendingEdits, Staging
from bot.store.privacy import apply_corrections
from config.settings import Settings

# Raise it with any change to landings, releases, changes, renames or joining aliases, so that they are redone.
_HISTORY_VERSION = 7
_LISTED_HASH = re.compile(r"^\ufeff?\s*([0-9a-f]{40}|[0-9a-f]{64})\s*(?:#|$)", re.MULTILINE)


class Step(NamedTuple):
    activity: str
    done: int = 0
    total: int | None = None


Progress = Callable[[Step], None]


def no_progress(step: Step) -> None:
    pass


def history_rules(settings: Settings) -> str:
    return f"{_HISTORY_VERSION}:{hashlib.sha256(repr((settings.ai_tools, settings.bots)).encode()).hexdigest()[:16]}"


def is_current(checkpoint: Checkpoint, settings: Settings) -> bool:
    """Whether the last sync finished, under today's rules."""
    return (
        (checkpoint.kind_rules, checkpoint.history_rules) == (kinds.VERSION, history_rules(settings))
        and (checkpoint.head is None or labels.is_current_fingerprint(checkpoint.file_rules))
        and not (checkpoint.interrupted_since or checkpoint.changes_stale)
    )


@dataclass(frozen=True, slots=True)
class ImportResult:
    """What remains to be written, in one transaction, for the staged commits to count."""

    state: HistoryState
    edits: PendingEdits
    releases: Sequence[Release] = ()
    missing_files: int = 0
    oversized: int = 0
    erased: Erased = field(default_factory=Erased)
    """Whom it knew to leave out."""


class _Shape(NamedTuple):
    """What the graph says of a history."""

    landed: dict[str, Landing]
    already_read: set[str]
    releases: list[Release]
    busier: tuple[str, int] | None


def _without_erased_merges(landed: Mapping[str, Landing], stored: Container[str]) -> dict[str, Landing]:
    """Drop the message of each merge that brought an erased person's commit, since the words may be theirs."""
    theirs = {landing.merged_by for sha, landing in landed.items() if sha not in stored}
    return {
        sha: landing._replace(merge_message=None) if landing.merged_by in theirs else landing
        for sha, landing in landed.items()
    }


class CommitImporter:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        repository: Repository,
        erased: Erased,
        progress: Progress,
        now: datetime,
    ) -> None:
        self._settings = settings
        self._database = database
        self._repository = repository
        self._erased = erased
        self._progress = progress
        self._now = now
        self._oversized = 0

    async def read(self, clone: Clone, checkpoint: Checkpoint) -> ImportResult:
        state = HistoryState(kinds.VERSION, history_rules(self._settings), clone.tip.refs_hash)
        async with self._database.reading() as connection:
            stored = await ingest.load_stored(connection, self._repository.id)
        if clone.tip.head is None:
            return ImportResult(state, PendingEdits([commit.id for commit in stored.values()]))
        last_head = None if checkpoint.interrupted_since else checkpoint.head
        async with open_reader(clone.objects, clone.tip.head) as reader:
            shape, labeller = await asyncio.gather(
                self._shape(reader, clone.tip, last_head), FileLabeller.at_head(reader)
            )
            landed = shape.landed
            if checkpoint.kind_rules != kinds.VERSION:
                await reclassify(self._database, self._repository.id, [commit.id for commit in stored.values()])
            new = {sha: when for sha, when in landed.items() if sha not in stored and sha not in shape.already_read}
            touched = await self._stage(reader, new)
            if self._erased.hashes:
                async with self._database.reading() as connection:
                    stored = await ingest.load_stored(connection, self._repository.id)
                landed = _without_erased_merges(landed, stored)
            gone = [commit.id for sha, commit in stored.items() if sha not in landed]
            labels_hold = checkpoint.file_rules == labeller.fingerprint and not gone
            changed = await reader.paths_changed_since(last_head) if last_head and labels_hold else None
            async with self._database.reading() as connection:
                notebooks = await ingest.load_unmeasured_notebooks(connection, self._repository.id)
            state = state._replace(
                file_rules=labeller.fingerprint,
                mailmap=self._erased.redact(await reader.file(".mailmap")),
                busier_branch=shape.busier[0] if shape.busier else None,
                busier_commits=shape.busier[1] if shape.busier else None,
            )
            suspect = None if changed is None else {*changed, *touched}
            moved = [(key, was, landed[sha]) for sha, (key, was) in stored.items() if landed.get(sha, was) != was]
            edits = PendingEdits(
                gone=gone,
                relanded={key: now for key, _, now in moved},
                retitled=[key for key, was, now in moved if was.merge_message != now.merge_message],
                relabelled=await self._relabel(labeller, clone.tip.head, landed, suspect),
                notebooks=await measure_notebooks(reader, [edit for edit in notebooks if edit.sha in landed]),
                ignored_revs=" ".join(_LISTED_HASH.findall((await reader.file(".git-blame-ignore-revs")).lower())),
            )
            return ImportResult(state, edits, shape.releases, reader.missing_files, self._oversized, self._erased)

    async def _shape(self, reader: GitReader, tip: Tip, last_head: str | None) -> _Shape:
        tags, branches = await reader.peel(tip.tags), await reader.peel(tip.other_branches)
        graph, messages, tagged_at = await asyncio.gather(
            reader.graph([*tags.values(), *branches.values()]), reader.merge_messages(), reader.tag_times(tip.tags)
        )

        def analyse(head: str) -> _Shape:
            merges = {sha: parse_merge(self._erased.redact(message)) for sha, message in messages.items()}
            owner, generation = self._repository.name.rpartition("/")[0], generations(graph)
            landed = landings(graph, head, merges, owner, self._now)
            releases, first = assign_releases(graph, generation, landed, tags, tagged_at)
            imported = imported_history(graph, head)
            for sha, (at, merged_by, _, message, *_) in landed.items():
                landed[sha] = Landing(at, merged_by, generation[sha], message, first.get(sha), sha in imported)
            busier = busier_branch(graph, ancestors(graph, [head]), branches) if branches else None
            return _Shape(landed, ancestors(graph, [last_head or ""]), releases, busier)

        assert tip.head
        return await asyncio.to_thread(analyse, tip.head)

    async def _stage(self, reader: GitReader, landed: dict[str, Landing]) -> set[str]:
        """Stage new commits, and return the paths that they touch. Their files are labelled afterwards."""
        staging, touched, done = Staging(self._repository.id), set[str](), 0
        self._progress(Step("Reading", done, len(landed)))
        async with aclosing(reader.commits(list(reversed(landed)))) as batches:
            async for raw in batches:
                batch = await asyncio.to_thread(prepare_commits, raw, landed, self._erased, self._settings)
                touched |= (paths := staging.unmet_paths(batch))
                async with self._database.writing() as connection:
                    await staging.add(connection, batch, dict.fromkeys(paths, FileLabel(None, None)))
                done += len(raw)
                self._oversized += sum(map(is_oversized, raw))
                self._progress(Step("Reading", done, len(landed)))
        async with self._database.writing() as connection:
            await apply_corrections(connection)
        return touched

    async def _relabel(
        self, labeller: FileLabeller, head: str, landed: Mapping[str, Landing], suspect: Collection[str] | None
    ) -> dict[str, FileLabel]:
        """Return the labels that differ from the stored ones, among the suspect paths or else all."""
        async with self._database.reading() as connection:
            stored = await ingest.load_labels(connection, self._repository.id)
            paths = stored.keys() if suspect is None else stored.keys() & suspect
            unknown = {path for path in paths if not exclusion_by_path(path)}
            edits = await ingest.load_editing_commits(connection, self._repository.id, unknown - labeller.paths_at_head)
        in_order = sorted((landed[sha].generation, sha, path) for path, sha in edits if sha in landed)
        revisions = dict.fromkeys(sorted(unknown & labeller.paths_at_head), head) | {
            path: sha for _, sha, path in in_order
        }
        return {
            path: label for path, label in (await labeller.label(paths, revisions)).items() if label != stored[path]
        }
