"""Read and write merged pull requests and their reviews."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.messages import parse_subject
from bot.analysis.periods import TimeRange
from bot.records import MergedPull, ReviewGiven
from bot.store.database import in_chunks, upsert
from bot.store.releases import within
from bot.store.repositories import forget_search_texts
from bot.store.tables import commits, pull_requests, repositories, reviews
from bot.store.visibility import not_hidden, visible

_POSITION = (repositories.c.pulls_read_through, repositories.c.pulls_cursor, repositories.c.pulls_reading_through)
_PULL = (
    *(repositories.c.name, repositories.c.web_url, pull_requests.c.number, pull_requests.c.author_id),
    *(pull_requests.c.title, pull_requests.c.merged_at, pull_requests.c.merge_commit),
)


async def load_merged(
    connection: AsyncConnection,
    audience: Audience,
    *,
    authors: Collection[int] | None = None,
    between: TimeRange | None = None,
) -> list[MergedPull]:
    """Load merged pull requests, oldest first. `authors` are alias ids."""
    query = (
        select(*_PULL)
        .join_from(pull_requests, repositories)
        .order_by(pull_requests.c.merged_at, pull_requests.c.number)
    )
    conditions = [*_among(pull_requests.c.author_id, authors), *within(pull_requests.c.merged_at, between)]
    conditions.append(not_hidden(func.coalesce(pull_requests.c.author_id, 0)))
    return [_pull(*row) for row in await connection.execute(query.where(visible(audience), *conditions))]


async def load_reviews(
    connection: AsyncConnection,
    audience: Audience,
    *,
    reviewers: Collection[int] | None = None,
    authors: Collection[int] | None = None,
    repository_ids: Collection[int] | None = None,
    between: TimeRange | None = None,
) -> list[ReviewGiven]:
    """Load reviews given by `reviewers` to `authors`, oldest first."""
    query = select(reviews.c.reviewer_id, reviews.c.submitted_at, *_PULL).select_from(
        reviews.join(pull_requests).join(repositories)
    )
    conditions = [*_among(reviews.c.reviewer_id, reviewers), *_among(pull_requests.c.author_id, authors)]
    conditions += _among(pull_requests.c.repository_id, repository_ids)
    query = query.where(
        visible(audience), not_hidden(reviews.c.reviewer_id), *conditions, *within(reviews.c.submitted_at, between)
    )
    rows = await connection.execute(query.order_by(reviews.c.submitted_at, pull_requests.c.number))
    return [ReviewGiven(reviewer, submitted_at, _pull(*pull)) for reviewer, submitted_at, *pull in rows]


def _among(column: ColumnElement[int], ids: Collection[int] | None) -> list[ColumnElement[bool]]:
    return [] if ids is None else [column.in_(ids)]


def _pull(repository: str, web_url: str | None, number: int, *rest: Any) -> MergedPull:
    return MergedPull(repository, number, f"{web_url}/pull/{number}" if web_url else None, *rest)


class NewPull(NamedTuple):
    number: int
    author_id: int | None
    title: str
    body: str
    labels: Sequence[str]
    merged_at: datetime
    merge_commit: str | None
    reviewers: Mapping[int, datetime]


class PullsRead(NamedTuple):
    through: datetime | None
    cursor: str | None
    reading_through: datetime | None


async def load_position(connection: AsyncConnection, repository_id: int) -> PullsRead:
    return PullsRead(*(await connection.execute(select(*_POSITION).where(repositories.c.id == repository_id))).one())


async def save_position(connection: AsyncConnection, repository_id: int, position: PullsRead) -> None:
    await connection.execute(
        update(repositories).filter_by(id=repository_id).values(dict(zip(_POSITION, position, strict=True)))
    )


async def mark_pulls_read(connection: AsyncConnection, repository_id: int) -> None:
    await connection.execute(update(repositories).filter_by(id=repository_id).values(pulls_read=True))


async def save_pulls(connection: AsyncConnection, repository_id: int, pulls: Sequence[NewPull], *, whole: bool) -> None:
    """Store pull requests.

    Unless they are `whole`, as only a token gives them, they add to what is stored and replace nothing.
    """
    for chunk in in_chunks(list({pull.number: pull for pull in pulls}.values())):
        rows = [{"repository_id": repository_id} | pull._asdict() for pull in chunk]
        for row in rows:
            del row["reviewers"]
        await upsert(connection, pull_requests, rows, key=("repository_id", "number"), replace=whole)
        numbers = [pull.number for pull in chunk]
        saved = select(pull_requests.c.number, pull_requests.c.id).filter_by(repository_id=repository_id)
        ids = dict((await connection.execute(saved.where(pull_requests.c.number.in_(numbers)))).all())
        if whole:
            await connection.execute(delete(reviews).where(reviews.c.pull_request_id.in_(ids.values())))
        given = [
            {"pull_request_id": ids[pull.number], "reviewer_id": reviewer, "submitted_at": moment}
            for pull in chunk
            for reviewer, moment in pull.reviewers.items()
        ]
        await upsert(connection, reviews, given, replace=False)
        # Unlinked, their commits will be linked and judged again with the labels as they are now.
        brought = update(commits).where(commits.c.repository_id == repository_id, commits.c.pull_request.in_(numbers))
        await connection.execute(brought.values(pull_request=None))


async def unlinked_commits(connection: AsyncConnection, repository_id: int) -> dict[int, int]:
    """Return the pull request's number for each commit that has one and is not linked to it."""
    unlinked = (commits.c.repository_id == repository_id, commits.c.pull_request.is_(None))
    here = pull_requests.c.repository_id == repository_id
    brought = pull_requests.c.merge_commit == func.coalesce(commits.c.merged_by, commits.c.sha)
    found = dict(
        (await connection.execute(select(commits.c.id, pull_requests.c.number).where(*unlinked, here, brought))).all()
    )
    # Without a token GitHub does not name the merge commit, but a squashed subject ends with the number.
    if loose := set(
        await connection.scalars(select(pull_requests.c.number).where(here, pull_requests.c.merge_commit.is_(None)))
    ):
        rows = await connection.execute(select(commits.c.id, commits.c.subject).where(*unlinked))
        found |= {key: number for key, subject in rows if (number := parse_subject(subject).pull_request or 0) in loose}
    return found


async def link_commits(connection: AsyncConnection, numbers: Mapping[int, int]) -> None:
    if rows := [{"commit": commit_id, "pull_request": number} for commit_id, number in numbers.items()]:
        await connection.execute(update(commits).where(commits.c.id == bindparam("commit")), rows)
        await forget_search_texts(connection, commits.c.id.in_(numbers))
