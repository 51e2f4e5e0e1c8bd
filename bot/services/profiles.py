"""Find people and serve their cards, from the cache where possible."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from cachetools import FIFOCache
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.analysis.changes.creations import started_by
from bot.analysis.directory import Directory, PersonGone, find_person, has_worked_in
from bot.analysis.network import FileTouch, active_spans, affiliations, closest_collaborators, members_of, overlaps
from bot.analysis.periods import Period, TimeRange
from bot.analysis.quality import QualityContext, ScatterBaseline
from bot.analysis.releases import ReleaseIndex
from bot.analysis.reverts import keys_of
from bot.analysis.skills import SkillSample, Vocabulary, load_vocabulary
from bot.clock import Clock
from bot.priorities import Priorities, Priority
from bot.records import Commit, Person, Repository, ReviewGiven
from bot.reports.network import Network, describe_collaborators
from bot.reports.profile import Card, Profile, Quality, Work, build_profile, build_quality
from bot.services.people import People
from bot.store.cache import Cache, RepositoryCache, SharedCache, pickled_size
from bot.store.commits import (
    count_authors_in,
    load_commits,
    load_latest_commits,
    load_latest_file_changes,
    load_reverts_and_fixes,
)
from bot.store.database import Database
from bot.store.lookups import lookup_of
from bot.store.network import load_active, load_authors, load_touches
from bot.store.pull_requests import load_merged, load_open, load_reviews
from bot.store.releases import load_releases, load_time_range
from bot.store.repositories import list_repositories
from bot.store.revisions import current_revision
from bot.writing.summary import Creation
from config.settings import Settings

if TYPE_CHECKING:
    from redis.asyncio import Redis

_BASELINE_COMMITS = 500
_MAX_BASELINES = 5
_SKILL_SAMPLE = 200

_CACHED_BYTES = 24 * 2**20
_BUILT_AT_ONCE = 2
_LAG_SECONDS = 3600
_REWARMED_CARDS = 50


@dataclass(frozen=True, slots=True)
class ProfileRequest:
    """One person's work in a period, and whom it is being described for."""

    connection: AsyncConnection
    token: str
    """That of the store's revision."""
    repositories: Sequence[Repository]
    """All that are in view."""
    audience: Audience
    directory: Directory
    person: Person
    between: TimeRange | None
    commits: Sequence[Commit]
    """Written or co-written, oldest first."""

    @property
    def authored(self) -> list[Commit]:
        own = self.person.alias_ids
        return [commit for commit in self.commits if commit.author in own]

    def version_of(self, repository: str) -> Hashable:
        return self.token, next(each.serial for each in self.repositories if each.name == repository)

    def count_others(self, alias_ids: Iterable[int]) -> int:
        people = filter(None, map(self.directory.by_id, alias_ids))
        return len({person.id for person in people} - {self.person.id})


class _ProfileLoader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._baselines = Cache[Hashable, ScatterBaseline](256)
        self._skill_samples = Cache[Hashable, SkillSample](64)

    async def load_network(self, request: ProfileRequest, given: Sequence[ReviewGiven]) -> Network:
        """Load the person's collaborators and colleagues. `given` are the person's own reviews."""
        person, commits, authored = request.person, request.commits, request.authored
        received = await load_reviews(
            request.connection, request.audience, authors=person.alias_ids, between=request.between
        )
        reviews = [*given, *received]
        nearby = overlaps(authored, await self._touches(request))
        collaborations = await asyncio.to_thread(
            closest_collaborators, person, request.directory, commits, reviews, nearby
        )
        repositories = list({each.repository for each in commits} | {review.pull.repository for review in given})
        authors = await load_authors(request.connection, request.audience, repositories, request.between)
        names = await asyncio.to_thread(affiliations, person, commits)
        return Network(
            collaborators=describe_collaborators(collaborations, person.name),
            shared_repositories=request.count_others(authors),
            organization=names[0] if names else None,
            same_organization=await self._count_colleagues(request, names) if names else None,
        )

    async def load_quality(self, request: ProfileRequest, *, brief: bool) -> Quality | None:
        """Measure quality, unless nobody may see it: what is never measured cannot be shown by mistake."""
        if self._settings.quality == "nobody":
            return None
        if brief:
            return Quality({}, {})
        authored = request.authored
        keys = sorted({key for commit in authored for key in keys_of(commit)})
        repositories = Counter(commit.repository for commit in authored)
        context = QualityContext(
            later=await load_reverts_and_fixes(request.connection, request.audience, list(repositories), keys),
            baselines={
                name: await self._baseline(request, name) for name, _ in repositories.most_common(_MAX_BASELINES)
            },
            ai_tools=self._settings.ai_tools,
        )
        return await asyncio.to_thread(build_quality, request.person, authored, context)

    async def load_creations(self, request: ProfileRequest) -> list[Creation]:
        """Load what the person started, with their share of its commits."""
        created = []
        described = {each.name: each.description for each in request.repositories}
        for (repository, path), sha in started_by(request.authored).items():
            counts = await count_authors_in(request.connection, request.audience, repository, path)
            own = sum(count for alias, count in counts.items() if alias in request.person.alias_ids)
            everybody = sum(count for alias, count in counts.items() if request.directory.by_id(alias))
            created.append(Creation(repository, path, sha, own, everybody, None if path else described.get(repository)))
        return created

    async def load_common_skills(self, request: ProfileRequest, vocabulary: Vocabulary) -> Mapping[str, float]:
        """Load how common each skill is among the others in the person's main repository."""
        if not (authored := request.authored):
            return {}
        [(repository, _)] = Counter(commit.repository for commit in authored).most_common(1)

        async def build() -> SkillSample:
            commits = await load_latest_commits(request.connection, request.audience, repository, _SKILL_SAMPLE)
            return await asyncio.to_thread(SkillSample, commits, vocabulary)

        sample = await self._skill_samples.get((request.audience, repository), request.version_of(repository), build)
        return sample.commonness(without=request.person.alias_ids)

    async def _touches(self, request: ProfileRequest) -> list[FileTouch]:
        touches = []
        for span in await asyncio.to_thread(active_spans, request.authored):
            if between := request.between:
                span = span._replace(start=max(span.start, between.start), end=min(span.end, between.end))
            touches += await load_touches(request.connection, request.audience, span, request.person.alias_ids)
        return touches

    async def _count_colleagues(self, request: ProfileRequest, names: Sequence[str]) -> int:
        members = await asyncio.to_thread(members_of, names, request.directory)
        aliases = [alias.id for member in members for alias in member.aliases]
        return request.count_others(await load_active(request.connection, request.audience, aliases, request.between))

    async def _baseline(self, request: ProfileRequest, repository: str) -> ScatterBaseline:
        async def build() -> ScatterBaseline:
            sample = await load_latest_file_changes(request.connection, request.audience, repository, _BASELINE_COMMITS)
            return await asyncio.to_thread(ScatterBaseline, sample)

        # Any audience that can see a repository sees all of it, so they share its baseline.
        return await self._baselines.get(repository, request.version_of(repository), build)


class _CardKey(NamedTuple):
    person_id: int
    period: Period | None
    audience: Audience
    brief: bool


class Profiles:
    def __init__(
        self, settings: Settings, database: Database, people: People, redis: "Redis | None", clock: Clock
    ) -> None:
        self._zone = settings.timezone
        self._vocabulary = load_vocabulary(settings.skills)
        self._loader = _ProfileLoader(settings)
        shaping = (settings.timezone, settings.bots, settings.ai_tools, settings.skills, settings.quality)
        self._settings_key = _digest(shaping)
        self._quality_is_personal = settings.quality == "person"
        self._database = database
        self._people = people
        self._cache = Cache[str, Profile](_CACHED_BYTES, pickled_size)
        self._shared = SharedCache(Profile, redis) if redis else None
        self._building = asyncio.Semaphore(_BUILT_AT_ONCE)
        self._releases = RepositoryCache(load_releases)
        self._clock = clock
        self._recent: FIFOCache[_CardKey, None] = FIFOCache(_REWARMED_CARDS)
        self._warmed: Hashable = None

    @property
    def today(self) -> date:
        return self._clock().astimezone(self._zone).date()

    async def find(self, words: str, audience: Audience) -> tuple[Person, Period | None]:
        """Read `WHO [PERIOD]`."""
        return await self._database.cached_read.until_written(self._find, words, audience, self.today)

    async def period(self, words: str, person: Person, audience: Audience) -> Period:
        """Read the period of a person's card."""
        releases = await self._database.cached_read(self.releases, audience)
        return releases.parse_period(words, self.today, partial(has_worked_in, [person]))

    async def releases(self, connection: AsyncConnection, audience: Audience) -> ReleaseIndex:
        repositories = await list_repositories(connection, audience)
        return ReleaseIndex(await self._releases.get(connection, repositories), self._zone)

    async def directory(self, audience: Audience) -> Directory:
        return await self._database.cached_read(self._people.directory, audience)

    async def someone_in(self, repository: Repository, audience: Audience) -> Person | None:
        """Pick a person with plenty to show, for a first look at a card."""
        directory = await self.directory(audience)

        def commits_there(person: Person) -> int:
            return sum(alias.commits for alias in person.aliases if repository.id in alias.repositories)

        return max(filter(commits_there, directory.people), key=commits_there, default=None)

    async def card(
        self,
        person_id: int,
        period: Period | None,
        audience: Audience,
        *,
        to_themself: bool = False,
        brief: bool = False,
    ) -> Card:
        """Load a card. A brief one leaves out what only the pages behind its buttons show."""
        request = _CardKey(person_id, period, audience, brief and not (period and period.is_month))
        withheld = self._quality_is_personal and not to_themself
        load = self._card_without_quality if withheld else self._card
        card = await self._database.cached_read.until_written(load, request, self._hour(request))
        self._recent.pop(request, None)  # so that it goes to the end
        self._recent[request] = None
        return card

    async def forget_cached(self) -> None:
        self._cache.clear()
        if self._shared:
            await self._shared.clear()

    async def rewarm(self, priorities: Priorities) -> None:
        """Build again whichever of the lately requested cards are outdated."""
        revision = await self._database.cached_read(current_revision)
        if revision != self._warmed:
            for request in reversed(list(self._recent)):
                await priorities.give_way(Priority.UPKEEP)
                with suppress(PersonGone):
                    await self._database.cached_read.until_written(self._card, request, self._hour(request))
            self._warmed = revision

    def _hour(self, request: _CardKey) -> int:
        """Number the hour for which a card may be kept. Each person's starts at another time."""
        return int(self._clock().timestamp() + request.person_id * 61) // _LAG_SECONDS

    async def _find(self, words: str, audience: Audience, today: date) -> tuple[Person, Period | None]:
        releases = await self._database.cached_read(self.releases, audience)
        return await asyncio.to_thread(find_person, words, await self.directory(audience), today, releases)

    async def _card(self, request: _CardKey, hour: int) -> Card:
        """Load a card. It is outdated by a change to the person or to their repositories, and else by the hour.

        Work elsewhere can only respell a collaborator's name or add a colleague.
        """
        # The token comes first, so that a write between these reads outdates the card.
        read = self._database.cached_read
        token = (await read(current_revision)).token
        person = _person_in(await self.directory(request.audience), request)
        audience = request.audience.about(person)
        repositories = await read(list_repositories, audience)
        lookup = await read(lookup_of, person.account.id) if person.account else None
        own = {key for alias in person.aliases for key in alias.repositories}
        worked_in = [each for each in repositories if each.id in own]
        key = f"{self._settings_key}:{audience}:{person.id}:{request.period and request.period.code}:{request.brief}"
        version = _digest((token, hour, person, [(each.id, each.serial) for each in worked_in]))
        build = partial(self._build_in_turn, request)
        load = partial(self._shared.get, key, version, build) if self._shared else build
        return Card(await self._cache.get(key, version, load), repositories, worked_in, lookup)

    async def _card_without_quality(self, request: _CardKey, hour: int) -> Card:
        card = await self._card(request, hour)
        return replace(card, profile=replace(card.profile, quality=None))

    async def _build_in_turn(self, request: _CardKey) -> Profile:
        """Build a profile. Those that wait their turn hold no connection, so cached cards are still served."""
        async with self._building, self._database.reading() as connection:
            person = _person_in(await self._people.directory(connection, request.audience), request)
            return await self._build(connection, person, request)

    async def _build(self, connection: AsyncConnection, person: Person, key: _CardKey) -> Profile:
        period, audience = key.period, key.audience.about(person)
        directory = await self._people.directory(connection, audience)
        own, between = person.alias_ids, await load_time_range(connection, period, self._zone) if period else None
        commits = await load_commits(connection, audience, involving=own, between=between)
        reviews = await load_reviews(connection, audience, reviewers=own, between=between)
        token = (await current_revision(connection)).token
        repositories = await list_repositories(connection, audience)
        request = ProfileRequest(connection, token, repositories, audience, directory, person, between, commits)
        is_current = period is None or (period.end >= self.today and not period.releases)
        work = Work(
            commits=commits,
            merged=await load_merged(connection, audience, authors=own, between=between),
            reviews=reviews,
            network=await self._loader.load_network(request, reviews),
            quality=await self._loader.load_quality(request, brief=key.brief),
            created=await self._loader.load_creations(request),
            in_progress=await load_open(connection, audience, authors=own) if is_current else (),
            common_skills=await self._loader.load_common_skills(request, self._vocabulary),
        )
        return await asyncio.to_thread(
            build_profile, person, directory, work, period, self._zone, self._vocabulary, brief=key.brief
        )


def _person_in(directory: Directory, request: _CardKey) -> Person:
    if person := directory.by_id(request.person_id):
        return person
    raise PersonGone


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:12]
