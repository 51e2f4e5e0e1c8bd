"""One turn at posting a digest and its thread.

A message is recorded as being sent before it is, and as having arrived afterwards. A turn that finds the first record
without the second looks for the message in the channel, and sends it again only if it is not there.
"""

import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from bot.access import MEMBERS, PUBLIC, Audience
from bot.clock import Clock
from bot.reports.digest import Credit, Digest
from bot.services.digests.composing import Digests
from bot.services.digests.poster import Envelope, NotNow, Poster, Refused, ThreadGone
from bot.services.digests.refreshing import refresh
from bot.services.refreshing import Refresher
from bot.services.teams import UnknownTeam
from bot.store import subscriptions
from bot.store.database import Database
from bot.store.digest_posts import DigestPost, State, save_progress

logger = logging.getLogger(__name__)

# Longer than any one step, so that a turn runs out only when its process has died.
TURN = timedelta(minutes=5)

# Also how long a message that may be on its way is given to show up.
_RETRY = timedelta(minutes=1)
_BETWEEN_REFRESHES = timedelta(minutes=5)
_MOST_REFRESHES = 7
_MOST_DOUBTS = 30
_REPLIES_BETWEEN_CHECKS = 30


class _TurnLost(Exception):
    """Someone else has the post now, or it was called off."""


@dataclass
class Delivery:
    post: DigestPost
    poster: Poster
    database: Database
    digests: Digests
    refresher: Refresher
    clock: Clock
    patient: bool
    """Whether to wait for a repository that cannot be refreshed."""

    async def run(self) -> None:
        with suppress(_TurnLost):
            try:
                await self._deliver_or_stop()
            except NotNow as failure:
                logger.warning("A digest for %s has to wait: %s", self.post.channel, failure)
                await self._save(problem=str(failure), due_at=self.clock() + (failure.wait or _RETRY))

    async def _deliver_or_stop(self) -> None:
        try:
            await self._deliver()
        except ThreadGone:
            await self._finish()
        except Refused as refusal:
            doubt = "I cannot tell whether my last message arrived. " if self.post.sent_at else ""
            await self._stop(f"{doubt}{refusal}")
        except UnknownTeam:
            await self._stop("Its team has been deleted; make the team again.")

    async def _deliver(self) -> None:
        await self._reconcile()
        if self.post.ts is None:
            await self._refresh()
            audience = await self._readers()
            digest = await self._compose(audience)
            if digest.is_empty:
                return await self._pass_over(digest, audience)
            await self._send(partial(self.poster.post_digest, digest=digest), sees_private=audience.sees_private)
        else:
            await self._check_readers()
        while people := await self._untold_after_a_pause():
            batch = self.poster.fitting(people)
            aliases = sorted(alias for credit in batch for alias in credit.aliases)
            await self._send(partial(self.poster.post_credits, people=batch), sending=aliases)
            if self.post.messages % _REPLIES_BETWEEN_CHECKS == 0:
                await self._check_readers()
        return await self._finish()

    async def _finish(self) -> None:
        await self._save(state=State.POSTED, problem=None, sent_at=None, sending=[], told=[])

    async def _reconcile(self) -> None:
        if self.post.sent_at is None:
            return
        ts = await self.poster.find(self._envelope, self.post.sent_at)
        await (self._arrived(ts) if ts else self._save(sent_at=None, sending=[]))

    async def _refresh(self) -> None:
        if self.post.refreshes >= _MOST_REFRESHES:
            return
        repositories = await self.digests.repositories(self.post.scope, MEMBERS)
        is_fresh = await refresh(self.refresher, repositories, self.post.opened_at)
        await self._save(refreshes=self.post.refreshes + (not is_fresh))
        if not is_fresh and self.patient and self.post.refreshes < _MOST_REFRESHES:
            raise NotNow("A repository could not be refreshed.", wait=_BETWEEN_REFRESHES)

    async def _readers(self) -> Audience:
        """A digest cannot be posted again in full, so a guest is assumed only after asking for a good while."""
        await self.poster.check(self.post.channel)
        try:
            return await self.poster.readers(self.post.channel)
        except NotNow:
            if self.post.doubts >= _MOST_DOUBTS:
                return PUBLIC
            await self._save(doubts=self.post.doubts + 1)
            raise

    async def _check_readers(self) -> None:
        """A thread's audience can narrow, and never widens."""
        if self.post.sees_private:
            await self._save(sees_private=(await self.poster.readers(self.post.channel)).sees_private)

    async def _compose(self, audience: Audience) -> Digest:
        return await self.digests.compose(self.post.scope, self.post.period, audience)

    async def _untold_after_a_pause(self) -> Sequence[Credit]:
        """Composed anew for each reply, so that someone hidden a moment ago is not in it."""
        await self.poster.pause()
        digest, told = await self._compose(MEMBERS if self.post.sees_private else PUBLIC), set(self.post.told)
        return [credit for credit in digest.credits if told.isdisjoint(credit.aliases)]

    async def _send(self, send: Callable[[Envelope], Awaitable[str]], **facts: Any) -> None:
        await self._save(sent_at=self.clock(), **facts)
        try:
            ts = await send(self._envelope)
        except (NotNow, Refused) as failure:
            if not (isinstance(failure, NotNow) and failure.may_have_arrived):
                await self._save(sent_at=None, sending=[])
            raise
        await self._arrived(ts)

    async def _arrived(self, ts: str) -> None:
        post = self.post
        told = [*post.told, *post.sending]
        await self._save(ts=post.ts or ts, messages=post.messages + 1, told=told, sent_at=None, sending=[])

    async def _pass_over(self, digest: Digest, audience: Audience) -> None:
        """Silence must mean that there was no work; any other reason for it is told."""
        problem = None
        if not audience.sees_private and not (await self._compose(MEMBERS)).is_empty:
            problem = "All the work was in private repositories, and I cannot tell that only full members read there."
        elif not await self.digests.repositories(self.post.scope, MEMBERS):
            problem = "None of its repositories is tracked any more; track one again, or unsubscribe."
        elif digest.stale:
            problem = "I found no work, but a repository could not be refreshed; `status` says why."
        if problem:
            await self._tell_owner(f"Nothing was posted for {self.post.period.label}. {problem}")
        await self._save(state=State.EMPTY, problem=problem)

    async def _stop(self, reason: str) -> None:
        advice = "Then run `digest subscribe` there again, and the missed digest will follow."
        await self._tell_owner(f"I have paused it. {reason} {advice}")
        async with self.database.writing() as connection:
            stopped = await save_progress(connection, self.post, state=State.STOPPED, problem=reason)
            if stopped and stopped.subscription_id:
                await subscriptions.pause(connection, stopped.subscription_id, reason)

    async def _tell_owner(self, news: str) -> None:
        """Comes before the record of what it tells, so that a crash can repeat the news but not lose it."""
        async with self.database.reading() as connection:
            subscription = await subscriptions.find_subscription(connection, self.post.subscription_id)
        if subscription and not subscription.paused:
            with suppress(Refused):
                await self.poster.tell(subscription.owner, self.post.channel, news)

    @property
    def _envelope(self) -> Envelope:
        return Envelope(self.post.channel, self.post.ts, f"{self.post.tag}-{self.post.messages}")

    async def _save(self, **values: Any) -> None:
        """Each step extends the turn."""
        async with self.database.writing() as connection:
            saved = await save_progress(connection, self.post, **{"due_at": self.clock() + TURN} | values)
        if saved is None:
            raise _TurnLost
        self.post = saved
