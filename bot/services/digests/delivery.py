"""Post each digest and its thread exactly once.

A message is recorded as being sent before it is, and as having arrived afterwards. A process that finds the first
record without the second looks for the message in the channel, and sends it again only if it is not there.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import Any, NamedTuple, Protocol

from bot.access import EVERYTHING, MEMBERS, PUBLIC, Audience, NotAllowed, Viewer
from bot.analysis.periods import Period
from bot.analysis.scopes import Scope
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Repository
from bot.reports.digest import Credit, Digest
from bot.services.digests.compose import Digests
from bot.services.llm.worker import LlmWorker
from bot.services.sync.repository import RepositorySync
from bot.services.teams import UnknownTeam
from bot.store.database import Database
from bot.store.digests import (
    DigestPost,
    PostState,
    acquire_lease,
    due_posts,
    find_post,
    find_subscription,
    load_post,
    open_post,
    pause_subscription,
    post_in,
    save_progress,
)

logger = logging.getLogger(__name__)
__all__ = ["DigestPost", "DigestPosts", "PostState"]

# Longer than any one step, so that a lease runs out only when its process has died.
LEASE = timedelta(minutes=5)

# Also how long a message that may be on its way is given to show up.
_RETRY = timedelta(minutes=1)
_BETWEEN_REFRESHES = timedelta(minutes=5)
_MAX_REFRESHES = 7
_MAX_AUDIENCE_RETRIES = 30
_REPLIES_BETWEEN_CHECKS = 30

# Less than a lease at a post. A sync that is cut off resumes at the next try.
_REFRESH_TIMEOUT_SECONDS = 120
_CONCURRENT_REFRESHES = 4


class PermanentError(CommitcardError):
    """Nothing was sent, and trying again is no use until someone acts."""


class ThreadGone(PermanentError):
    """Someone deleted the digest, or closed it to replies."""


class TransientError(CommitcardError):
    """A failure that may pass, so the step is tried again later."""

    def __init__(self, text: str, *, wait: timedelta | None = None, may_have_arrived: bool = False) -> None:
        super().__init__(text)
        self.wait = wait
        self.may_have_arrived = may_have_arrived


class MessageTarget(NamedTuple):
    channel: str
    thread: str | None
    tag: str
    """Goes with the message, and is enough to find it again."""


class Poster(Protocol):
    """Any call can raise `PermanentError` or `TransientError`. None may send a message twice by itself."""

    async def check(self, channel: str) -> None:
        """Make sure that messages can be posted there, and found again."""

    async def readers(self, channel: str) -> Audience: ...

    async def pause(self) -> None:
        """Wait until the channel can take another message."""

    def fit_credits(self, people: Sequence[Credit]) -> Sequence[Credit]:
        """Return as many people from the start as one reply holds, and at least one."""

    async def post_digest(self, target: MessageTarget, digest: Digest) -> str:
        """Return the message's `ts`."""

    async def post_credits(self, target: MessageTarget, people: Sequence[Credit]) -> str: ...

    async def find(self, target: MessageTarget, since: datetime) -> str | None:
        """Return the `ts` of the message, or None if a full reading shows that it is not there."""

    async def notify(self, user: str, channel: str, news: str) -> None:
        """Send a user a direct message about a channel's digest."""


class LeaseLost(Exception):
    """Someone else has the post now, or it was called off."""


@dataclass
class Delivery:
    post: DigestPost
    poster: Poster
    database: Database
    digests: Digests
    repository_sync: RepositorySync
    llm_worker: LlmWorker | None
    clock: Clock
    wait_for_refresh: bool
    """Whether to wait for a repository that cannot be refreshed."""

    async def run(self) -> None:
        with suppress(LeaseLost):
            try:
                await self._deliver_or_stop()
            except TransientError as failure:
                logger.warning("A digest for %s has to wait: %s", self.post.channel, failure)
                await self._save(problem=str(failure), due_at=self.clock() + (failure.wait or _RETRY))

    async def _deliver_or_stop(self) -> None:
        try:
            await self._deliver()
        except ThreadGone:
            await self._finish()
        except PermanentError as refusal:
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
            if self.llm_worker and not digest.is_empty:
                await self.llm_worker.wait_for_lead(digest, audience)
                # Someone may have joined the channel or hidden meanwhile.
                audience = await self._readers()
                digest = await self.llm_worker.text.apply_to_digest(await self._compose(audience), audience)
            if digest.is_empty:
                return await self._skip_empty(digest, audience)
            await self._send(partial(self.poster.post_digest, digest=digest), **_columns(audience))
        else:
            await self._check_readers()
        while people := await self._remaining_credits():
            batch = self.poster.fit_credits(people)
            aliases = sorted(alias for credit in batch for alias in credit.aliases)
            await self._send(partial(self.poster.post_credits, people=batch), sending=aliases)
            if self.post.messages % _REPLIES_BETWEEN_CHECKS == 0:
                await self._check_readers()
        return await self._finish()

    async def _finish(self) -> None:
        await self._save(state=PostState.POSTED, problem=None, sent_at=None, sending=[], posted_aliases=[])

    async def _reconcile(self) -> None:
        if self.post.sent_at is None:
            return
        ts = await self.poster.find(self._target, self.post.sent_at)
        await (self._record_arrival(ts) if ts else self._save(sent_at=None, sending=[]))

    async def _refresh(self) -> None:
        if self.post.refreshes >= _MAX_REFRESHES:
            return
        repositories = await self.digests.repositories(self.post.scope, EVERYTHING)
        is_fresh = await _refresh_repositories(self.repository_sync, repositories, self.post.opened_at)
        await self._save(refreshes=self.post.refreshes + (not is_fresh))
        if not is_fresh and self.wait_for_refresh and self.post.refreshes < _MAX_REFRESHES:
            raise TransientError("A repository could not be refreshed.", wait=_BETWEEN_REFRESHES)

    async def _readers(self) -> Audience:
        """Find the channel's audience.

        A digest cannot be posted again in full, so a guest is assumed only after asking for a good while.
        """
        await self.poster.check(self.post.channel)
        try:
            return await self.poster.readers(self.post.channel)
        except TransientError:
            if self.post.audience_retries >= _MAX_AUDIENCE_RETRIES:
                return PUBLIC
            await self._save(audience_retries=self.post.audience_retries + 1)
            raise

    async def _check_readers(self) -> None:
        """Check the channel's audience again. A thread's audience can narrow, and never widens."""
        if self.post.sees_private:
            await self._save(**_columns(self.post.audience & await self.poster.readers(self.post.channel)))

    async def _compose(self, audience: Audience) -> Digest:
        return await self.digests.compose(self.post.scope, self.post.period, audience)

    async def _remaining_credits(self) -> Sequence[Credit]:
        """Wait, then list whom the thread has not named.

        The digest is composed anew, so someone just hidden is left out.
        """
        await self.poster.pause()
        digest, posted_aliases = (
            await self._compose(self.post.audience),
            set(self.post.posted_aliases),
        )
        return [credit for credit in digest.credits if posted_aliases.isdisjoint(credit.aliases)]

    async def _send(self, send: Callable[[MessageTarget], Awaitable[str]], **facts: Any) -> None:
        await self._save(sent_at=self.clock(), **facts)
        try:
            ts = await send(self._target)
        except (TransientError, PermanentError) as failure:
            if not (isinstance(failure, TransientError) and failure.may_have_arrived):
                await self._save(sent_at=None, sending=[])
            raise
        await self._record_arrival(ts)

    async def _record_arrival(self, ts: str) -> None:
        post = self.post
        posted_aliases = [*post.posted_aliases, *post.sending]
        await self._save(
            ts=post.ts or ts, messages=post.messages + 1, posted_aliases=posted_aliases, sent_at=None, sending=[]
        )

    async def _skip_empty(self, digest: Digest, audience: Audience) -> None:
        """Silence must mean that there was no work; any other reason for it is reported."""
        problem = None
        if not audience.sees_private and not (await self._compose(MEMBERS)).is_empty:
            problem = "All the work was in private repositories, and I cannot tell that only full members read there."
        elif not await self.digests.repositories(self.post.scope, audience if audience.sees_private else MEMBERS):
            problem = "None of its repositories is tracked any more, or open to all who read there; see `status`."
        elif digest.stale:
            problem = "I found no work, but a repository could not be refreshed; `status` says why."
        if problem:
            await self._notify_owner(f"Nothing was posted for {self.post.period.label}. {problem}")
        await self._save(state=PostState.EMPTY, problem=problem)

    async def _stop(self, reason: str) -> None:
        advice = "Then run `digest subscribe` there again, and the missed digest will follow."
        await self._notify_owner(f"I have paused it. {reason} {advice}")
        async with self.database.writing() as connection:
            stopped = await save_progress(connection, self.post, state=PostState.STOPPED, problem=reason)
            if stopped and stopped.subscription_id:
                await pause_subscription(connection, stopped.subscription_id, reason)

    async def _notify_owner(self, news: str) -> None:
        """Tell the subscriber. Do so before recording the news, so that a crash can repeat it but not lose it."""
        async with self.database.reading() as connection:
            subscription = await find_subscription(connection, self.post.subscription_id)
        if subscription and not subscription.paused:
            with suppress(PermanentError):
                await self.poster.notify(subscription.owner, self.post.channel, news)

    @property
    def _target(self) -> MessageTarget:
        return MessageTarget(self.post.channel, self.post.ts, f"{self.post.tag}-{self.post.messages}")

    async def _save(self, **values: Any) -> None:
        """Save progress and renew the lease. Raises `LeaseLost`."""
        async with self.database.writing() as connection:
            saved = await save_progress(connection, self.post, **{"due_at": self.clock() + LEASE} | values)
        if saved is None:
            raise LeaseLost
        self.post = saved


class DigestPosts:
    def __init__(
        self,
        database: Database,
        digests: Digests,
        repository_sync: RepositorySync,
        llm_worker: LlmWorker | None,
        clock: Clock,
    ) -> None:
        self._database = database
        self._digests = digests
        self._repository_sync = repository_sync
        self._llm_worker = llm_worker
        self._clock = clock

    async def find(self, channel: str, ts: str) -> DigestPost | None:
        """Return the digest that began this thread. Its scope may name what a guest must not learn."""
        async with self._database.reading() as connection:
            return await find_post(connection, channel, ts)

    async def state(self, channel: str, post_id: int) -> DigestPost | None:
        async with self._database.reading() as connection:
            return await post_in(connection, channel, post_id)

    async def open(self, viewer: Viewer, channel: str, scope: Scope, period: Period) -> DigestPost:
        if not viewer.member:
            raise NotAllowed("Only full members of this workspace can post a digest; ask one of them.")
        if period.end >= self._digests.today and not period.releases:
            raise CommitcardError(f"{period.label} is not over, and a digest is posted only once; post it afterwards.")
        async with self._database.writing() as connection:
            return await open_post(connection, channel, scope, period, self._clock(), None)

    async def due_channels(self) -> list[str]:
        return list(dict.fromkeys(post.channel for post in await self._due()))

    async def deliver_to(self, channel: str, poster: Poster) -> None:
        """Deliver a channel's due posts in turn, the oldest first, since a channel takes messages only so fast."""
        for post in await self._due():
            if post.channel == channel:
                await self.deliver(post.id, poster)

    async def deliver(self, post_id: int, poster: Poster, *, wait_for_refresh: bool = True) -> DigestPost:
        """Take the post as far as it can go now, unless someone else has it. Returns how it stands."""
        now = self._clock()
        async with self._database.writing() as connection:
            post = await acquire_lease(connection, post_id, now, now + LEASE)
        if post:
            await Delivery(
                post,
                poster,
                self._database,
                self._digests,
                self._repository_sync,
                self._llm_worker,
                self._clock,
                wait_for_refresh,
            ).run()
        async with self._database.reading() as connection:
            return await load_post(connection, post_id)

    async def _due(self) -> list[DigestPost]:
        async with self._database.reading() as connection:
            return await due_posts(connection, self._clock())


def _columns(audience: Audience) -> dict[str, Any]:
    return {"sees_private": audience.sees_private, "groups": list(audience.groups or ())}


async def _refresh_repositories(
    repository_sync: RepositorySync, repositories: Sequence[Repository], since: datetime
) -> bool:
    """Whether all of them have now been fetched since that moment."""
    behind = {each.id for each in repositories if each.error or not each.fetched_at or each.fetched_at <= since}
    places = asyncio.Semaphore(_CONCURRENT_REFRESHES)

    async def refresh_one(repository_id: int) -> None:
        try:
            async with places:
                await repository_sync.refresh(repository_id)
            behind.remove(repository_id)
        except Exception as failure:
            logger.info("Repository %s was not refreshed for a digest: %s", repository_id, failure)

    with suppress(TimeoutError):
        async with asyncio.timeout(_REFRESH_TIMEOUT_SECONDS):
            await asyncio.gather(*map(refresh_one, sorted(behind)))
    return not behind
