"""Publish staged commits, and keep what is derived from them current: credit, changes and renames."""

import asyncio
from collections.abc import Collection, Mapping

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.analysis.changes.grouping import find_changes
from bot.analysis.files.renames import follow_renames
from bot.analysis.identity.bots import ai_tool, person_behind_agent
from bot.analysis.landing import Landing
from bot.services.people import regroup
from bot.store import ingest
from bot.store.changes import StoredHistory, load_co_authored, load_signers, save_authors, stale_repositories
from config.settings import Settings


async def publish_commits(
    connection: AsyncConnection,
    settings: Settings,
    repository_id: int,
    gone: Collection[int],
    relanded: Mapping[int, Landing],
) -> int:
    """Make a repository's staged commits count, and return the new number of commits."""
    await _credit_agents_work(connection, settings, repository_id)
    count = await ingest.publish(connection, repository_id, gone, relanded)
    await rebuild_changes(connection)
    await regroup(connection)
    return count


async def rebuild_changes(connection: AsyncConnection) -> None:
    """Work out again the changes of each repository whose commits, kinds or pull requests are no longer the same.

    It reads the whole history, so the result does not depend on the order in which that arrived.
    """
    for repository_id in await stale_repositories(connection):
        history = StoredHistory(connection, repository_id)
        await history.load()
        changes, outcomes = await asyncio.to_thread(
            find_changes, history.commits, history.ignored_revs, is_whole=history.is_whole
        )
        await history.save_outcomes(outcomes)
        await history.save_renames(await asyncio.to_thread(follow_renames, (each.files for each in history.commits)))
        await history.save_changes(changes)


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
