"""What each message calls the commits that it reverts or blames, so that a card finds them without reading all."""

from sqlalchemy import Column, Table, Text

from bot.store.tables.columns import belongs_to, metadata

causes = Table(
    "causes",
    metadata,
    belongs_to("commit_id", "commits", primary_key=True),
    Column("key", Text, primary_key=True, index=True),
    sqlite_with_rowid=False,
)
