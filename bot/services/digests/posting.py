"""Posts each digest once, whether a subscription or the terminal asked for it."""

from bot.access import Viewer
from bot.analysis.periods import Period
from bot.analysis.scopes import Scope
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.services.digests.composing import Digests
from bot.services.digests.delivery import TURN, Delivery
from bot.services.digests.poster import Poster
from bot.services.refreshing import Refresher
from bot.store import digest_posts as store
from bot.store.database import Database
from bot.store.digest_posts import DigestPost, State

__all__ = ["DigestPost", "DigestPosts", "State"]


class DigestPosts:
    def __init__(self, database: Database, digests: Digests, refresher: Refresher, clock: Clock) -> None:
        self._database = database
        self._digests = digests
        self._refresher = refresher
        self._clock = clock

    async def find(self, channel: str, ts: str) -> DigestPost | None:
        """The digest that began this thread. Its scope may name what a guest must not learn."""
        async with self._database.reading() as connection:
            return await store.find_post(connection, channel, ts)

    async def open(self, viewer: Viewer, channel: str, scope: Scope, period: Period) -> DigestPost:
        viewer.require_admin("post a digest")
        if period.end >= self._digests.today:
            raise CommitcardError(f"{period.label} is not over, and a digest is posted only once; post it afterwards.")
        async with self._database.writing() as connection:
            return await store.open_post(connection, channel, scope, period, self._clock(), None)

    async def due_channels(self) -> list[str]:
        return list(dict.fromkeys(post.channel for post in await self._due()))

    async def deliver_to(self, channel: str, poster: Poster) -> None:
        """One after another and the oldest first, since a channel takes messages only so fast."""
        for post in await self._due():
            if post.channel == channel:
                await self.deliver(post.id, poster)

    async def deliver(self, post_id: int, poster: Poster, *, patient: bool = True) -> DigestPost:
        """Takes the post as far as it can go now, unless someone else has it. Returns how it stands."""
        now = self._clock()
        async with self._database.writing() as connection:
            post = await store.take_turn(connection, post_id, now, now + TURN)
        if post:
            await Delivery(post, poster, self._database, self._digests, self._refresher, self._clock, patient).run()
        async with self._database.reading() as connection:
            return await store.load_post(connection, post_id)

    async def _due(self) -> list[DigestPost]:
        async with self._database.reading() as connection:
            return await store.due_posts(connection, self._clock())
