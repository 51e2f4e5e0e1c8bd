"""Replies that wait for background work."""

from sqlalchemy import (
    Column,
    Table,
    Text,
)

from bot.store.tables.columns import Id, Moment, metadata

# Replies that were promised and not yet given. Only the handler that wrote a ticket can read it.
waiting_replies = Table(
    "waiting_replies",
    metadata,
    Column("id", Id, primary_key=True),
    Column("ticket", Text, nullable=False),
    Column("created_at", Moment, nullable=False),
    sqlite_autoincrement=True,
)
