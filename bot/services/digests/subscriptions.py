"""Subscribe channels to digests, and open a post when one falls due."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.access import NotAllowed, Viewer
from bot.analysis.schedules import Cadence, Schedule, find_zone
from bot.analysis.scopes import Scope, UnknownScope
from bot.clock import Clock
from bot.services.digests.compose import Digests
from bot.services.digests.delivery import Poster, TransientError
from bot.store.database import Database
from bot.store.digests import (
    Subscription,
    active_subscriptions,
    advance_subscription,
    all_subscriptions,
    cancel_posts,
    open_post,
    remove_subscription,
    reopen_posts,
    save_subscription,
    subscriptions_of,
)

__all__ = ["Subscribed", "Subscription", "Subscriptions"]


class Subscribed(NamedTuple):
    subscription: Subscription
    public_only: bool
    """Whether a reader of the channel is known not to be a full member."""


class _Terms(NamedTuple):
    scope: Scope
    cadence: Cadence | None
    zone: ZoneInfo | None


class Subscriptions:
    def __init__(self, database: Database, digests: Digests, zone: ZoneInfo, clock: Clock) -> None:
        self._database = database
        self._digests = digests
        self._zone = zone
        self._clock = clock

    def due_at(self, subscription: Subscription) -> datetime:
        return self._schedule(subscription).due_at(subscription.next_period).astimezone(subscription.zone)

    async def of(self, viewer: Viewer, channel: str) -> list[Subscription]:
        """List a channel's subscriptions.

        A guest gets each scope as the public repositories in it, and none that has no such repository.
        """
        async with self._database.reading() as connection:
            found = await subscriptions_of(connection, channel)
        if viewer.member:
            return found
        public = (await self._digests.scope_parser(viewer.audience)).repositories
        narrowed = (replace(each, scope=Scope(tuple(filter(each.scope.covers, public)))) for each in found)
        return [each for each in narrowed if each.scope.patterns]

    async def everywhere(self, viewer: Viewer) -> list[Subscription]:
        async with self._database.reading() as connection:
            return await all_subscriptions(connection) if viewer.member else []

    async def subscribe(self, viewer: Viewer, channel: str, words: Sequence[str], poster: Poster) -> Subscribed:
        """Read `[SCOPE] [weekly] [ZONE]`. Subscribing again changes the zone, and resumes a paused subscription."""
        _require_member(viewer)
        scope, cadence, zone = await self._read(viewer, words)
        cadence = cadence or Cadence.MONTHLY
        same = [each for each in await self.of(viewer, channel) if (each.scope, each.cadence) == (scope, cadence)]
        zone = zone or (same[0].zone if same else self._zone)
        await poster.check(channel)
        public_only = False
        with suppress(TransientError):
            public_only = not (await poster.readers(channel)).sees_private
        now = self._clock()
        first = Schedule(cadence, zone, self._zone).first_due_after(now)
        async with self._database.writing() as connection:
            subscription = await save_subscription(
                connection, channel, scope, cadence, zone=zone.key, owner=viewer.id, first=first
            )
            await reopen_posts(connection, subscription.id, now)
        return Subscribed(subscription, public_only)

    async def matching(self, viewer: Viewer, channel: str, words: Sequence[str]) -> list[Subscription]:
        """Return the channel's subscriptions that `[SCOPE] [weekly]` could mean."""
        _require_member(viewer)
        scope, cadence, _ = await self._read(viewer, words)
        found = await self.of(viewer, channel)
        return [each for each in found if scope in (Scope(), each.scope) and cadence in (None, each.cadence)]

    async def unsubscribe(self, viewer: Viewer, channel: str, subscription_id: int) -> Subscription | None:
        """End a subscription and return it, or None if the channel has no such subscription."""
        _require_member(viewer)
        found = next((each for each in await self.of(viewer, channel) if each.id == subscription_id), None)
        if found:
            async with self._database.writing() as connection:
                await cancel_posts(connection, found.id)
                await remove_subscription(connection, found.id)
        return found

    async def open_due(self) -> None:
        """Open a post for each subscription that is due. After downtime, each missed period gets its post."""
        while due := await self._due():
            for each in due:
                period = each.next_period
                async with self._database.writing() as connection:
                    if await advance_subscription(connection, each, self._schedule(each).following(period).start):
                        await open_post(connection, each.channel, each.scope, period, self._clock(), each.id)

    async def _due(self) -> list[Subscription]:
        async with self._database.reading() as connection:
            return [each for each in await active_subscriptions(connection) if self.due_at(each) <= self._clock()]

    def _schedule(self, subscription: Subscription) -> Schedule:
        return Schedule(subscription.cadence, subscription.zone, self._zone)

    async def _read(self, viewer: Viewer, words: Sequence[str]) -> _Terms:
        parser = await self._digests.scope_parser(viewer.audience)
        names, cadence, zone = [], None, None
        for word in words:
            if word.lower() in tuple(Cadence):
                cadence = Cadence(word.lower())
            elif parser.knows(word):
                names.append(word)
            elif (zone := find_zone(word)) is None:
                raise UnknownScope(word, "repository, team or time zone (such as Europe/Paris)")
        return _Terms(parser.scope(names), cadence, zone)


def _require_member(viewer: Viewer) -> None:
    if not viewer.member:
        raise NotAllowed("Only full members of this workspace can change a channel's digests; ask one of them.")
