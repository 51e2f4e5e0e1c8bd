"""What a person's commits are judged against: later reverts and fixes, and what is usual in the repository."""

from collections.abc import Collection, Sequence

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.access import Audience
from bot.records import Change, Commit
from bot.store.commits import load_changes, load_selected
from bot.store.database import among
from bot.store.tables.causes import causes
from bot.store.tables.history import commits, repositories
from bot.store.visibility import published


async def load_naming(
    connection: AsyncConnection, audience: Audience, names: Collection[str], keys: Sequence[str]
) -> list[Commit]:
    """The commits in these repositories that name any of the keys as reverted or as a cause."""
    naming = select(causes.c.commit_id).select_from(causes.join(commits).join(repositories)).correlate(None)
    # Adding nothing keeps the planner on the index of keys, and out of each repository's whole history.
    naming = naming.where((repositories.c.name + "").in_(names))
    return await load_selected(connection, audience, naming.where(among(connection, causes.c.key, keys)))


async def load_latest_changes(
    connection: AsyncConnection, audience: Audience, repository: str, most: int
) -> list[list[Change]]:
    """The changes of each of a repository's latest commits."""
    latest = (
        select(commits.c.id)
        .join_from(commits, repositories)
        .where(repositories.c.lower_name == repository.lower(), published(audience))
        .order_by(commits.c.landed_at.desc(), commits.c.sha)
        .limit(most)
    )
    changes = await load_changes(connection, (await connection.scalars(latest)).all())
    return [changes[key] for key in sorted(changes)]
