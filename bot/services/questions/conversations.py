"""Keep what each conversation is about across restarts, and see that no message is answered twice."""

from datetime import timedelta

from bot.clock import Clock
from bot.questions.query import ConversationState
from bot.questions.state import decode_state, encode_state
from bot.store import conversations as store
from bot.store.database import Database

_KEPT_FOR = timedelta(days=400)
_PRIVATE_FOR = timedelta(minutes=30)
# Slack redelivers for up to a day.
_CLAIMED_FOR = timedelta(days=3)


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
        now = self._clock()
        async with self._database.writing() as connection:
            for key in keys:
                await store.save_state(connection, key, encode_state(state), now)
            await store.delete_expired(
                connection, conversations_before=now - _KEPT_FOR, claims_before=now - _CLAIMED_FOR
            )

    async def claim(self, message: str) -> bool:
        """Whether this caller is the one to answer the message."""
        async with self._database.writing() as connection:
            return await store.claim_message(connection, message, self._clock())

    async def release(self, message: str) -> None:
        """Release the claim on a message whose answer surely never left, so that a redelivery can try again."""
        async with self._database.writing() as connection:
            await store.release_message(connection, message)


def thread_key(channel: str, ts: str) -> str:
    return f"{channel}/{ts}"


def private_key(user: str) -> str:
    """Return the key for questions that have no thread: the slash command, the Ask button, a new direct message."""
    return f"private/{user}"
