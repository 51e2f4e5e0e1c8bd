import pytest

from tests.fakes.github import FakeGitHub
from tests.fakes.history import History


@pytest.fixture
async def github():
    async with FakeGitHub() as github:
        github.add_user("ada", name="Ada Lindqvist", emails=["ada@acme.test", "ada@home.test"], company="Acme")
        github.add_user("boris", name="Boris Okafor", emails=["boris@acme.test"])
        github.add_organization("acme", name="Acme")
        yield github


@pytest.fixture
def core(github, tmp_path):
    """The history of acme/core, empty so far."""
    history = History(tmp_path / "core")
    github.add_repository("acme/core", history.path)
    return history


@pytest.fixture
def client(github):
    return github.client()


@pytest.fixture
def anonymous(github):
    return github.client(anonymous=True)


@pytest.fixture(params=["token", "no token"])
def either(request, github):
    """For what has to hold on GraphQL and on REST alike."""
    return github.client(anonymous=request.param == "no token")
