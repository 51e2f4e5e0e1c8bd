"""Repositories, their commits and who signed them."""

from sqlalchemy import (
    Boolean,
    Column,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from bot.store.tables.columns import Id, Moment, belongs_to, metadata

# One row, whose token changes whenever a figure could have. Cache keys hold it.
revision = Table("revision", metadata, Column("token", Text, nullable=False))

repositories = Table(
    "repositories",
    metadata,
    Column("id", Id, primary_key=True),  # never reused: a lower id was tracked first
    Column("name", Text, nullable=False),
    Column("lower_name", Text, nullable=False, unique=True),
    Column("source", Text, nullable=False),
    Column("web_url", Text),
    Column("public", Boolean, nullable=False, default=False),
    Column("branch", Text),
    Column("head", Text),
    Column("commits", Integer, nullable=False, default=0),
    # A commit with a higher id belongs to an unfinished sync, and counts nowhere yet.
    Column("published_through", Id, nullable=False, default=0),
    Column("mailmap", Text, nullable=False, default=""),
    Column("kind_rules", Integer),
    Column("file_rules", Text),
    # A sync serves the requests made before it began, so one that arrives during it is not lost.
    Column("requests", Integer, nullable=False, default=0),
    Column("requests_served", Integer, nullable=False, default=0),
    Column("attempted_at", Moment),
    Column("fetched_at", Moment),
    Column("error", Text),
    Column("tracked", Boolean, nullable=False, default=True),
    Column("named", Boolean, nullable=False, default=False),  # tracked by its own name, not only through a pattern
    Column("route", Text, nullable=False, default="git"),
    Column("github_id", Id, unique=True),
    Column("github_node", Text),
    Column("github_checked_at", Moment),
    Column("github_error", Text),
    Column("upstream", Text),
    Column("upstream_id", Id),
    Column("fork_depth", Integer, nullable=False, default=0),
    Column("archived", Boolean, nullable=False, default=False),
    Column("gone", Boolean, nullable=False, default=False),
    Column("pulls_read", Boolean, nullable=False, default=False),
    Column("pulls_read_through", Moment),
    # An unfinished read of pull requests: where it stopped, and how far it will have read when it ends.
    Column("pulls_cursor", Text),
    Column("pulls_reading_through", Moment),
    sqlite_autoincrement=True,
)

aliases = Table(
    "aliases",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False),
    Column("email", Text, nullable=False),
    Column("person_id", Id, index=True),
    Column("joined_by", Text),
    Column("hidden", Boolean, nullable=False, server_default=false(), index=True),  # derived, as the person is
    UniqueConstraint("email", "name"),
    sqlite_autoincrement=True,
)

# Totals of published commits, so that listing people never scans history.
appearances = Table(
    "appearances",
    metadata,
    belongs_to("repository_id", "repositories", primary_key=True),
    belongs_to("alias_id", "aliases", primary_key=True),
    Column("commits", Integer, nullable=False),
    Column("co_authored", Integer, nullable=False),
    Column("last_used", Moment),
)

# A hash has a row in each repository that holds it: which one gets the credit depends on who is looking.
commits = Table(
    "commits",
    metadata,
    Column("id", Id, primary_key=True),
    belongs_to("repository_id", "repositories"),
    Column("sha", Text, nullable=False),
    belongs_to("author_id", "aliases"),
    Column("authored_at", Moment, nullable=False),
    Column("landed_at", Moment, nullable=False),
    Column("kind", Text, nullable=False),
    Column("kind_reason", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("merged_by", Text),  # the merge commit that brought it to the default branch
    Column("pull_request", Integer),
    Column("ai_marked", Boolean),  # set only by a correction
    UniqueConstraint("sha", "repository_id"),
    Index(None, "author_id", "landed_at"),
    Index(None, "repository_id", "landed_at", "author_id"),
)

co_authors = Table(
    "co_authors",
    metadata,
    belongs_to("commit_id", "commits", primary_key=True),
    belongs_to("alias_id", "aliases", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

files = Table(
    "files",
    metadata,
    Column("id", Id, primary_key=True),
    belongs_to("repository_id", "repositories"),
    Column("path", Text, nullable=False),
    Column("language", Text),
    Column("left_out", Text),
    UniqueConstraint("repository_id", "path"),
)

changes = Table(
    "changes",
    metadata,
    belongs_to("commit_id", "commits", primary_key=True),
    belongs_to("file_id", "files", primary_key=True, index=True),
    Column("added", Integer, nullable=False),
    Column("deleted", Integer, nullable=False),
    Column("left_out", Text),  # binary or submodule, which only the change itself can tell
    Column("moved_from", Text),
    sqlite_with_rowid=False,
)
