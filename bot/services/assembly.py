"""Builds every service once, for an entry point to pass around."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from bot.clock import Clock, system_clock
from bot.errors import CommitcardError
from bot.reports.profile import Profile
from bot.services.exports import Exports
from bot.services.people import People
from bot.services.profiles import CACHED_CARDS, Profiles
from bot.services.sync.mirrors import Mirrors
from bot.services.sync.syncer import Syncer
from bot.services.tracking import Tracking
from bot.services.waiting import WaitingReplies
from bot.store.cache import Cache, connect_redis
from bot.store.database import open_database
from config.settings import Settings


@dataclass(frozen=True, slots=True)
class Services:
    settings: Settings
    clock: Clock
    tracking: Tracking
    syncer: Syncer
    profiles: Profiles
    exports: Exports
    waiting: WaitingReplies
    work_is_due: asyncio.Event
    """Set it to have this process look for due work now, instead of at its next tick."""


@asynccontextmanager
async def open_services(settings: Settings, clock: Clock = system_clock) -> AsyncIterator[Services]:
    _make_data_folder(settings)
    async with AsyncExitStack() as stack:
        address = settings.database_url.get_secret_value() if settings.database_url else None
        database = await stack.enter_async_context(open_database(address, settings.data_dir))
        redis = connect_redis(settings.redis_url.get_secret_value()) if settings.redis_url else None
        if redis:
            stack.push_async_callback(redis.aclose)
        people = People(settings.bots)
        mirrors = Mirrors(settings)
        syncer = Syncer(database, mirrors, clock)
        yield Services(
            settings=settings,
            clock=clock,
            tracking=Tracking(settings, database, syncer, mirrors, clock),
            syncer=syncer,
            profiles=Profiles(settings, database, people, Cache(Profile, CACHED_CARDS, redis), clock),
            exports=Exports(database, people, settings.timezone),
            waiting=WaitingReplies(database, clock),
            work_is_due=asyncio.Event(),
        )


def _make_data_folder(settings: Settings) -> None:
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as failure:
        problem = f"The data folder {settings.data_dir} cannot be made ({failure.strerror})"
        raise CommitcardError(f"{problem}; set COMMITCARD_DATA_DIR to a folder that you can write to.") from None
