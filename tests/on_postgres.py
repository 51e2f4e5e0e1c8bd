"""`pytest -p tests.on_postgres` runs on PostgreSQL the tests that would have used SQLite, and no others."""

import pytest

from bot.services import container
from tests.fakes.postgres import PostgresServer

_OPEN_A_STORE = {"install", "serving", "commitcard"}


def pytest_collection_modifyitems(config, items):
    unchanged = [
        test for test in items if _OPEN_A_STORE.isdisjoint(test.fixturenames) or test.get_closest_marker("sqlite")
    ]
    config.hook.pytest_deselected(items=unchanged)
    items[:] = [test for test in items if test not in unchanged]


@pytest.fixture(scope="session")
def suite_server():
    with PostgresServer() as server:
        yield server


@pytest.fixture(autouse=True)
def on_postgres(suite_server, isolated, monkeypatch, tmp_path):
    usual, open_database = suite_server.empty_database(), container.open_database
    monkeypatch.setenv("DATABASE_URL", usual)
    addresses = {tmp_path / "data": usual}

    def one_for_each_folder(address, data_dir):
        """A test that names another data folder means another installation."""
        if address == usual and data_dir not in addresses:
            addresses[data_dir] = suite_server.empty_database(f"cards_{len(addresses)}")
        return open_database(addresses[data_dir] if address == usual else address, data_dir)

    monkeypatch.setattr(container, "open_database", one_for_each_folder)
