"""The schema. Any change needs a migration and a new `SCHEMA_VERSION`.

Where a table or column was released under another name than the code uses, its variable or `key` has the code's name.
"""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Connection,
    Date,
    Dialect,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    event,
    false,
)

# SQLite numbers rows by itself only for a key declared as INTEGER, which has 64 bits there.
Id = BigInteger().with_variant(Integer, "sqlite")


metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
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
    Column("weekday", Integer),  # Monday is 0. Without one, it is due on the day after its period
    Column("hour", Integer, nullable=False, server_default="9"),
    UniqueConstraint("channel", "scope", "cadence"),
    sqlite_autoincrement=True,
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

# One row. `revisions.py` explains it, and the serial numbers of repositories and aliases.
revision = Table(
    "revision",
    metadata,
    Column("token", Text, nullable=False),
    Column("serial", BigInteger, nullable=False, server_default="0"),
    Column("grouped_token", Text),  # the token when aliases were last grouped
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
    Column("serial", BigInteger, nullable=False, server_default="0", index=True),
    Column("ungrouped", Boolean, nullable=False, server_default=false(), index=True),
    UniqueConstraint("email", "name"),
    sqlite_autoincrement=True,
)

llm_spending = Table(
    "model_spending",
    metadata,
    Column("day", Date, primary_key=True),  # in UTC
    Column("tokens", BigInteger, nullable=False),
)

# Untracked by name, so that no pattern brings them back.
exclusions = Table("exclusions", metadata, Column("github_id", Id, primary_key=True, autoincrement=False))

restrictions = Table(
    "restrictions",
    metadata,
    Column("id", Id, primary_key=True),
    Column("pattern", Text, nullable=False, unique=True),
    Column("group_id", Text, nullable=False),
    sqlite_autoincrement=True,
)

SCHEMA_VERSION = "0007"


class Timestamp(TypeDecorator[datetime]):
    """Seconds since the epoch, which every database compares and returns alike."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else int(value.timestamp())

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value, UTC)


def belongs_to(name: str, table: str, *, nullable: bool = False, **options: Any) -> Column[int]:
    return Column(name, Id, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=nullable, **options)


# Ids, periods and the last topic. No question's text is kept.
conversations = Table(
    "conversations",
    metadata,
    Column("key", Text, primary_key=True),
    Column("memory", Text, nullable=False),
    Column("updated_at", Timestamp, nullable=False, index=True),
)

answered_messages = Table(
    "answered_messages",
    metadata,
    Column("key", Text, primary_key=True),
    Column("claimed_at", Timestamp, nullable=False, index=True),  # renewed while the answer is being written
    Column("ticket", Text),  # what another process needs to take over, until the answer is posted
    Column("attempts", Integer, nullable=False, server_default="1"),
)

# Hashes of what each alias can be compared by, so that a new one finds the few that it could be grouped with.
alias_keys = Table(
    "alias_keys",
    metadata,
    Column("key", BigInteger, primary_key=True),
    Column("joins", Boolean, primary_key=True),
    belongs_to("alias_id", "aliases", primary_key=True, index=True),
    sqlite_with_rowid=False,
)

teams = Table(
    "teams",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    # For one that is kept in step: a user group's id, or `organisation/team` on GitHub.
    Column("source", Text),
    Column("attempted_at", Timestamp),
    Column("error", Text),
    Column("unmatched", Integer, nullable=False, server_default="0"),  # its members who are no known contributor
)

# Who asked and who rated is not kept, and the question only if its asker sent it.
feedback = Table(
    "feedback",
    metadata,
    Column("key", Text, primary_key=True),  # a hash, so that a second click changes the verdict and adds none
    Column("at", Timestamp, nullable=False, index=True),
    Column("verdict", Text, nullable=False),
    Column("question", Text),
    Column("read_as", Text),
    Column("groups", JSON, nullable=False),  # the asker's, since either text may name what only they can see
)

# Aliases, not people: who an alias belongs to can change, and the team follows.
team_members = Table(
    "team_members",
    metadata,
    belongs_to("team_id", "teams", primary_key=True),
    belongs_to("alias_id", "aliases", primary_key=True, index=True),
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
    Column("opened_at", Timestamp, nullable=False),
    # Whoever takes the post raises `lease` and moves `due_at` on. Only the latest lease can write.
    Column("turn", Integer, nullable=False, default=0, key="lease"),
    Column("due_at", Timestamp, nullable=False),
    Column("refreshes", Integer, nullable=False, default=0),
    Column("doubts", Integer, nullable=False, default=0, key="audience_retries"),
    Column("sees_private", Boolean, nullable=False, default=False),
    Column("groups", JSON, nullable=False, server_default="[]"),  # whose restricted repositories it shows
    Column("ts", Text),
    Column("messages", Integer, nullable=False, default=0),
    Column("sent_at", Timestamp),  # set while a message may or may not have arrived
    # Alias ids: those in that message, and those whom the thread has named. Emptied at the end.
    Column("sending", JSON, nullable=False, default=[]),
    Column("told", JSON, nullable=False, default=[], key="posted_aliases"),
    UniqueConstraint("channel", "scope", "period_start", "period_end"),
    Index(None, "state", "due_at"),
    sqlite_autoincrement=True,
)

# Decisions attach to aliases and hashes, so neither regrouping nor a refetch loses one.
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

# It names people by alias id only, so that erasing someone leaves no name here.
audit_log = Table(
    "audit_log",
    metadata,
    Column("id", Id, primary_key=True),
    Column("at", Timestamp, nullable=False),
    Column("actor", Text, nullable=False),
    Column("action", Text, nullable=False),
    Column("alias_id", Id),
    sqlite_autoincrement=True,
)

lookup_starts = Table(
    "look_up_starts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("user_id", Text, nullable=False, index=True),
    Column("at", Timestamp, nullable=False),
)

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
    Column("attempted_at", Timestamp),
    Column("fetched_at", Timestamp),
    Column("error", Text),
    Column("tracked", Boolean, nullable=False, default=True),
    Column("named", Boolean, nullable=False, default=False),  # tracked by its own name, not only through a pattern
    Column("route", Text, nullable=False, default="git", key="fetch_mode"),
    Column("github_id", Id, unique=True),
    Column("github_node", Text),
    Column("github_checked_at", Timestamp),
    Column("github_error", Text),
    Column("upstream", Text),
    Column("upstream_id", Id),
    Column("fork_depth", Integer, nullable=False, default=0),
    Column("archived", Boolean, nullable=False, default=False),
    Column("gone", Boolean, nullable=False, default=False),
    Column("pulls_read", Boolean, nullable=False, default=False),
    Column("pulls_read_through", Timestamp),
    # An unfinished read of pull requests: where it stopped, and how far it will have read when it ends.
    Column("pulls_cursor", Text),
    Column("pulls_reading_through", Timestamp),
    Column("followed_branch", Text),
    Column("busier_branch", Text),
    Column("busier_commits", Integer),
    Column("github_pushed_at", Text),
    Column("history_rules", Text),  # a hash of the rules and settings by which history was last read
    Column("refs_hash", Text),  # and of the tags and other branches that there were then
    Column("ignored_revs", Text),  # the hashes in .git-blame-ignore-revs
    # Raised by each write that changes are derived from. They are stale while it is above the second.
    Column("history_version", Integer, nullable=False, server_default="0"),
    Column("changes_version", Integer, nullable=False, server_default="0"),
    Column("serial", BigInteger, nullable=False, server_default="0"),
    Column("description", Text),
    Column("restriction_id", Id),
    sqlite_autoincrement=True,
)

# Totals of published commits, so that listing people never scans history.
appearances = Table(
    "appearances",
    metadata,
    belongs_to("repository_id", "repositories", primary_key=True),
    belongs_to("alias_id", "aliases", primary_key=True, index=True),
    Column("commits", Integer, nullable=False),
    Column("co_authored", Integer, nullable=False),
    Column("last_used", Timestamp),
)

# A hash has a row in each repository that holds it: which one gets the credit depends on who is looking.
commits = Table(
    "commits",
    metadata,
    Column("id", Id, primary_key=True),
    belongs_to("repository_id", "repositories"),
    Column("sha", Text, nullable=False),
    belongs_to("author_id", "aliases"),
    Column("authored_at", Timestamp, nullable=False),
    Column("landed_at", Timestamp, nullable=False),
    Column("kind", Text, nullable=False),
    Column("kind_reason", Text, nullable=False),
    Column("subject", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("merged_by", Text),  # the merge that brought it to a shared branch; in an octopus, its branch's tip
    Column("generation", Integer),  # one more than its parents' highest, so that it sorts after them
    Column("merge_message", Text),
    Column("release", Text),
    Column("imported", Boolean, nullable=False, server_default=false()),  # from another repository's history
    Column("role", Text),
    # The sums of those of its changes whose lines count.
    Column("added", BigInteger, nullable=False, server_default="0"),
    Column("deleted", BigInteger, nullable=False, server_default="0"),
    Column("shared", Boolean, nullable=False, server_default=false()),  # whether another repository has ever held it
    Column("pull_request", Integer),
    Column("ai_marked", Boolean),  # set only by a correction
    Column("change_id", Id),  # its change's main commit, unless that is this one
    Column("reverted", Boolean, nullable=False, server_default=false()),
    # What the classifier said, where the commit's place in its change gives it another kind.
    Column("own_kind", Text),
    Column("own_reason", Text),
    Column("agent_id", Id),  # the alias of the coding agent that signed it, where a co-author has the credit
    UniqueConstraint("sha", "repository_id"),
    Index(None, "author_id", "landed_at"),
    Index(None, "repository_id", "landed_at", "author_id"),
    # All that a count reads, so that one over the whole store neither sorts nor touches the messages.
    Index(
        "ix_commits_in_order",
        *("landed_at", "authored_at", "sha", "repository_id", "author_id", "kind", "added", "deleted", "shared"),
    ),
)

# Derived from the commits after each sync.
changes = Table(
    "change_summaries",
    metadata,
    belongs_to("commit_id", "commits", primary_key=True),  # the main one
    Column("title", Text, nullable=False),
    Column("label", Text),
    Column("kind", Text, nullable=False),
    Column("pull_request", Integer),
    Column("security", Boolean, nullable=False),
    Column("breaking", Boolean, nullable=False),
    Column("created", Text),  # paths, each ended by a slash and a line feed
)

releases = Table(
    "releases",
    metadata,
    belongs_to("repository_id", "repositories", primary_key=True),
    Column("name", Text, primary_key=True),
    Column("sha", Text, nullable=False),
    Column("version", Text, nullable=False),  # the name without a pre-release's suffix
    Column("parents", JSON, nullable=False),  # the releases that it directly builds on
    Column("first_landed_at", Timestamp, nullable=False),
    Column("last_landed_at", Timestamp, nullable=False),
    Column("released_at", Timestamp, nullable=False),  # when the tagged commit was made
)

# A commit's words as search terms. A row is deleted when its text changes, and made again before the next search.
search_texts = Table(
    "search_texts",
    metadata,
    belongs_to("commit_id", "commits", primary_key=True),
    Column("title", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("paths", Text, nullable=False),
)

# SQLAlchemy cannot describe a full-text index, so each database's is given as SQL.
_FULL_TEXT_INDEX = {
    "sqlite": (
        "CREATE VIRTUAL TABLE search_index "
        "USING fts5(title, body, paths, content=search_texts, content_rowid=commit_id)",
        "CREATE TRIGGER search_text_added AFTER INSERT ON search_texts BEGIN "
        "INSERT INTO search_index (rowid, title, body, paths) "
        "VALUES (new.commit_id, new.title, new.body, new.paths); END",
        "CREATE TRIGGER search_text_deleted AFTER DELETE ON search_texts BEGIN "
        "INSERT INTO search_index (search_index, rowid, title, body, paths) "
        "VALUES ('delete', old.commit_id, old.title, old.body, old.paths); END",
    ),
    "postgresql": (
        "ALTER TABLE search_texts ADD COLUMN terms tsvector GENERATED ALWAYS AS ("
        "setweight(to_tsvector('simple', title), 'A') || setweight(to_tsvector('simple', body), 'B') || "
        "setweight(to_tsvector('simple', paths), 'C')) STORED",
        "CREATE INDEX search_index ON search_texts USING gin (terms)",
    ),
}


@event.listens_for(search_texts, "after_create")
def _create_full_text_index(_: Table, connection: Connection, **__: Any) -> None:
    for statement in _FULL_TEXT_INDEX[connection.dialect.name]:
        connection.exec_driver_sql(statement)


embeddings = Table(
    "embeddings",
    metadata,
    Column("commit_id", Id, ForeignKey("search_texts.commit_id", ondelete="CASCADE"), primary_key=True),
    Column("model", Text, nullable=False),
    Column("vector", LargeBinary, nullable=False),  # a signed byte for each dimension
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
    Column("detectable", Boolean, nullable=False, server_default=false()),
    Column("moved_to", Id),  # the latest path of the last file that had this one, if it moved away
    UniqueConstraint("repository_id", "path"),
)

file_changes = Table(
    "changes",
    metadata,
    belongs_to("commit_id", "commits", primary_key=True),
    belongs_to("file_id", "files", primary_key=True, index=True),
    Column("added", Integer, nullable=False),
    Column("deleted", Integer, nullable=False),
    Column("left_out", Text),  # a reason that only the change or its commit can tell
    Column("moved_from", Text),
    Column("current_file_id", Id, index=True),  # the file's latest path, if it has moved since
    Column("output_lines", Integer),  # of a notebook, once it has been measured
    sqlite_with_rowid=False,
)

# Replies that wait for a job. Only the handler that wrote a ticket can read it.
pending_replies = Table(
    "waiting_replies",
    metadata,
    Column("id", Id, primary_key=True),
    Column("ticket", Text, nullable=False),
    Column("created_at", Timestamp, nullable=False),
    sqlite_autoincrement=True,
)

# What each message calls the commits that it reverts or blames, so that a card finds them without reading them all.
causes = Table(
    "causes",
    metadata,
    belongs_to("commit_id", "commits", primary_key=True),
    Column("key", Text, primary_key=True, index=True),
    sqlite_with_rowid=False,
)

# A key is a hash of the evidence, so only a reader who sees exactly that evidence can find the answer.
llm_answers = Table(
    "model_answers",
    metadata,
    Column("key", Text, primary_key=True),
    Column("outcome", Text, nullable=False),
    Column("answer", Text),  # JSON, and only what passed the checks
    Column("attempts", Integer, nullable=False),
    Column("retry_at", Timestamp),
    Column("place", Text, index=True),  # a hash of where it was first shown, and to whom
)

# Whose commits, from where, each answer was made of.
llm_sources = Table(
    "model_sources",
    metadata,
    Column("key", Text, ForeignKey("model_answers.key", ondelete="CASCADE"), primary_key=True),
    belongs_to("repository_id", "repositories", primary_key=True, index=True),
    belongs_to("alias_id", "aliases", primary_key=True, index=True),
)

# Cards and digests that were served while some of their answers were missing.
llm_requests = Table(
    "model_requests",
    metadata,
    Column("id", Id, primary_key=True),
    belongs_to("person_id", "aliases", nullable=True),  # none for a digest
    Column("period", Text, nullable=False),  # empty for all history
    Column("sees_private", Boolean, nullable=False),
    Column("due_at", Timestamp, nullable=False),
    Column("groups", Text, nullable=False, server_default=""),  # the audience's, between spaces
    Column("scope", Text, nullable=False, server_default=""),  # a digest's
    UniqueConstraint("person_id", "period", "sees_private", "groups"),
    sqlite_autoincrement=True,
)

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
    Column("checked_at", Timestamp, nullable=False),
    # An account is an alias too, so that someone who only reviews is a person like any other.
    belongs_to("alias_id", "aliases", index=True),
)

addresses = Table(
    "addresses",
    metadata,
    Column("email", Text, primary_key=True),  # in lower case
    Column("account_id", Id),  # none if GitHub knows of no owner
    Column("checked_at", Timestamp, nullable=False),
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
    Column("merged_at", Timestamp, nullable=False),
    Column("merge_commit", Text),
    Column("opened_at", Timestamp),
    Column("updated_at", Timestamp),  # set if it was read with a token, and so with its reviews
    Column("issues", JSON),  # the number and title of each that it closed
    UniqueConstraint("repository_id", "number"),
    Index(None, "repository_id", "merge_commit"),
)

open_pulls = Table(
    "open_pulls",
    metadata,
    belongs_to("repository_id", "repositories", primary_key=True),
    Column("number", Integer, primary_key=True),
    belongs_to("author_id", "aliases", index=True),
    Column("title", Text, nullable=False),
    Column("opened_at", Timestamp, nullable=False),
    Column("updated_at", Timestamp, nullable=False),
    Column("state", Text, nullable=False),
)

# One row for each reviewer of a pull request, dated by their first review.
reviews = Table(
    "reviews",
    metadata,
    belongs_to("pull_request_id", "pull_requests", primary_key=True),
    belongs_to("reviewer_id", "aliases", primary_key=True, index=True),
    Column("submitted_at", Timestamp, nullable=False, index=True),
)

tracked_patterns = Table(
    "watches",
    metadata,
    Column("id", Id, primary_key=True),
    Column("pattern", Text, nullable=False, unique=True),
    Column("attempted_at", Timestamp),
    Column("error", Text),
    sqlite_autoincrement=True,
)

lookups = Table(
    "look_ups",
    metadata,
    Column("id", Id, primary_key=True),
    Column("login", Text, nullable=False, unique=True),  # in lower case
    Column("whole", Boolean, nullable=False, key="full"),
    Column("account_id", Id, index=True),
    Column("wanted", Boolean, nullable=False, key="pending"),
    Column("not_before", Timestamp),
    Column("repositories_read", Integer, nullable=False, default=0),
    Column("repositories_found", Integer),
    Column("attempted_at", Timestamp),
    Column("finished_at", Timestamp),
    Column("error", Text),
    Column("hidden", Boolean, nullable=False, default=False),
    Column("incomplete", Boolean, nullable=False, default=False),
    Column("had_token", Boolean, nullable=False, default=False),
    Column("searched_at", Timestamp),
    sqlite_autoincrement=True,
)

lookup_repositories = Table(
    "findings",
    metadata,
    belongs_to("account_id", "accounts", primary_key=True),
    belongs_to("repository_id", "repositories", primary_key=True, index=True),
    Column("commits", Integer, nullable=False, server_default="0"),
    Column("size_kb", BigInteger),
    Column("head", Text),
    Column("pushed_at", Text),
    Column("read_version", Text),
    Column("cursor", Text),
    Column("unread", Boolean, nullable=False, server_default=false()),  # since the latest search found it
)

# Rate limits, which every process that shares the database keeps to.
rate_limits = Table(
    "pauses", metadata, Column("key", Text, primary_key=True), Column("until", Timestamp, nullable=False)
)
