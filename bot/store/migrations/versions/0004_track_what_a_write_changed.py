"""Record which repositories and aliases each write changed, and lease the messages that are being answered."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    for table in ("revision", "repositories", "aliases"):
        op.add_column(table, sa.Column("serial", sa.BigInteger(), server_default="0", nullable=False))
    op.add_column("revision", sa.Column("grouped_token", sa.Text()))
    op.add_column("aliases", sa.Column("ungrouped", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.create_index(op.f("ix_aliases_serial"), "aliases", ["serial"])
    op.create_index(op.f("ix_aliases_ungrouped"), "aliases", ["ungrouped"])
    op.create_index(op.f("ix_appearances_alias_id"), "appearances", ["alias_id"])
    op.create_table(
        "alias_keys",
        sa.Column("key", sa.BigInteger(), nullable=False),
        sa.Column("joins", sa.Boolean(), nullable=False),
        sa.Column("alias_id", ID, nullable=False),
        sa.ForeignKeyConstraint(["alias_id"], ["aliases.id"], name=op.f("fk_alias_keys_alias_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("key", "joins", "alias_id", name=op.f("pk_alias_keys")),
        sqlite_with_rowid=False,
    )
    op.create_index(op.f("ix_alias_keys_alias_id"), "alias_keys", ["alias_id"])
    op.add_column("answered_messages", sa.Column("ticket", sa.Text()))
    op.add_column("answered_messages", sa.Column("attempts", sa.Integer(), server_default="1", nullable=False))
