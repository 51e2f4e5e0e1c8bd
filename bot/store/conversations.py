"""Conversation state, answered messages, and replies that wait for a job."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.database import insert_new, upsert
from bot.store.tables import answered_messages, conversations, pending_replies


class Claim(NamedTuple):
    """One process's right to answer a message."""

    key: str
    ticket: str
    """What another process needs to take over. Only the handler that wrote it can read it."""
    attempt: int


async def load_state(connection: AsyncConnection, key: str, since: datetime) -> str | None:
    query = select(conversations.c.memory).where(conversations.c.key == key, conversations.c.updated_at >= since)
    memory: str | None = await connection.scalar(query)
    return memory


async def save_state(connection: AsyncConnection, key: str, memory: str, now: datetime) -> None:
    await upsert(connection, conversations, [{"key": key, "memory": memory, "updated_at": now}])


async def delete_states(connection: AsyncConnection, *, before: datetime) -> None:
    await connection.execute(delete(conversations).where(conversations.c.updated_at < before))


async def add_claim(connection: AsyncConnection, claim: Claim, now: datetime) -> bool:
    """Claim a message for answering. Returns True for the first caller alone."""
    statement = insert_new(connection, answered_messages).values(key=claim.key, ticket=claim.ticket, claimed_at=now)
    return await connection.scalar(statement.returning(answered_messages.c.key)) is not None


async def load_abandoned(connection: AsyncConnection, renewed_before: datetime, max_attempts: int) -> list[Claim]:
    claims = answered_messages.c
    query = select(claims.key, claims.ticket, claims.attempts).where(claims.ticket.is_not(None))
    query = query.where(claims.claimed_at < renewed_before, claims.attempts < max_attempts)
    return list(map(Claim._make, await connection.execute(query.order_by(claims.key))))


async def take_over(connection: AsyncConnection, claim: Claim, now: datetime) -> Claim:
    await connection.execute(
        update(answered_messages).where(_is(claim)).values(claimed_at=now, attempts=claim.attempt + 1)
    )
    return claim._replace(attempt=claim.attempt + 1)


async def renew_claim(connection: AsyncConnection, claim: Claim, now: datetime) -> bool:
    return bool((await connection.execute(update(answered_messages).where(_is(claim)).values(claimed_at=now))).rowcount)


async def finish_claim(connection: AsyncConnection, claim: Claim) -> None:
    await connection.execute(update(answered_messages).where(_is(claim)).values(ticket=None))


async def release_claim(connection: AsyncConnection, claim: Claim) -> None:
    await connection.execute(delete(answered_messages).where(_is(claim)))


async def delete_claims(connection: AsyncConnection, *, before: datetime) -> None:
    await connection.execute(delete(answered_messages).where(answered_messages.c.claimed_at < before))


def _is(claim: Claim) -> ColumnElement[bool]:
    return (answered_messages.c.key == claim.key) & (answered_messages.c.attempts == claim.attempt)


async def add_pending_reply(connection: AsyncConnection, ticket: str, now: datetime) -> None:
    await connection.execute(insert(pending_replies).values(ticket=ticket, created_at=now))


async def load_pending_replies(connection: AsyncConnection) -> dict[int, tuple[str, datetime]]:
    rows = await connection.execute(select(pending_replies).order_by(pending_replies.c.id))
    return {ticket_id: (ticket, created_at) for ticket_id, ticket, created_at in rows}


async def replace_pending_reply(connection: AsyncConnection, ticket_id: int, ticket: str | None) -> None:
    """Update a pending reply, or delete it if given None."""
    statement = update(pending_replies).values(ticket=ticket) if ticket else delete(pending_replies)
    await connection.execute(statement.where(pending_replies.c.id == ticket_id))
