"""Create or migrates the schema. Alembic is slow to import, so only an older database pays for it."""

import secrets
from typing import TYPE_CHECKING

from sqlalchemy import Column, Connection, MetaData, PrimaryKeyConstraint, String, Table, insert, inspect, select

from bot.errors import CommitcardError
from bot.store.tables import SCHEMA_VERSION, metadata, revision

if TYPE_CHECKING:
    from alembic.config import Config

_alembic_version = Table(
    "alembic_version",
    MetaData(),
    Column("version_num", String(32), nullable=False),
    PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def is_current(connection: Connection) -> bool:
    return _stored_version(connection) == SCHEMA_VERSION


def bring_up_to_date(connection: Connection) -> None:
    version = _stored_version(connection)
    if version is None:
        metadata.create_all(connection, checkfirst=False)
        _alembic_version.create(connection)
        connection.execute(insert(_alembic_version).values(version_num=SCHEMA_VERSION))
        connection.execute(insert(revision).values(token=secrets.token_hex(8)))
    elif version > SCHEMA_VERSION:
        raise CommitcardError("The database was written by a newer Commitcard; upgrade this one to open it.")
    elif version < SCHEMA_VERSION:
        migrate(connection)


def migrate(connection: Connection, version: str = SCHEMA_VERSION) -> None:
    from alembic import command

    command.upgrade(alembic_config(connection), version)


def alembic_config(connection: Connection) -> "Config":
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "bot.store:migrations")
    return config


def _stored_version(connection: Connection) -> str | None:
    if not inspect(connection).has_table(_alembic_version.name):
        return None
    version: str | None = connection.scalar(select(_alembic_version.c.version_num))
    return version
