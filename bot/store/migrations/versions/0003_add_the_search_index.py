"""Add the search index. It is filled from the stored commits, before the first search or in the background."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

FULL_TEXT_INDEX = {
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


def upgrade() -> None:
    op.create_table(
        "search_texts",
        sa.Column("commit_id", ID, nullable=False),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("paths", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["commit_id"], ["commits.id"], name=op.f("fk_search_texts_commit_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("commit_id", name=op.f("pk_search_texts")),
    )
    for statement in FULL_TEXT_INDEX[op.get_bind().dialect.name]:
        op.get_bind().exec_driver_sql(statement)
    op.create_table(
        "embeddings",
        sa.Column("commit_id", ID, nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["commit_id"], ["search_texts.commit_id"], name=op.f("fk_embeddings_commit_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("commit_id", name=op.f("pk_embeddings")),
    )
