"""Search commits for an audience, reading no more of each than a count needs."""

import asyncio
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from sys import intern
from typing import Literal

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Float,
    Text,
    and_,
    cast,
    func,
    literal,
    or_,
    select,
    type_coerce,
    union_all,
)
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.expertise import CommitRow, FileHistory
from bot.analysis.periods import TimeRange
from bot.records import Folder, Kind
from bot.store.commits import COMMIT_ORDER
from bot.store.database import among, in_pages
from bot.store.folders import commits_within, edits_within
from bot.store.releases import within
from bot.store.tables import changes, co_authors, commits, file_changes, files, repositories
from bot.store.visibility import countable_commits, visible

Lines = dict[int, tuple[int, int]]
"""Lines added and deleted, by commit id."""

_KINDS = {kind.value: kind for kind in Kind}
_EDIT = file_changes.c
_COUNTS = and_(_EDIT.left_out.is_(None), files.c.left_out.is_(None))


@dataclass(frozen=True, slots=True)
class Selection:
    """A filter on commits. What is None or empty selects everything."""

    audience: Audience
    authors: Collection[int] | None = None
    co_authors: Collection[int] | None = None
    repositories: Collection[int] = ()
    between: TimeRange | None = None
    kinds: Collection[Kind] = ()
    without: Collection[int] = ()
    """Aliases whose commits are left out."""
    among: Collection[str] = ()
    """Hashes, or their starts."""
    unreleased: bool = False
    folders: Collection[Folder] = ()

    def conditions(self) -> list[ColumnElement[bool]]:
        conditions = [countable_commits(self.audience), *within(commits.c.landed_at, self.between)]
        conditions += commits_within(self.folders)
        if self.authors is not None:
            conditions.append(commits.c.author_id.in_(self.authors))
        if self.co_authors is not None:
            named = select(co_authors.c.commit_id).where(co_authors.c.alias_id.in_(self.co_authors))
            conditions += [commits.c.id.in_(named), commits.c.author_id.not_in(self.co_authors)]
        if self.repositories:
            conditions.append(commits.c.repository_id.in_(self.repositories))
        if self.kinds:
            conditions.append(commits.c.kind.in_(self.kinds))
        if self.without:
            conditions.append(commits.c.author_id.not_in(self.without))
        if self.among:
            conditions.append(or_(*(commits.c.sha.between(sha, sha.ljust(64, "f")) for sha in self.among)))
        return [*conditions, commits.c.release.is_(None)] if self.unreleased else conditions


async def load_commit_rows(
    connection: AsyncConnection, selection: Selection, *, ids: Sequence[int] | None = None, lines: Lines | None = None
) -> list[CommitRow]:
    """Load the selected commits, oldest first. Their lines are those inside its folders, or else those given."""
    landed, sizes = type_coerce(commits.c.landed_at, BigInteger), (commits.c.added, commits.c.deleted)
    query = select(commits.c.id, commits.c.sha, repositories.c.name, commits.c.author_id, landed, commits.c.kind)
    query = query.select_from(commits.join(repositories)).where(*selection.conditions()).order_by(*COMMIT_ORDER)
    if ids is not None:
        query = query.where(among(connection, commits.c.id, ids))
    if lines is None and selection.folders:
        selected = _EDIT.commit_id.in_(query.with_only_columns(commits.c.id).order_by(None))
        lines = await _lines(connection, and_(selected, *edits_within(selection.folders)))
    rows = [
        CommitRow(key, sha, intern(name), author, at, _KINDS[kind], added, deleted)
        async for page in in_pages(connection, query.add_columns(*sizes))
        for key, sha, name, author, at, kind, added, deleted in page
    ]
    return rows if lines is None else [CommitRow._make((*row[:-2], *lines.get(row.id, (0, 0)))) for row in rows]


async def latest_landing(connection: AsyncConnection, selection: Selection) -> datetime | None:
    query = select(commits.c.landed_at).join_from(commits, repositories).where(*selection.conditions())
    latest: datetime | None = await connection.scalar(query.order_by(commits.c.landed_at.desc()).limit(1))
    return latest


async def _lines(connection: AsyncConnection, wanted: ColumnElement[bool]) -> Lines:
    """Sum for each commit the lines that it added and deleted, in those of its edits that are wanted."""
    sums = (func.coalesce(func.sum(side).filter(_COUNTS), 0) for side in (_EDIT.added, _EDIT.deleted))
    query = select(_EDIT.commit_id, *sums).join_from(file_changes, files).group_by(_EDIT.commit_id)
    pages = in_pages(connection, query.where(wanted))
    return {key: (added, deleted) async for page in pages for key, added, deleted in page}


async def ids_written_in(connection: AsyncConnection, selection: Selection, language: str, share: float) -> list[int]:
    """List the commits with at least a share of their lines in a language."""
    in_it = select(files.c.id).where(files.c.language == language, files.c.left_out.is_(None))
    lines = select(func.sum(_EDIT.added + _EDIT.deleted)).where(_EDIT.commit_id == commits.c.id)
    # Adding nothing keeps the planner on each commit's few edits, and off the language's many files.
    lines = lines.where(_EDIT.left_out.is_(None), (_EDIT.file_id + 0).in_(in_it))
    enough = (commits.c.added + commits.c.deleted) * literal(share, Float)
    return await _ids(connection, selection, lines.scalar_subquery() >= enough)


async def ids_of_kind(connection: AsyncConnection, selection: Selection, kind: Kind) -> list[int]:
    return await _ids(connection, selection, commits.c.kind == kind)


async def ids_marked(
    connection: AsyncConnection, selection: Selection, mark: Literal["security", "breaking"]
) -> list[int]:
    return await _ids(connection, selection, commits.c.id.in_(select(changes.c.commit_id).where(changes.c[mark])))


async def ids_in_pull_request(connection: AsyncConnection, selection: Selection, number: int) -> list[int]:
    mains = select(changes.c.commit_id).where(changes.c.pull_request == number)
    in_change = func.coalesce(commits.c.change_id, commits.c.id).in_(mains)
    numbered = in_change | (commits.c.pull_request == number) | commits.c.subject.endswith(f"(#{number})")
    return await _ids(connection, selection, numbered & ~commits.c.imported)


async def _ids(connection: AsyncConnection, selection: Selection, wanted: ColumnElement[bool]) -> list[int]:
    query = select(commits.c.id).join_from(commits, repositories).where(wanted, *selection.conditions())
    return list(await connection.scalars(query))


async def load_subjects(connection: AsyncConnection, ids: Collection[int]) -> dict[int, str]:
    query = select(commits.c.id, commits.c.subject).where(among(connection, commits.c.id, ids))
    return dict((await connection.execute(query)).all())


async def search_files(connection: AsyncConnection, selection: Selection, fragment: str) -> dict[int, str]:
    query = select(files.c.id, files.c.path).join_from(files, repositories).where(visible(selection.audience))
    if selection.repositories:
        query = query.where(files.c.repository_id.in_(selection.repositories))
    return dict((await connection.execute(query.where(files.c.path.icontains(fragment, autoescape=True)))).all())


async def follow_moves(connection: AsyncConnection, file_ids: Sequence[int]) -> list[int]:
    """Return where files went, if most have moved away: a path that is asked about by its old name."""
    query = select(files.c.id, files.c.moved_to).where(among(connection, files.c.id, file_ids))
    moved = dict((await connection.execute(query.where(files.c.moved_to.is_not(None)))).all())
    return sorted({moved.get(key, key) for key in file_ids}) if 2 * len(moved) > len(file_ids) else list(file_ids)


async def lines_in_files(connection: AsyncConnection, file_ids: Sequence[int]) -> Lines:
    """Return for each commit that touched one of the files, under any name, the lines that it added and deleted."""
    was_there = among(connection, _EDIT.file_id, file_ids)
    # A folder's history includes what has left it. A file's does not include an earlier file of its name.
    if len(file_ids) == 1:
        was_there &= _EDIT.current_file_id.is_(None)
    return await _lines(connection, was_there | among(connection, _EDIT.current_file_id, file_ids))


async def load_edits(connection: AsyncConnection, commit_ids: Sequence[int]) -> Sequence[tuple[int, str, int]]:
    """Load each edit whose lines count: its commit, its path and its lines."""
    query = select(_EDIT.commit_id, files.c.path, _EDIT.added + _EDIT.deleted).join_from(file_changes, files)
    rows = await connection.execute(query.where(_COUNTS, among(connection, _EDIT.commit_id, commit_ids)))
    return await asyncio.to_thread(rows.all)


async def load_file_histories(connection: AsyncConnection, commit_ids: Iterable[int]) -> list[FileHistory]:
    """Load what some commits did to each file whose lines count, with renames followed."""
    current, listed = files.alias("current_files"), func.aggregate_strings(cast(_EDIT.commit_id, Text), " ")
    by_name = (
        select(_EDIT.file_id, _EDIT.current_file_id, func.sum(_EDIT.added - _EDIT.deleted).label("growth"))
        .add_columns(listed.filter(_EDIT.added + _EDIT.deleted > 0).label("edits"))
        .add_columns(listed.filter(_EDIT.added + _EDIT.deleted == 0).label("moves"))
        .where(_EDIT.left_out.is_(None), among(connection, _EDIT.commit_id, commit_ids))
        .group_by(_EDIT.file_id, _EDIT.current_file_id)
        .subquery()
    )
    paths = (repositories.c.name, func.coalesce(current.c.path, files.c.path), files.c.path)
    query = select(*paths, by_name.c.growth, by_name.c.edits, by_name.c.moves).where(files.c.left_out.is_(None))
    named = by_name.join(files, files.c.id == by_name.c.file_id).join(repositories)
    rows = await connection.execute(
        query.select_from(named.outerjoin(current, current.c.id == by_name.c.current_file_id))
    )

    def by_file() -> list[FileHistory]:
        found: dict[tuple[str, str], FileHistory] = {}
        for repository, path, name, growth, edits, moves in rows:
            history = found.setdefault((repository, path), FileHistory(repository, path))
            history.names.append(name)
            history.growth += growth
            history.edits += map(int, (edits or "").split())
            history.moves += map(int, (moves or "").split())
        return [found[key] for key in sorted(found)]

    return await asyncio.to_thread(by_file)


async def load_subjects_and_paths(connection: AsyncConnection, repository_ids: Collection[int]) -> dict[int, list[str]]:
    subjects = select(commits.c.repository_id, commits.c.subject).join_from(commits, repositories)
    subjects = subjects.where(commits.c.id <= repositories.c.published_through)
    paths = select(files.c.repository_id, files.c.path).join_from(files, repositories)
    wanted = among(connection, repositories.c.id, repository_ids)
    rows = await connection.execute(union_all(subjects.where(wanted), paths.where(wanted)))

    def by_repository() -> dict[int, list[str]]:
        texts: dict[int, list[str]] = {key: [] for key in repository_ids}
        for key, text in rows:
            texts[key].append(text)
        return texts

    return await asyncio.to_thread(by_repository)
