"""Compose a digest for an audience, from what is stored."""

import asyncio
from dataclasses import replace
from datetime import date, tzinfo
from urllib.parse import quote

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import MEMBERS, Audience
from bot.analysis.periods import Period, TimeRange
from bot.analysis.schedules import preceding
from bot.analysis.scopes import Scope, ScopeParser
from bot.clock import Clock
from bot.records import Repository
from bot.reports.digest import Activity, Digest, DigestPeople, ReleaseSummary, build_digest
from bot.services.people import People
from bot.services.profiles import Profiles
from bot.services.teams import UnknownTeam
from bot.store.cache import Cache, pickled_size
from bot.store.commits import authors_before, count_commits, load_commits
from bot.store.database import Database
from bot.store.digests import load_teams
from bot.store.pull_requests import load_reviews
from bot.store.releases import load_released, load_time_range
from bot.store.repositories import list_repositories
from bot.store.revisions import Revision, current_revision
from bot.store.search import Selection, load_commit_rows

_CACHED_BYTES = 8 * 2**20
_PERIODS_IN_A_TREND = 6
_MAX_TREND_DAYS = 366


class Digests:
    def __init__(self, database: Database, people: People, profiles: Profiles, zone: tzinfo, clock: Clock) -> None:
        self._database = database
        self._people = people
        self._profiles = profiles
        self._zone = zone
        self._clock = clock
        self._cache = Cache[Revision, Digest](_CACHED_BYTES, pickled_size)

    @property
    def today(self) -> date:
        return self._clock().astimezone(self._zone).date()

    @property
    def last_month(self) -> Period:
        return preceding(Period.month_of(self.today))

    async def scope_parser(self, audience: Audience) -> ScopeParser:
        async with self._database.reading() as connection:
            releases = await self._profiles.releases(connection, audience)
            teams = list(await load_teams(connection, audience))
        return ScopeParser([repository.name for repository in releases.by_repository], teams, releases)

    async def repositories(self, scope: Scope, audience: Audience) -> list[Repository]:
        async with self._database.reading() as connection:
            return await _covered(connection, scope, audience)

    async def compose(self, scope: Scope, period: Period, audience: Audience) -> Digest:
        """Compose a digest.

        The audience may be narrower than that of whoever chose the scope, and learns no name from it.
        """
        is_over = period.end < self.today or period.releases is not None
        async with self._database.reading() as connection:
            repositories = await _covered(connection, scope, audience)
            if period.releases:
                repositories = [each for each in repositories if each.id == period.releases.repository_id]
            members = await _members(connection, scope)

            async def build() -> Digest:
                people = DigestPeople(await self._people.directory(connection, audience), members)
                activity = await self._activity(connection, repositories, period, audience)
                team = scope.team if audience.sees_private else None
                return await asyncio.to_thread(build_digest, activity, people, period, is_over=is_over, team=team)

            key = repr((audience, scope.code, members, period.code, is_over))
            digest = await self._cache.get(key, await current_revision(connection), build)
        stale = tuple(each for each in repositories if self._is_stale(each, digest))
        return replace(digest, stale=stale, scope_ids=tuple(each.id for each in repositories) if scope.patterns else ())

    def _is_stale(self, repository: Repository, digest: Digest) -> bool:
        if repository.error or repository.fetched_at is None:
            return True
        missed_the_end = repository.fetched_at < digest.period.instants(self._zone)[1]
        return digest.is_over and missed_the_end and not digest.period.releases

    async def _activity(
        self, connection: AsyncConnection, repositories: list[Repository], period: Period, audience: Audience
    ) -> Activity:
        ids = [each.id for each in repositories]
        between = await load_time_range(connection, period, self._zone)
        earlier = TimeRange(*preceding(period).instants(self._zone))
        before = Selection(audience, repositories=ids, between=earlier)
        return Activity(
            commits=await load_commits(connection, audience, repository_ids=ids, between=between),
            commits_before=await load_commit_rows(connection, before) if ids and not period.releases else [],
            reviews=await load_reviews(connection, audience, repository_ids=ids, between=between),
            earlier_authors=await authors_before(connection, audience, ids, between),
            trend={
                each: await count_commits(connection, audience, ids, TimeRange(*each.instants(self._zone)))
                for each in _leading_up_to(period)
            },
            releases=await self._releases(connection, repositories, between),
        )

    async def _releases(
        self, connection: AsyncConnection, repositories: list[Repository], between: TimeRange
    ) -> list[ReleaseSummary]:
        by_id = {each.id: each for each in repositories}
        found = []
        for repository_id, name, made in await load_released(connection, list(by_id), between):
            repository = by_id[repository_id]
            url = repository.web_url and f"{repository.web_url}/releases/tag/{quote(name)}"
            found.append(ReleaseSummary(name, repository.name, made.astimezone(self._zone).date(), url))
        return found


async def _covered(connection: AsyncConnection, scope: Scope, audience: Audience) -> list[Repository]:
    return [each for each in await list_repositories(connection, audience) if scope.covers(each.name)]


async def _members(connection: AsyncConnection, scope: Scope) -> list[int] | None:
    if scope.team is None:
        return None
    if (aliases := (await load_teams(connection, MEMBERS)).get(scope.team)) is None:
        raise UnknownTeam(scope.team)
    return sorted(aliases)


def _leading_up_to(period: Period) -> list[Period]:
    if period.releases:
        return []
    periods = [period]
    while len(periods) < _PERIODS_IN_A_TREND and (period.end - period.start).days < _MAX_TREND_DAYS:
        periods.insert(0, preceding(periods[0]))
    return periods
