"""Builds each service once, when it is first wanted, so that a command imports only what it uses."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from bot.clock import Clock, Sleep, system_clock
from bot.errors import CommitcardError
from bot.services.github.gateway import Gateway
from bot.services.sync.mirrors import Mirrors
from bot.store.database import Database, open_database
from config.settings import Settings

if TYPE_CHECKING:
    from redis.asyncio import Redis

    from bot.services.digests.composing import Digests
    from bot.services.digests.posting import DigestPosts
    from bot.services.digests.subscribing import Subscriptions
    from bot.services.exports import Exports
    from bot.services.github.fetching import Fetcher
    from bot.services.github.survey import Survey
    from bot.services.health import Health
    from bot.services.look_ups import LookUps
    from bot.services.model import Model
    from bot.services.people import People
    from bot.services.privacy.correcting import Correcting
    from bot.services.privacy.linking import Linking
    from bot.services.privacy.records import Records
    from bot.services.privacy.withdrawing import Withdrawing
    from bot.services.profiles import Profiles
    from bot.services.questions.asking import Questions
    from bot.services.questions.conversations import Conversations
    from bot.services.refreshing import Refresher
    from bot.services.rewriting.showing import Rewrites
    from bot.services.rewriting.working import Rewriter
    from bot.services.sync.syncer import Syncer
    from bot.services.teams import Teams
    from bot.services.tracking import Tracking
    from bot.services.waiting import WaitingReplies


class Services:
    def __init__(
        self, settings: Settings, clock: Clock, sleep: Sleep, database: Database, closing: AsyncExitStack
    ) -> None:
        self.settings = settings
        self.clock = clock
        self.work_is_due = asyncio.Event()
        """Set it to have this process look for due work now, instead of at its next tick."""
        self._database = database
        self._closing = closing
        self._gateway = Gateway(settings, database, clock, sleep, closing)
        self._mirrors = Mirrors(settings, database, self._gateway.token)

    async def sweep_mirrors(self) -> None:
        await self._mirrors.sweep()

    @cached_property
    def syncer(self) -> "Syncer":
        from bot.services.sync.syncer import Syncer

        return Syncer(self._database, self._mirrors, self.clock)

    @cached_property
    def refresher(self) -> "Refresher":
        from bot.services.refreshing import Refresher

        return Refresher(self.settings, self._database, self._gateway, self.syncer, self.clock)

    @cached_property
    def survey(self) -> "Survey":
        from bot.services.github.survey import Survey

        return Survey(self.settings, self._database, self._gateway, self.clock)

    @cached_property
    def fetcher(self) -> "Fetcher":
        from bot.services.github.fetching import Fetcher

        return Fetcher(self.settings, self._database, self._gateway, self.syncer, self._mirrors, self.clock)

    @cached_property
    def look_ups(self) -> "LookUps":
        from bot.services.look_ups import LookUps

        return LookUps(self.settings, self._database, self.people, self.clock)

    @cached_property
    def tracking(self) -> "Tracking":
        from bot.services.tracking import Tracking

        return Tracking(self.settings, self._database, self.refresher, self.survey, self._mirrors, self.clock)

    @cached_property
    def people(self) -> "People":
        from bot.services.people import People

        return People((*self.settings.bots, *self.settings.ai_tools))

    @cached_property
    def profiles(self) -> "Profiles":
        from bot.services.profiles import Profiles

        return Profiles(self.settings, self._database, self.people, self._redis, self.clock)

    @cached_property
    def linking(self) -> "Linking":
        from bot.services.privacy.linking import Linking

        return Linking(self._database, self.people, self.clock)

    @cached_property
    def records(self) -> "Records":
        from bot.services.privacy.records import Records

        return Records(self._database, self.people, self.clock)

    @cached_property
    def correcting(self) -> "Correcting":
        from bot.services.privacy.correcting import Correcting

        return Correcting(self.records)

    @cached_property
    def withdrawing(self) -> "Withdrawing":
        from bot.services.privacy.withdrawing import Withdrawing

        return Withdrawing(self.records, self.profiles, self.fetcher)

    @cached_property
    def model(self) -> "Model | None":
        if not self.settings.model:
            return None
        from bot.services.model import Model

        model = Model(self.settings, self._database, self.clock)
        self._closing.push_async_callback(model.close)
        return model

    @cached_property
    def rewrites(self) -> "Rewrites":
        from bot.services.rewriting.showing import Rewrites

        return Rewrites(self.settings, self._database, self.clock)

    @cached_property
    def rewriter(self) -> "Rewriter | None":
        if self.model is None:
            return None
        from bot.services.rewriting.prompting import Prompter
        from bot.services.rewriting.working import Rewriter

        prompter = Prompter(self.model, self._database, self._mirrors)
        return Rewriter(self.settings, self._database, self.people, self.profiles, prompter, self.clock)

    @cached_property
    def questions(self) -> "Questions":
        from bot.services.questions.asking import Questions

        return Questions(self.settings, self._database, self.people, self.profiles, self.model)

    @cached_property
    def conversations(self) -> "Conversations":
        from bot.services.questions.conversations import Conversations

        return Conversations(self._database, self.clock)

    @cached_property
    def exports(self) -> "Exports":
        from bot.services.exports import Exports

        return Exports(self._database, self.people, self.settings.timezone)

    @cached_property
    def teams(self) -> "Teams":
        from bot.services.teams import Teams

        return Teams(self._database, self.people, self.clock)

    @cached_property
    def digests(self) -> "Digests":
        from bot.services.digests.composing import Digests

        return Digests(self._database, self.people, self.settings.timezone, self.clock)

    @cached_property
    def subscriptions(self) -> "Subscriptions":
        from bot.services.digests.subscribing import Subscriptions

        return Subscriptions(self._database, self.digests, self.settings.timezone, self.clock)

    @cached_property
    def digest_posts(self) -> "DigestPosts":
        from bot.services.digests.posting import DigestPosts

        return DigestPosts(self._database, self.digests, self.refresher, self.clock)

    @cached_property
    def waiting(self) -> "WaitingReplies":
        from bot.services.waiting import WaitingReplies

        return WaitingReplies(self._database, self.clock, self._mirrors.lock)

    @cached_property
    def health(self) -> "Health":
        from bot.services.health import Health

        return Health(self._database, self._redis, self._gateway)

    @cached_property
    def _redis(self) -> "Redis | None":
        from bot.store.cache import connect_redis

        if self.settings.redis_url is None:
            return None
        redis = connect_redis(self.settings.redis_url.get_secret_value())
        self._closing.push_async_callback(redis.aclose)
        return redis


@asynccontextmanager
async def open_services(
    settings: Settings, clock: Clock = system_clock, sleep: Sleep = asyncio.sleep
) -> AsyncIterator[Services]:
    _make_data_folder(settings)
    address = settings.database_url.get_secret_value() if settings.database_url else None
    async with open_database(address, settings.data_dir) as database, AsyncExitStack() as closing:
        yield Services(settings, clock, sleep, database, closing)


def _make_data_folder(settings: Settings) -> None:
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as failure:
        problem = f"The data folder {settings.data_dir} cannot be made ({failure.strerror})"
        raise CommitcardError(f"{problem}; set COMMITCARD_DATA_DIR to a folder that you can write to.") from None
