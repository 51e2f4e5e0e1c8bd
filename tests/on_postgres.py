"""`pytest -p tests.on_postgres` runs the tests on PostgreSQL wherever they would have used SQLite."""

import pytest

from bot.services import assembly
from tests.fakes.postgres import PostgresServer

_OPEN_A_STORE = {"install", "serving", "commitcard"}


@pytest.fixture(scope="session")
def suite_server():
    with PostgresServer() as server:
        yield server


@pytest.fixture(autouse=True)
def on_postgres(request, isolated, monkeypatch, tmp_path):
    if _OPEN_A_STORE.isdisjoint(request.fixturenames) or request.node.get_closest_marker("sqlite"):
        return
    server = request.getfixturevalue("suite_server")
    usual, open_database = server.empty_database(), assembly.open_database
    monkeypatch.setenv("DATABASE_URL", usual)
    addresses = {tmp_path / "data": usual}

    def one_for_each_folder(address, data_dir):
        """A test that names another data folder means another installation."""
        if address == usual and data_dir not in addresses:
            addresses[data_dir] = server.empty_database(f"cards_{len(addresses)}")
        return open_database(addresses[data_dir] if address == usual else address, data_dir)

    monkeypatch.setattr(assembly, "open_database", one_for_each_folder)
