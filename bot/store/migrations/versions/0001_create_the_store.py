"""Create the store."""

import secrets

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "aliases",
        sa.Column("id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("email", sa.Text(), nullable=False),
        sa.Column("person_id", ID, nullable=True),
        sa.Column("joined_by", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_aliases")),
        sa.UniqueConstraint("email", "name", name=op.f("uq_aliases_email_name")),
        sqlite_autoincrement=True,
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
        sa.PrimaryKeyConstraint("id", name=op.f("pk_repositories")),
        sa.UniqueConstraint("lower_name", name=op.f("uq_repositories_lower_name")),
        sqlite_autoincrement=True,
    )
    op.create_table("revision", sa.Column("token", sa.Text(), nullable=False))
    op.create_table(
        "waiting_replies",
        sa.Column("id", ID, nullable=False),
        sa.Column("ticket", sa.Text(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_waiting_replies")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "appearances",
        sa.Column("repository_id", ID, nullable=False),
        sa.Column("alias_id", ID, nullable=False),
        sa.Column("commits", sa.Integer(), nullable=False),
        sa.Column("co_authored", sa.Integer(), nullable=False),
        sa.Column("last_used", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(["alias_id"], ["aliases.id"], name=op.f("fk_appearances_alias_id"), ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["repository_id"], ["repositories.id"], name=op.f("fk_appearances_repository_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("repository_id", "alias_id", name=op.f("pk_appearances")),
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
    op.bulk_insert(sa.table("revision", sa.column("token")), [{"token": secrets.token_hex(8)}])
