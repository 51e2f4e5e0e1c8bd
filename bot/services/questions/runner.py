"""Run a query for one audience: load what its words may refer to, and compute its result off the event loop."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.periods import Period
from bot.clock import Clock
from bot.questions.answers.context import AnswerContext
from bot.questions.context import ParseContext, WordIndex, count_words
from bot.questions.data import AnswerData
from bot.questions.query import Measure, Query
from bot.records import FetchMode
from bot.reports.profile import Profile
from bot.services.people import People
from bot.services.profiles import Profiles
from bot.services.questions.data import StoredAnswerData
from bot.services.search import SearchIndex
from bot.store.cache import RepositoryCache
from bot.store.database import Database
from bot.store.repositories import list_repositories
from bot.store.search import load_subjects_and_paths
from bot.store.teams import load_teams
from config.settings import Settings

T = TypeVar("T")

# Each holds a connection and may need another for a card. More would only slow each other, and the acknowledgements.
_RUN_AT_ONCE = 2


@dataclass(frozen=True, slots=True)
class Asker:
    audience: Audience
    """That of the least trusted person who will read the answer."""
    is_private: bool = True
    links: Mapping[str, int] = field(default_factory=dict)
    """The person behind `me`, and behind each `<@U123>` in the question, where that is known."""
    verified_as: int | None = None


class _ReadOnLoop:
    """Lets an answer that is computed in a thread read its data on the event loop, where the connection lives."""

    def __init__(self, data: AnswerData) -> None:
        self._data = data
        self._loop = asyncio.get_running_loop()

    def __getattr__(self, name: str) -> Callable[..., Awaitable[Any]]:
        read = getattr(self._data, name)
        return lambda *given, **named: asyncio.wrap_future(
            asyncio.run_coroutine_threadsafe(read(*given, **named), self._loop)
        )


class QueryRunner:
    def __init__(
        self,
        settings: Settings,
        database: Database,
        people: People,
        profiles: Profiles,
        index: SearchIndex,
        clock: Clock,
    ) -> None:
        self.zone = settings.timezone
        self._clock = clock
        self._index = index
        self._has_token = settings.has_github_credentials
        self._shows_quality = settings.quality != "nobody"
        self._database = database
        self._people = people
        self._profiles = profiles
        self._words = RepositoryCache(_load_words)
        self._running = asyncio.Semaphore(_RUN_AT_ONCE)

    async def read(self, asker: Asker, parse: Callable[[ParseContext], T]) -> T:
        """Call `parse` with the people, repositories and words that the asker may refer to."""
        async with self._running:
            async with self._database.reading() as connection:
                context = await self._parse_context(connection, asker)
            return await asyncio.to_thread(parse, context)

    async def run(self, query: Query, asker: Asker, compute: Callable[[AnswerContext], Coroutine[Any, Any, T]]) -> T:
        audience = asker.audience
        if query.topic or query.mark:
            await self._index.index_words()

        async def card(person: int, period: Period | None, brief: bool) -> Profile:
            is_own = person == asker.verified_as
            return (await self._profiles.card(person, period, audience, to_themself=is_own, brief=brief)).profile

        async with self._running, self._database.reading() as connection:
            context = await self._parse_context(connection, asker)
            person = context.directory.by_id(query.person) if query.person else None
            widened = audience.about(person) if person else audience
            if widened != audience:
                directory = await self._people.directory(connection, widened)
                context = replace(
                    context, directory=directory, repositories=await list_repositories(connection, widened)
                )
            facts = StoredAnswerData(connection, widened, context, self.zone, self._index, card)
            data, shows_quality = cast(AnswerData, _ReadOnLoop(facts)), asker.is_private and self._shows_quality
            unknown = self._unknown_measures(query, context)
            asked = AnswerContext(query, context, data, self.zone, self._clock(), shows_quality, unknown)
            return await asyncio.to_thread(lambda: asyncio.run(compute(asked)))

    def _unknown_measures(self, query: Query, context: ParseContext) -> set[Measure]:
        """Return the figures that are unknown because a repository was read through the API."""
        asked_of = (each for each in context.repositories if each.id in query.repositories or not query.repositories)
        if not any(each.fetch_mode == FetchMode.API for each in asked_of):
            return set()
        return {Measure.CO_AUTHORED, *(() if self._has_token else (Measure.LINES, Measure.ADDED, Measure.DELETED))}

    async def _parse_context(self, connection: AsyncConnection, asker: Asker) -> ParseContext:
        directory = await self._people.directory(connection, asker.audience)
        releases = await self._profiles.releases(connection, asker.audience)
        repositories = list(releases.by_repository)
        words = WordIndex(directory, (await self._words.get(connection, repositories)).values())
        teams = await load_teams(connection, asker.audience)
        return ParseContext(directory, words, repositories, self._profiles.today, teams, asker.links, releases)


async def _load_words(connection: AsyncConnection, repository_ids: Sequence[int]) -> dict[int, Counter[str]]:
    texts = await load_subjects_and_paths(connection, repository_ids)
    return await asyncio.to_thread(lambda: {key: count_words(own) for key, own in texts.items()})
