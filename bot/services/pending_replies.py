"""Store replies that wait for a job, and offer them for sending until it ends."""

import logging
from collections.abc import Awaitable, Callable
from datetime import datetime, timedelta

from bot.clock import Clock
from bot.services.sync.mirrors import Lock
from bot.store import conversations as store
from bot.store.database import Database

ReplySender = Callable[[str, bool], Awaitable[str | None]]
"""Takes a ticket, and whether it is overdue, and replies if it can.

Returns the ticket to keep, or None once the reply is given."""

logger = logging.getLogger(__name__)

_MAX_WAIT = timedelta(hours=24)


class PendingReplyQueue:
    def __init__(self, database: Database, clock: Clock, lock: Lock) -> None:
        self._lock = lock
        self._database = database
        self._clock = clock

    async def add(self, ticket: str) -> None:
        async with self._database.writing() as connection:
            await store.add_pending_reply(connection, ticket, self._clock())

    async def any(self) -> bool:
        return bool(await self._tickets())

    async def deliver(self, send_reply: ReplySender) -> None:
        """Offer each pending reply for sending. One process does so at a time, or two would give the same reply."""
        async with self._lock("replies"):
            await self._deliver(send_reply)

    async def _deliver(self, send_reply: ReplySender) -> None:
        for ticket_id, (ticket, created_at) in (await self._tickets()).items():
            try:
                overdue = self._clock() - created_at >= _MAX_WAIT
                kept = await send_reply(ticket, overdue)
                kept = None if overdue else kept
            except Exception:
                logger.exception("A pending reply failed, and is dropped so that the others go on")
                kept = None
            if kept != ticket:
                async with self._database.writing() as connection:
                    await store.replace_pending_reply(connection, ticket_id, kept)

    async def _tickets(self) -> dict[int, tuple[str, datetime]]:
        async with self._database.reading() as connection:
            return await store.load_pending_replies(connection)
