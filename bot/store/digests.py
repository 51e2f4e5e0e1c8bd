"""Digest subscriptions and their posts."""

import secrets
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Row, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience, Viewer
from bot.analysis.periods import Period, ReleaseRange
from bot.analysis.schedules import Cadence, Schedule
from bot.analysis.scopes import Scope
from bot.store.database import insert_new
from bot.store.tables import digest_posts as posts
from bot.store.tables import subscriptions


@dataclass(frozen=True, slots=True)
class Subscription:
    id: int
    channel: str
    scope: Scope
    cadence: Cadence
    zone: ZoneInfo
    owner: str
    next_period: Period
    paused: str | None
    weekday: int | None
    hour: int

    def may_be_changed_by(self, viewer: Viewer) -> bool:
        return viewer.member and (viewer.admin or viewer.id == self.owner)


async def subscriptions_of(connection: AsyncConnection, channel: str) -> list[Subscription]:
    return await _load_subscriptions(connection, subscriptions.c.channel == channel)


async def active_subscriptions(connection: AsyncConnection) -> list[Subscription]:
    return await _load_subscriptions(connection, subscriptions.c.paused.is_(None))


async def find_subscription(connection: AsyncConnection, subscription_id: int | None) -> Subscription | None:
    return next(iter(await _load_subscriptions(connection, subscriptions.c.id == subscription_id)), None)


async def save_subscription(
    connection: AsyncConnection, channel: str, scope: Scope, schedule: Schedule, *, owner: str, first: Period
) -> Subscription:
    """Add a subscription.

    One that is there already is changed and resumed. Unless it was paused, it keeps its owner and its next period.
    """
    key = {"channel": channel, "scope": scope.code, "cadence": schedule.cadence.value}
    terms = {"zone": str(schedule.zone), "weekday": schedule.weekday, "hour": schedule.hour}
    same = [subscriptions.c[name] == value for name, value in key.items()]
    await connection.execute(
        insert_new(connection, subscriptions).values(**key, **terms, owner=owner, next_start=first.start)
    )
    change = update(subscriptions).where(*same)
    await connection.execute(
        change.where(subscriptions.c.paused.is_not(None)).values(next_start=first.start, owner=owner)
    )
    await connection.execute(change.values(**terms, paused=None))
    return (await _load_subscriptions(connection, *same))[0]


async def advance_subscription(connection: AsyncConnection, subscription: Subscription, next_start: date) -> bool:
    """Move a subscription on to its next period. Returns False if someone else got there first."""
    unmoved = subscriptions.c.next_start == subscription.next_period.start
    return await _update_subscription(connection, subscription.id, unmoved, next_start=next_start)


async def pause_subscription(connection: AsyncConnection, subscription_id: int, reason: str) -> None:
    await _update_subscription(connection, subscription_id, paused=reason)


async def remove_subscription(connection: AsyncConnection, subscription_id: int) -> None:
    await connection.execute(delete(subscriptions).where(subscriptions.c.id == subscription_id))


async def _update_subscription(
    connection: AsyncConnection, key: int, *conditions: ColumnElement[bool], **values: Any
) -> bool:
    statement = update(subscriptions).where(subscriptions.c.id == key, *conditions).values(**values)
    return (await connection.execute(statement)).rowcount == 1


async def _load_subscriptions(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> list[Subscription]:
    return [
        Subscription(
            id=row.id,
            channel=row.channel,
            scope=Scope.of(row.scope.split()),
            cadence=Cadence(row.cadence),
            zone=ZoneInfo(row.zone),
            owner=row.owner,
            next_period=Cadence(row.cadence).period_of(row.next_start),
            paused=row.paused,
            weekday=row.weekday,
            hour=row.hour,
        )
        for row in await connection.execute(select(subscriptions).where(*conditions).order_by(subscriptions.c.id))
    ]


async def all_subscriptions(connection: AsyncConnection) -> list[Subscription]:
    return await _load_subscriptions(connection)


class PostState(StrEnum):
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
    state: PostState
    problem: str | None
    opened_at: datetime
    lease: int
    due_at: datetime
    refreshes: int
    audience_retries: int
    sees_private: bool
    groups: list[str]
    ts: str | None
    messages: int
    sent_at: datetime | None
    sending: list[int]
    posted_aliases: list[int]

    @property
    def audience(self) -> Audience:
        return Audience(self.sees_private, groups=tuple(self.groups))


async def open_post(
    connection: AsyncConnection, channel: str, scope: Scope, period: Period, now: datetime, subscription_id: int | None
) -> DigestPost:
    """Create or return the one post of this digest in this channel. If it came to nothing before, it is tried again."""
    # Two releases can span the same days, so they are part of what the post covers.
    covers = f"{scope.code} @{period.releases.code}" if period.releases else scope.code
    key = {"channel": channel, "scope": covers, "period_start": period.start, "period_end": period.end}
    same = [posts.c[name] == value for name, value in key.items()]
    await connection.execute(insert_new(connection, posts).values(**key, tag=secrets.token_hex(12), **_pending(now)))
    await _update_posts(connection, *same, posts.c.state.in_((PostState.EMPTY, PostState.STOPPED)), **_pending(now))
    if subscription_id is not None:
        await _update_posts(connection, *same, subscription_id=subscription_id)
    return (await _load_posts(connection, *same))[0]


async def reopen_posts(connection: AsyncConnection, subscription_id: int, now: datetime) -> None:
    await _update_posts(
        connection, posts.c.subscription_id == subscription_id, posts.c.state == PostState.STOPPED, **_pending(now)
    )


async def cancel_posts(connection: AsyncConnection, subscription_id: int) -> None:
    """Stop a subscription's unsent posts. A thread that has begun is left to finish."""
    unposted = (posts.c.subscription_id == subscription_id, posts.c.state == PostState.PENDING, posts.c.ts.is_(None))
    await _update_posts(connection, *unposted, state=PostState.STOPPED, lease=posts.c.lease + 1)


async def due_posts(connection: AsyncConnection, now: datetime) -> list[DigestPost]:
    return await _load_posts(connection, *_due(now))


async def load_post(connection: AsyncConnection, post_id: int) -> DigestPost:
    return (await _load_posts(connection, posts.c.id == post_id))[0]


async def find_post(connection: AsyncConnection, channel: str, ts: str) -> DigestPost | None:
    return next(iter(await _load_posts(connection, posts.c.channel == channel, posts.c.ts == ts)), None)


async def post_in(connection: AsyncConnection, channel: str, post_id: int) -> DigestPost | None:
    return next(iter(await _load_posts(connection, posts.c.channel == channel, posts.c.id == post_id)), None)


async def acquire_lease(connection: AsyncConnection, post_id: int, now: datetime, until: datetime) -> DigestPost | None:
    """Take a due post until a deadline. Returns None if it is not due, as when someone else has it."""
    taken = await _update_posts(connection, posts.c.id == post_id, *_due(now), lease=posts.c.lease + 1, due_at=until)
    return await load_post(connection, post_id) if taken else None


async def save_progress(connection: AsyncConnection, post: DigestPost, **values: Any) -> DigestPost | None:
    """Update a post under its lease. Returns None if the lease has passed to someone else."""
    saved = await _update_posts(connection, posts.c.id == post.id, posts.c.lease == post.lease, **values)
    return await load_post(connection, post.id) if saved else None


def _pending(now: datetime) -> dict[str, Any]:
    return {
        "state": PostState.PENDING,
        "problem": None,
        "opened_at": now,
        "due_at": now,
        "refreshes": 0,
        "audience_retries": 0,
    }


def _due(now: datetime) -> tuple[ColumnElement[bool], ...]:
    return posts.c.state == PostState.PENDING, posts.c.due_at <= now


async def _update_posts(connection: AsyncConnection, *conditions: ColumnElement[bool], **values: Any) -> bool:
    return (await connection.execute(update(posts).where(*conditions).values(**values))).rowcount > 0


async def _load_posts(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> list[DigestPost]:
    rows = await connection.execute(select(posts).where(*conditions).order_by(posts.c.period_start, posts.c.id))
    return list(map(_post, rows))


def _post(row: Row[*tuple[Any, ...]]) -> DigestPost:
    values = dict(zip(posts.c.keys(), row, strict=True))
    scope, _, releases = row.scope.partition(" @")
    days = values.pop("period_start"), values.pop("period_end")
    period = Period(*days, ReleaseRange.from_code(releases) if releases else None)
    values.update(period=period, scope=Scope.of(scope.split()), state=PostState(row.state))
    return DigestPost(**values)
