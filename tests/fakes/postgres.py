"""A real PostgreSQL on a free loopback port, from the packages that Debian installs."""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

PASSWORD = "correct-horse"
# PostgreSQL will not run as root.
_OWNER = {"user": "nobody", "group": "nogroup", "extra_groups": []} if os.getuid() == 0 else {}


def programs():
    """The folder of initdb, which Debian keeps off the path."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    return Path(found).resolve().parent


class PostgresServer:
    def __enter__(self):
        self._programs = programs()
        self._folder = Path(tempfile.mkdtemp(prefix="commitcard-postgres-", dir="/tmp"))
        if _OWNER:
            shutil.chown(self._folder, _OWNER["user"])
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self._port = probe.getsockname()[1]
        # Text is ordered as in English, as on most servers and unlike in SQLite.
        locale = ("--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en-US")
        access = ("--username=commitcard", "--auth=password", "--pwfile=password")
        (self._folder / "password").write_text(PASSWORD)
        (self._folder / "password").chmod(0o644)
        self._run("initdb", "--pgdata=data", "--no-sync", *access, *locale)
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k '' -c fsync=off -c shared_buffers=32MB"
        self._run("pg_ctl", "start", "--pgdata=data", "--wait", "--log=log", f"--options={options}")

    def stop(self):
        if (self._folder / "data/postmaster.pid").exists():
            self._run("pg_ctl", "stop", "--pgdata=data", "--wait", "--mode=fast")

    def url(self, name):
        return f"postgresql://commitcard:{PASSWORD}@127.0.0.1:{self._port}/{name}"

    def empty_database(self, name="cards"):
        """Returns its address."""
        self.sql("postgres", f"DROP DATABASE IF EXISTS {name} WITH (FORCE)", f"CREATE DATABASE {name}")
        return self.url(name)

    def sql(self, name, *statements):
        commands = (f"--command={statement}" for statement in statements)
        return self._run("psql", "-XAtq", "--set=ON_ERROR_STOP=1", *commands, self.url(name))

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments]
        done = subprocess.run(command, cwd=self._folder, env={}, capture_output=True, text=True, **_OWNER)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()
