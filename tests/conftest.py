"""An offline installation in an empty folder, and the ways to drive it."""

import gc
import os
import subprocess
import sys
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import hypothesis
import pytest
from typer.testing import CliRunner

from bot.access import MEMBERS, OPERATOR
from bot.services.container import open_services
from bot.services.sync.commits import no_progress
from config.manifest import EVENTS_PATH, build_manifest
from config.settings import Settings
from handlers.cli.main import app
from handlers.serve import running_bot
from tests.fakes.clock import FakeClock
from tests.fakes.history import History
from tests.fakes.postgres import PostgresServer
from tests.fakes.redis import RedisServer
from tests.fakes.slack import FakeSlack

COMMITCARD = (sys.executable, "-c", "from handlers.cli.main import main; main()")

# The same examples on every run and machine, however slow it is.
hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[hypothesis.HealthCheck.too_slow]
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No setting, token or file of the person running the tests reaches them."""
    for name in os.environ:
        if name.startswith(("COMMITCARD_", "SLACK_", "GITHUB_", "DATABASE_URL", "REDIS_URL")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("COMMITCARD_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("COMMITCARD_OFFLINE", "1")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent.parent))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def history(tmp_path):
    """Makes a repository: `history()`, or `history("web")` for a second one."""
    return lambda name="core", **options: History(tmp_path / "repositories" / name, **options)


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
async def install(clock):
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
def commitcard():
    """Runs the real command, and checks its exit status."""

    def run(*arguments, status=0, stdin=""):
        done = subprocess.run([*COMMITCARD, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8")
        assert "Traceback" not in done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture
def run():
    """Runs the command line in this process, which is much quicker than `commitcard`, and checks its exit status."""

    def run(*arguments, status=0, stdin=None):
        done = CliRunner().invoke(app, list(map(str, arguments)), stdin, {"COLUMNS": "200"}, catch_exceptions=False)
        assert done.exit_code == status, done.output
        assert "unexpectedly" not in done.stderr
        return done

    thresholds = gc.get_threshold()
    yield run
    gc.unfreeze()
    gc.set_threshold(*thresholds)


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
def serving(slack, clock):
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
