"""What askers thought of answers, and which questions were not understood."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.records import Verdict
from bot.store.database import upsert
from bot.store.tables import feedback


class Feedback(NamedTuple):
    key: str
    at: datetime
    verdict: Verdict
    question: str | None
    read_as: str | None
    groups: list[str]


async def save_feedback(connection: AsyncConnection, entry: Feedback, forget_before: datetime) -> None:
    await connection.execute(delete(feedback).where(feedback.c.at < forget_before))
    await upsert(connection, feedback, [entry._asdict()])


async def load_feedback(connection: AsyncConnection, since: datetime | None = None) -> list[Feedback]:
    """Load feedback, newest first."""
    query = select(feedback).order_by(feedback.c.at.desc(), feedback.c.key)
    rows = await connection.execute(query.where(feedback.c.at >= since) if since else query)
    return [Feedback(key, at, Verdict(verdict), *rest) for key, at, verdict, *rest in rows]


async def forget_questions(connection: AsyncConnection, keys: Collection[str]) -> None:
    await connection.execute(update(feedback).where(feedback.c.key.in_(keys)).values(question=None, read_as=None))
