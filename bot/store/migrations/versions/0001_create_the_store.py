"""Create the store."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "addresses",
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("account_id", ID, nullable=True),
        sa.Column("checked_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("email", name=op.f("pk_addresses")),
    )
    op.create_table(
        "aliases",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("person_id", ID, nullable=True),
        sa.Column("joined_by", sa.Text(), nullable=True),
        sa.Column("hidden", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_aliases")),
        sa.UniqueConstraint("email", "name", name=op.f("uq_aliases_email_name")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_aliases_hidden"), "aliases", ["hidden"], unique=False)
    op.create_index(op.f("ix_aliases_person_id"), "aliases", ["person_id"], unique=False)
    op.create_table(
        "answered_messages",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("claimed_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_answered_messages")),
    )
    op.create_index(op.f("ix_answered_messages_claimed_at"), "answered_messages", ["claimed_at"], unique=False)
    op.create_table(
        "audit_log",
        sa.Column("id", ID, nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("actor", sa.Text(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("alias_id", ID, nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit_log")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "conversations",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("memory", sa.Text(), nullable=False),
        sa.Column("updated_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_conversations")),
    )
    op.create_index(op.f("ix_conversations_updated_at"), "conversations", ["updated_at"], unique=False)
    op.create_table(
        "corrections",
        sa.Column("sha", sa.Text(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=True),
        sa.Column("ai_marked", sa.Boolean(), nullable=True),
        sa.PrimaryKeyConstraint("sha", name=op.f("pk_corrections")),
    )
    op.create_table(
        "erasures",
        sa.Column("hash", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("hash", name=op.f("pk_erasures")),
    )
    op.create_table(
        "exclusions",
        sa.Column("github_id", ID, autoincrement=False, nullable=False),
        sa.PrimaryKeyConstraint("github_id", name=op.f("pk_exclusions")),
    )
    op.create_table(
        "look_up_starts",
        sa.Column("id", ID, nullable=False),
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_look_up_starts")),
    )
    op.create_index(op.f("ix_look_up_starts_user_id"), "look_up_starts", ["user_id"], unique=False)
    op.create_table(
        "look_ups",
        sa.Column("id", ID, nullable=False),
        sa.Column("login", sa.Text(), nullable=False),
        sa.Column("whole", sa.Boolean(), nullable=False),
        sa.Column("account_id", ID, nullable=True),
        sa.Column("wanted", sa.Boolean(), nullable=False),
        sa.Column("not_before", sa.BigInteger(), nullable=True),
        sa.Column("repositories_read", sa.Integer(), nullable=False),
        sa.Column("repositories_found", sa.Integer(), nullable=True),
        sa.Column("attempted_at", sa.BigInteger(), nullable=True),
        sa.Column("finished_at", sa.BigInteger(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("hidden", sa.Boolean(), nullable=False),
        sa.Column("incomplete", sa.Boolean(), nullable=False),
        sa.Column("had_token", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_look_ups")),
        sa.UniqueConstraint("login", name=op.f("uq_look_ups_login")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_look_ups_account_id"), "look_ups", ["account_id"], unique=False)
    op.create_table(
        "model_answers",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("outcome", sa.Text(), nullable=False),
        sa.Column("answer", sa.Text(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("retry_at", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_model_answers")),
    )
    op.create_table(
        "model_spending",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("tokens", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("day", name=op.f("pk_model_spending")),
    )
    op.create_table(
        "pauses",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("until", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_pauses")),
    )
    op.create_table(
        "repositories",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("lower_name", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("web_url", sa.Text(), nullable=True),
        sa.Column("public", sa.Boolean(), nullable=False),
        sa.Column("branch", sa.Text(), nullable=True),
        sa.Column("head", sa.Text(), nullable=True),
        sa.Column("commits", sa.Integer(), nullable=False),
        sa.Column("published_through", ID, nullable=False),
        sa.Column("mailmap", sa.Text(), nullable=False),
        sa.Column("kind_rules", sa.Integer(), nullable=True),
        sa.Column("file_rules", sa.Text(), nullable=True),
        sa.Column("requests", sa.Integer(), nullable=False),
        sa.Column("requests_served", sa.Integer(), nullable=False),
        sa.Column("attempted_at", sa.BigInteger(), nullable=True),
        sa.Column("fetched_at", sa.BigInteger(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.Column("tracked", sa.Boolean(), nullable=False),
        sa.Column("named", sa.Boolean(), nullable=False),
        sa.Column("route", sa.Text(), nullable=False),
        sa.Column("github_id", ID, nullable=True),
        sa.Column("github_node", sa.Text(), nullable=True),
        sa.Column("github_checked_at", sa.BigInteger(), nullable=True),
        sa.Column("github_error", sa.Text(), nullable=True),
        sa.Column("upstream", sa.Text(), nullable=True),
        sa.Column("upstream_id", ID, nullable=True),
        sa.Column("fork_depth", sa.Integer(), nullable=False),
        sa.Column("archived", sa.Boolean(), nullable=False),
        sa.Column("gone", sa.Boolean(), nullable=False),
        sa.Column("pulls_read", sa.Boolean(), nullable=False),
        sa.Column("pulls_read_through", sa.BigInteger(), nullable=True),
        sa.Column("pulls_cursor", sa.Text(), nullable=True),
        sa.Column("pulls_reading_through", sa.BigInteger(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_repositories")),
        sa.UniqueConstraint("github_id", name=op.f("uq_repositories_github_id")),
        sa.UniqueConstraint("lower_name", name=op.f("uq_repositories_lower_name")),
        sqlite_autoincrement=True,
    )
    op.create_table("revision", sa.Column("token", sa.Text(), nullable=False))
    op.create_table(
        "subscriptions",
        sa.Column("id", ID, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("cadence", sa.Text(), nullable=False),
        sa.Column("zone", sa.Text(), nullable=False),
        sa.Column("owner", sa.Text(), nullable=False),
        sa.Column("next_start", sa.Date(), nullable=False),
        sa.Column("paused", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_subscriptions")),
        sa.UniqueConstraint("channel", "scope", "cadence", name=op.f("uq_subscriptions_channel_scope_cadence")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "teams",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_teams")),
        sa.UniqueConstraint("name", name=op.f("uq_teams_name")),
    )
    op.create_table(
        "waiting_replies",
        sa.Column("id", ID, nullable=False),
        sa.Column("ticket", sa.Text(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_waiting_replies")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "watches",
        sa.Column("id", ID, nullable=False),
        sa.Column("pattern", sa.Text(), nullable=False),
        sa.Column("attempted_at", sa.BigInteger(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_watches")),
        sa.UniqueConstraint("pattern", name=op.f("uq_watches_pattern")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "accounts",
        sa.Column("id", ID, autoincrement=False, nullable=False),
        sa.Column("login", sa.Text(), nullable=True),
        sa.Column("lower_login", sa.Text(), nullable=True),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("company", sa.Text(), nullable=True),
        sa.Column("avatar_url", sa.Text(), nullable=True),
        sa.Column("bot", sa.Boolean(), nullable=False),
        sa.Column("checked_at", sa.BigInteger(), nullable=False),
        sa.Column("alias_id", ID, nullable=False),
        sa.ForeignKeyConstraint(["alias_id"], ["aliases.id"], name=op.f("fk_accounts_alias_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_accounts")),
    )
    op.create_index(op.f("ix_accounts_alias_id"), "accounts", ["alias_id"], unique=False)
    op.create_index(op.f("ix_accounts_lower_login"), "accounts", ["lower_login"], unique=False)
    op.create_table(
        "alias_decisions",
        sa.Column("alias_id", ID, nullable=False),
        sa.Column("detached_by", sa.Text(), nullable=True),
        sa.Column("merged_as", ID, nullable=True),
        sa.ForeignKeyConstraint(
            ["alias_id"], ["aliases.id"], name=op.f("fk_alias_decisions_alias_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("alias_id", name=op.f("pk_alias_decisions")),
    )
    op.create_table(
        "appearances",
        sa.Column("repository_id", ID, nullable=False),
        sa.Column("alias_id", ID, nullable=False),
        sa.Column("commits", sa.Integer(), nullable=False),
        sa.Column("co_authored", sa.Integer(), nullable=False),
        sa.Column("last_used", sa.BigInteger(), nullable=True),
        sa.ForeignKeyConstraint(["alias_id"], ["aliases.id"], name=op.f("fk_appearances_alias_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["repository_id"], ["repositories.id"], name=op.f("fk_appearances_repository_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("repository_id", "alias_id", name=op.f("pk_appearances")),
    )
    op.create_table(
        "claims",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("alias_id", ID, nullable=False),
        sa.Column("own_alias_id", ID, nullable=False),
        sa.ForeignKeyConstraint(["alias_id"], ["aliases.id"], name=op.f("fk_claims_alias_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["own_alias_id"], ["aliases.id"], name=op.f("fk_claims_own_alias_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("user_id", "alias_id", name=op.f("pk_claims")),
    )
    op.create_table(
        "commits",
        sa.Column("id", ID, nullable=False),
        sa.Column("repository_id", ID, nullable=False),
        sa.Column("sha", sa.Text(), nullable=False),
        sa.Column("author_id", ID, nullable=False),
        sa.Column("authored_at", sa.BigInteger(), nullable=False),
        sa.Column("landed_at", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("kind_reason", sa.Text(), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("merged_by", sa.Text(), nullable=True),
        sa.Column("pull_request", sa.Integer(), nullable=True),
        sa.Column("ai_marked", sa.Boolean(), nullable=True),
        sa.ForeignKeyConstraint(["author_id"], ["aliases.id"], name=op.f("fk_commits_author_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["repository_id"], ["repositories.id"], name=op.f("fk_commits_repository_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_commits")),
        sa.UniqueConstraint("sha", "repository_id", name=op.f("uq_commits_sha_repository_id")),
    )
    op.create_index(op.f("ix_commits_author_id_landed_at"), "commits", ["author_id", "landed_at"], unique=False)
    op.create_index(
        op.f("ix_commits_repository_id_landed_at_author_id"),
        "commits",
        ["repository_id", "landed_at", "author_id"],
        unique=False,
    )
    op.create_table(
        "digest_posts",
        sa.Column("id", ID, nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("scope", sa.Text(), nullable=False),
        sa.Column("period_start", sa.Date(), nullable=False),
        sa.Column("period_end", sa.Date(), nullable=False),
        sa.Column("tag", sa.Text(), nullable=False),
        sa.Column("subscription_id", ID, nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("opened_at", sa.BigInteger(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.Column("refreshes", sa.Integer(), nullable=False),
        sa.Column("doubts", sa.Integer(), nullable=False),
        sa.Column("sees_private", sa.Boolean(), nullable=False),
        sa.Column("ts", sa.Text(), nullable=True),
        sa.Column("messages", sa.Integer(), nullable=False),
        sa.Column("sent_at", sa.BigInteger(), nullable=True),
        sa.Column("sending", sa.JSON(), nullable=False),
        sa.Column("told", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["subscription_id"], ["subscriptions.id"], name=op.f("fk_digest_posts_subscription_id"), ondelete="SET NULL"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_digest_posts")),
        sa.UniqueConstraint(
            "channel",
            "scope",
            "period_start",
            "period_end",
            name=op.f("uq_digest_posts_channel_scope_period_start_period_end"),
        ),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_digest_posts_state_due_at"), "digest_posts", ["state", "due_at"], unique=False)
    op.create_table(
        "files",
        sa.Column("id", ID, nullable=False),
        sa.Column("repository_id", ID, nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("language", sa.Text(), nullable=True),
        sa.Column("left_out", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["repository_id"], ["repositories.id"], name=op.f("fk_files_repository_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_files")),
        sa.UniqueConstraint("repository_id", "path", name=op.f("uq_files_repository_id_path")),
    )
    op.create_table(
        "hidings",
        sa.Column("alias_id", ID, nullable=False),
        sa.Column("by_admin", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["alias_id"], ["aliases.id"], name=op.f("fk_hidings_alias_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("alias_id", name=op.f("pk_hidings")),
    )
    op.create_table(
        "links",
        sa.Column("user_id", sa.Text(), nullable=False),
        sa.Column("alias_id", ID, nullable=False),
        sa.Column("by_admin", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["alias_id"], ["aliases.id"], name=op.f("fk_links_alias_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("user_id", name=op.f("pk_links")),
    )
    op.create_table(
        "model_requests",
        sa.Column("id", ID, nullable=False),
        sa.Column("person_id", ID, nullable=False),
        sa.Column("period", sa.Text(), nullable=False),
        sa.Column("sees_private", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["person_id"], ["aliases.id"], name=op.f("fk_model_requests_person_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_model_requests")),
        sa.UniqueConstraint(
            "person_id", "period", "sees_private", name=op.f("uq_model_requests_person_id_period_sees_private")
        ),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "model_sources",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("repository_id", ID, nullable=False),
        sa.Column("alias_id", ID, nullable=False),
        sa.ForeignKeyConstraint(
            ["alias_id"], ["aliases.id"], name=op.f("fk_model_sources_alias_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["key"], ["model_answers.key"], name=op.f("fk_model_sources_key"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["repository_id"], ["repositories.id"], name=op.f("fk_model_sources_repository_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", "repository_id", "alias_id", name=op.f("pk_model_sources")),
    )
    op.create_index(op.f("ix_model_sources_alias_id"), "model_sources", ["alias_id"], unique=False)
    op.create_index(op.f("ix_model_sources_repository_id"), "model_sources", ["repository_id"], unique=False)
    op.create_table(
        "pull_requests",
        sa.Column("id", ID, nullable=False),
        sa.Column("repository_id", ID, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("author_id", ID, nullable=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("labels", sa.JSON(), nullable=False),
        sa.Column("merged_at", sa.BigInteger(), nullable=False),
        sa.Column("merge_commit", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["repository_id"], ["repositories.id"], name=op.f("fk_pull_requests_repository_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_pull_requests")),
        sa.UniqueConstraint("repository_id", "number", name=op.f("uq_pull_requests_repository_id_number")),
    )
    op.create_index(op.f("ix_pull_requests_author_id"), "pull_requests", ["author_id"], unique=False)
    op.create_index(
        op.f("ix_pull_requests_repository_id_merge_commit"),
        "pull_requests",
        ["repository_id", "merge_commit"],
        unique=False,
    )
    op.create_table(
        "team_members",
        sa.Column("team_id", ID, nullable=False),
        sa.Column("alias_id", ID, nullable=False),
        sa.ForeignKeyConstraint(
            ["alias_id"], ["aliases.id"], name=op.f("fk_team_members_alias_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(["team_id"], ["teams.id"], name=op.f("fk_team_members_team_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("team_id", "alias_id", name=op.f("pk_team_members")),
    )
    op.create_index(op.f("ix_team_members_alias_id"), "team_members", ["alias_id"], unique=False)
    op.create_table(
        "causes",
        sa.Column("commit_id", ID, nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["commit_id"], ["commits.id"], name=op.f("fk_causes_commit_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("commit_id", "key", name=op.f("pk_causes")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_causes_key"), "causes", ["key"], unique=False)
    op.create_table(
        "changes",
        sa.Column("commit_id", ID, nullable=False),
        sa.Column("file_id", ID, nullable=False),
        sa.Column("added", sa.Integer(), nullable=False),
        sa.Column("deleted", sa.Integer(), nullable=False),
        sa.Column("left_out", sa.Text(), nullable=True),
        sa.Column("moved_from", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(["commit_id"], ["commits.id"], name=op.f("fk_changes_commit_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["file_id"], ["files.id"], name=op.f("fk_changes_file_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("commit_id", "file_id", name=op.f("pk_changes")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_changes_file_id"), "changes", ["file_id"], unique=False)
    op.create_table(
        "co_authors",
        sa.Column("commit_id", ID, nullable=False),
        sa.Column("alias_id", ID, nullable=False),
        sa.ForeignKeyConstraint(["alias_id"], ["aliases.id"], name=op.f("fk_co_authors_alias_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["commit_id"], ["commits.id"], name=op.f("fk_co_authors_commit_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("commit_id", "alias_id", name=op.f("pk_co_authors")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_co_authors_alias_id"), "co_authors", ["alias_id"], unique=False)
    op.create_table(
        "findings",
        sa.Column("account_id", ID, nullable=False),
        sa.Column("repository_id", ID, nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("fk_findings_account_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["repository_id"], ["repositories.id"], name=op.f("fk_findings_repository_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("account_id", "repository_id", name=op.f("pk_findings")),
    )
    op.create_index(op.f("ix_findings_repository_id"), "findings", ["repository_id"], unique=False)
    op.create_table(
        "reviews",
        sa.Column("pull_request_id", ID, nullable=False),
        sa.Column("reviewer_id", ID, nullable=False),
        sa.Column("submitted_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["pull_request_id"], ["pull_requests.id"], name=op.f("fk_reviews_pull_request_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["reviewer_id"], ["aliases.id"], name=op.f("fk_reviews_reviewer_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("pull_request_id", "reviewer_id", name=op.f("pk_reviews")),
    )
    op.create_index(op.f("ix_reviews_reviewer_id"), "reviews", ["reviewer_id"], unique=False)
    op.create_index(op.f("ix_reviews_submitted_at"), "reviews", ["submitted_at"], unique=False)
    op.bulk_insert(sa.table("revision", sa.column("token")), [{"token": secrets.token_hex(8)}])
