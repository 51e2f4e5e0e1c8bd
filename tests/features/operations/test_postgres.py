"""The promises that the store makes on PostgreSQL."""

import asyncio
import subprocess
from contextlib import AsyncExitStack

import pytest
from sqlalchemy import func, select, update

from bot.errors import CommitcardError
from bot.store import schema
from bot.store.backend import DatabaseDown
from bot.store.database import open_database
from bot.store.repositories import add_repository, find_repository
from bot.store.revisions import current_revision
from bot.store.tables import repositories
from tests.conftest import COMMITCARD
from tests.fakes.postgres import PASSWORD


@pytest.fixture
async def machine(postgres, tmp_path):
    """Opens the database as one more machine would."""
    async with AsyncExitStack() as stack:
        yield lambda address=None: stack.enter_async_context(open_database(address or postgres.url("cards"), tmp_path))


async def test_first_starts_at_once_make_one_schema(machine, postgres):
    await asyncio.gather(*(machine() for _ in range(5)))
    assert postgres.sql("cards", "SELECT count(*) FROM revision") == "1"


async def test_the_migrations_run(machine, postgres):
    database = await machine()
    postgres.sql("cards", "DROP SCHEMA public CASCADE", "CREATE SCHEMA public")
    async with database.writing() as connection:
        await connection.run_sync(schema.migrate)
        assert await connection.run_sync(schema.is_current)


async def test_the_short_scheme_and_sslmode_are_understood(machine, postgres):
    assert await machine(postgres.url("cards").replace("postgresql:", "postgres:") + "?sslmode=disable")
    with pytest.raises(CommitcardError, match="SSL"):
        await machine(postgres.url("cards") + "?sslmode=require")


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        (PASSWORD, "wrong-horse", "password authentication failed"),
        ("/cards", "/absent", "does not exist"),
        ("/cards", "/cards?sslmode=sometimes", "sslmode"),
        (PASSWORD, "my@horse", "percent-encoded"),
    ],
)
async def test_a_wrong_address_is_explained_without_its_password(machine, postgres, right, wrong, cause):
    with pytest.raises(CommitcardError, match=cause) as refusal:
        await machine(postgres.url("cards").replace(right, wrong))
    assert "DATABASE_URL" in str(refusal.value) and "horse" not in str(refusal.value)


async def test_a_reader_sees_one_state(machine):
    database = await machine()
    async with database.reading() as connection:
        before = await current_revision(connection)
        async with database.invalidating():
            pass
        assert await current_revision(connection) == before
    async with database.reading() as connection:
        assert await current_revision(connection) != before


async def test_writers_neither_race_nor_deadlock(machine):
    machines = [await machine(), await machine()]
    async with machines[0].writing() as connection:
        for name in "ab":
            await add_repository(connection, name, source=name)

    async def count_up(database, names):
        async with database.writing() as connection:
            for name in names:
                found = await find_repository(connection, name)
                await connection.execute(update(repositories).filter_by(id=found.id).values(commits=found.commits + 1))

    await asyncio.gather(*(count_up(*pair) for pair in [*zip(machines, ("ab", "ba"), strict=True)] * 20))
    async with machines[0].reading() as connection:
        assert [(await find_repository(connection, name)).commits for name in "ab"] == [40, 40]


async def test_a_lock_keeps_another_machine_out(machine):
    inside, seen = [], []

    async def work(database):
        async with database.lock("1"), database.lock("another"):
            inside.append(database)
            async with database.writing():
                seen.append(len(inside))
            inside.remove(database)

    await asyncio.gather(*map(work, [await machine() for _ in range(3)]))
    assert seen == [1, 1, 1]


async def test_work_that_lost_its_lock_in_a_restart_writes_no_more(machine, postgres):
    database = await machine()
    async with database.lock("1"):
        postgres.stop()
        postgres.start()
        with pytest.raises(DatabaseDown):
            await database.writing().__aenter__()
    async with database.lock("1"), database.writing() as connection:
        assert await add_repository(connection, "a", source="a")


async def test_text_with_a_nul_is_taken(machine):
    async with (await machine()).reading() as connection:
        assert await connection.scalar(select(func.lower("A\0B"))) == "a\ufffdb"


def test_sqlite_starts_without_importing_it(monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    imported = subprocess.run([*COMMITCARD, "sync"], capture_output=True, text=True, check=True).stderr
    assert "bot.store.sqlite" in imported
    assert [name for name in ("asyncpg", "postgres", "prometheus") if name in imported] == []
