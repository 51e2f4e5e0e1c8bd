"""Channels' standing orders for digests."""

from dataclasses import dataclass
from datetime import date
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, delete, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.periods import Period
from bot.analysis.schedules import Cadence
from bot.analysis.scopes import Scope
from bot.store.database import insert_new
from bot.store.tables.digests import subscriptions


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


async def subscriptions_of(connection: AsyncConnection, channel: str) -> list[Subscription]:
    return await _load(connection, subscriptions.c.channel == channel)


async def active_subscriptions(connection: AsyncConnection) -> list[Subscription]:
    return await _load(connection, subscriptions.c.paused.is_(None))


async def find_subscription(connection: AsyncConnection, subscription_id: int | None) -> Subscription | None:
    return next(iter(await _load(connection, subscriptions.c.id == subscription_id)), None)


async def save_subscription(
    connection: AsyncConnection, channel: str, scope: Scope, cadence: Cadence, *, zone: str, owner: str, first: Period
) -> Subscription:
    """One that is there already is changed and resumed. Unless it was paused, it keeps its place in the calendar."""
    key = {"channel": channel, "scope": scope.code, "cadence": cadence.value}
    terms = {"zone": zone, "owner": owner}
    same = [subscriptions.c[name] == value for name, value in key.items()]
    await connection.execute(insert_new(connection, subscriptions).values(**key, **terms, next_start=first.start))
    change = update(subscriptions).where(*same)
    await connection.execute(change.where(subscriptions.c.paused.is_not(None)).values(next_start=first.start))
    await connection.execute(change.values(**terms, paused=None))
    return (await _load(connection, *same))[0]


async def move_on(connection: AsyncConnection, subscription: Subscription, next_start: date) -> bool:
    """False if someone else got there first."""
    unmoved = subscriptions.c.next_start == subscription.next_period.start
    return await _change(connection, subscription.id, unmoved, next_start=next_start)


async def pause(connection: AsyncConnection, subscription_id: int, reason: str) -> None:
    await _change(connection, subscription_id, paused=reason)


async def remove_subscription(connection: AsyncConnection, subscription_id: int) -> None:
    await connection.execute(delete(subscriptions).where(subscriptions.c.id == subscription_id))


async def _change(connection: AsyncConnection, key: int, *conditions: ColumnElement[bool], **values: Any) -> bool:
    statement = update(subscriptions).where(subscriptions.c.id == key, *conditions).values(**values)
    return (await connection.execute(statement)).rowcount == 1


async def _load(connection: AsyncConnection, *conditions: ColumnElement[bool]) -> list[Subscription]:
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
        )
        for row in await connection.execute(select(subscriptions).where(*conditions).order_by(subscriptions.c.id))
    ]


async def all_subscriptions(connection: AsyncConnection) -> list[Subscription]:
    return await _load(connection)
