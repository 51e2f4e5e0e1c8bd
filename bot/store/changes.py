"""Load all that a repository's changes are worked out from, and write what differs from the last time."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import BigInteger, Column, ColumnElement, Row, delete, func, select, true, type_coerce, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis import messages
from bot.analysis.changes.grouping import CommitOutcome
from bot.analysis.changes.history import HistoryCommit, PullText
from bot.analysis.files.renames import Renames
from bot.analysis.statistics import counted_lines
from bot.records import Change, Classification, ExclusionReason, FileChange, Kind, Signature
from bot.store.database import among, insert_rows, update_rows
from bot.store.ingest import PendingEdits
from bot.store.privacy import CORRECTED
from bot.store.repositories import CHANGES_STALE, forget_search_texts
from bot.store.tables import aliases, changes, co_authors, commits, file_changes, files, pull_requests, repositories

_OF_A_COMMIT = (ExclusionReason.IGNORED_BY_BLAME, ExclusionReason.SUBTREE, ExclusionReason.REPEATED)
_OUTCOME = ("kind", "kind_reason", "own_kind", "own_reason", "role", "change_id", "reverted", "added", "deleted")
_KINDS = {kind.value: kind for kind in Kind}
_SIGNER = func.coalesce(commits.c.agent_id, commits.c.author_id)

K = TypeVar("K")
Values = tuple[Any, ...]


async def stale_repositories(connection: AsyncConnection) -> list[int]:
    return list(await connection.scalars(select(repositories.c.id).where(CHANGES_STALE)))


@dataclass
class StoredHistory:
    """A repository's commits, ancestors first, with what was last derived from them."""

    repository_id: int
    commits: list[HistoryCommit] = field(default_factory=list)
    ignored_revs: frozenset[str] = frozenset()
    is_whole: bool = False
    """Whether it goes back to a root commit. What the API gives does not."""
    _version: int | None = None
    _outcomes: dict[int, Values] = field(default_factory=dict)
    _left_out: dict[int, str] = field(default_factory=dict)
    _file_ids: dict[str, int] = field(default_factory=dict)
    _current_files: dict[tuple[int, int], int] = field(default_factory=dict)
    _moved_to: dict[int, int] = field(default_factory=dict)

    async def load(self, connection: AsyncConnection, pending: PendingEdits | None = None) -> None:
        """Load the published commits, or given `pending`, the history as publishing will leave it."""
        state = select(repositories.c.history_version, repositories.c.published_through, repositories.c.ignored_revs)
        found = (await connection.execute(state.filter_by(id=self.repository_id))).first()
        self._version, through, ignored_revs = found or (None, 0, None)
        query = select(
            *(func.coalesce(commits.c.generation, 0), _seconds(commits.c.landed_at), commits.c.merged_by),
            *(commits.c.merge_message, commits.c.pull_request, commits.c.id, commits.c.sha, _SIGNER),
            *(_seconds(commits.c.authored_at), commits.c.subject, commits.c.body),
            *(commits.c[name] for name in _OUTCOME),
        ).where(commits.c.repository_id == self.repository_id, true() if pending else commits.c.id <= through)
        pending = pending or PendingEdits(ignored_revs=ignored_revs or "")
        self.ignored_revs = frozenset(pending.ignored_revs.split())
        edits, pulls = await self._load_edits(connection, pending), await self._load_pulls(connection)
        rows = (await connection.execute(query)).all()
        await asyncio.to_thread(self._assemble, rows, pending, edits, pulls)

    def _assemble(
        self,
        rows: Sequence[Sequence[Any]],
        pending: PendingEdits,
        edits: Mapping[int, list[FileChange]],
        pulls: Mapping[int, PullText],
    ) -> None:
        ordered, gone = [], set(pending.gone)
        for generation, landed, merge, message, number, key, sha, signer, authored, subject, body, *outcome in rows:
            if key in gone:
                continue
            if new := pending.relanded.get(key):
                number = number if new.merged_by == merge else None
                generation, landed, merge, message = (
                    new.generation,
                    int(new.at.timestamp()),
                    new.merged_by,
                    new.merge_message,
                )
            self._outcomes[key] = tuple(outcome)
            corrected = outcome[1] == CORRECTED
            kind, reason = outcome[:2] if corrected or not outcome[2] else outcome[2:4]
            facts = (key, sha, signer, authored, landed, subject, body, Classification(_KINDS[kind], reason))
            commit = HistoryCommit(*facts, sorted(edits[key]), corrected, merge, message, pulls.get(number))
            ordered.append((generation, landed, authored, sha, commit))
        ordered.sort()
        self.commits = [commit for *_, commit in ordered]
        self.is_whole = bool(ordered) and ordered[0][0] == 1

    async def _load_edits(
        self, connection: AsyncConnection, pending: PendingEdits
    ) -> defaultdict[int, list[FileChange]]:
        here = files.c.repository_id == self.repository_id
        labels = {}
        listed = select(files.c.id, files.c.path, files.c.language, files.c.left_out, files.c.moved_to).where(here)
        for key, path, language, left_out, moved_to in await connection.execute(listed):
            labels[key], self._file_ids[path] = (path, *pending.relabelled.get(path, (language, left_out))[:2]), key
            if moved_to:
                self._moved_to[key] = moved_to
        measured = {(each.commit_id, each.file_id): (each.added, each.deleted) for each in pending.notebooks}
        names = ("commit_id", "file_id", "added", "deleted", "left_out", "moved_from", "current_file_id")
        rows = await connection.execute(select(*(file_changes.c[name] for name in names)).join(files).where(here))
        edits = defaultdict(list)
        for commit_id, file_id, added, deleted, reason, moved_from, current in rows.all():
            path, language, left_out = labels[file_id]
            added, deleted = measured.get((commit_id, file_id), (added, deleted))
            if reason in _OF_A_COMMIT:
                self._left_out[commit_id] = reason
            elif reason:
                left_out = reason
            if current:
                self._current_files[commit_id, file_id] = current
            edits[commit_id].append(FileChange(path, added, deleted, left_out, language, moved_from))
        return edits

    async def _load_pulls(self, connection: AsyncConnection) -> dict[int, PullText]:
        text = (pull_requests.c[name] for name in ("number", "title", "body", "labels"))
        query = select(*text, _seconds(pull_requests.c.merged_at)).filter_by(repository_id=self.repository_id)
        return {row.number: PullText._make(row) for row in await connection.execute(query)}

    async def is_unchanged(self, connection: AsyncConnection) -> bool:
        """Whether nothing that it was loaded from has been written since."""
        version = await connection.scalar(select(repositories.c.history_version).filter_by(id=self.repository_id))
        return version is not None and version == self._version

    async def save_changes(self, connection: AsyncConnection, found: Mapping[HistoryCommit, Change]) -> None:
        query = select(changes).join(commits).where(commits.c.repository_id == self.repository_id)
        stored = set(map(tuple, await connection.execute(query)))
        wanted = {_change_values(main, change) for main, change in found.items()}
        outdated = among(connection, changes.c.commit_id, (row[0] for row in stored - wanted))
        await connection.execute(delete(changes).where(outdated))
        await insert_rows(connection, changes, sorted(wanted - stored))
        await connection.execute(
            update(repositories).filter_by(id=self.repository_id).values(changes_version=repositories.c.history_version)
        )

    async def save_outcomes(self, connection: AsyncConnection, outcomes: Mapping[HistoryCommit, CommitOutcome]) -> None:
        wanted = ((commit.id, _outcome_values(commit, outcome)) for commit, outcome in outcomes.items())
        rows = sorted((key, *values) for key, values in wanted if values != self._outcomes[key])
        await update_rows(connection, commits, _OUTCOME, rows)
        # A pull request's text is searched with whichever commit is its main one.
        await forget_search_texts(connection, among(connection, commits.c.id, (key for key, *_ in rows)))
        for commit, outcome in outcomes.items():
            if outcome.left_out != (was := self._left_out.get(commit.id)):
                edits = update(file_changes).filter_by(commit_id=commit.id, left_out=was)
                await connection.execute(edits.values(left_out=outcome.left_out))

    async def save_renames(self, connection: AsyncConnection, renames: Renames) -> None:
        ids = self._file_ids
        current = {
            (commit.id, ids[path]): ids[latest]
            for commit, moved in zip(self.commits, renames.by_commit, strict=True)
            for path, latest in moved.items()
        }
        rows = [(*key, file_id) for key, file_id in _differences(self._current_files, current)]
        await update_rows(connection, file_changes, ["current_file_id"], rows)
        moved_to = {ids[path]: ids[latest] for path, latest in renames.moved_away.items() if path in ids}
        await update_rows(connection, files, ["moved_to"], _differences(self._moved_to, moved_to))


def _seconds(column: Column[datetime]) -> ColumnElement[int]:
    return type_coerce(column, BigInteger)


def _differences(stored: Mapping[K, int], wanted: Mapping[K, int]) -> list[tuple[K, int | None]]:
    return [(key, wanted.get(key)) for key in {**wanted, **stored} if stored.get(key) != wanted.get(key)]


def _change_values(main: HistoryCommit, change: Change) -> Values:
    created = "".join(f"{path}/\n" for path in change.created) or None
    return (
        main.id,
        change.title,
        change.label,
        change.kind,
        change.pull_request,
        change.security,
        change.breaking,
        created,
    )


def _outcome_values(commit: HistoryCommit, outcome: CommitOutcome) -> Values:
    own = (None, None) if outcome.classification == commit.classification else commit.classification
    return (
        *outcome.classification,
        *own,
        outcome.role,
        None if outcome.main is commit else outcome.main.id,
        outcome.reverted,
        *counted_lines(() if outcome.left_out else commit.files),
    )


class SignedCommit(NamedTuple):
    id: int
    signer_id: int
    author_id: int
    co_authors: dict[Signature, int]
    """Their aliases, in the order of the message."""


async def load_signers(connection: AsyncConnection, repository_id: int) -> dict[int, tuple[Signature, bool]]:
    """Return the aliases that signed a repository's commits, each with whether someone else has credit for any."""
    signers = select(_SIGNER.label("id"), func.count(commits.c.agent_id).label("credited"))
    counted = signers.where(commits.c.repository_id == repository_id).group_by(_SIGNER).subquery()
    query = select(counted, aliases.c.name, aliases.c.email).join_from(counted, aliases, aliases.c.id == counted.c.id)
    return {key: (Signature(*who), bool(credited)) for key, credited, *who in await connection.execute(query)}


async def load_co_authored(
    connection: AsyncConnection, repository_id: int, signer_ids: Sequence[int]
) -> list[SignedCommit]:
    """Load the commits that these aliases signed and that have co-authors."""
    query = select(
        commits.c.id, _SIGNER, commits.c.author_id, commits.c.body, aliases.c.name, aliases.c.email, aliases.c.id
    )
    query = query.select_from(commits.join(co_authors).join(aliases, aliases.c.id == co_authors.c.alias_id))
    rows = await connection.execute(query.where(commits.c.repository_id == repository_id, _SIGNER.in_(signer_ids)))
    found: dict[int, SignedCommit] = {}
    for key, signer, author, _, name, email, alias in sorted(rows, key=_place_in_message):
        found.setdefault(key, SignedCommit(key, signer, author, {})).co_authors[Signature(name, email)] = alias
    return list(found.values())


def _place_in_message(row: Row[*tuple[Any, ...]]) -> tuple[int, Signature]:
    named, who = messages.co_authors(row.body, Signature("", "")), Signature(row.name, row.email)
    return named.index(who) if who in named else len(named), who


async def save_authors(connection: AsyncConnection, authors: Sequence[tuple[SignedCommit, int]]) -> None:
    rows = [(each.id, author, None if author == each.signer_id else each.signer_id) for each, author in authors]
    await update_rows(connection, commits, ["author_id", "agent_id"], rows)
