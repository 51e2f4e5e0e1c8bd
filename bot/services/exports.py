"""Every commit as a flat row."""

from collections.abc import AsyncIterator
from datetime import tzinfo
from typing import NamedTuple

from bot.access import Audience
from bot.services.people import People
from bot.store.commits import stream_commits
from bot.store.database import Database


class ExportRow(NamedTuple):
    sha: str
    repository: str
    person_id: int
    person: str
    bot: bool
    landed_at: str
    kind: str
    lines: int
    subject: str
    kind_reason: str


class Exports:
    def __init__(self, database: Database, people: People, zone: tzinfo) -> None:
        self._database = database
        self._people = people
        self._zone = zone

    async def rows(self, audience: Audience) -> AsyncIterator[ExportRow]:
        async with self._database.reading() as connection:
            directory = await self._people.directory(connection, audience)
            async for commit in stream_commits(connection, audience):
                author = directory.owner_of(commit.author)
                yield ExportRow(
                    sha=commit.sha,
                    repository=commit.repository,
                    person_id=author.id,
                    person=author.name,
                    bot=author.bot,
                    landed_at=commit.landed_at.astimezone(self._zone).isoformat(),
                    kind=commit.kind,
                    lines=commit.lines,
                    subject=commit.subject,
                    kind_reason=commit.kind_reason,
                )
