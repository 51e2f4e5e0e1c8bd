import pytest

from tests.fakes.history import BORIS
from tests.templates import built_once


@pytest.fixture
@built_once
async def core(history, sync):
    """Public, with two months of Ada's work."""
    repository = history()
    repository.commit("feat: add paging (#7)", at="2026-02-10T12:00Z")
    repository.commit("fix: stop paging at the end (#9)", at="2026-03-10T12:00Z")
    await sync(repository, public=True)
    return repository


@pytest.fixture
@built_once
async def secret(core, history, sync):
    """Private. Ada has one commit in it, and Boris works nowhere else."""
    repository = history("secret")
    repository.commit("feat: add the takeover plan", at="2026-04-10T12:00Z")
    repository.commit("feat: add the takeover budget", by=BORIS)
    await sync(repository, "acme/secret")
    return repository


@pytest.fixture(params=["socket", "http"])
async def either_way(request, serving):
    """The bot, once in Socket Mode and once in HTTP mode."""
    async with serving(http=request.param == "http") as services:
        yield services


@pytest.fixture
def mira(slack):
    """A full member."""
    return slack.add_user("mira")


@pytest.fixture
def admin(slack):
    return slack.add_user("olga", admin=True)
