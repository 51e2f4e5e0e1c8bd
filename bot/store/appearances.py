"""Keeps the totals of who appears in which repository."""

from sqlalchemy import BigInteger, cast, delete, func, insert, literal, null, select, union_all
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables.github import accounts, findings, pull_requests, reviews
from bot.store.tables.history import appearances, co_authors, commits, repositories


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
        .join_from(findings, accounts)
        .where(findings.c.repository_id == repository_id),
    ).subquery()
    alias_id, authored, co_authored, moment = uses.c
    totals = select(literal(repository_id), alias_id, func.sum(authored), func.sum(co_authored), func.max(moment))
    totals = totals.where(alias_id.is_not(None)).group_by(alias_id)
    await connection.execute(delete(appearances).where(appearances.c.repository_id == repository_id))
    await connection.execute(insert(appearances).from_select(appearances.c.keys(), totals))
