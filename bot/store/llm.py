"""A language model's answers, failed attempts, pending requests and daily token budget."""

import hashlib
from collections.abc import Collection, Iterable, Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import NamedTuple, Self

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.records import Commit
from bot.store.database import among, insert_new
from bot.store.tables import llm_answers, llm_requests, llm_sources, llm_spending, repositories


class Outcome(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    FAILED = "failed"
    """Also an attempt that is under way, or whose process died."""
    SKIPPED = "skipped"
    """There was nothing fit to send."""


class Attempt(NamedTuple):
    outcome: str
    answer: str | None
    attempts: int
    retry_at: datetime | None


class LlmRequest(NamedTuple):
    person_id: int | None
    """None for a digest."""
    scope: str
    period: str
    sees_private: bool
    groups: str

    @classmethod
    def of(cls, person_id: int | None, scope: str, period: str, audience: Audience) -> Self:
        groups = "*" if audience.groups is None else " ".join(audience.groups)
        return cls(person_id, scope, period, audience.sees_private, groups)

    @property
    def audience(self) -> Audience:
        return Audience(self.sees_private, groups=None if self.groups == "*" else tuple(self.groups.split()))


def place_key(place: str, audience: Audience) -> str:
    return hashlib.sha256(repr((place, audience)).encode()).hexdigest()[:16]


def is_due(attempt: Attempt | None, now: datetime) -> bool:
    return attempt is None or (attempt.retry_at is not None and attempt.retry_at <= now)


async def load_attempts(connection: AsyncConnection, keys: Sequence[str]) -> dict[str, Attempt]:
    query = select(llm_answers.c.key, *(llm_answers.c[field] for field in Attempt._fields))
    rows = await connection.execute(query.where(among(connection, llm_answers.c.key, keys)))
    return {key: Attempt(*values) for key, *values in rows}


async def claim_attempt(
    connection: AsyncConnection, key: str, place: str, last: Attempt | None, attempt: Attempt, commits: Iterable[Commit]
) -> bool:
    """Record the attempt, unless another worker has begun one since `last` was read. A first one sweeps its place."""
    if last:
        unchanged = (llm_answers.c.key == key, llm_answers.c.attempts == last.attempts)
        return bool((await connection.execute(update(llm_answers).where(*unchanged), attempt._asdict())).rowcount)
    ids = dict((await connection.execute(select(repositories.c.name, repositories.c.id))).all())
    sources = {(ids.get(commit.repository), commit.author) for commit in commits}
    if any(repository is None for repository, _ in sources):
        return False  # untracked since the commits were read
    new = insert_new(connection, llm_answers).values(key=key, place=place, **attempt._asdict())
    if await connection.scalar(new.returning(llm_answers.c.key)) is None:
        return False
    rows = [{"key": key, "repository_id": repository, "alias_id": alias} for repository, alias in sources]
    await connection.execute(llm_sources.insert(), rows)
    # A summary with no place passed only an earlier, weaker check, and is never shown.
    unplaced = llm_answers.c.place.is_(None) & llm_answers.c.answer.like('{"sentences"%')
    await connection.execute(
        delete(llm_answers).where(llm_answers.c.key != key, (llm_answers.c.place == place) | unplaced)
    )
    return True


async def save_attempt(connection: AsyncConnection, key: str, attempt: Attempt | None) -> None:
    """Update an attempt, or delete it if given None. An answer that was deleted meanwhile stays deleted."""
    statement = update(llm_answers).values(attempt._asdict()) if attempt else delete(llm_answers)
    await connection.execute(statement.where(llm_answers.c.key == key))


async def forget_answers(
    connection: AsyncConnection, *, repository_id: int | None = None, alias_ids: Collection[int] = ()
) -> None:
    """Delete the answers that drew on a repository or on aliases.

    Call it before deleting the repository or the aliases, while the answers can still be traced to them.
    """
    drawn_on = (llm_sources.c.repository_id == repository_id) | llm_sources.c.alias_id.in_(alias_ids)
    keys = select(llm_sources.c.key).where(drawn_on)
    await connection.execute(delete(llm_answers).where(llm_answers.c.key.in_(keys)))
    await connection.execute(delete(llm_requests).where(llm_requests.c.person_id.in_(alias_ids)))


async def is_requested(connection: AsyncConnection, request: LlmRequest) -> bool:
    return await connection.scalar(select(llm_requests.c.id).where(*_matching(request))) is not None


async def add_request(connection: AsyncConnection, request: LlmRequest, now: datetime) -> None:
    await connection.execute(insert_new(connection, llm_requests).values(due_at=now, **request._asdict()))


async def next_request(connection: AsyncConnection, now: datetime) -> LlmRequest | None:
    query = select(*(llm_requests.c[field] for field in LlmRequest._fields)).where(llm_requests.c.due_at <= now)
    row = (await connection.execute(query.order_by(llm_requests.c.due_at, llm_requests.c.id).limit(1))).first()
    return LlmRequest(*row) if row else None


async def postpone_request(connection: AsyncConnection, request: LlmRequest, until: datetime) -> None:
    await connection.execute(update(llm_requests).where(*_matching(request)).values(due_at=until))


async def remove_request(connection: AsyncConnection, request: LlmRequest) -> None:
    await connection.execute(delete(llm_requests).where(*_matching(request)))


def _matching(request: LlmRequest) -> list[ColumnElement[bool]]:
    return [llm_requests.c[field] == value for field, value in request._asdict().items()]


async def reserve_tokens(connection: AsyncConnection, day: date, tokens: int, budget: int) -> bool:
    """Whether they fitted. One statement tests and adds, so two workers cannot both take the last of it."""
    await connection.execute(insert_new(connection, llm_spending).values(day=day, tokens=0))
    total = llm_spending.c.tokens + tokens
    fitting = update(llm_spending).where(llm_spending.c.day == day, total <= budget)
    return bool((await connection.execute(fitting.values(tokens=total))).rowcount)


async def adjust_tokens(connection: AsyncConnection, day: date, difference: int) -> None:
    of_the_day = update(llm_spending).where(llm_spending.c.day == day)
    await connection.execute(of_the_day.values(tokens=llm_spending.c.tokens + difference))
