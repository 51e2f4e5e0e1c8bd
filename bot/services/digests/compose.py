"""Compose a digest for an audience, from what is stored."""

import asyncio
from dataclasses import replace
from datetime import date, tzinfo
from urllib.parse import quote

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import EVERYTHING, Audience
from bot.analysis.periods import Period, TimeRange
from bot.analysis.schedules import preceding
from bot.analysis.scopes import Scope, ScopeParser
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Folder, Repository
from bot.reports.digest import Activity, Digest, DigestPeople, ReleaseSummary, build_digest
from bot.services.people import People
from bot.services.profiles import Profiles
from bot.services.teams import UnknownTeam
from bot.store.cache import Cache, pickled_size
from bot.store.commits import authors_before, count_commits, load_commits
from bot.store.database import Database
from bot.store.folders import exists
from bot.store.pull_requests import load_merged, load_reviews
from bot.store.releases import load_released, load_time_range
from bot.store.repositories import list_repositories
from bot.store.revisions import Revision, current_revision
from bot.store.search import Selection, latest_landing, load_commit_rows
from bot.store.teams import load_teams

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
        releases = await self._database.cached_read(self._profiles.releases, audience)
        teams = list(await self._database.cached_read(load_teams, audience))
        return ScopeParser([repository.name for repository in releases.by_repository], teams, releases)

    async def repositories(self, scope: Scope, audience: Audience) -> list[Repository]:
        return [
            each for each in await self._database.cached_read(list_repositories, audience) if scope.covers(each.name)
        ]

    async def check_folders(self, scope: Scope, audience: Audience) -> None:
        """Raise an error for a folder that no commit has touched, which would otherwise pass for an idle one."""
        for repository in await self.repositories(scope, audience):
            for folder in _folders(scope, [repository]):
                if repository.fetched_at and not await self._database.cached_read(exists, folder):
                    raise CommitcardError(f"{repository.name} has no folder “{folder.path}”; check its path and case.")

    async def latest_months(self, scope: Scope, audience: Audience) -> Period:
        """Return the three months that end with a scope's latest commit."""
        repositories = await self.repositories(scope, audience)
        async with self._database.reading() as connection:
            aliases = await self._team_aliases(connection, scope, audience)
            ids, folders = [each.id for each in repositories], _folders(scope, repositories)
            latest = await latest_landing(connection, Selection(audience, aliases, repositories=ids, folders=folders))
        day = latest.astimezone(self._zone).date() if latest else self.today
        return Period.months(day.year, day.month - 2, 3)

    async def compose(
        self, scope: Scope, period: Period, audience: Audience, *, whole: bool = False, brief: bool = False
    ) -> Digest:
        """Compose a digest. A `whole` one also holds every change, and a `brief` one is enough for the main message.

        The audience may be narrower than that of whoever chose the scope, and learns no name from it.
        """
        is_over = period.end < self.today or period.releases is not None
        async with self._database.reading() as connection:
            # Read with the revision, or a digest that lacks a new repository could be cached as the latest.
            repositories = [each for each in await list_repositories(connection, audience) if scope.covers(each.name)]
            if period.releases:
                repositories = [each for each in repositories if each.id == period.releases.repository_id]
            members = await self._team_aliases(connection, scope, audience)

            async def build() -> Digest:
                people = DigestPeople(await self._people.directory(connection, audience), members)
                activity = await self._activity(connection, scope, repositories, members, period, audience)
                team, name = scope.team if audience.sees_private else None, ", ".join(scope.patterns) or "Everything"
                return await asyncio.to_thread(
                    build_digest,
                    activity,
                    people,
                    period,
                    is_over=is_over,
                    team=team,
                    name=name,
                    whole=whole,
                    brief=brief,
                )

            key = repr((audience, scope.code, members, period.code, is_over, whole, brief))
            digest = await self._cache.get(key, await current_revision(connection), build)
        return replace(
            digest,
            scope=scope,
            stale=tuple(each for each in repositories if self._is_stale(each, digest)),
            scope_ids=tuple(each.id for each in repositories) if scope.patterns else (),
            folders=_folders(scope, repositories),
        )

    async def _team_aliases(self, connection: AsyncConnection, scope: Scope, audience: Audience) -> list[int] | None:
        if scope.team is None:
            return None
        if (stored := (await load_teams(connection, EVERYTHING)).get(scope.team)) is None:
            raise UnknownTeam(scope.team)
        members = filter(None, map((await self._people.directory(connection, audience)).by_id, stored))
        return sorted({alias for person in members for alias in person.alias_ids})

    def _is_stale(self, repository: Repository, digest: Digest) -> bool:
        if repository.error or repository.fetched_at is None:
            return True
        missed_the_end = repository.fetched_at < digest.period.instants(self._zone)[1]
        return digest.is_over and missed_the_end and not digest.period.releases

    async def _activity(
        self,
        connection: AsyncConnection,
        scope: Scope,
        repositories: list[Repository],
        members: list[int] | None,
        period: Period,
        audience: Audience,
    ) -> Activity:
        ids, folders = [each.id for each in repositories], _folders(scope, repositories)
        between = await load_time_range(connection, period, self._zone)
        earlier = TimeRange(*preceding(period).instants(self._zone))
        before = Selection(audience, members, repositories=ids, between=earlier, folders=folders)
        activity = Activity(
            commits=await load_commits(
                connection, audience, involving=members, repository_ids=ids, between=between, folders=folders
            ),
            commits_before=await load_commit_rows(connection, before) if ids and not period.releases else [],
            reviews=await load_reviews(connection, audience, repository_ids=ids, between=between),
            earlier_authors=await authors_before(connection, audience, ids, between, folders),
            trend={
                each: await count_commits(connection, audience, ids, TimeRange(*each.instants(self._zone)), folders)
                for each in _leading_up_to(period)
            },
            releases=await self._releases(connection, repositories, between),
            merged=await load_merged(connection, audience, authors=members, repository_ids=ids, between=between),
        )
        paths = {each.name: found for each in repositories if (found := scope.folders_in(each.name))}
        return await asyncio.to_thread(activity.within, paths) if paths else activity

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


def _folders(scope: Scope, repositories: list[Repository]) -> tuple[Folder, ...]:
    return tuple(Folder(each.id, path) for each in repositories for path in scope.folders_in(each.name))


def _leading_up_to(period: Period) -> list[Period]:
    if period.releases:
        return []
    periods = [period]
    while len(periods) < _PERIODS_IN_A_TREND and (period.end - period.start).days < _MAX_TREND_DAYS:
        periods.insert(0, preceding(periods[0]))
    return periods
