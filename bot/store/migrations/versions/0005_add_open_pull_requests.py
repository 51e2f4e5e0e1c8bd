"""Add open pull requests, and let a lookup resume."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "open_pulls",
        sa.Column("repository_id", ID, nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("author_id", ID, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("opened_at", sa.BigInteger(), nullable=False),
        sa.Column("updated_at", sa.BigInteger(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["author_id"], ["aliases.id"], name=op.f("fk_open_pulls_author_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["repository_id"], ["repositories.id"], name=op.f("fk_open_pulls_repository_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("repository_id", "number", name=op.f("pk_open_pulls")),
    )
    op.create_index(op.f("ix_open_pulls_author_id"), "open_pulls", ["author_id"], unique=False)
    op.add_column("findings", sa.Column("commits", sa.Integer(), server_default="0", nullable=False))
    op.add_column("findings", sa.Column("size_kb", sa.BigInteger(), nullable=True))
    op.add_column("findings", sa.Column("head", sa.Text(), nullable=True))
    op.add_column("findings", sa.Column("pushed_at", sa.Text(), nullable=True))
    op.add_column("findings", sa.Column("read_version", sa.Text(), nullable=True))
    op.add_column("findings", sa.Column("cursor", sa.Text(), nullable=True))
    op.add_column("findings", sa.Column("unread", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.add_column("look_ups", sa.Column("searched_at", sa.BigInteger(), nullable=True))
    op.add_column("pull_requests", sa.Column("opened_at", sa.BigInteger(), nullable=True))
    op.add_column("pull_requests", sa.Column("updated_at", sa.BigInteger(), nullable=True))
    op.add_column("pull_requests", sa.Column("issues", sa.JSON(), nullable=True))
    op.add_column("repositories", sa.Column("description", sa.Text(), nullable=True))
    # The next sync reads every pull request again: for the new columns, and those that are open or landed by a bot.
    op.execute("UPDATE repositories SET pulls_read_through = NULL, pulls_cursor = NULL, pulls_reading_through = NULL")
