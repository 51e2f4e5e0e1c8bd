import pytest

from tests.fakes.history import BORIS, code
from tests.templates import built_once

ADA_AT_HOME = "Ada Lindqvist <lindqvist@home.test>"


@pytest.fixture
@built_once
async def core(history, sync):
    """Ada has two addresses, which only her name joins."""
    repository = history()
    repository.paging = repository.commit(f"feat: add paging\n\nCo-authored-by: {BORIS}", {"src/pages.py": code(9)})
    repository.commit("feat: add sorting", by=ADA_AT_HOME)
    repository.fix = repository.commit("fix: stop paging at the end", {"src/pages.py": code(12)}, by=BORIS)
    await sync(repository, public=True)
    return repository


@pytest.fixture
def ada(slack):
    return slack.add_user("ada", email="ada@acme.test")


@pytest.fixture
def mallory(slack):
    return slack.add_user("mallory", email="mallory@acme.test")


@pytest.fixture
def admin(slack):
    return slack.add_user("mira", admin=True)
