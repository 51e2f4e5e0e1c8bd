import pytest
from sqlalchemy import select

from bot.store.database import among, open_database
from bot.store.tables import conversations

KEYS = ["plain", 'it\'s "quoted"', "a,b{c}\\", "日志"]


@pytest.mark.parametrize("wanted", [[], KEYS[1:], [*map(str, range(70_000)), KEYS[0]]], ids=["none", "odd", "many"])
async def test_any_number_of_any_values_is_matched_exactly(services, wanted):
    settings = services.settings
    address = settings.database_url and settings.database_url.get_secret_value()
    async with open_database(address, settings.data_dir) as database, database.writing() as connection:
        rows = [{"key": key, "memory": "", "updated_at": services.clock()} for key in KEYS]
        await connection.execute(conversations.insert(), rows)
        query = select(conversations.c.key).where(among(connection, conversations.c.key, wanted))
        assert set(await connection.scalars(query)) == set(KEYS) & set(wanted)
