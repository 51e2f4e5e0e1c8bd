"""One row for each digest that a channel is owed or has had, and whose turn it is to work on it."""

import secrets
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Row, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.periods import Period
from bot.analysis.scopes import Scope
from bot.store.database import insert_new
from bot.store.tables.digests import digest_posts as posts


class State(StrEnum):
    PENDING = "pending"
    POSTED = "posted"
    EMPTY = "empty"
    STOPPED = "stopped"


@dataclass(frozen=True, slots=True)
class DigestPost:
    id: int
    channel: str
    scope: Scope
    period: Period
    tag: str
    subscription_id: int | None
    state: State
    problem: str | None
    opened_at: datetime
    turn: int
    due_at: datetime
    refreshes: int
    doubts: int
    sees_private: bool
    ts: str | None
    messages: int
    sent_at: datetime | None
    sending: list[int]
    told: list[int]


async def open_post(
    connection: AsyncConnection, channel: str, scope: Scope, period: Period, now: datetime, subscription_id: int | None
) -> DigestPost:
    """The one post of this digest in this channel. If it came to nothing before, it gets another try."""
    key = {"channel": channel, "scope": scope.code, "period_start": period.start, "period_end": period.end}
    same = [posts.c[name] == value for name, value in key.items()]
    await connection.execute(insert_new(connection, posts).values(**key, tag=secrets.token_hex(12), **_afresh(now)))
    await _change(connection, *same, posts.c.state.in_((State.EMPTY, State.STOPPED)), **_afresh(now))
    if subscription_id is not None:
        await _change(connection, *same, subscription_id=subscription_id)
    return (await _load(connection, *same))[0]


async def reopen_posts(connection: AsyncConnection, subscription_id: int, now: datetime) -> None:
    await _change(
        connection, posts.c.subscription_id == subscription_id, posts.c.state == State.STOPPED, **_afresh(now)
    )


async def call_off_posts(connection: AsyncConnection, subscription_id: int) -> None:
    """A thread that has begun is left to finish."""
    unposted = (posts.c.subscription_id == subscription_id, posts.c.state == State.PENDING, posts.c.ts.is_(None))
    await _change(connection, *unposted, state=State.STOPPED, turn=posts.c.turn + 1)


async def due_posts(connection: AsyncConnection, now: datetime) -> list[DigestPost]:
    return await _load(connection, *_due(now))


async def load_post(connection: AsyncConnection, post_id: int) -> DigestPost:
    return (await _load(connection, posts.c.id == post_id))[0]


async def find_post(connection: AsyncConnection, channel: str, ts: str) -> DigestPost | None:
    return next(iter(await _load(connection, posts.c.channel == channel, posts.c.ts == ts)), None)


async def take_turn(connection: AsyncConnection, post_id: int, now: datetime, until: datetime) -> DigestPost | None:
    """None if the post is not due, as when someone else has it."""
    taken = await _change(connection, posts.c.id == post_id, *_due(now), turn=posts.c.turn + 1, due_at=until)
    return await load_post(connection, post_id) if taken else None


async def save_progress(connection: AsyncConnection, post: DigestPost, **values: Any) -> DigestPost | None:
    """None if the turn has passed to someone else."""
    saved = await _change(connection, posts.c.id == post.id, posts.c.turn == post.turn, **values)
    return await load_post(connection, post.id) if saved else None


def _afresh(now: datetime) -> dict[str, Any]:
    return {"state": State.PENDING, "problem": None, "opened_at": now, "due_at": now, "refreshes": 0, "doubts": 0}


def _due(now: datetime) -> tuple[ColumnElement[bool], ...]:
    return posts.c.state == State.PENDING, posts.c.due_at <= now


async def _change(connection: AsyncConnection, *conditions: ColumnElement[bool], **values: Any) -> bool:
    return (await connection.execute(update(posts).where(*conditions).values(**values))).rowcount > 0


async def _load(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> list[DigestPost]:
    rows = await connection.execute(select(posts).where(*conditions).order_by(posts.c.period_start, posts.c.id))
    return list(map(_post, rows))


def _post(row: Row[*tuple[Any, ...]]) -> DigestPost:
    values = row._asdict()
    period = Period(values.pop("period_start"), values.pop("period_end"))
    values.update(period=period, scope=Scope.of(row.scope.split()), state=State(row.state))
    return DigestPost(**values)
