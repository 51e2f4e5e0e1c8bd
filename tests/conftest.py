"""An offline installation in an empty folder, and the ways to drive it."""

import logging
import os
import shutil
import sys
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from types import SimpleNamespace

import hypothesis
import pytest
from sqlalchemy import Engine, event
from typer.testing import CliRunner

from bot.access import MEMBERS, OPERATOR
from bot.services.container import open_services
from bot.services.sync.importer import no_progress
from config.manifest import EVENTS_PATH, build_manifest
from config.settings import Settings
from handlers.cli.main import app
from handlers.cli.run import tune_collector
from handlers.commands.dispatch import dispatch
from handlers.serve import running_bot
from tests.fakes.clock import FakeClock
from tests.fakes.history import History
from tests.fakes.postgres import PostgresServer
from tests.fakes.redis import RedisServer
from tests.fakes.slack import FakeSlack
from tests.forking import start_commitcard
from tests.templates import DATABASE, write_empty_store

COMMITCARD = (sys.executable, "-P", "-c", "from handlers.cli.main import main; main()")
MEMORY = Path("/dev/shm")

# The same examples on every run and machine, however slow it is.
hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("seeded")


def pytest_configure():
    """Speed up a parallel run on Linux, by about a third."""
    if not hasattr(os, "sched_setaffinity"):
        return
    # Each SQLite statement passes between two threads, which is much quicker on one core.
    if worker := os.environ.get("PYTEST_XDIST_WORKER"):
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, {cores[int(worker.removeprefix("gw")) % len(cores)]})
    if "TMPDIR" not in os.environ and MEMORY.is_dir():
        disk = os.statvfs(MEMORY)
        if disk.f_bavail * disk.f_frsize > 2**32 and not disk.f_flag & os.ST_NOEXEC:
            os.environ["TMPDIR"] = tempfile.tempdir = str(MEMORY)


class CompiledStatements(dict):
    """SQLAlchemy's cache of compiled statements, keyed by the dialect's type so that every test's engine can use it."""

    def get(self, key):
        return super().get((type(key[0]), *key[1:]))

    def __setitem__(self, key, value):
        super().__setitem__((type(key[0]), *key[1:]), value)


COMPILED = CompiledStatements()


@event.listens_for(Engine, "engine_connect")
def share_compiled_statements(connection):
    connection.execution_options(compiled_cache=COMPILED)


def pytest_collection_finish():
    tune_collector()


@pytest.fixture(autouse=True, scope="session")
def without_settings():
    """No setting or token of the person running the tests reaches them."""
    for name in list(os.environ):
        if name.startswith(("COMMITCARD_", "SLACK_", "GITHUB_", "DATABASE_URL", "REDIS_URL")):
            del os.environ[name]


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """Each test is offline, in a folder of its own."""
    monkeypatch.setenv("COMMITCARD_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("COMMITCARD_OFFLINE", "1")
    monkeypatch.setenv("COMMITCARD_SEARCH_BY_MEANING", "0")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent.parent))
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def bugs():
    """Fails a test in which `dispatch` turned a bug into an error page, unless the test takes it from this list."""
    found = []
    handler = logging.Handler()
    handler.emit = found.append
    logging.getLogger(dispatch.__module__).addHandler(handler)
    yield found
    logging.getLogger(dispatch.__module__).removeHandler(handler)
    assert [record.exc_info[1] for record in found] == []


@pytest.fixture
def history(tmp_path):
    """Makes a repository: `history()`, or `history("web")` for a second one."""
    return lambda name="core", **options: History(tmp_path / "repositories" / name, **options)


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture(scope="session")
def empty_store_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "commitcard.db"
    write_empty_store(path)
    return path


@pytest.fixture
def empty_store(empty_store_template, tmp_path):
    (tmp_path / DATABASE).parent.mkdir(mode=0o700)
    shutil.copy(empty_store_template, tmp_path / DATABASE)


@pytest.fixture
async def install(empty_store, clock):
    """Opens the services with these settings changed: `await install(timezone="Asia/Tokyo")`."""
    async with AsyncExitStack() as stack:
        yield lambda **settings: stack.enter_async_context(open_services(Settings(**settings), clock))


@pytest.fixture
async def services(install):
    return await install()


@pytest.fixture
def sync(services):
    async def sync(repository, name="acme/core", **options):
        return await services.tracking.sync_source(OPERATOR, str(repository.path), no_progress, name=name, **options)

    return sync


@pytest.fixture
def profile(services):
    async def profile(words, audience=MEMBERS):
        person, period = await services.profiles.find(words, audience)
        return (await services.profiles.card(person.id, period, audience)).profile

    return profile


@pytest.fixture
def exported(services):
    """Every commit that counts, as the rows of an export."""

    async def exported(audience=MEMBERS):
        return [row async for row in services.exports.rows(audience)]

    return exported


@pytest.fixture
async def redis(tmp_path):
    """A real Redis of this test's own. Ask for it before `install` or `serving`, so that it outlives them."""
    async with RedisServer(tmp_path) as server:
        yield server


@pytest.fixture(scope="session")
def postgres_server():
    with PostgresServer() as server:
        yield server


@pytest.fixture
def postgres(postgres_server, monkeypatch):
    """Ask for it before anything that opens the store."""
    monkeypatch.setenv("DATABASE_URL", postgres_server.empty_database())
    return postgres_server


@pytest.fixture
def commitcard(tmp_path_factory):
    """Runs the command in a process of its own, and checks its exit status."""

    def run(*arguments, status=0, stdin=""):
        folder = tmp_path_factory.mktemp("streams")
        (folder / "in").write_text(stdin, "utf-8")
        process = start_commitcard(arguments, stdin=folder / "in", stdout=folder / "out", stderr=folder / "err")
        process.join()
        done = SimpleNamespace(stdout=(folder / "out").read_text("utf-8"), stderr=(folder / "err").read_text("utf-8"))
        assert "Traceback" not in done.stderr
        assert process.exitcode == status, done.stderr
        return done

    return run


@pytest.fixture
def run():
    """Runs the command line in this process, and checks its exit status."""

    def run(*arguments, status=0, stdin=None):
        done = CliRunner().invoke(app, list(map(str, arguments)), stdin, {"COLUMNS": "200"}, catch_exceptions=False)
        assert done.exit_code == status, done.output
        assert "unexpectedly" not in done.stderr
        return done

    return run


@pytest.fixture
async def slack():
    """A workspace with the app installed from its manifest. Nothing invalid or hazardous may be sent to it."""
    manifest = build_manifest("/profile")
    events = manifest["settings"].get("event_subscriptions", {}).get("bot_events", [])
    async with FakeSlack(manifest["oauth_config"]["scopes"]["bot"], events) as slack:
        slack.patience = slack.ack_seconds = 20  # only a failing test waits this long
        yield slack
    assert slack.refusals == []
    assert slack.hazards == []


@pytest.fixture
def serving(empty_store, slack, clock):
    """Runs the whole bot against the fake: `async with serving() as services`."""

    @asynccontextmanager
    async def serving(*, http=False, **changed):
        way = {"slack_signing_secret": slack.signing_secret} if http else {"slack_app_token": slack.app_token}
        settings = Settings(
            **{"slack_bot_token": slack.bot_token, "slack_api_url": slack.api_url, "port": 0} | way | changed
        )
        async with open_services(settings, clock) as services, running_bot(services) as address:
            if http:
                slack.deliver_to(address + EVENTS_PATH)
            else:
                await slack.connected()
            yield services

    return serving


@pytest.fixture
async def bot(serving):
    async with serving() as services:
        yield services
