"""Conversations, and the claims that give each message one answer."""

from datetime import datetime

from sqlalchemy import delete, select
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import insert_new, upsert
from bot.store.tables.conversations import answered_messages, conversations


async def load_memory(connection: AsyncConnection, key: str, since: datetime) -> str | None:
    query = select(conversations.c.memory).where(conversations.c.key == key, conversations.c.updated_at >= since)
    memory: str | None = await connection.scalar(query)
    return memory


async def save_memory(connection: AsyncConnection, key: str, memory: str, now: datetime) -> None:
    await upsert(connection, conversations, [{"key": key, "memory": memory, "updated_at": now}])


async def claim_message(connection: AsyncConnection, key: str, now: datetime) -> bool:
    """True for the first caller alone."""
    statement = insert_new(connection, answered_messages).values(key=key, claimed_at=now)
    return await connection.scalar(statement.returning(answered_messages.c.key)) is not None


async def release_message(connection: AsyncConnection, key: str) -> None:
    await connection.execute(delete(answered_messages).where(answered_messages.c.key == key))


async def forget(connection: AsyncConnection, *, conversations_before: datetime, claims_before: datetime) -> None:
    await connection.execute(delete(conversations).where(conversations.c.updated_at < conversations_before))
    await connection.execute(delete(answered_messages).where(answered_messages.c.claimed_at < claims_before))
