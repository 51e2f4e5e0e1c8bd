"""A model's answers, the attempts that gave none, and the cards that want more."""

from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.records import Commit
from bot.store.database import among, insert_new
from bot.store.tables.history import repositories
from bot.store.tables.model import model_answers, model_requests, model_sources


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


class Request(NamedTuple):
    person_id: int
    period: str
    sees_private: bool


def is_due(attempt: Attempt | None, now: datetime) -> bool:
    return attempt is None or (attempt.retry_at is not None and attempt.retry_at <= now)


async def load_attempts(connection: AsyncConnection, keys: Sequence[str]) -> dict[str, Attempt]:
    query = select(model_answers.c.key, *(model_answers.c[field] for field in Attempt._fields))
    rows = await connection.execute(query.where(among(connection, model_answers.c.key, keys)))
    return {key: Attempt(*values) for key, *values in rows}


async def claim(
    connection: AsyncConnection, key: str, last: Attempt | None, attempt: Attempt, commits: Iterable[Commit]
) -> bool:
    """Records the attempt, unless another worker has begun one since `last` was read."""
    if last:
        unchanged = (model_answers.c.key == key, model_answers.c.attempts == last.attempts)
        return bool((await connection.execute(update(model_answers).where(*unchanged), attempt._asdict())).rowcount)
    ids = dict((await connection.execute(select(repositories.c.name, repositories.c.id))).all())
    sources = {(ids.get(commit.repository), commit.author) for commit in commits}
    if any(repository is None for repository, _ in sources):
        return False  # untracked since the commits were read
    new = insert_new(connection, model_answers).values(key=key, **attempt._asdict())
    if await connection.scalar(new.returning(model_answers.c.key)) is None:
        return False
    rows = [{"key": key, "repository_id": repository, "alias_id": alias} for repository, alias in sources]
    await connection.execute(model_sources.insert(), rows)
    return True


async def save_attempt(connection: AsyncConnection, key: str, attempt: Attempt | None) -> None:
    """None removes it. An answer that was forgotten while it was being written stays forgotten."""
    statement = update(model_answers).values(attempt._asdict()) if attempt else delete(model_answers)
    await connection.execute(statement.where(model_answers.c.key == key))


async def forget_answers(
    connection: AsyncConnection, *, repository_id: int | None = None, alias_ids: Collection[int] = ()
) -> None:
    """Call it before deleting the repository or the aliases, while the answers can still be traced to them."""
    drawn_on = (model_sources.c.repository_id == repository_id) | model_sources.c.alias_id.in_(alias_ids)
    keys = select(model_sources.c.key).where(drawn_on)
    await connection.execute(delete(model_answers).where(model_answers.c.key.in_(keys)))
    await connection.execute(delete(model_requests).where(model_requests.c.person_id.in_(alias_ids)))


async def is_requested(connection: AsyncConnection, request: Request) -> bool:
    return await connection.scalar(select(model_requests.c.id).where(*_matching(request))) is not None


async def add_request(connection: AsyncConnection, request: Request, now: datetime) -> None:
    await connection.execute(insert_new(connection, model_requests).values(due_at=now, **request._asdict()))


async def next_request(connection: AsyncConnection, now: datetime) -> Request | None:
    query = select(*(model_requests.c[field] for field in Request._fields)).where(model_requests.c.due_at <= now)
    row = (await connection.execute(query.order_by(model_requests.c.due_at, model_requests.c.id).limit(1))).first()
    return Request(*row) if row else None


async def postpone_request(connection: AsyncConnection, request: Request, until: datetime) -> None:
    await connection.execute(update(model_requests).where(*_matching(request)).values(due_at=until))


async def remove_request(connection: AsyncConnection, request: Request) -> None:
    await connection.execute(delete(model_requests).where(*_matching(request)))


def _matching(request: Request) -> list[ColumnElement[bool]]:
    return [model_requests.c[field] == value for field, value in request._asdict().items()]
