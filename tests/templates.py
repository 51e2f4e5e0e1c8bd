"""Builds common stores and repositories once in each test process, and gives each test a copy."""

import copy
import functools
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp

from sqlalchemy import create_engine

from bot.store import schema
from tests.fakes.history import History

DATABASE = "data/commitcard.db"
REPOSITORIES = "repositories"


def write_empty_store(path):
    engine = create_engine(f"sqlite:///{path}")
    with engine.begin() as connection:
        schema.bring_up_to_date(connection)
        connection.exec_driver_sql("UPDATE revision SET token = 'empty'")
    engine.dispose()


def built_once(fixture):
    """Decorate a fixture that only writes repositories and syncs them, on top of the fixtures that it asks for."""
    built = []

    @functools.wraps(fixture)
    async def build_or_copy(**fixtures):
        here = Path.cwd()
        if "DATABASE_URL" in os.environ:
            return await fixture(**fixtures)
        if built:
            [(template, result)] = built
            return _copy(template, here, result)
        result = await fixture(**fixtures)
        template = Path(mkdtemp(prefix="template-", dir=here.parent))
        (template / DATABASE).parent.mkdir()
        built.append((template, _copy(here, template, result)))
        return result

    return build_or_copy


def _copy(source, target, result):
    """Copy an installation, also over one that is open, and return the fixture's result as it would be there."""
    shutil.copytree(source / REPOSITORIES, target / REPOSITORIES, dirs_exist_ok=True, copy_function=_copy_new)
    with (
        closing(sqlite3.connect(source / DATABASE)) as original,
        closing(sqlite3.connect(":memory:", isolation_level=None)) as moved,
        closing(sqlite3.connect(target / DATABASE)) as copied,
    ):
        original.backup(moved)
        moved.execute("UPDATE repositories SET source = replace(source, ?, ?)", (str(source), str(target)))
        moved.backup(copied)
    result = copy.deepcopy(result)
    if isinstance(result, History):
        result.path = target / result.path.relative_to(source)
    return result


def _copy_new(source, target):
    """Leave a file that is there already: it is an earlier fixture's, and git's objects are read-only."""
    if not Path(target).exists():
        shutil.copy(source, target)
