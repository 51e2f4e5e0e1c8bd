"""Brings a digest's repositories up to date before it is written."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from bot.records import Repository
from bot.services.refreshing import Refresher

logger = logging.getLogger(__name__)

# Less than a turn at a post. A sync that is cut off resumes at the next try.
_SECONDS_A_TRY = 120
_AT_ONCE = 4


async def refresh(refresher: Refresher, repositories: Sequence[Repository], since: datetime) -> bool:
    """Whether all of them have now been fetched since that moment."""
    behind = {each.id for each in repositories if each.error or not each.fetched_at or each.fetched_at <= since}
    places = asyncio.Semaphore(_AT_ONCE)

    async def refresh_one(repository_id: int) -> None:
        try:
            async with places:
                await refresher.refresh(repository_id)
            behind.remove(repository_id)
        except Exception as failure:
            logger.info("Repository %s was not refreshed for a digest: %s", repository_id, failure)

    with suppress(TimeoutError):
        async with asyncio.timeout(_SECONDS_A_TRY):
            await asyncio.gather(*map(refresh_one, sorted(behind)))
    return not behind
