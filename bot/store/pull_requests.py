"""Read and write pull requests and their reviews."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, delete, func, select, union_all, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.messages import landed_request
from bot.analysis.periods import TimeRange
from bot.records import ClosedIssue, MergedPull, OpenPull, ReviewGiven, ReviewState
from bot.store.database import among, in_chunks, upsert
from bot.store.releases import within
from bot.store.repositories import forget_search_texts
from bot.store.tables import commits, open_pulls, pull_requests, repositories, reviews
from bot.store.visibility import not_hidden, visible

_POSITION = (repositories.c.pulls_read_through, repositories.c.pulls_cursor, repositories.c.pulls_reading_through)
_PULL = (
    *(repositories.c.name, repositories.c.web_url, pull_requests.c.number, pull_requests.c.author_id),
    *(pull_requests.c.title, pull_requests.c.merged_at, pull_requests.c.merge_commit, pull_requests.c.opened_at),
)


async def load_merged(
    connection: AsyncConnection,
    audience: Audience,
    *,
    authors: Collection[int] | None = None,
    repository_ids: Collection[int] | None = None,
    between: TimeRange | None = None,
) -> list[MergedPull]:
    """Load merged pull requests, oldest first. `authors` are alias ids."""
    query = (
        select(*_PULL)
        .join_from(pull_requests, repositories)
        .order_by(pull_requests.c.merged_at, pull_requests.c.number)
    )
    conditions = [*_among(pull_requests.c.author_id, authors), *within(pull_requests.c.merged_at, between)]
    conditions += _among(pull_requests.c.repository_id, repository_ids)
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


async def load_open(
    connection: AsyncConnection, audience: Audience, *, authors: Collection[int] | None = None
) -> list[OpenPull]:
    """Load open pull requests, the latest update first."""
    columns = (open_pulls.c[name] for name in ("number", "author_id", "title", "opened_at", "updated_at", "state"))
    query = select(repositories.c.name, repositories.c.web_url, *columns).join_from(open_pulls, repositories)
    query = query.where(visible(audience), not_hidden(open_pulls.c.author_id), *_among(open_pulls.c.author_id, authors))
    rows = await connection.execute(query.order_by(open_pulls.c.updated_at.desc(), open_pulls.c.number.desc()))
    return [
        OpenPull(name, number, _url(web_url, number), author, title, opened, updated, ReviewState(state))
        for name, web_url, number, author, title, opened, updated, state in rows
    ]


def _among(column: ColumnElement[int], ids: Collection[int] | None) -> list[ColumnElement[bool]]:
    return [] if ids is None else [column.in_(ids)]


def _pull(repository: str, web_url: str | None, number: int, *rest: Any) -> MergedPull:
    return MergedPull(repository, number, _url(web_url, number), *rest)


def _url(web_url: str | None, number: int) -> str | None:
    return web_url and f"{web_url}/pull/{number}"


class NewPull(NamedTuple):
    number: int
    author_id: int | None
    title: str
    body: str
    labels: Sequence[str]
    merged_at: datetime
    merge_commit: str | None
    reviewers: Mapping[int, datetime]
    opened_at: datetime
    updated_at: datetime | None
    issues: Sequence[ClosedIssue]


class NewOpenPull(NamedTuple):
    number: int
    author_id: int
    title: str
    opened_at: datetime
    updated_at: datetime
    state: ReviewState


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


async def save_open(
    connection: AsyncConnection, repository_id: int, still_open: Sequence[NewOpenPull], among_those: Collection[int]
) -> None:
    """Store which of some pull requests, given by number, are open."""
    seen = among(connection, open_pulls.c.number, among_those)
    await connection.execute(delete(open_pulls).where(open_pulls.c.repository_id == repository_id, seen))
    await upsert(connection, open_pulls, [{"repository_id": repository_id} | each._asdict() for each in still_open])


async def load_update_times(connection: AsyncConnection, repository_id: int) -> dict[int, datetime | None]:
    """Return, by number, the last update that is stored of each pull request, open or merged."""
    each = (
        select(t.c.number, t.c.updated_at).filter_by(repository_id=repository_id) for t in (pull_requests, open_pulls)
    )
    return dict((await connection.execute(union_all(*each))).all())


async def unlinked_commits(connection: AsyncConnection, repository_id: int) -> dict[int, int]:
    """Return the pull request's number for each commit that has one and is not linked to it."""
    unlinked = (commits.c.repository_id == repository_id, commits.c.pull_request.is_(None))
    here = pull_requests.c.repository_id == repository_id
    brought = pull_requests.c.merge_commit == func.coalesce(commits.c.merged_by, commits.c.sha)
    found = dict(
        (await connection.execute(select(commits.c.id, pull_requests.c.number).where(*unlinked, here, brought))).all()
    )
    # GitHub names no merge commit without a token, or where a bot did the landing. Then the message has the number.
    if loose := set(
        await connection.scalars(select(pull_requests.c.number).where(here, pull_requests.c.merge_commit.is_(None)))
    ):
        rows = await connection.execute(
            select(commits.c.id, commits.c.subject, commits.c.body).where(*unlinked, ~commits.c.imported)
        )
        found |= {key: number for key, *message in rows if (number := landed_request(*message) or 0) in loose}
    return found


async def link_commits(connection: AsyncConnection, numbers: Mapping[int, int]) -> None:
    if rows := [{"commit": commit_id, "pull_request": number} for commit_id, number in numbers.items()]:
        await connection.execute(update(commits).where(commits.c.id == bindparam("commit")), rows)
        await forget_search_texts(connection, commits.c.id.in_(numbers))
