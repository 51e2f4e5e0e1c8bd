"""Named groups of people, for a digest to cover."""

import re
from collections.abc import Collection, Sequence

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Viewer
from bot.analysis.directory import Directory, Who, find_one
from bot.analysis.text import fold
from bot.clock import Clock
from bot.errors import CommitcardError
from bot.records import Person
from bot.services.people import People
from bot.store import teams as store
from bot.store.database import Database
from bot.store.privacy import AuditEntry, add_audit_entry

# These follow `team` or `digest subscribe`, where a team so named could not be told from them.
_RESERVED = frozenset({"add", "create", "delete", "help", "list", "remove", "monthly", "weekly", "last", "this", "utc"})


class UnknownTeam(CommitcardError):
    def __init__(self, name: str) -> None:
        super().__init__(f"There is no team called “{name}”; `team list` shows those that there are.")


def check_team_name(name: str) -> None:
    if name in _RESERVED or not re.fullmatch(r"[^\W\d_][\w.-]{0,39}", name):
        raise CommitcardError(f"“{name}” cannot name a team; choose one word of up to 40 letters, such as platform.")


class Teams:
    def __init__(self, database: Database, people: People, clock: Clock) -> None:
        self._clock = clock
        self._database = database
        self._people = people

    async def all(self, viewer: Viewer) -> dict[str, list[Person]]:
        """List teams and their members, both in alphabetical order."""
        if not viewer.member:
            raise CommitcardError("Only full members of this workspace can see teams.")
        async with self._database.reading() as connection:
            directory = await self._people.directory(connection, viewer.audience)
            teams = await store.load_teams(connection, viewer.audience)
        return {name: _owners(aliases, directory) for name, aliases in teams.items()}

    async def members(self, viewer: Viewer, name: str) -> list[Person]:
        if (members := (await self.all(viewer)).get(name)) is None:
            raise UnknownTeam(name)
        return members

    async def add(self, viewer: Viewer, name: str, who: Sequence[Who]) -> None:
        """Make the team if it is new. If any name is in doubt, nothing changes."""
        viewer.require_admin("edit teams")
        check_team_name(name)
        await self._refuse_if_followed(name)
        people = await self._find(viewer, who)
        async with self._database.writing() as connection:
            await store.add_members(connection, name, {alias for person in people for alias in person.alias_ids})
            if not people:
                await self._log(connection, viewer, f"created team {name}")
            for person in people:
                await self._log(connection, viewer, f"added to team {name}:", person)

    async def remove(self, viewer: Viewer, name: str, who: Sequence[Who]) -> None:
        viewer.require_admin("edit teams")
        await self._refuse_if_followed(name)
        members = {person.id for person in await self.members(viewer, name)}
        people = await self._find(viewer, who)
        if outsider := next((person for person in people if person.id not in members), None):
            raise CommitcardError(f"{outsider.name} is not in {name}; `team {name}` shows who is.")
        async with self._database.writing() as connection:
            await store.remove_members(connection, name, {alias for person in people for alias in person.alias_ids})
            for person in people:
                await self._log(connection, viewer, f"removed from team {name}:", person)

    async def delete(self, viewer: Viewer, name: str) -> None:
        viewer.require_admin("edit teams")
        await self.members(viewer, name)
        async with self._database.writing() as connection:
            await store.remove_team(connection, name)
            await self._log(connection, viewer, f"deleted team {name}")

    async def _refuse_if_followed(self, name: str) -> None:
        if team := (await self._database.cached_read(store.load_sources)).get(name):
            where = f"{team.source} on GitHub" if team.is_on_github else "its user group in Slack"
            raise CommitcardError(f"Team {name} follows {where}; change its members there.")

    async def _log(
        self, connection: AsyncConnection, viewer: Viewer, action: str, person: Person | None = None
    ) -> None:
        await add_audit_entry(connection, AuditEntry(self._clock(), viewer.id, action, person.id if person else None))

    async def _find(self, viewer: Viewer, who: Sequence[Who]) -> list[Person]:
        async with self._database.reading() as connection:
            directory = await self._people.directory(connection, viewer.audience)
        people = []
        for name in who:
            # Logins and addresses need no commas between them.
            words: Sequence[Who] = name.split() if isinstance(name, str) else [name]
            is_several = not directory.exactly(name) and all(map(directory.exactly, words))
            people += [find_one(word, directory) for word in (words if is_several else [name])]
        return people


def _owners(aliases: Collection[int], directory: Directory) -> list[Person]:
    people = {person.id: person for person in map(directory.by_id, aliases) if person}
    return sorted(people.values(), key=lambda person: (fold(person.name), person.id))
