"""Write a sync's commits: stage them in short transactions, then publish them in one."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnClause,
    Table,
    bindparam,
    cast,
    delete,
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
from bot.records import Classification, FetchMode, FileChange, FileLabel, Repository, Signature
from bot.store.commits import BROUGHT_BY, load_file_changes
from bot.store.database import bump_revision, in_chunks, insert_new
from bot.store.privacy import apply_corrections
from bot.store.repositories import mark_named, mark_tracked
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
    pull_requests,
    repositories,
    reviews,
)


class Checkpoint(NamedTuple):
    """Where the last finished sync left a repository."""

    head: str | None
    kind_rules: int | None
    file_rules: str | None
    interrupted_since: bool


class StoredCommit(NamedTuple):
    id: int
    landing: Landing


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
    columns = (repositories.c.head, repositories.c.kind_rules, repositories.c.file_rules, unpublished.exists())
    return Checkpoint(*(await connection.execute(select(*columns).where(repositories.c.id == repository_id))).one())


async def save_rules(
    connection: AsyncConnection, repository_id: int, kind_rules: int, file_rules: str | None, mailmap: str
) -> None:
    """Record the rules by which a repository's commits, files and aliases were last read."""
    rules = {"kind_rules": kind_rules, "file_rules": file_rules, "mailmap": mailmap}
    await connection.execute(update(repositories).filter_by(id=repository_id).values(rules))


async def load_stored(
    connection: AsyncConnection, repository_id: int, authors: Collection[int] | None = None
) -> dict[str, StoredCommit]:
    """Load a repository's commits by hash, published or not."""
    query = select(commits.c.sha, commits.c.id, commits.c.landed_at, commits.c.merged_by)
    query = query.where(commits.c.repository_id == repository_id)
    rows = await connection.execute(query if authors is None else query.where(commits.c.author_id.in_(authors)))
    return {sha: StoredCommit(commit_id, Landing(*landing)) for sha, commit_id, *landing in rows}


async def load_paths(connection: AsyncConnection, repository_id: int) -> list[str]:
    return list(await connection.scalars(select(files.c.path).where(files.c.repository_id == repository_id)))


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
    if rows := [
        {"commit": key, "kind": kind, "kind_reason": reason} for key, (kind, reason) in classifications.items()
    ]:
        await connection.execute(update(commits).where(commits.c.id == bindparam("commit")), rows)


async def save_labels(connection: AsyncConnection, repository_id: int, labels: Mapping[str, FileLabel]) -> None:
    if rows := [{"file": path, **label._asdict()} for path, label in labels.items()]:
        matching = update(files).where(files.c.repository_id == repository_id, files.c.path == bindparam("file"))
        await connection.execute(matching, rows)


async def publish(
    connection: AsyncConnection, repository_id: int, gone: Collection[int], relanded: Mapping[int, Landing]
) -> int:
    """Make the staged commits count and drop those that history lost. Returns the new number of commits."""
    for chunk in in_chunks(list(gone)):
        await connection.execute(delete(commits).where(commits.c.id.in_(chunk)))
    if rows := [{"commit": key, "landed_at": at, "merged_by": merge} for key, (at, merge) in relanded.items()]:
        await connection.execute(update(commits).where(commits.c.id == bindparam("commit")), rows)
    totals = select(func.count(), func.max(commits.c.id)).where(commits.c.repository_id == repository_id)
    count, last_id = (await connection.execute(totals)).one()
    watermark = {"commits": count, "published_through": last_id or 0}
    await connection.execute(update(repositories).filter_by(id=repository_id).values(watermark))
    await recount_appearances(connection, repository_id)
    await apply_corrections(connection)
    return count


async def start_tracking(connection: AsyncConnection, repository: Repository, *, named: bool = False) -> None:
    if named:
        await mark_named(connection, repository.id)
    if not repository.tracked:
        await bump_revision(connection)
        await change_fetch_mode(connection, repository, FetchMode.GIT)
        await mark_tracked(connection, repository.id)


async def change_fetch_mode(connection: AsyncConnection, repository: Repository, fetch_mode: FetchMode) -> None:
    """Set how a repository is read. Commits from the API are less exact than git's, so they make way for them."""
    if repository.fetch_mode == FetchMode.API and fetch_mode is FetchMode.GIT:
        await connection.execute(delete(commits).where(commits.c.repository_id == repository.id))
        await publish(connection, repository.id, [], {})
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
        await _insert_rows(connection, co_authors, credit)
        named = [(ids[commit.sha], key) for commit in batch for key in commit.causes]
        await _insert_rows(connection, causes, named)
        changed = [
            (ids[commit.sha], self._file_ids[path], added, deleted, left_out, moved_from)
            for commit in batch
            for path, added, deleted, left_out, _, moved_from in commit.changes
        ]
        await _insert_rows(connection, file_changes, changed)

    async def _add_aliases(self, connection: AsyncConnection, signatures: Sequence[Signature]) -> None:
        unmet = [signature for signature in dict.fromkeys(signatures) if signature not in self._alias_ids]
        for chunk in in_chunks(unmet):
            await _insert_rows(connection, aliases, chunk)
            known = select(aliases.c.name, aliases.c.email, aliases.c.id)
            rows = await connection.execute(known.where(aliases.c.email.in_({who.email for who in chunk})))
            self._alias_ids |= {Signature(name, email): alias_id for name, email, alias_id in rows}

    async def _add_files(self, connection: AsyncConnection, labels: Mapping[str, FileLabel]) -> None:
        for paths in in_chunks(sorted(labels)):
            await _insert_rows(connection, files, [(self._repository_id, path, *labels[path]) for path in paths])
            self._file_ids |= await self._ids(connection, files.c.path, paths)

    async def _add_commits(self, connection: AsyncConnection, batch: Sequence[NewCommit]) -> dict[str, int]:
        rows = [
            (
                *(self._repository_id, commit.sha, self._alias_ids[commit.author]),
                *(int(commit.authored_at.timestamp()), int(commit.landing.at.timestamp())),
                *(*commit.classification, commit.subject, commit.body, commit.landing.merged_by),
            )
            for commit in batch
        ]
        await _insert_rows(connection, commits, rows)
        return await self._ids(connection, commits.c.sha, [commit.sha for commit in batch])

    async def _ids(self, connection: AsyncConnection, key: ColumnClause[str], values: Sequence[str]) -> dict[str, int]:
        assert key.table is not None
        columns = key.table.c
        query = select(key, columns.id).where(columns.repository_id == self._repository_id, key.in_(values))
        return dict((await connection.execute(query)).all())


async def _insert_rows(connection: AsyncConnection, table: Table, rows: Sequence[tuple[object, ...]]) -> None:
    """Insert values for the leading columns, the id aside. They go straight to the driver, as there are very many."""
    if rows:
        columns = [column.name for column in table.c if column.name != "id"][: len(rows[0])]
        statement = insert_new(connection, table).inline().compile(dialect=connection.dialect, column_keys=columns)
        await connection.exec_driver_sql(str(statement), list(rows))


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
        select(accounts.c.alias_id, no, no, cast(null(), BigInteger))
        .join_from(lookup_repositories, accounts)
        .where(lookup_repositories.c.repository_id == repository_id),
    ).subquery()
    alias_id, authored, co_authored, moment = uses.c
    totals = select(literal(repository_id), alias_id, func.sum(authored), func.sum(co_authored), func.max(moment))
    totals = totals.where(alias_id.is_not(None)).group_by(alias_id)
    await connection.execute(delete(appearances).where(appearances.c.repository_id == repository_id))
    await connection.execute(insert(appearances).from_select(appearances.c.keys(), totals))
