"""What GitHub's API has told us, and what we have asked of it."""

from sqlalchemy import JSON, Boolean, Column, Index, Integer, Table, Text, UniqueConstraint

from bot.store.tables.columns import Id, Moment, belongs_to, metadata

accounts = Table(
    "accounts",
    metadata,
    Column("id", Id, primary_key=True, autoincrement=False),  # GitHub's own, which outlasts a login
    Column("login", Text),
    Column("lower_login", Text, index=True),
    Column("name", Text),
    Column("company", Text),
    Column("avatar_url", Text),
    Column("bot", Boolean, nullable=False),
    Column("checked_at", Moment, nullable=False),
    # An account is an alias too, so that someone who only reviews is a person like any other.
    belongs_to("alias_id", "aliases", index=True),
)

addresses = Table(
    "addresses",
    metadata,
    Column("email", Text, primary_key=True),  # in lower case
    Column("account_id", Id),  # none if GitHub knows of no owner
    Column("checked_at", Moment, nullable=False),
)

# Merged ones only.
pull_requests = Table(
    "pull_requests",
    metadata,
    Column("id", Id, primary_key=True),
    belongs_to("repository_id", "repositories"),
    Column("number", Integer, nullable=False),
    Column("author_id", Id, index=True),  # an alias; none for a deleted account
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("labels", JSON, nullable=False),
    Column("merged_at", Moment, nullable=False),
    Column("merge_commit", Text),
    UniqueConstraint("repository_id", "number"),
    Index(None, "repository_id", "merge_commit"),
)

# One row for each reviewer of a pull request, dated by their first review.
reviews = Table(
    "reviews",
    metadata,
    belongs_to("pull_request_id", "pull_requests", primary_key=True),
    belongs_to("reviewer_id", "aliases", primary_key=True, index=True),
    Column("submitted_at", Moment, nullable=False, index=True),
)

watches = Table(
    "watches",
    metadata,
    Column("id", Id, primary_key=True),
    Column("pattern", Text, nullable=False, unique=True),
    Column("attempted_at", Moment),
    Column("error", Text),
    sqlite_autoincrement=True,
)

# Untracked by name, so that no pattern brings them back.
exclusions = Table("exclusions", metadata, Column("github_id", Id, primary_key=True, autoincrement=False))

look_ups = Table(
    "look_ups",
    metadata,
    Column("id", Id, primary_key=True),
    Column("login", Text, nullable=False, unique=True),  # in lower case
    Column("whole", Boolean, nullable=False),
    Column("account_id", Id, index=True),
    Column("wanted", Boolean, nullable=False),
    Column("not_before", Moment),
    Column("repositories_read", Integer, nullable=False, default=0),
    Column("repositories_found", Integer),
    Column("attempted_at", Moment),
    Column("finished_at", Moment),
    Column("error", Text),
    Column("hidden", Boolean, nullable=False, default=False),
    Column("incomplete", Boolean, nullable=False, default=False),
    Column("had_token", Boolean, nullable=False, default=False),
    sqlite_autoincrement=True,
)

findings = Table(
    "findings",
    metadata,
    belongs_to("account_id", "accounts", primary_key=True),
    belongs_to("repository_id", "repositories", primary_key=True, index=True),
)

# Rate limits, which every process that shares the database keeps to.
pauses = Table("pauses", metadata, Column("key", Text, primary_key=True), Column("until", Moment, nullable=False))
