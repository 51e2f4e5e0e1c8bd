"""Writes merged pull requests, and links commits to them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.messages import parse_subject
from bot.store.database import in_chunks, upsert
from bot.store.tables.github import pull_requests, reviews
from bot.store.tables.history import commits, repositories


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
    columns = (repositories.c.pulls_read_through, repositories.c.pulls_cursor, repositories.c.pulls_reading_through)
    return PullsRead(*(await connection.execute(select(*columns).where(repositories.c.id == repository_id))).one())


async def save_pulls(connection: AsyncConnection, repository_id: int, pulls: Sequence[NewPull], *, whole: bool) -> None:
    """Unless they are `whole`, as only a token gives them, they add to what is stored and replace nothing."""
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
    """The pull request's number for each commit that has one and is not linked to it."""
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
