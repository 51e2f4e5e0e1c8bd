"""An installation that reaches the GitHub fake, and shares its clock."""

from contextlib import AsyncExitStack

import pytest

from bot.services.container import open_services
from config.settings import Settings
from tests.fakes.github import FakeGitHub


@pytest.fixture
async def github(isolated, monkeypatch):
    async with FakeGitHub() as github:
        github.add_user("adal", name="Ada Lindqvist", emails=["ada@acme.test", "ada@home.test"], company="Acme")
        github.add_user("bokafor", name="Boris Okafor", emails=["boris@acme.test"])
        github.add_organization("acme")
        monkeypatch.delenv("COMMITCARD_OFFLINE")
        monkeypatch.setenv("COMMITCARD_GITHUB_API_URL", github.api_url)
        monkeypatch.setenv("GITHUB_TOKEN", github.token)
        yield github


@pytest.fixture
def clock(github):
    return github.clock.now


@pytest.fixture
async def install(empty_store, github):
    async with AsyncExitStack() as stack:
        yield lambda **changed: stack.enter_async_context(
            open_services(Settings(**changed), github.clock.now, github.clock.sleep)
        )


@pytest.fixture
def hosted(github, history):
    """Makes a repository on GitHub."""

    def host(name="acme/core", **traits):
        repository = history(name)
        github.add_repository(name, repository.path, **traits)
        return repository

    return host
