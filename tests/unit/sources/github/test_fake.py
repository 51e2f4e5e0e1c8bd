"""The other tests mean little unless the fake refuses what GitHub refuses."""

import asyncio
import base64
import os
from subprocess import CalledProcessError, run

import pytest

from tests.unit.sources.github.builders import add_pulls

pytestmark = pytest.mark.usefixtures("core")


async def graphql(github, query, *, signed_in=True):
    headers = {"authorization": f"bearer {github.token}"} if signed_in else {}
    async with github.session.post(github.host.graphql_url, json={"query": query}, headers=headers) as response:
        return response.status, await response.json()


async def clone(github, name, folder, token=None):
    """Returns the cloned head."""
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0"}
    if token:
        header = "Authorization: Basic " + base64.b64encode(f"x-access-token:{token}".encode()).decode()
        environment |= {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": "http.extraHeader", "GIT_CONFIG_VALUE_0": header}
    for arguments in (
        ["clone", "--bare", f"{github.host.web_url}/{name}.git", folder],
        ["-C", folder, "rev-parse", "HEAD"],
    ):
        done = await asyncio.to_thread(run, ["git", *arguments], env=environment, capture_output=True, check=True)
    return done.stdout.decode().strip()


async def test_a_request_needs_a_user_agent(github):
    async with github.session.get(f"{github.api_url}/users/ada", skip_auto_headers=["User-Agent"]) as response:
        assert response.status == 403


async def test_graphql_needs_a_token(github):
    status, _ = await graphql(github, '{ repositoryOwner(login: "ada") { login } }', signed_in=False)
    assert status == 401


@pytest.mark.parametrize(
    ("selection", "complaint"),
    [
        ("repositories(first: 101) { nodes { id } }", "limit of 100"),
        ("repositories { nodes { id } }", "must provide a `first`"),
        ('contributionsCollection(from: "2025-01-01T00:00Z", to: "2026-01-02T00:00Z") { contributionYears }', "1 year"),
        ("shoeSize", "Cannot query field"),
    ],
)
async def test_graphql_refuses(github, selection, complaint):
    _, body = await graphql(github, f'{{ repositoryOwner(login: "ada") {{ ... on User {{ {selection} }} }} }}')
    assert complaint in body["errors"][0]["message"]


async def test_search_ends_at_a_thousand(github):
    add_pulls(github, 1001)
    query = {"q": "is:pr author:ada", "per_page": 100, "page": 11}
    async with github.session.get(f"{github.api_url}/search/issues", params=query) as response:
        assert response.status == 422


async def test_git_follows_a_rename_and_costs_no_api_request(github, core, tmp_path):
    head = core.commit("Start")
    github.rename_repository("acme/core", "acme/engine")
    assert await clone(github, "acme/core", tmp_path / "clone") == head
    assert (github.requests, github.git_requests[-1].path) == ([], "/acme/engine.git/git-upload-pack")


async def test_git_needs_a_good_token_for_a_private_repository(github, core, tmp_path):
    head = core.commit("Start")
    github.make_private("acme/core")
    for token in (None, "wrong"):
        with pytest.raises(CalledProcessError):
            await clone(github, "acme/core", tmp_path / "refused", token)
    assert await clone(github, "acme/core", tmp_path / "clone", github.token) == head


async def test_git_can_be_down(github, tmp_path):
    github.faults.git_down = True
    with pytest.raises(CalledProcessError) as raised:
        await clone(github, "acme/core", tmp_path / "clone")
    assert b"503" in raised.value.stderr
