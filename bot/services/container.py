"""Build the services and wire them together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from bot.clock import Clock, Sleep, system_clock
from bot.errors import CommitcardError
from bot.priorities import Priorities
from bot.services.digests.compose import Digests
from bot.services.digests.delivery import DigestPosts
from bot.services.digests.subscriptions import Subscriptions
from bot.services.exports import Exports
from bot.services.feedback import AnswerFeedback
from bot.services.health import Health
from bot.services.links import Links
from bot.services.llm.client import Llm
from bot.services.llm.worker import LlmText, LlmWorker
from bot.services.llm.writer import LlmWriter
from bot.services.lookups.requests import Lookups
from bot.services.lookups.runner import LookupRunner
from bot.services.pending_replies import PendingReplyQueue
from bot.services.people import People
from bot.services.privacy import Privacy
from bot.services.profiles import Profiles
from bot.services.questions.agent import Agent
from bot.services.questions.claims import Claims
from bot.services.questions.conversations import Conversations
from bot.services.questions.runner import QueryRunner
from bot.services.questions.service import Questions
from bot.services.questions.tools import Tools
from bot.services.restrictions import Restrictions
from bot.services.search import SearchIndex
from bot.services.sync.commits import CommitSync
from bot.services.sync.github import GitHubClientFactory
from bot.services.sync.mirrors import Mirrors
from bot.services.sync.poll import RepositoryPoller
from bot.services.sync.repository import RepositorySync
from bot.services.team_sync import TeamSync
from bot.services.teams import Teams
from bot.services.tracking import Tracking
from bot.store.cache import connect_redis
from bot.store.database import Database, open_database
from config.settings import Settings


class Services:
    """Everything that a handler or a job may call. Building it opens no connection."""

    def __init__(
        self, settings: Settings, clock: Clock, sleep: Sleep, database: Database, closing: AsyncExitStack
    ) -> None:
        self.settings = settings
        self.clock = clock
        self.work_is_due = asyncio.Event()
        """Set it to have this process look for due work now, instead of at its next tick."""
        self.priorities = Priorities()
        self._database = database
        zone = settings.timezone
        redis = connect_redis(settings.redis_url.get_secret_value()) if settings.redis_url else None
        if redis:
            closing.push_async_callback(redis.aclose)
        github = GitHubClientFactory(settings, database, clock, sleep, closing)
        people = People(settings.bots, settings.ai_tools)

        self.mirrors = Mirrors(settings, database, github.token)
        self.commit_sync = CommitSync(settings, database, self.mirrors, clock)
        self.repository_sync = RepositorySync(settings, database, github, self.commit_sync, clock)
        self.poller = RepositoryPoller(settings, database, github, clock)
        self.tracking = Tracking(settings, database, self.repository_sync, self.poller, self.mirrors, clock)
        self.lookups = Lookups(settings, database, people, clock)
        self.lookup_runner = LookupRunner(settings, database, github, self.commit_sync, self.mirrors, clock)

        self.profiles = Profiles(settings, database, people, redis, clock)
        self.exports = Exports(database, people, zone)
        self.links = Links(database, people, clock)
        self.privacy = Privacy(database, people, self.profiles, self.lookup_runner, clock)

        self.restrictions = Restrictions(database, clock)
        self.teams = Teams(database, people, clock)
        self.team_sync = TeamSync(database, people, github, settings.refresh_interval, clock)
        self.digests = Digests(database, people, self.profiles, zone, clock)
        self.subscriptions = Subscriptions(database, self.digests, zone, clock)

        self.search = SearchIndex(settings, database, self.priorities, clock)
        runner = QueryRunner(settings, database, people, self.profiles, self.search, clock)
        self.tools_for = partial(Tools, runner, self.profiles, self.digests)

        self.llm_text = LlmText(settings, database, clock)
        self.llm_writer: LlmWriter | None = None
        self.llm_worker: LlmWorker | None = None
        if settings.model:
            self.llm_writer = LlmWriter(Llm(settings, database, clock), database, self.mirrors)
            self.llm_worker = LlmWorker(settings, database, self.profiles, self.digests, self.llm_writer, clock)
            closing.push_async_callback(self.llm_writer.llm.close)

        self.digest_posts = DigestPosts(database, self.digests, self.repository_sync, self.llm_worker, clock)
        self.questions = Questions(runner, Agent(self.llm_writer, runner, self.tools_for) if self.llm_writer else None)
        self.conversations = Conversations(database, clock)
        self.feedback = AnswerFeedback(database, people, clock)
        self.claims = Claims(database, clock)
        self.pending_replies = PendingReplyQueue(database, clock, self.mirrors.lock)
        self.health = Health(settings.data_dir, database, redis, github)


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
