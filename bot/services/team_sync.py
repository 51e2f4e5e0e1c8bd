"""Keep teams in step with a user group or a GitHub team."""

from collections.abc import Iterable
from datetime import timedelta

from bot.access import EVERYTHING, Viewer
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Person
from bot.services.links import Roster, verified_people
from bot.services.people import People
from bot.services.sync.github import GitHubClientFactory
from bot.services.teams import check_team_name
from bot.store import teams as store
from bot.store.database import Database
from bot.store.privacy import AuditEntry, add_audit_entry
from bot.store.teams import TeamSource

__all__ = ["TeamSource", "TeamSync"]


class TeamSync:
    def __init__(
        self, database: Database, people: People, github_factory: GitHubClientFactory, interval: timedelta, clock: Clock
    ) -> None:
        self._database = database
        self._people = people
        self._github_factory = github_factory
        self._interval = interval
        self._clock = clock

    async def source_of(self, name: str) -> TeamSource | None:
        return (await self._database.cached_read(store.load_sources)).get(name)

    async def start(self, viewer: Viewer, name: str, source: str, roster: Roster | None) -> None:
        """Make a team follow a source, in place of the members that it has. If that cannot be read, nothing changes."""
        viewer.require_admin("edit teams")
        check_team_name(name)
        team = TeamSource(name, source, None, None, 0)
        members = await self._members(team, roster)
        async with self._database.writing() as connection:
            await store.add_members(connection, name, ())
            await store.update_team(connection, name, source=source)
            shown = f"{source} on GitHub" if team.is_on_github else f"<#{source}>"
            await add_audit_entry(connection, AuditEntry(self._clock(), viewer.id, f"made team {name} follow {shown}"))
        await self._save(team, members)

    async def request(self, source: str | None = None) -> None:
        async with self._database.writing() as connection:
            await store.request_team_syncs(connection, source)

    async def due(self) -> list[TeamSource]:
        sources = (await self._database.cached_read(store.load_sources)).values()
        return [
            each for each in sources if not each.attempted_at or self._clock() - each.attempted_at >= self._interval
        ]

    async def run(self, roster: Roster | None) -> None:
        """Read the teams that are due. One that fails keeps its members, and says why."""
        for team in await self.due():
            try:
                await self._save(team, await self._members(team, roster))
            except CommitcardError as failure:
                async with self._database.writing() as connection:
                    await store.update_team(connection, team.name, attempted_at=self._clock(), error=str(failure))

    async def _members(self, team: TeamSource, roster: Roster | None) -> list[Person | None]:
        """Return the contributor behind each member of the source, where one is known."""
        if team.is_on_github:
            accounts = await self._github_factory.client.team_members(team.source)
            everyone = (await self._database.cached_read(self._people.directory, EVERYTHING)).with_hidden.people
            owners = {alias.account_id: person for person in everyone for alias in person.aliases}
            return [owners.get(account.id) for account in accounts if not account.bot]
        if roster is None:
            raise CommitcardError("A team can follow a user group only from Slack.")
        users = [user.viewer for user in await roster.members_of(team.source) if user.is_a_person]
        async with self._database.reading() as connection:
            verified = await verified_people(connection, self._people, users)
        return [verified.get(user.id) for user in users]

    async def _save(self, team: TeamSource, members: Iterable[Person | None]) -> None:
        members = list(members)
        aliases = {alias for person in members if person for alias in person.alias_ids}
        async with self._database.writing() as connection:
            if (now := (await store.load_sources(connection)).get(team.name)) is None or now.source != team.source:
                return  # it was deleted or changed meanwhile
            held = (await store.load_teams(connection, EVERYTHING))[team.name]
            await store.remove_members(connection, team.name, held - aliases)
            await store.add_members(connection, team.name, aliases - held)
            outcome = {"attempted_at": self._clock(), "error": None, "unmatched": members.count(None)}
            await store.update_team(connection, team.name, **outcome)
