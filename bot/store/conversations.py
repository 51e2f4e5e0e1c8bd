"""Conversation state, answered messages, and replies that wait for a job."""

from datetime import datetime

from sqlalchemy import delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import insert_new, upsert
from bot.store.tables import answered_messages, conversations, pending_replies


async def load_state(connection: AsyncConnection, key: str, since: datetime) -> str | None:
    query = select(conversations.c.memory).where(conversations.c.key == key, conversations.c.updated_at >= since)
    memory: str | None = await connection.scalar(query)
    return memory


async def save_state(connection: AsyncConnection, key: str, memory: str, now: datetime) -> None:
    await upsert(connection, conversations, [{"key": key, "memory": memory, "updated_at": now}])


async def claim_message(connection: AsyncConnection, key: str, now: datetime) -> bool:
    """Claim a message for answering. Returns True for the first caller alone."""
    statement = insert_new(connection, answered_messages).values(key=key, claimed_at=now)
    return await connection.scalar(statement.returning(answered_messages.c.key)) is not None


async def release_message(connection: AsyncConnection, key: str) -> None:
    await connection.execute(delete(answered_messages).where(answered_messages.c.key == key))


async def delete_expired(
    connection: AsyncConnection, *, conversations_before: datetime, claims_before: datetime
) -> None:
    await connection.execute(delete(conversations).where(conversations.c.updated_at < conversations_before))
    await connection.execute(delete(answered_messages).where(answered_messages.c.claimed_at < claims_before))


async def add_pending_reply(connection: AsyncConnection, ticket: str, now: datetime) -> None:
    await connection.execute(insert(pending_replies).values(ticket=ticket, created_at=now))


async def load_pending_replies(connection: AsyncConnection) -> dict[int, tuple[str, datetime]]:
    rows = await connection.execute(select(pending_replies).order_by(pending_replies.c.id))
    return {ticket_id: (ticket, created_at) for ticket_id, ticket, created_at in rows}


async def replace_pending_reply(connection: AsyncConnection, ticket_id: int, ticket: str | None) -> None:
    """Update a pending reply, or delete it if given None."""
    statement = update(pending_replies).values(ticket=ticket) if ticket else delete(pending_replies)
    await connection.execute(statement.where(pending_replies.c.id == ticket_id))
