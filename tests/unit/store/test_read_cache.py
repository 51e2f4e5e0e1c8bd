import pytest
from sqlalchemy import select, update

from bot.store.database import open_database
from bot.store.tables import revision


@pytest.fixture
async def two_processes(services):
    settings = services.settings
    address = settings.database_url and settings.database_url.get_secret_value()
    async with open_database(address, settings.data_dir) as one, open_database(address, settings.data_dir) as other:
        yield one, other


async def token(connection, suffix=""):
    """A new list each time, so that `is` tells a recalled answer from a fresh one."""
    return [await connection.scalar(select(revision.c.token)) + suffix]


async def write(database, value):
    async with database.writing() as connection:
        await connection.execute(update(revision).values(token=value))


@pytest.mark.sqlite
async def test_a_read_is_not_repeated_while_nobody_writes(two_processes):
    database, _ = two_processes
    assert await database.cached_read(token) is await database.cached_read(token)


@pytest.mark.parametrize("writer", [0, 1])
async def test_a_write_from_any_process_is_seen_at_once(two_processes, writer):
    for value in ("first", "second", "third"):
        await write(two_processes[writer], value)
        assert await two_processes[0].cached_read(token) == [value]


async def test_a_write_that_was_under_way_during_a_read_is_seen_once_it_commits(two_processes):
    database, other = two_processes
    await write(other, "before")
    async with other.writing() as connection:
        await connection.execute(update(revision).values(token="after"))
        assert await database.cached_read(token) == ["before"]
    assert await database.cached_read(token) == ["after"]


async def test_an_answer_that_a_write_overtook_is_not_kept(two_processes):
    database, other = two_processes
    await write(other, "before")

    async def overtaken(connection):
        if (answer := await token(connection)) == ["before"]:
            await write(other, "after")
            await database.cached_read(token)
        return answer

    assert await database.cached_read(overtaken) == ["before"]
    assert await database.cached_read(overtaken) == ["after"]


async def test_each_argument_has_its_own_answer(two_processes):
    database, _ = two_processes
    await write(database, "for ")
    assert await database.cached_read(token, "members") == ["for members"]
    assert await database.cached_read(token, "guests") == ["for guests"]
    assert await database.cached_read(token, suffix="admins") == ["for admins"]
