"""Backing up, restoring and moving a store, by the very commands in docs/operations.md."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.conftest import COMMITCARD
from tests.fakes.postgres import PASSWORD, programs

MANUAL = Path(__file__).parents[3] / "docs/operations.md"


def follow(title, path=""):
    [commands] = re.findall(rf"```sh\n# {title}\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    script = f'commitcard() {{ {shlex.join(COMMITCARD)} "$@"; }}\n{commands}'
    subprocess.run(["sh", "-ec", script], env=os.environ | {"PATH": path + os.environ["PATH"]}, check=True)


@pytest.mark.sqlite
async def test_sqlite_is_backed_up_while_in_use_and_restored(core, commitcard, monkeypatch, tmp_path):
    before = commitcard("export").stdout
    follow("Back up SQLite")
    await core.push()
    await core.services.repository_sync.refresh(1)
    # The files as a killed bot leaves them, with later commits in the write-ahead log.
    shutil.copytree(tmp_path / "data", tmp_path / "crashed", ignore=shutil.ignore_patterns("mirrors"))
    monkeypatch.setenv("COMMITCARD_DATA_DIR", str(tmp_path / "crashed"))
    follow("Restore SQLite")
    assert commitcard("export").stdout == before
    assert "3 commits" in commitcard("sync").stderr


@pytest.mark.sqlite
def test_a_backup_overwrites_nothing(commitcard):
    Path("notes.txt").write_text("Mine")
    assert "exists already" in commitcard("backup", "notes.txt", status=1).stderr
    assert Path("notes.txt").read_text() == "Mine"


async def test_postgres_is_backed_up_while_in_use_and_restored(postgres, core, commitcard, monkeypatch):
    before = commitcard("export").stdout
    follow("Back up PostgreSQL", f"{programs()}:")
    monkeypatch.setenv("DATABASE_URL", postgres.empty_database("restored"))
    follow("Restore PostgreSQL", f"{programs()}:")
    assert commitcard("export").stdout == before
    await core.push()
    assert "3 commits" in commitcard("sync").stderr


@pytest.mark.sqlite
async def test_sqlite_is_moved_to_postgres(postgres_server, core, commitcard, monkeypatch):
    await core.push(by="Zora Quist <zora@acme.test>")
    commitcard("sync")
    commitcard("people", "erase", "zora@acme.test", "--yes")
    asked = (("export",), ("log",), ("ask", "who added paging?"))
    before = [commitcard(*each).stdout for each in asked]
    monkeypatch.setenv("NEW_DATABASE", postgres_server.empty_database())
    follow("Move to PostgreSQL")
    assert "is not empty" in commitcard("copy-to", postgres_server.url("cards"), status=1).stderr
    monkeypatch.setenv("DATABASE_URL", postgres_server.url("cards"))
    assert [commitcard(*each).stdout for each in asked] == before

    await core.push(by="Zora Quist <zora@acme.test>")
    await core.push()
    commitcard("sync")
    names = postgres_server.sql("cards", "SELECT id, name FROM aliases WHERE name ~ 'Zora|Boris'")
    assert "Zora" not in names
    assert int(names.split("|")[0]) > 2, "the erased person's id is given to nobody else"


@pytest.mark.sqlite
def test_a_copy_that_cannot_be_made_says_why(postgres_server, commitcard, monkeypatch):
    assert "not the address of a PostgreSQL" in commitcard("copy-to", "sqlite:///other.db", status=1).stderr
    absent = commitcard("copy-to", postgres_server.url("absent"), status=1).stderr
    assert "does not exist" in absent and PASSWORD not in absent
    monkeypatch.setenv("DATABASE_URL", postgres_server.empty_database())
    assert "in PostgreSQL already" in commitcard("copy-to", postgres_server.url("cards"), status=1).stderr
