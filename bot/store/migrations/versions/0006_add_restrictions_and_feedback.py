"""Add restrictions, feedback, the sources of teams, the times of digests and their model-written leads."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "feedback",
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("verdict", sa.Text(), nullable=False),
        sa.Column("question", sa.Text(), nullable=True),
        sa.Column("read_as", sa.Text(), nullable=True),
        sa.Column("groups", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_feedback")),
    )
    op.create_index(op.f("ix_feedback_at"), "feedback", ["at"], unique=False)
    op.create_table(
        "restrictions",
        sa.Column("id", ID, nullable=False),
        sa.Column("pattern", sa.Text(), nullable=False),
        sa.Column("group_id", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_restrictions")),
        sa.UniqueConstraint("pattern", name=op.f("uq_restrictions_pattern")),
        sqlite_autoincrement=True,
    )
    op.add_column("repositories", sa.Column("restriction_id", ID, nullable=True))
    op.add_column("digest_posts", sa.Column("groups", sa.JSON(), server_default="[]", nullable=False))
    with op.batch_alter_table("model_requests", table_kwargs={"sqlite_autoincrement": True}) as requests:
        requests.add_column(sa.Column("groups", sa.Text(), server_default="", nullable=False))
        requests.add_column(sa.Column("scope", sa.Text(), server_default="", nullable=False))
        requests.alter_column("person_id", existing_type=ID, nullable=True)
        requests.drop_constraint(op.f("uq_model_requests_person_id_period_sees_private"), type_="unique")
        requests.create_unique_constraint(
            op.f("uq_model_requests_person_id_period_sees_private_groups"),
            ["person_id", "period", "sees_private", "groups"],
        )
    op.add_column("model_answers", sa.Column("place", sa.Text(), nullable=True))
    op.create_index(op.f("ix_model_answers_place"), "model_answers", ["place"], unique=False)
    op.add_column("subscriptions", sa.Column("weekday", sa.Integer(), nullable=True))
    op.add_column("subscriptions", sa.Column("hour", sa.Integer(), server_default="9", nullable=False))
    op.add_column("teams", sa.Column("source", sa.Text(), nullable=True))
    op.add_column("teams", sa.Column("attempted_at", sa.BigInteger(), nullable=True))
    op.add_column("teams", sa.Column("error", sa.Text(), nullable=True))
    op.add_column("teams", sa.Column("unmatched", sa.Integer(), server_default="0", nullable=False))
