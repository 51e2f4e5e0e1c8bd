"""Finds people and serves their cards, from the cache where it can."""

import asyncio
import hashlib
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from bot.access import Audience
from bot.analysis.periods import Period
from bot.analysis.who import find_person
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Person, Repository
from bot.reports.profile import Profile, build_profile
from bot.services.people import People
from bot.store.cache import Cache
from bot.store.commits import load_commits
from bot.store.database import Database, current_revision
from bot.store.repositories import list_repositories
from config.settings import Settings

if TYPE_CHECKING:
    from redis.asyncio import Redis

_CACHED_CARDS = 256
_REWARMED_CARDS = 50


class PersonGone(CommitcardError):
    def __init__(self) -> None:
        super().__init__("I have no card for that person here; ask for them by name.")


@dataclass(frozen=True, slots=True)
class Card:
    """A profile, and the repositories that its audience may see, as fresh as they are now."""

    profile: Profile
    repositories: list[Repository]


class _Request(NamedTuple):
    person_id: int
    period: Period | None
    audience: Audience


class Profiles:
    def __init__(
        self, settings: Settings, database: Database, people: People, redis: "Redis | None", clock: Clock
    ) -> None:
        self._zone = settings.timezone
        self._settings_key = hashlib.sha256(repr((settings.timezone, settings.bots)).encode()).hexdigest()[:12]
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
        async with self._database.reading() as connection:
            directory = await self._people.directory(connection, audience)
        return await asyncio.to_thread(find_person, words, directory, self.today)

    async def someone_in(self, repository: Repository, audience: Audience) -> Person | None:
        """A person with plenty to show, for a first look at a card."""
        async with self._database.reading() as connection:
            directory = await self._people.directory(connection, audience)

        def commits_there(person: Person) -> int:
            return sum(alias.commits for alias in person.aliases if repository.id in alias.repositories)

        return max(filter(commits_there, directory.people), key=commits_there, default=None)

    async def card(self, person_id: int, period: Period | None, audience: Audience) -> Card:
        request = _Request(person_id, period, audience)
        card = await self._card(request)
        self._recent[request] = None
        self._recent.move_to_end(request)
        if len(self._recent) > _REWARMED_CARDS:
            self._recent.popitem(last=False)
        return card

    async def rewarm(self) -> None:
        """Builds again whichever of the lately requested cards a sync has outdated."""
        async with self._database.reading() as connection:
            revision = await current_revision(connection)
        if revision != self._warmed_revision:
            for request in reversed(list(self._recent)):
                with suppress(PersonGone):
                    await self._card(request)
            self._warmed_revision = revision

    async def _card(self, request: _Request) -> Card:
        person_id, period, audience = request
        async with self._database.reading() as connection:

            async def build() -> Profile:
                directory = await self._people.directory(connection, audience)
                if (person := directory.by_id(person_id)) is None:
                    raise PersonGone
                between = period.instants(self._zone) if period else None
                commits = await load_commits(connection, audience, involving=person.alias_ids, between=between)
                return await asyncio.to_thread(
                    build_profile, person, directory.join_reasons, commits, period, self._zone
                )

            version = f"{await current_revision(connection)}:{self._settings_key}"
            profile = await self._cache.get(f"{version}:{audience}:{person_id}:{period and period.code}", build)
            return Card(profile, await list_repositories(connection, audience))
