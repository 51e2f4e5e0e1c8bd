"""Who else worked where a person did. Each query reads an index, and only within the repositories and times asked."""

from collections.abc import Collection, Sequence

from sqlalchemy import BigInteger, exists, func, select, type_coerce
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.network import MAX_FILES_IN_OVERLAP, ActiveSpan, FileTouch
from bot.analysis.periods import TimeRange
from bot.store.database import among
from bot.store.releases import within
from bot.store.tables import aliases, appearances, commits, file_changes, files, repositories
from bot.store.visibility import published, visible

_EACH = file_changes.alias("each")


async def load_touches(
    connection: AsyncConnection, audience: Audience, span: ActiveSpan, other_than: Collection[int]
) -> list[FileTouch]:
    """Changes to the span's files in its latest commits, but for sweeps and those by the given aliases."""
    here = repositories.c.lower_name == span.repository.lower()
    nearby = (
        select(commits.c.id, commits.c.author_id, commits.c.landed_at, commits.c.sha)
        .join_from(commits, repositories)
        .where(here, published(audience), commits.c.author_id.not_in(other_than))
        .where(*within(commits.c.landed_at, TimeRange(span.start, span.end)))
        .order_by(commits.c.landed_at.desc(), commits.c.sha)
        .limit(span.max_commits)
        .subquery()
    )
    wanted = select(files.c.id, files.c.path).join_from(files, repositories)
    paths = dict((await connection.execute(wanted.where(here, among(connection, files.c.path, span.paths)))).all())
    is_sweep = (
        select(_EACH.c.file_id).where(_EACH.c.commit_id == nearby.c.id).limit(1).offset(MAX_FILES_IN_OVERLAP).exists()
    )
    file_id = func.coalesce(file_changes.c.current_file_id, file_changes.c.file_id)
    rows = await connection.execute(
        select(file_id, nearby.c.author_id, type_coerce(nearby.c.landed_at, BigInteger), nearby.c.sha)
        .join_from(nearby, file_changes, file_changes.c.commit_id == nearby.c.id)
        .where(among(connection, file_id, paths), file_changes.c.left_out.is_(None), ~is_sweep)
    )
    return [FileTouch(span.repository, paths[file], author, landed, sha) for file, author, landed, sha in rows.all()]


async def load_authors(
    connection: AsyncConnection, audience: Audience, names: Sequence[str], between: TimeRange | None
) -> set[int]:
    """Return the aliases that wrote a commit in any of these repositories."""
    query = (
        select(appearances.c.alias_id)
        .join_from(appearances, repositories)
        .where(visible(audience), repositories.c.lower_name.in_([name.lower() for name in names]))
        .where(appearances.c.commits > 0)
    )
    if between:
        query = query.where(
            exists().where(
                commits.c.author_id == appearances.c.alias_id,
                commits.c.repository_id + 0
                == repositories.c.id,  # adding nothing keeps the planner on the index of authors
                commits.c.id <= repositories.c.published_through,
                *within(commits.c.landed_at, between),
            )
        )
    return set(await connection.scalars(query))


async def load_active(
    connection: AsyncConnection, audience: Audience, alias_ids: Sequence[int], between: TimeRange | None
) -> set[int]:
    """Return those of the aliases that wrote a commit anywhere."""
    wrote = select(commits.c.id).join_from(commits, repositories)
    wrote = wrote.where(commits.c.author_id == aliases.c.id, published(audience), *within(commits.c.landed_at, between))
    active = select(aliases.c.id).where(among(connection, aliases.c.id, alias_ids), wrote.exists())
    return set(await connection.scalars(active))
