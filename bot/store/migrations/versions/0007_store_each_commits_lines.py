"""Keep each commit's lines, whether it has a copy and whether it was imported, and index commits by time."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

_SUM = """(
    SELECT coalesce(sum(changes.{side}), 0) FROM changes JOIN files ON files.id = changes.file_id
    WHERE changes.commit_id = commits.id AND changes.left_out IS NULL AND files.left_out IS NULL
)"""


def upgrade() -> None:
    for side in ("added", "deleted"):
        op.add_column("commits", sa.Column(side, sa.BigInteger(), server_default="0", nullable=False))
    for flag in ("shared", "imported"):
        op.add_column("commits", sa.Column(flag, sa.Boolean(), server_default=sa.false(), nullable=False))
    op.execute(
        f"UPDATE commits SET added = {_SUM.format(side='added')}, deleted = {_SUM.format(side='deleted')}, "
        "shared = EXISTS (SELECT 1 FROM commits AS other WHERE other.sha = commits.sha AND other.id != commits.id)"
    )
    op.create_index(
        "ix_commits_in_order",
        "commits",
        ["landed_at", "authored_at", "sha", "repository_id", "author_id", "kind", "added", "deleted", "shared"],
    )
