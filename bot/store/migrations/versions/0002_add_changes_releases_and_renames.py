"""Add changes, releases and renames. The next sync of each repository fills them in."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "releases",
        sa.Column("repository_id", ID, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("sha", sa.Text(), nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("parents", sa.JSON(), nullable=False),
        sa.Column("first_landed_at", sa.BigInteger(), nullable=False),
        sa.Column("last_landed_at", sa.BigInteger(), nullable=False),
        sa.Column("released_at", sa.BigInteger(), nullable=False),
        sa.ForeignKeyConstraint(
            ["repository_id"], ["repositories.id"], name=op.f("fk_releases_repository_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("repository_id", "name", name=op.f("pk_releases")),
    )
    op.create_table(
        "change_summaries",
        sa.Column("commit_id", ID, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("label", sa.Text(), nullable=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("pull_request", sa.Integer(), nullable=True),
        sa.Column("security", sa.Boolean(), nullable=False),
        sa.Column("breaking", sa.Boolean(), nullable=False),
        sa.Column("created", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["commit_id"], ["commits.id"], name=op.f("fk_change_summaries_commit_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("commit_id", name=op.f("pk_change_summaries")),
    )
    op.add_column("changes", sa.Column("current_file_id", ID, nullable=True))
    op.add_column("changes", sa.Column("output_lines", sa.Integer(), nullable=True))
    op.create_index(op.f("ix_changes_current_file_id"), "changes", ["current_file_id"], unique=False)
    op.add_column("commits", sa.Column("generation", sa.Integer(), nullable=True))
    op.add_column("commits", sa.Column("merge_message", sa.Text(), nullable=True))
    op.add_column("commits", sa.Column("release", sa.Text(), nullable=True))
    op.add_column("commits", sa.Column("role", sa.Text(), nullable=True))
    op.add_column("commits", sa.Column("change_id", ID, nullable=True))
    op.add_column("commits", sa.Column("reverted", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("commits", sa.Column("own_kind", sa.Text(), nullable=True))
    op.add_column("commits", sa.Column("own_reason", sa.Text(), nullable=True))
    op.add_column("commits", sa.Column("agent_id", ID, nullable=True))
    op.add_column("files", sa.Column("detectable", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("files", sa.Column("moved_to", ID, nullable=True))
    op.add_column("repositories", sa.Column("followed_branch", sa.Text(), nullable=True))
    op.add_column("repositories", sa.Column("busier_branch", sa.Text(), nullable=True))
    op.add_column("repositories", sa.Column("busier_commits", sa.Integer(), nullable=True))
    op.add_column("repositories", sa.Column("github_pushed_at", sa.Text(), nullable=True))
    op.add_column("repositories", sa.Column("history_rules", sa.Text(), nullable=True))
    op.add_column("repositories", sa.Column("refs_hash", sa.Text(), nullable=True))
    op.add_column("repositories", sa.Column("ignored_revs", sa.Text(), nullable=True))
    op.add_column("repositories", sa.Column("history_version", sa.Integer(), server_default="0", nullable=False))
    op.add_column("repositories", sa.Column("changes_version", sa.Integer(), server_default="0", nullable=False))
