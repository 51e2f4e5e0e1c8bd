"""Read and write releases, and filter by a period that may be made of them."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

from sqlalchemy import Column, ColumnElement, FromClause, delete, insert, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.periods import Period, TimeRange
from bot.analysis.releases import Release, releases_in, series_of
from bot.store.database import among
from bot.store.tables import commits, pull_requests, releases

_IN_RELEASE = commits.alias("in_release")


async def save_releases(connection: AsyncConnection, repository_id: int, found: Sequence[Release]) -> None:
    await connection.execute(delete(releases).filter_by(repository_id=repository_id))
    if found:
        await connection.execute(
            insert(releases), [{"repository_id": repository_id, **each._asdict()} for each in found]
        )


async def load_time_range(connection: AsyncConnection, period: Period, zone: tzinfo) -> TimeRange:
    if (wanted := period.releases) is None:
        return TimeRange(*period.instants(zone))
    known = (await load_releases(connection, [wanted.repository_id]))[wanted.repository_id]
    names = frozenset(release.name for release in releases_in(wanted, known))
    return TimeRange(*period.instants(zone), wanted.repository_id, names, with_unreleased=not wanted.until)


async def load_released(
    connection: AsyncConnection, repository_ids: Sequence[int], between: TimeRange
) -> Sequence[tuple[int, str, datetime]]:
    """List the releases of a range, newest first. A package's tags on one commit, `v1` and `v1.2.3`, are one."""
    made = releases.c.released_at
    query = select(releases.c.repository_id, releases.c.name, made, releases.c.sha, releases.c.parents)
    query = query.where(among(connection, releases.c.repository_id, repository_ids))
    if between.repository_id is None:
        query = query.where(made >= between.start, made < between.end)
    else:
        query = query.where(releases.c.name.in_(between.releases))
    rows = (await connection.execute(query.order_by(made.desc(), releases.c.name))).all()
    shas = {(row.repository_id, row.name): row.sha for row in rows}
    return [
        (key, name, at)
        for key, name, at, sha, parents in rows
        if not any(shas.get((key, parent)) == sha and series_of(parent) == series_of(name) for parent in parents)
    ]


async def load_releases(connection: AsyncConnection, repository_ids: Sequence[int]) -> dict[int, dict[str, Release]]:
    query = select(releases.c.repository_id, *(releases.c[name] for name in Release._fields))
    found: dict[int, dict[str, Release]] = {key: {} for key in repository_ids}
    for key, name, *rest in await connection.execute(query.where(among(connection, releases.c.repository_id, found))):
        found[key][name] = Release(name, *rest)
    return found


def within(column: Column[datetime], between: TimeRange | None) -> list[ColumnElement[bool]]:
    """Build the conditions for a range, on the time of a commit, a pull request or a review."""
    if between is None:
        return []
    if between.repository_id is None:
        return [column >= between.start, column < between.end]
    if column.table is commits:
        return _released(commits, between)
    brought = select(_IN_RELEASE.c.pull_request).where(*_released(_IN_RELEASE, between))
    return [pull_requests.c.repository_id == between.repository_id, pull_requests.c.number.in_(brought)]


def _released(commit: FromClause, between: TimeRange) -> list[ColumnElement[bool]]:
    held = commit.c.release.in_(between.releases)
    return [
        commit.c.repository_id == between.repository_id,
        held | commit.c.release.is_(None) if between.with_unreleased else held,
    ]
