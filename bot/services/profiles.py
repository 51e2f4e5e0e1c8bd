"""Finds people and serves their cards, from the cache where it can."""

import asyncio
import hashlib
from collections import OrderedDict
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.directory import Directory
from bot.analysis.periods import Period
from bot.analysis.skills import load_vocabulary
from bot.analysis.who import find_person
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Person, Repository
from bot.reports.card import Card
from bot.reports.profile import Profile, Work, build_profile
from bot.services.people import People
from bot.services.surroundings import Scene, Surroundings
from bot.store.cache import Cache
from bot.store.commits import load_commits
from bot.store.database import Database, current_revision
from bot.store.look_ups import look_up_of
from bot.store.pull_requests import load_merged, load_reviews
from bot.store.repositories import list_repositories
from config.settings import Settings

if TYPE_CHECKING:
    from redis.asyncio import Redis

_CACHED_CARDS = 256
_REWARMED_CARDS = 50


class PersonGone(CommitcardError):
    def __init__(self) -> None:
        super().__init__("I have no card for that person here; ask for them by name.")


class _Request(NamedTuple):
    person_id: int
    period: Period | None
    audience: Audience


class Profiles:
    def __init__(
        self, settings: Settings, database: Database, people: People, redis: "Redis | None", clock: Clock
    ) -> None:
        self._zone = settings.timezone
        self._vocabulary = load_vocabulary(settings.skills)
        self._surroundings = Surroundings(settings)
        shaping = (settings.timezone, settings.bots, settings.ai_tools, settings.skills, settings.quality)
        self._settings_key = hashlib.sha256(repr(shaping).encode()).hexdigest()[:12]
        self._quality_is_personal = settings.quality == "person"
        self._database = database
        self._people = people
        self._cache = Cache(Profile, _CACHED_CARDS, redis)
        self._clock = clock
        self._recent: OrderedDict[_Request, None] = OrderedDict()
        self._warmed_revision: str | None = None

    @property
    def today(self) -> date:
        return self._clock().astimezone(self._zone).date()

    async def find(self, words: str, audience: Audience) -> tuple[Person, Period | None]:
        """Reads `WHO [PERIOD]`."""
        return await self._database.recall(self._find, words, audience, self.today)

    async def directory(self, audience: Audience) -> Directory:
        return await self._database.recall(self._people.directory, audience)

    async def someone_in(self, repository: Repository, audience: Audience) -> Person | None:
        """A person with plenty to show, for a first look at a card."""
        directory = await self.directory(audience)

        def commits_there(person: Person) -> int:
            return sum(alias.commits for alias in person.aliases if repository.id in alias.repositories)

        return max(filter(commits_there, directory.people), key=commits_there, default=None)

    async def card(
        self, person_id: int, period: Period | None, audience: Audience, *, to_themself: bool = False
    ) -> Card:
        request = _Request(person_id, period, audience)
        withheld = self._quality_is_personal and not to_themself
        card = await self._database.recall(self._card_without_quality if withheld else self._card, request)
        self._recent[request] = None
        self._recent.move_to_end(request)
        if len(self._recent) > _REWARMED_CARDS:
            self._recent.popitem(last=False)
        return card

    async def forget_cached(self) -> None:
        await self._cache.clear()

    async def rewarm(self) -> None:
        """Builds again whichever of the lately requested cards a sync has outdated."""
        async with self._database.reading() as connection:
            revision = await current_revision(connection)
        if revision != self._warmed_revision:
            for request in reversed(list(self._recent)):
                with suppress(PersonGone):
                    await self._database.recall(self._card, request)
            self._warmed_revision = revision

    async def _find(
        self, connection: AsyncConnection, words: str, audience: Audience, today: date
    ) -> tuple[Person, Period | None]:
        return await asyncio.to_thread(find_person, words, await self._people.directory(connection, audience), today)

    async def _card(self, connection: AsyncConnection, request: _Request) -> Card:
        person_id, period, audience = request
        revision = await current_revision(connection)
        if (person := (await self._people.directory(connection, audience, revision)).by_id(person_id)) is None:
            raise PersonGone
        audience = audience.about(person)
        key = f"{revision}:{self._settings_key}:{audience}:{person.id}:{period and period.code}"
        profile = await self._cache.get(key, partial(self._build, connection, person, period, audience))
        repositories = await list_repositories(connection, audience)
        look_up = await look_up_of(connection, person.account.id) if person.account else None
        own = {repository_id for alias in person.aliases for repository_id in alias.repositories}
        return Card(profile, repositories, [each for each in repositories if each.id in own], look_up)

    async def _card_without_quality(self, connection: AsyncConnection, request: _Request) -> Card:
        card = await self._card(connection, request)
        return replace(card, profile=replace(card.profile, quality=None))

    async def _build(
        self, connection: AsyncConnection, person: Person, period: Period | None, audience: Audience
    ) -> Profile:
        directory = await self._people.directory(connection, audience)
        own, between = person.alias_ids, period.instants(self._zone) if period else None
        commits = await load_commits(connection, audience, involving=own, between=between)
        reviews = await load_reviews(connection, audience, reviewers=own, between=between)
        scene = Scene(connection, await current_revision(connection), audience, directory, person, between, commits)
        work = Work(
            commits=commits,
            merged=await load_merged(connection, audience, authors=own, between=between),
            reviews=reviews,
            network=await self._surroundings.network(scene, reviews),
            quality=await self._surroundings.quality(scene),
        )
        return await asyncio.to_thread(
            build_profile, person, directory.join_reasons, work, period, self._zone, self._vocabulary
        )
