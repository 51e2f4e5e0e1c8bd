"""Publish staged commits, and keep what is derived from them current: credit, changes and renames."""

import asyncio
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.changes.grouping import CommitOutcome, find_changes
from bot.analysis.changes.history import HistoryCommit
from bot.analysis.files.renames import Renames, follow_renames
from bot.analysis.identity.bots import ai_tool, person_behind_agent
from bot.records import Change
from bot.services.grouping import regroup
from bot.store import ingest
from bot.store.changes import StoredHistory, load_co_authored, load_signers, save_authors, stale_repositories
from bot.store.database import Database
from bot.store.ingest import PendingEdits
from config.settings import Settings


class DerivedHistory(NamedTuple):
    """All that is worked out from a repository's whole history, so that the order of its syncs cannot matter."""

    history: StoredHistory
    changes: Mapping[HistoryCommit, Change]
    outcomes: Mapping[HistoryCommit, CommitOutcome]
    renames: Renames

    async def save(self, connection: AsyncConnection) -> None:
        await self.history.save_outcomes(connection, self.outcomes)
        await self.history.save_renames(connection, self.renames)
        await self.history.save_changes(connection, self.changes)


async def derive(
    connection: AsyncConnection, repository_id: int, pending: PendingEdits | None = None
) -> DerivedHistory:
    """Work out a repository's changes. This can take seconds, so call it outside a write if possible."""
    history = StoredHistory(repository_id)
    await history.load(connection, pending)
    found = await asyncio.to_thread(find_changes, history.commits, history.ignored_revs, is_whole=history.is_whole)
    return DerivedHistory(history, *found, await asyncio.to_thread(follow_renames, history.commits))


async def publish_commits(
    connection: AsyncConnection,
    settings: Settings,
    repository_id: int,
    edits: PendingEdits,
    derived: DerivedHistory | None = None,
) -> int:
    """Make a repository's staged commits count, and return the new number of commits."""
    still_holds = derived and await derived.history.is_unchanged(connection)
    await _credit_agents_work(connection, settings, repository_id)
    count = await ingest.publish(connection, repository_id, edits)
    await (derived if derived and still_holds else await derive(connection, repository_id)).save(connection)
    await regroup(connection)
    return count


async def refresh_changes(database: Database) -> None:
    """Work out again the changes that a correction, an erasure or news of pull requests has made stale."""
    async with database.reading() as connection:
        stale = await stale_repositories(connection)
    for repository_id in stale:
        async with database.reading() as connection:
            derived = await derive(connection, repository_id)
        async with database.changing(repository_id) as connection:
            # Otherwise whoever wrote meanwhile does it again.
            if await derived.history.is_unchanged(connection):
                await derived.save(connection)


async def _credit_agents_work(connection: AsyncConnection, settings: Settings, repository_id: int) -> None:
    signers = await load_signers(connection, repository_id)
    # One that is no longer listed as an agent gets its commits back.
    agents = [key for key, (who, was_agent) in signers.items() if was_agent or ai_tool(who, settings.ai_tools)]
    authors = []
    for commit in await load_co_authored(connection, repository_id, agents) if agents else ():
        person = person_behind_agent(signers[commit.signer_id][0], commit.co_authors, settings.ai_tools, settings.bots)
        if (author := commit.co_authors[person] if person else commit.signer_id) != commit.author_id:
            authors.append((commit, author))
    await save_authors(connection, authors)
