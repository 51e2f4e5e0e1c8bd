"""Search commits for an audience, reading no more of each than a count needs."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import ColumnElement, and_, func, or_, select, union_all
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.expertise import CommitRow, FileEdit
from bot.analysis.periods import TimeRange
from bot.records import Kind
from bot.store.database import among
from bot.store.releases import within
from bot.store.tables import changes, co_authors, commits, file_changes, files, repositories
from bot.store.visibility import countable_commits, visible

_KINDS = {kind.value: kind for kind in Kind}
_COUNTS = and_(file_changes.c.left_out.is_(None), files.c.left_out.is_(None))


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

    def conditions(self) -> list[ColumnElement[bool]]:
        conditions = [countable_commits(self.audience), *within(commits.c.landed_at, self.between)]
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
    connection: AsyncConnection, selection: Selection, *, ids: Sequence[int] | None = None, with_lines: bool = True
) -> list[CommitRow]:
    """Load the selected commits, oldest first. Without `with_lines`, which is most of the work, lines are zero."""
    own_changes = (
        select().select_from(file_changes.join(files)).where(file_changes.c.commit_id == commits.c.id, _COUNTS)
    )
    lines = [
        own_changes.add_columns(func.sum(side)).scalar_subquery()
        for side in (file_changes.c.added, file_changes.c.deleted)
    ]
    query = select(
        *(commits.c.landed_at, commits.c.authored_at, commits.c.sha, commits.c.id, repositories.c.name),
        *(commits.c.author_id, commits.c.kind, *(lines if with_lines else ())),
    )
    query = query.select_from(commits.join(repositories)).where(*selection.conditions())
    if ids is not None:
        query = query.where(among(connection, commits.c.id, ids))
    rows = map(tuple, (await connection.execute(query)).all())
    return [
        CommitRow(key, sha, repository, author, landed_at, _KINDS[kind], *([int(n or 0) for n in sides] or (0, 0)))
        for landed_at, _, sha, key, repository, author, kind, *sides in sorted(rows)
    ]


async def ids_of_kind(connection: AsyncConnection, selection: Selection, kind: Kind) -> list[int]:
    return await _ids(connection, selection, commits.c.kind == kind)


async def ids_marked(
    connection: AsyncConnection, selection: Selection, mark: Literal["security", "breaking"]
) -> list[int]:
    return await _ids(connection, selection, commits.c.id.in_(select(changes.c.commit_id).where(changes.c[mark])))


async def ids_in_pull_request(connection: AsyncConnection, selection: Selection, number: int) -> list[int]:
    mains = select(changes.c.commit_id).where(changes.c.pull_request == number)
    in_change = func.coalesce(commits.c.change_id, commits.c.id).in_(mains)
    return await _ids(
        connection,
        selection,
        in_change | (commits.c.pull_request == number) | commits.c.subject.endswith(f"(#{number})"),
    )


async def _ids(connection: AsyncConnection, selection: Selection, wanted: ColumnElement[bool]) -> list[int]:
    query = select(commits.c.id).join_from(commits, repositories).where(wanted, *selection.conditions())
    return list(await connection.scalars(query))


async def load_subjects(connection: AsyncConnection, ids: Collection[int]) -> dict[int, str]:
    query = select(commits.c.id, commits.c.subject).where(among(connection, commits.c.id, ids))
    return dict((await connection.execute(query)).all())


async def search_files(
    connection: AsyncConnection, selection: Selection, fragment: str = "", language: str | None = None
) -> dict[int, str]:
    query = select(files.c.id, files.c.path).join_from(files, repositories).where(visible(selection.audience))
    if selection.repositories:
        query = query.where(files.c.repository_id.in_(selection.repositories))
    wanted = files.c.language == language if language else files.c.path.icontains(fragment, autoescape=True)
    return dict((await connection.execute(query.where(wanted))).all())


async def follow_moves(connection: AsyncConnection, file_ids: Sequence[int]) -> list[int]:
    """Return where files went, if most have moved away: a path that is asked about by its old name."""
    query = select(files.c.id, files.c.moved_to).where(among(connection, files.c.id, file_ids))
    moved = dict((await connection.execute(query.where(files.c.moved_to.is_not(None)))).all())
    return sorted({moved.get(key, key) for key in file_ids}) if 2 * len(moved) > len(file_ids) else list(file_ids)


async def lines_in_files(connection: AsyncConnection, file_ids: Sequence[int]) -> dict[int, tuple[int, int]]:
    """Return for each commit that touched one of the files, under any name, the lines that it added and deleted."""
    sums = (func.coalesce(func.sum(side).filter(_COUNTS), 0) for side in (file_changes.c.added, file_changes.c.deleted))
    query = select(file_changes.c.commit_id, *sums).join_from(file_changes, files).group_by(file_changes.c.commit_id)
    was_there = among(connection, file_changes.c.file_id, file_ids)
    # A folder's history includes what has left it. A file's does not include an earlier file of its name.
    if len(file_ids) == 1:
        was_there &= file_changes.c.current_file_id.is_(None)
    rows = await connection.execute(
        query.where(was_there | among(connection, file_changes.c.current_file_id, file_ids))
    )
    return {key: (int(added), int(deleted)) for key, added, deleted in rows}


async def load_edits(connection: AsyncConnection, commit_ids: Sequence[int]) -> list[FileEdit]:
    current, edit = files.alias("current_files"), file_changes.c
    query = select(edit.commit_id, files.c.path, edit.added, edit.deleted, func.coalesce(current.c.path, files.c.path))
    query = query.select_from(file_changes.join(files).outerjoin(current, current.c.id == edit.current_file_id))
    rows = await connection.execute(query.where(_COUNTS, among(connection, edit.commit_id, commit_ids)))
    return list(map(FileEdit._make, rows.all()))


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
