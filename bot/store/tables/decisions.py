"""What people decided. Decisions attach to aliases and hashes, so neither regrouping nor a refetch loses one."""

from sqlalchemy import Boolean, Column, Table, Text

from bot.store.tables.columns import Id, Moment, belongs_to, metadata

links = Table(
    "links",
    metadata,
    Column("user_id", Text, primary_key=True),
    belongs_to("alias_id", "aliases"),
    Column("by_admin", Boolean, nullable=False),
)

alias_decisions = Table(
    "alias_decisions",
    metadata,
    belongs_to("alias_id", "aliases", primary_key=True),
    Column("detached_by", Text),  # if set, no evidence joins the alias to another
    Column("merged_as", Id),  # aliases with the same value are one person
)

# "That alias is mine too", until an admin decides.
claims = Table(
    "claims",
    metadata,
    Column("user_id", Text, primary_key=True),
    belongs_to("alias_id", "aliases", primary_key=True),
    belongs_to("own_alias_id", "aliases"),
)

hidings = Table(
    "hidings",
    metadata,
    belongs_to("alias_id", "aliases", primary_key=True),
    Column("by_admin", Boolean, nullable=False),
)

# All that is kept of someone who was erased: enough to recognise their aliases, and not to read them.
erasures = Table("erasures", metadata, Column("hash", Text, primary_key=True))

corrections = Table(
    "corrections",
    metadata,
    Column("sha", Text, primary_key=True),
    Column("kind", Text),
    Column("ai_marked", Boolean),
)

# It names people by alias id only, so that erasing someone leaves no name here.
audit_log = Table(
    "audit_log",
    metadata,
    Column("id", Id, primary_key=True),
    Column("at", Moment, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("alias_id", Id),
    sqlite_autoincrement=True,
)

look_up_starts = Table(
    "look_up_starts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("user_id", Text, nullable=False, index=True),
    Column("at", Moment, nullable=False),
)
