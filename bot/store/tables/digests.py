"""Teams, channels' subscriptions, and the digests that were posted or are on their way."""

from sqlalchemy import JSON, Boolean, Column, Date, ForeignKey, Index, Integer, Table, Text, UniqueConstraint

from bot.store.tables.columns import Id, Moment, belongs_to, metadata

teams = Table(
    "teams",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
)

# Aliases, not people: who an alias belongs to can change, and the team follows.
team_members = Table(
    "team_members",
    metadata,
    belongs_to("team_id", "teams", primary_key=True),
    belongs_to("alias_id", "aliases", primary_key=True, index=True),
)

subscriptions = Table(
    "subscriptions",
    metadata,
    Column("id", Id, primary_key=True),  # never reused: buttons hold it
    Column("channel", Text, nullable=False),
    Column("scope", Text, nullable=False),
    Column("cadence", Text, nullable=False),
    Column("zone", Text, nullable=False),
    Column("owner", Text, nullable=False),
    Column("next_start", Date, nullable=False),  # the first day of the first period that has no post yet
    Column("paused", Text),  # the reason
    UniqueConstraint("channel", "scope", "cadence"),
    sqlite_autoincrement=True,
)

# The unique row is the claim to post. It holds no text: each message is written just before it is sent.
digest_posts = Table(
    "digest_posts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("channel", Text, nullable=False),
    Column("scope", Text, nullable=False),
    Column("period_start", Date, nullable=False),
    Column("period_end", Date, nullable=False),
    Column("tag", Text, nullable=False),  # random, since anyone who reads the message can read it
    Column("subscription_id", Id, ForeignKey("subscriptions.id", ondelete="SET NULL")),
    Column("state", Text, nullable=False),
    Column("problem", Text),
    Column("opened_at", Moment, nullable=False),
    # Whoever takes the post raises `turn` and moves `due_at` on. Only the latest turn can write.
    Column("turn", Integer, nullable=False, default=0),
    Column("due_at", Moment, nullable=False),
    Column("refreshes", Integer, nullable=False, default=0),
    Column("doubts", Integer, nullable=False, default=0),
    Column("sees_private", Boolean, nullable=False, default=False),
    Column("ts", Text),
    Column("messages", Integer, nullable=False, default=0),
    Column("sent_at", Moment),  # set while a message may or may not have arrived
    # Alias ids: those in that message, and those whom the thread has told of. Emptied at the end.
    Column("sending", JSON, nullable=False, default=[]),
    Column("told", JSON, nullable=False, default=[]),
    UniqueConstraint("channel", "scope", "period_start", "period_end"),
    Index(None, "state", "due_at"),
    sqlite_autoincrement=True,
)
