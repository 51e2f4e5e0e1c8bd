"""Finds a record that someone wants to change, and makes the change in one logged transaction."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import MEMBERS, Viewer
from bot.analysis.who import find_one
from bot.clock import Clock
from bot.records import Person
from bot.services.people import People, regroup
from bot.services.privacy.standing import not_theirs, standing_of
from bot.store import audit
from bot.store.database import Database


@dataclass(frozen=True, slots=True)
class Grant:
    """Power over some of a person's aliases."""

    viewer: Viewer
    person: Person
    aliases: frozenset[int]

    @property
    def out_of_reach(self) -> int:
        return len(self.person.aliases) - len(self.aliases)


class Logged(NamedTuple):
    at: datetime
    actor: str
    action: str
    name: str
    """Of the person concerned, if there is one."""


class Records:
    def __init__(self, database: Database, people: People, clock: Clock) -> None:
        self.database = database
        self.people = people
        self._clock = clock

    async def grant(self, viewer: Viewer, who: str, action: str) -> Grant:
        """With no `who`, the viewer's own record. Only an admin learns whether another exists, hidden ones included."""
        async with self.database.reading() as connection:
            standing = await standing_of(connection, self.people, viewer)
            everyone = (await self.people.directory(connection, MEMBERS)).with_hidden
        if who and viewer.admin:
            person = find_one(who, everyone)
        elif standing.record and (not who or standing.record in everyone.exactly(who)):
            person = standing.record
        else:
            raise not_theirs(action)
        return Grant(viewer, person, standing.reach(person, action))

    @asynccontextmanager
    async def changing(self, viewer: Viewer, action: str, alias_id: int) -> AsyncIterator[AsyncConnection]:
        async with self.database.revising() as connection:
            yield connection
            await regroup(connection)
            await audit.record(connection, audit.Entry(self._clock(), viewer.id, action, alias_id))

    async def log(self, viewer: Viewer, most: int | None = None) -> list[Logged]:
        """Newest first."""
        viewer.require_admin("read the log")
        async with self.database.reading() as connection:
            entries = await audit.latest_entries(connection, most)
            everyone = (await self.people.directory(connection, MEMBERS)).with_hidden

        def name(alias_id: int) -> str:
            person = everyone.by_id(alias_id)
            return person.name if person else f"a person no longer stored ({alias_id})"

        return [Logged(at, actor, action, name(alias) if alias else "") for at, actor, action, alias in entries]
