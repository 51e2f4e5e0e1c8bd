"""What a language model was asked, what it answered and what that cost."""

from sqlalchemy import BigInteger, Boolean, Column, Date, ForeignKey, Integer, Table, Text, UniqueConstraint

from bot.store.tables.columns import Id, Moment, belongs_to, metadata

model_spending = Table(
    "model_spending",
    metadata,
    Column("day", Date, primary_key=True),  # in UTC
    Column("tokens", BigInteger, nullable=False),
)

# A key is a hash of the evidence, so only a reader who sees exactly that evidence can find the answer.
model_answers = Table(
    "model_answers",
    metadata,
    Column("key", Text, primary_key=True),
    Column("outcome", Text, nullable=False),
    Column("answer", Text),  # JSON, and only what passed the checks
    Column("attempts", Integer, nullable=False),
    Column("retry_at", Moment),
)

# Whose commits, from where, each answer was made of.
model_sources = Table(
    "model_sources",
    metadata,
    Column("key", Text, ForeignKey("model_answers.key", ondelete="CASCADE"), primary_key=True),
    belongs_to("repository_id", "repositories", primary_key=True, index=True),
    belongs_to("alias_id", "aliases", primary_key=True, index=True),
)

# Cards that were served while some of their answers were missing.
model_requests = Table(
    "model_requests",
    metadata,
    Column("id", Id, primary_key=True),
    belongs_to("person_id", "aliases"),
    Column("period", Text, nullable=False),  # empty for all history
    Column("sees_private", Boolean, nullable=False),
    Column("due_at", Moment, nullable=False),
    UniqueConstraint("person_id", "period", "sees_private"),
    sqlite_autoincrement=True,
)
