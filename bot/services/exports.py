"""Every commit as a flat row."""

from collections.abc import AsyncIterator
from datetime import tzinfo
from typing import NamedTuple

from bot.access import Audience
from bot.records import CommitRole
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
    change: str | None
    """The hash of its change's main commit. These are None until a sync has worked them out."""
    follow_up: bool | None
    reverted: bool | None
    release: str | None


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
                    change=commit.change.sha if commit.change else None,
                    follow_up=commit.role is CommitRole.FOLLOW_UP if commit.role else None,
                    reverted=commit.reverted if commit.role else None,
                    release=commit.release,
                )
