"""Replies that wait for background work. They are stored, so that a restart breaks no promise."""

from datetime import datetime

from sqlalchemy import delete, insert, select, update
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.tables.waiting import waiting_replies


async def add_ticket(connection: AsyncConnection, ticket: str, now: datetime) -> None:
    await connection.execute(insert(waiting_replies).values(ticket=ticket, created_at=now))


async def load_tickets(connection: AsyncConnection) -> dict[int, tuple[str, datetime]]:
    rows = await connection.execute(select(waiting_replies).order_by(waiting_replies.c.id))
    return {ticket_id: (ticket, created_at) for ticket_id, ticket, created_at in rows}


async def replace_ticket(connection: AsyncConnection, ticket_id: int, ticket: str | None) -> None:
    """None removes it."""
    statement = update(waiting_replies).values(ticket=ticket) if ticket else delete(waiting_replies)
    await connection.execute(statement.where(waiting_replies.c.id == ticket_id))
