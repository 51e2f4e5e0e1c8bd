"""Drafts the migration from the last one to `bot/store/tables`: python scripts/draft_migration.py "Add teams"."""

import re
import sys
from pathlib import Path

from alembic import command
from alembic.autogenerate import produce_migrations, render_python_code
from alembic.migration import MigrationContext
from sqlalchemy import False_, True_, create_engine

from bot.store import schema
from bot.store.tables import Id, Timestamp, metadata

VERSIONS = Path(schema.__file__).parent / "migrations" / "versions"
TEMPLATE = '''"""{title}."""

import sqlalchemy as sa
from alembic import op

revision = "{revision}"
down_revision = {previous!r}

ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    {operations}
'''


def render_type(category: str, item: object, _: object) -> str | bool:
    """A migration must not import the tables, which go on changing after it."""
    if category == "server_default" and isinstance(default := getattr(item, "arg", None), False_ | True_):
        return f"sa.{default}()"  # SQLite's 0 and 1 are no booleans to PostgreSQL
    return category == "type" and ("sa.BigInteger()" if isinstance(item, Timestamp) else item is Id and "ID")


def is_described(name: str | None, *_: object) -> bool:
    """Leave out SQLite's full-text index, which the tables give as SQL."""
    return not (name or "").startswith("search_index")


def main(title: str) -> None:
    with create_engine("sqlite://").begin() as connection:
        command.upgrade(schema.alembic_config(connection), "head")
        context = MigrationContext.configure(connection, opts={"include_name": is_described})
        previous = context.get_current_revision()
        operations = render_python_code(produce_migrations(context, metadata).upgrade_ops, render_item=render_type)
    revision = f"{int(previous or 0) + 1:04}"
    path = VERSIONS / f"{revision}_{re.sub(r'[^a-z]+', '_', title.lower())}.py"
    operations = re.sub(r"\s*# ###.*", "", operations).strip()
    path.write_text(TEMPLATE.format(title=title, revision=revision, previous=previous, operations=operations))
    print(f"Wrote {path}. Read it, format it, and set SCHEMA_VERSION to {revision}.")


if __name__ == "__main__":
    main(sys.argv[1])
