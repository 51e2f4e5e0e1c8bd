"""Write a sync's commits: stage them in short transactions, then publish them in one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnClause,
    Text,
    bindparam,
    case,
    cast,
    delete,
    exists,
    func,
    insert,
    literal,
    null,
    select,
    union_all,
    update,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.landing import Landing
from bot.analysis.statistics import counted_lines
from bot.records import Classification, CommitRole, FetchMode, FileChange, FileLabel, Repository, Signature
from bot.store.commits import BROUGHT_BY, load_file_changes
from bot.store.database import among, in_chunks, insert_rows, update_rows
from bot.store.privacy import apply_corrections
from bot.store.repositories import CHANGES_STALE, forget_search_texts, mark_changes_stale, mark_named, mark_tracked
from bot.store.revisions import outdate_aliases, outdate_everything, outdate_repository
from bot.store.tables import (
    accounts,
    aliases,
    appearances,
    causes,
    co_authors,
    commits,
    file_changes,
    files,
    lookup_repositories,
    open_pulls,
    pull_requests,
    repositories,
    reviews,
)

_CHANGES_LINES = file_changes.c.added + file_changes.c.deleted > 0
_LANDING = (commits.c.landed_at, *(commits.c[name] for name in Landing._fields[1:]))


class Checkpoint(NamedTuple):
    """Where the last finished sync left a repository."""

    head: str | None
    kind_rules: int | None
    file_rules: str | None
    history_rules: str | None
    refs_hash: str | None
    changes_stale: bool
    interrupted_since: bool


class StoredCommit(NamedTuple):
    id: int
    landing: Landing


class NotebookEdit(NamedTuple):
    commit_id: int
    file_id: int
    sha: str
    path: str
    moved_from: str | None
    added: int
    deleted: int
    output_lines: int | None


@dataclass(frozen=True, slots=True)
class PendingEdits:
    """What publishing will change in stored rows, beside making the staged commits count."""

    gone: Collection[int] = ()
    relanded: Mapping[int, Landing] = field(default_factory=dict)
    retitled: Collection[int] = ()
    """Those of the relanded whose merge message differs."""
    relabelled: Mapping[str, FileLabel] = field(default_factory=dict)
    notebooks: Sequence[NotebookEdit] = ()
    ignored_revs: str = ""


class ClassifierInput(NamedTuple):
    """All that a commit's kind is judged by."""

    id: int
    subject: str
    body: str
    paths: list[str]
    pull_title: str | None
    pull_body: str | None
    labels: list[str]


async def load_checkpoint(connection: AsyncConnection, repository_id: int) -> Checkpoint:
    unpublished = select(commits.c.id).where(
        commits.c.repository_id == repository_id, commits.c.id > repositories.c.published_through
    )
    columns = (*(repositories.c[name] for name in Checkpoint._fields[:-2]), CHANGES_STALE, unpublished.exists())
    return Checkpoint(*(await connection.execute(select(*columns).where(repositories.c.id == repository_id))).one())


class HistoryState(NamedTuple):
    """What a sync leaves on the repository's row beside its head: the rules that it read by, and what it found."""

    kind_rules: int
    history_rules: str
    refs_hash: str
    file_rules: str | None = None
    mailmap: str = ""
    busier_branch: str | None = None
    busier_commits: int | None = None


async def save_state(connection: AsyncConnection, repository_id: int, state: HistoryState) -> None:
    before = select(repositories.c.mailmap, repositories.c.history_rules).filter_by(id=repository_id)
    if (state.mailmap, state.history_rules) != (await connection.execute(before)).first():
        await outdate_aliases(connection, await _load_appearances(connection, repository_id), regroup=True)
    await connection.execute(update(repositories).filter_by(id=repository_id).values(state._asdict()))


async def load_stored(
    connection: AsyncConnection, repository_id: int, authors: Collection[int] | None = None
) -> dict[str, StoredCommit]:
    """Load a repository's commits by hash, published or not."""
    query = select(commits.c.sha, commits.c.id, *_LANDING)
    query = query.where(commits.c.repository_id == repository_id)
    rows = await connection.execute(query if authors is None else query.where(commits.c.author_id.in_(authors)))
    return {sha: StoredCommit(commit_id, Landing(*landing)) for sha, commit_id, *landing in rows}


async def load_without_files(connection: AsyncConnection, repository_id: int) -> dict[str, int]:
    """Return, by hash, the ids of a repository's commits that have no file."""
    query = select(commits.c.sha, commits.c.id).where(commits.c.repository_id == repository_id)
    return dict(
        (await connection.execute(query.where(~exists().where(file_changes.c.commit_id == commits.c.id)))).all()
    )


async def load_labels(connection: AsyncConnection, repository_id: int) -> dict[str, FileLabel]:
    query = select(files.c.path, *(files.c[name] for name in FileLabel._fields)).filter_by(repository_id=repository_id)
    return {path: FileLabel(*label) for path, *label in await connection.execute(query)}


async def load_editing_commits(
    connection: AsyncConnection, repository_id: int, paths: Collection[str]
) -> Sequence[tuple[str, str]]:
    """Return each path with each commit that changed a line of it, published or not."""
    query = select(files.c.path, commits.c.sha).select_from(files.join(file_changes).join(commits))
    wanted = (files.c.repository_id == repository_id, among(connection, files.c.path, paths))
    return (await connection.execute(query.where(*wanted, _CHANGES_LINES))).all()


async def load_unmeasured_notebooks(connection: AsyncConnection, repository_id: int) -> list[NotebookEdit]:
    edit = file_changes.c
    query = select(
        edit.commit_id, edit.file_id, commits.c.sha, files.c.path, edit.moved_from, edit.added, edit.deleted, null()
    ).select_from(files.join(file_changes).join(commits))
    notebooks = (files.c.repository_id == repository_id, files.c.path.iendswith(".ipynb"))
    rows = await connection.execute(query.where(*notebooks, _CHANGES_LINES, edit.output_lines.is_(None)))
    return [NotebookEdit(*row) for row in rows]


async def _save_notebooks(connection: AsyncConnection, edits: Sequence[NotebookEdit]) -> None:
    names = ("commit", "file", "added", "deleted", "output_lines")
    if rows := [dict(zip(names, (*edit[:2], *edit[-3:]), strict=True)) for edit in edits]:
        matching = update(file_changes).filter_by(commit_id=bindparam("commit"), file_id=bindparam("file"))
        await connection.execute(matching, rows)


async def load_classifier_inputs(connection: AsyncConnection, commit_ids: Sequence[int]) -> list[ClassifierInput]:
    changes = await load_file_changes(connection, commit_ids)
    pull = (pull_requests.c.title, pull_requests.c.body, pull_requests.c.labels)
    query = select(commits.c.id, commits.c.subject, commits.c.body, *pull).outerjoin(pull_requests, BROUGHT_BY)
    rows = await connection.execute(query.where(commits.c.id.in_(commit_ids)))
    return [
        ClassifierInput(key, subject, body, [change.path for change in changes[key]], title, pull_body, labels or [])
        for key, subject, body, title, pull_body, labels in rows
    ]


async def save_classifications(connection: AsyncConnection, classifications: Mapping[int, Classification]) -> None:
    """Store what the classifier says. A kind that a commit has from its change stands until changes are rebuilt."""
    if rows := [{"commit": key, "new": kind, "why": reason} for key, (kind, reason) in classifications.items()]:
        one, is_own = update(commits).filter_by(id=bindparam("commit")), commits.c.own_kind.is_(None)
        kind, reason = bindparam("new", type_=Text), bindparam("why", type_=Text)
        await connection.execute(one.where(is_own).values(kind=kind, kind_reason=reason), rows)
        await connection.execute(one.where(~is_own).values(own_kind=kind, own_reason=reason), rows)
        await mark_changes_stale(connection, select(commits.c.repository_id).where(commits.c.id.in_(classifications)))


async def _save_labels(connection: AsyncConnection, repository_id: int, labels: Mapping[str, FileLabel]) -> None:
    if rows := [{"file": path, **label._asdict()} for path, label in labels.items()]:
        matching = update(files).where(files.c.repository_id == repository_id, files.c.path == bindparam("file"))
        await connection.execute(matching, rows)


async def publish(connection: AsyncConnection, repository_id: int, edits: PendingEdits) -> int:
    """Make the staged commits count and drop those that history lost. Returns the new number of commits."""
    await _save_labels(connection, repository_id, edits.relabelled)
    await _save_notebooks(connection, edits.notebooks)
    for chunk in in_chunks(list(edits.gone)):
        await outdate_everything(connection)  # history may have been rewritten to take something back
        await connection.execute(delete(commits).where(commits.c.id.in_(chunk)))
    names = ["commit", "merge", *(column.name for column in _LANDING)]
    if rows := [dict(zip(names, (key, each.merged_by, *each), strict=True)) for key, each in edits.relanded.items()]:
        # A commit that another merge brought has to be linked to its pull request again.
        linked = case((commits.c.merged_by.is_not_distinct_from(bindparam("merge")), commits.c.pull_request))
        await connection.execute(update(commits).filter_by(id=bindparam("commit")).values(pull_request=linked), rows)
        await forget_search_texts(connection, among(connection, commits.c.id, edits.retitled))
    totals = select(func.count(), func.max(commits.c.id)).where(commits.c.repository_id == repository_id)
    count, last_id = (await connection.execute(totals)).one()
    watermark = {"commits": count, "published_through": last_id or 0, "ignored_revs": edits.ignored_revs}
    await connection.execute(update(repositories).filter_by(id=repository_id).values(watermark))
    await mark_changes_stale(connection, [repository_id])
    await recount_appearances(connection, repository_id)
    await apply_corrections(connection)
    return count


async def start_tracking(connection: AsyncConnection, repository: Repository, *, named: bool = False) -> None:
    if named:
        await mark_named(connection, repository.id)
    if not repository.tracked:
        # What a lookup found there comes into everybody's view. A new repository has nothing to show yet.
        is_new = not await _load_appearances(connection, repository.id)
        await (outdate_repository(connection, repository.id) if is_new else outdate_everything(connection))
        await change_fetch_mode(connection, repository, FetchMode.GIT)
        await mark_tracked(connection, repository.id)


async def change_fetch_mode(connection: AsyncConnection, repository: Repository, fetch_mode: FetchMode) -> None:
    """Set how a repository is read. Commits from the API are less exact than git's, so they make way for them."""
    if repository.fetch_mode == FetchMode.API and fetch_mode is FetchMode.GIT:
        await connection.execute(delete(commits).where(commits.c.repository_id == repository.id))
        await publish(connection, repository.id, PendingEdits())
        await connection.execute(update(repositories).filter_by(id=repository.id).values(fetched_at=None))
    await connection.execute(update(repositories).filter_by(id=repository.id).values(fetch_mode=fetch_mode))


class NewCommit(NamedTuple):
    sha: str
    author: Signature
    co_authors: Sequence[Signature]
    authored_at: datetime
    landing: Landing
    subject: str
    body: str
    classification: Classification
    changes: Sequence[FileChange]
    causes: Sequence[str]
    credited: Signature | None = None
    """The co-author whose work it is, where a coding agent signed it."""


class Staging:
    """Writes one sync's commits, and remembers the ids that it has met. Nothing counts until it is published."""

    def __init__(self, repository_id: int) -> None:
        self._repository_id = repository_id
        self._alias_ids: dict[Signature, int] = {}
        self._file_ids: dict[str, int] = {}

    def unmet_paths(self, batch: Sequence[NewCommit]) -> set[str]:
        return {change.path for commit in batch for change in commit.changes} - self._file_ids.keys()

    async def add(
        self, connection: AsyncConnection, batch: Sequence[NewCommit], labels: Mapping[str, FileLabel]
    ) -> None:
        """Insert a batch of commits. `labels` covers the batch's `unmet_paths`."""
        await self._add_aliases(connection, [who for commit in batch for who in (commit.author, *commit.co_authors)])
        await self._add_files(connection, labels)
        ids = await self._add_commits(connection, batch)
        credit = [(ids[commit.sha], self._alias_ids[who]) for commit in batch for who in commit.co_authors]
        await insert_rows(connection, co_authors, credit)
        by_agents = [
            (ids[commit.sha], self._alias_ids[commit.credited], self._alias_ids[commit.author])
            for commit in batch
            if commit.credited
        ]
        await update_rows(connection, commits, ["author_id", "agent_id"], by_agents)
        named = [(ids[commit.sha], key) for commit in batch for key in commit.causes]
        await insert_rows(connection, causes, named)
        changed = [
            (ids[commit.sha], self._file_ids[each.path], each.added, each.deleted, each.left_out, each.moved_from)
            for commit in batch
            for each in commit.changes
        ]
        await insert_rows(connection, file_changes, changed)

    async def _add_aliases(self, connection: AsyncConnection, signatures: Sequence[Signature]) -> None:
        unmet = [signature for signature in dict.fromkeys(signatures) if signature not in self._alias_ids]
        for chunk in in_chunks(unmet):
            await insert_rows(connection, aliases, chunk)
            known = select(aliases.c.name, aliases.c.email, aliases.c.id)
            rows = await connection.execute(known.where(aliases.c.email.in_({who.email for who in chunk})))
            self._alias_ids |= {Signature(name, email): alias_id for name, email, alias_id in rows}

    async def _add_files(self, connection: AsyncConnection, labels: Mapping[str, FileLabel]) -> None:
        for paths in in_chunks(sorted(labels)):
            await insert_rows(connection, files, [(self._repository_id, path, *labels[path]) for path in paths])
            self._file_ids |= await self._ids(connection, files.c.path, paths)

    async def _add_commits(self, connection: AsyncConnection, batch: Sequence[NewCommit]) -> dict[str, int]:
        rows = [
            (
                *(self._repository_id, commit.sha, self._alias_ids[commit.author]),
                *(int(commit.authored_at.timestamp()), int(commit.landing.at.timestamp())),
                *(*commit.classification, commit.subject, commit.body, *commit.landing[1:], CommitRole.MAIN),
                *counted_lines(commit.changes),
            )
            for commit in batch
        ]
        await insert_rows(connection, commits, rows)
        shas = [commit.sha for commit in batch]
        held = commits.alias("held")
        elsewhere = select(held.c.sha).where(held.c.sha.in_(shas), held.c.repository_id != self._repository_id)
        await connection.execute(update(commits).where(commits.c.sha.in_(elsewhere)).values(shared=True))
        return await self._ids(connection, commits.c.sha, shas)

    async def _ids(self, connection: AsyncConnection, key: ColumnClause[str], values: Sequence[str]) -> dict[str, int]:
        assert key.table is not None
        columns = key.table.c
        query = select(key, columns.id).where(columns.repository_id == self._repository_id, key.in_(values))
        return dict((await connection.execute(query)).all())


async def recount_appearances(connection: AsyncConnection, repository_id: int) -> None:
    through = select(repositories.c.published_through).where(repositories.c.id == repository_id).scalar_subquery()
    committed = (commits.c.repository_id == repository_id, commits.c.id <= through)
    merged = pull_requests.c.repository_id == repository_id
    yes, no = literal(1), literal(0)
    uses = union_all(
        select(commits.c.author_id, yes, no, commits.c.landed_at).where(*committed),
        select(co_authors.c.alias_id, no, yes, commits.c.landed_at).join_from(commits, co_authors).where(*committed),
        select(pull_requests.c.author_id, no, no, pull_requests.c.merged_at).where(merged),
        select(reviews.c.reviewer_id, no, no, reviews.c.submitted_at).join_from(reviews, pull_requests).where(merged),
        select(open_pulls.c.author_id, no, no, open_pulls.c.opened_at).filter_by(repository_id=repository_id),
        select(accounts.c.alias_id, no, no, cast(null(), BigInteger))
        .join_from(lookup_repositories, accounts)
        .where(lookup_repositories.c.repository_id == repository_id),
    ).subquery()
    alias_id, authored, co_authored, moment = uses.c
    totals = select(literal(repository_id), alias_id, func.sum(authored), func.sum(co_authored), func.max(moment))
    totals = totals.where(alias_id.is_not(None)).group_by(alias_id)
    before = await _load_appearances(connection, repository_id)
    await connection.execute(delete(appearances).where(appearances.c.repository_id == repository_id))
    await connection.execute(insert(appearances).from_select(appearances.c.keys(), totals))
    after = await _load_appearances(connection, repository_id)
    await outdate_aliases(connection, before.keys() ^ after.keys(), regroup=True)
    await outdate_aliases(connection, [key for key in before.keys() & after.keys() if before[key] != after[key]])


async def _load_appearances(connection: AsyncConnection, repository_id: int) -> dict[int, Sequence[object]]:
    rows = await connection.execute(select(appearances).filter_by(repository_id=repository_id))
    return {row.alias_id: row for row in rows}
