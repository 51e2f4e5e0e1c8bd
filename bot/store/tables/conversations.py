"""What each conversation is about, and which messages have had their answer."""

from sqlalchemy import Column, Table, Text

from bot.store.tables.columns import Moment, metadata

# Ids, periods and the last topic. No question's text is kept.
conversations = Table(
    "conversations",
    metadata,
    Column("key", Text, primary_key=True),
    Column("memory", Text, nullable=False),
    Column("updated_at", Moment, nullable=False, index=True),
)

answered_messages = Table(
    "answered_messages",
    metadata,
    Column("key", Text, primary_key=True),
    Column("claimed_at", Moment, nullable=False, index=True),
)
