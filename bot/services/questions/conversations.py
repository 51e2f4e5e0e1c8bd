"""Keep what each conversation is about across restarts."""

import logging
from datetime import timedelta

from bot.clock import Clock
from bot.errors import DiskFull
from bot.questions.query import ConversationState
from bot.questions.state import decode_state, encode_state
from bot.store import conversations as store
from bot.store.database import Database

logger = logging.getLogger(__name__)

_KEPT_FOR = timedelta(days=400)
_PRIVATE_FOR = timedelta(minutes=30)


class Conversations:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def recall(self, key: str, within: timedelta = _KEPT_FOR) -> ConversationState | None:
        async with self._database.reading() as connection:
            stored = await store.load_state(connection, key, self._clock() - within)
        return decode_state(stored) if stored else None

    async def recall_private(self, user: str) -> ConversationState:
        """Load a user's latest private conversation.

        With no thread to show what "they" means, a conversation lapses soon.
        """
        return await self.recall(private_key(user), _PRIVATE_FOR) or ConversationState()

    async def remember(self, state: ConversationState, *keys: str) -> None:
        """Store a conversation's state, if there is room: the answer matters more than its follow-ups."""
        now = self._clock()
        try:
            async with self._database.writing() as connection:
                for key in keys:
                    await store.save_state(connection, key, encode_state(state), now)
                await store.delete_states(connection, before=now - _KEPT_FOR)
        except DiskFull:
            logger.warning("The disk is full, so a conversation was not remembered")


def thread_key(channel: str, ts: str) -> str:
    return f"{channel}/{ts}"


def private_key(user: str) -> str:
    """Return the key for questions that have no thread: the slash command, the Ask button, a new direct message."""
    return f"private/{user}"
