"""Subscribe channels to digests, and open a post when one falls due."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from bot.access import EVERYTHING, NotAllowed, Viewer
from bot.analysis.schedules import Cadence, Schedule, find_hour, find_weekday, find_zone
from bot.analysis.scopes import Scope, UnknownScope
from bot.clock import Clock
from bot.errors import CommitcardError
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
from bot.store.privacy import AuditEntry, add_audit_entry

__all__ = ["Subscribed", "Subscription", "Subscriptions"]


class Subscribed(NamedTuple):
    subscription: Subscription
    public_only: bool
    """Whether a reader of the channel is known not to be a full member."""


class _Terms(NamedTuple):
    scope: Scope
    cadence: Cadence | None
    timing: dict[str, Any]
    """The fields of a `Schedule` that were given."""


class Subscriptions:
    def __init__(self, database: Database, digests: Digests, zone: ZoneInfo, clock: Clock) -> None:
        self._database = database
        self._digests = digests
        self._zone = zone
        self._clock = clock

    def due_at(self, subscription: Subscription) -> datetime:
        return self._schedule(subscription).due_at(subscription.next_period).astimezone(subscription.zone)

    async def of(self, viewer: Viewer, channel: str) -> list[Subscription]:
        async with self._database.reading() as connection:
            found = await subscriptions_of(connection, channel)
        return await self._as_seen_by(viewer, found)

    async def everywhere(self, viewer: Viewer) -> list[Subscription]:
        async with self._database.reading() as connection:
            found = await all_subscriptions(connection) if viewer.member else []
        return await self._as_seen_by(viewer, found)

    async def _as_seen_by(self, viewer: Viewer, subscriptions: list[Subscription]) -> list[Subscription]:
        """Take from each scope what would name a repository out of view, and drop those with nothing left.

        A guest gets each scope as the public repositories in it.
        """
        seen, everything = [
            (await self._digests.scope_parser(whose)).repositories for whose in (viewer.audience, EVERYTHING)
        ]

        def narrowed(scope: Scope) -> Scope | None:
            if not viewer.member:
                return Scope(public) if (public := tuple(filter(scope.covers, seen))) else None
            terms = ((term, Scope((term,)).covers) for term in scope.patterns)
            kept = tuple(term for term, covers in terms if any(map(covers, seen)) or not any(map(covers, everything)))
            return Scope(kept, scope.team) if kept or not scope.patterns else None

        return [replace(each, scope=scope) for each in subscriptions if (scope := narrowed(each.scope))]

    async def subscribe(self, viewer: Viewer, channel: str, words: Sequence[str], poster: Poster) -> Subscribed:
        """Read `[SCOPE] [CADENCE] [WEEKDAY] [HOUR] [ZONE]`. Subscribing again changes the time, or resumes it."""
        _require_member(viewer)
        scope, cadence, timing = await self._read(viewer, words)
        cadence = cadence or Cadence.MONTHLY
        same = next((e for e in await self.of(viewer, channel) if (e.scope, e.cadence) == (scope, cadence)), None)
        schedule = replace(self._schedule(same) if same else Schedule(cadence, self._zone, self._zone), **timing)
        if same and not same.paused and schedule != self._schedule(same):
            _require_owner(viewer, same)
        await self._digests.check_folders(scope, viewer.audience)
        await poster.check(channel)
        public_only = False
        with suppress(TransientError):
            public_only = not (await poster.readers(channel)).sees_private
        now = self._clock()
        async with self._database.writing() as connection:
            first = schedule.first_due_after(now)
            subscription = await save_subscription(connection, channel, scope, schedule, owner=viewer.id, first=first)
            await reopen_posts(connection, subscription.id, now)
        return Subscribed(subscription, public_only)

    async def matching(self, viewer: Viewer, channel: str, words: Sequence[str]) -> list[Subscription]:
        """Return the channel's subscriptions that `[SCOPE] [CADENCE]` could mean."""
        _require_member(viewer)
        scope, cadence, _ = await self._read(viewer, words)
        found = await self.of(viewer, channel)
        return [each for each in found if scope in (Scope(), each.scope) and cadence in (None, each.cadence)]

    async def unsubscribe(self, viewer: Viewer, subscription_id: int, poster: Poster | None) -> Subscription | None:
        """End a subscription and return it, or None if there is none such. Its owner is told if someone else did it."""
        _require_member(viewer)
        if (
            found := next((each for each in await self.everywhere(viewer) if each.id == subscription_id), None)
        ) is None:
            return None
        _require_owner(viewer, found)
        async with self._database.writing() as connection:
            await cancel_posts(connection, found.id)
            await remove_subscription(connection, found.id)
            action = f"stopped a {found.cadence} digest in <#{found.channel}>"
            await add_audit_entry(connection, AuditEntry(self._clock(), viewer.id, action))
        if poster and viewer.id != found.owner:
            with suppress(CommitcardError):
                await poster.notify(
                    found.owner, found.channel, f"An admin has stopped the {found.cadence} one that you set up."
                )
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
        return Schedule(subscription.cadence, subscription.zone, self._zone, subscription.weekday, subscription.hour)

    async def _read(self, viewer: Viewer, words: Sequence[str]) -> _Terms:
        parser = await self._digests.scope_parser(viewer.audience)
        names, cadence, timing = [], None, dict[str, Any]()
        for word in re.sub(r"(?i)(?<=\d) (?=[ap]m\b)", "", " ".join(words)).split():
            readings = {"weekday": find_weekday(word), "hour": find_hour(word), "zone": find_zone(word)}
            if word.lower() in tuple(Cadence):
                cadence = Cadence(word.lower())
            elif parser.knows(word):
                names.append(word)
            elif read := {part: value for part, value in readings.items() if value is not None}:
                timing |= read
            elif word.lower() not in ("on", "at"):
                times = "time (such as weekly, quarterly, friday, 4pm or Europe/Paris)"
                raise UnknownScope(word, f"repository, team or {times}")
        return _Terms(parser.scope(names), cadence, timing)


def _require_member(viewer: Viewer) -> None:
    if not viewer.member:
        raise NotAllowed("Only full members of this workspace can change a channel's digests; ask one of them.")


def _require_owner(viewer: Viewer, subscription: Subscription) -> None:
    if not subscription.may_be_changed_by(viewer):
        raise NotAllowed("Only whoever set that digest up, or an admin, can stop or move it; `digest list` says who.")
