"""A database is the same whether it was made fresh or migrated, and a strange one is left alone."""

import sqlite3
from contextlib import closing

import pytest
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine, inspect

from bot.errors import CommitcardError
from bot.store import schema
from bot.store.tables import SCHEMA_VERSION


def shape_after(build):
    engine = create_engine("sqlite://")
    with engine.begin() as connection:
        build(connection)
        look = inspect(connection)
        declared = dict(connection.exec_driver_sql("SELECT name, sql FROM sqlite_master WHERE type = 'table'").all())
        shape = {
            table: {
                "columns": {c["name"]: (str(c["type"]), c["nullable"], c["default"]) for c in look.get_columns(table)},
                "key": look.get_pk_constraint(table),
                "references": sorted(look.get_foreign_keys(table), key=str),
                "unique": sorted(look.get_unique_constraints(table), key=str),
                "indexes": sorted(look.get_indexes(table), key=str),
                "options": [word for word in ("AUTOINCREMENT", "WITHOUT ROWID") if word in declared[table]],
                "rows": connection.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar(),
            }
            for table in look.get_table_names()
        }
    engine.dispose()
    return shape


def test_the_migrations_give_exactly_the_schema_of_the_tables():
    assert shape_after(schema.migrate) == shape_after(schema.bring_up_to_date)


def test_the_schema_version_is_the_last_migration():
    assert ScriptDirectory.from_config(schema.alembic_config(None)).get_heads() == [SCHEMA_VERSION]


@pytest.mark.sqlite
async def test_a_newer_database_is_refused_and_left_as_it_is(services, install):
    with closing(sqlite3.connect(services.settings.data_dir / "commitcard.db", isolation_level=None)) as database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
        with pytest.raises(CommitcardError, match=r"newer Commitcard; upgrade"):
            await install()
        assert database.execute("SELECT * FROM alembic_version").fetchall() == [("9999",)]


async def test_a_file_that_is_no_database_is_explained_and_kept(install, tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("Things to remember. " * 20)
    with pytest.raises(CommitcardError, match=r"notes\.txt cannot be opened"):
        await install(database_url=f"sqlite:///{notes}")
    assert notes.read_text() == "Things to remember. " * 20


@pytest.mark.parametrize("address", ["hunter2", "nosuchdb://ada:hunter2@db.test/cards"])
async def test_a_bad_address_is_explained_without_its_password(install, address):
    with pytest.raises(CommitcardError, match="DATABASE_URL") as refusal:
        await install(database_url=address)
    assert "hunter2" not in str(refusal.value)
