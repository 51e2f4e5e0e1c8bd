"""Reads merged pull requests and their reviews for an audience."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.records import MergedPull, ReviewGiven
from bot.store.spans import Between, within
from bot.store.tables.github import pull_requests, reviews
from bot.store.tables.history import repositories
from bot.store.visibility import shown, visible

_PULL = (
    *(repositories.c.name, repositories.c.web_url, pull_requests.c.number, pull_requests.c.author_id),
    *(pull_requests.c.title, pull_requests.c.merged_at, pull_requests.c.merge_commit),
)


async def load_merged(
    connection: AsyncConnection,
    audience: Audience,
    *,
    authors: Collection[int] | None = None,
    between: Between | None = None,
) -> list[MergedPull]:
    """Oldest first. `authors` are alias ids."""
    query = (
        select(*_PULL)
        .join_from(pull_requests, repositories)
        .order_by(pull_requests.c.merged_at, pull_requests.c.number)
    )
    conditions = [*_among(pull_requests.c.author_id, authors), *within(pull_requests.c.merged_at, between)]
    conditions.append(shown(func.coalesce(pull_requests.c.author_id, 0)))
    return [_pull(*row) for row in await connection.execute(query.where(visible(audience), *conditions))]


async def load_reviews(
    connection: AsyncConnection,
    audience: Audience,
    *,
    reviewers: Collection[int] | None = None,
    authors: Collection[int] | None = None,
    between: Between | None = None,
) -> list[ReviewGiven]:
    """Oldest first: given by `reviewers`, to `authors`."""
    query = select(reviews.c.reviewer_id, reviews.c.submitted_at, *_PULL).select_from(
        reviews.join(pull_requests).join(repositories)
    )
    conditions = [*_among(reviews.c.reviewer_id, reviewers), *_among(pull_requests.c.author_id, authors)]
    query = query.where(
        visible(audience), shown(reviews.c.reviewer_id), *conditions, *within(reviews.c.submitted_at, between)
    )
    rows = await connection.execute(query.order_by(reviews.c.submitted_at, pull_requests.c.number))
    return [ReviewGiven(reviewer, submitted_at, _pull(*pull)) for reviewer, submitted_at, *pull in rows]


def _among(column: ColumnElement[int], aliases: Collection[int] | None) -> list[ColumnElement[bool]]:
    return [] if aliases is None else [column.in_(aliases)]


def _pull(repository: str, web_url: str | None, number: int, *rest: Any) -> MergedPull:
    return MergedPull(repository, number, f"{web_url}/pull/{number}" if web_url else None, *rest)
