"""An installation on real servers, in real processes, and by the real clock."""

from dataclasses import dataclass
from itertools import count

import pytest

from bot.access import MEMBERS, OPERATOR
from bot.clock import system_clock
from bot.services.sync.importer import no_progress
from bot.store.ingest import load_checkpoint
from bot.store.repositories import request_refresh
from tests.fakes.github import FakeGitHub
from tests.fakes.history import BORIS
from tests.fakes.waiting import eventually
from tests.features.operations.processes import Process, StallingGit


@pytest.fixture
def clock():
    return system_clock


@pytest.fixture
def cluster(postgres, redis, monkeypatch):
    monkeypatch.setenv("REDIS_URL", redis.url)


@pytest.fixture
async def github(monkeypatch):
    async with FakeGitHub() as github:
        monkeypatch.delenv("COMMITCARD_OFFLINE")
        monkeypatch.setenv("COMMITCARD_GITHUB_API_URL", github.api_url)
        monkeypatch.setenv("GITHUB_TOKEN", github.token)
        github.add_organization("acme")
        yield github


@pytest.fixture
def slack_settings(slack):
    tokens = {"SLACK_BOT_TOKEN": slack.bot_token, "SLACK_APP_TOKEN": slack.app_token}
    return tokens | {"COMMITCARD_SLACK_API_URL": slack.api_url}


@pytest.fixture
async def launch(slack_settings, tmp_path):
    """`await launch("worker", machine="b")`. Each machine has a data folder of its own."""
    running, numbers = [], count()

    async def launch(command, machine="data", **environment):
        own = {"COMMITCARD_PORT": "0", "COMMITCARD_DATA_DIR": str(tmp_path / machine), "TMPDIR": str(tmp_path)}
        process = Process(command, slack_settings | own | environment, tmp_path / f"{next(numbers)}.log")
        running.append(process)
        return await process.started()

    yield launch
    for process in running:
        await process.kill()
        print(process.log)


@pytest.fixture
def stalling_git(tmp_path):
    git = StallingGit(tmp_path / "bin")
    yield git
    git.release()


@pytest.fixture
def mira(slack):
    return slack.add_user("mira")


@dataclass
class Project:
    """A tracked repository, as the test's own process sees it in the store."""

    history: object
    services: object
    shas: list

    async def push(self, commits=1, by=BORIS):
        """Adds commits, and makes a refresh due as a webhook would."""
        self.shas += self.history.commits([{"message": "feat: add a part", "by": by}] * commits)
        async with self.services._database.writing() as connection:
            await request_refresh(connection, 1)

    async def stored(self):
        return sorted([row.sha async for row in self.services.exports.rows(MEMBERS)])

    async def half_read(self):
        async def look():
            async with self.services._database.reading() as connection:
                return (await load_checkpoint(connection, 1)).interrupted_since

        await eventually(look)

    async def caught_up(self):
        """Waits until the head is stored, and checks that every commit is there once."""

        async def look():
            return (await self.services.tracking.repositories(MEMBERS))[0].head == self.shas[-1]

        await eventually(look)
        assert await self.stored() == sorted(self.shas)


@pytest.fixture
async def core(history, services):
    repository = history()
    shas = [repository.commit("feat: add paging"), repository.commit("fix: stop paging at the end")]
    await services.tracking.sync_source(OPERATOR, repository.url, no_progress, name="acme/core")
    return Project(repository, services, shas)
