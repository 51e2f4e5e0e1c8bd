"""Our REST calls against `emulate`.

It has no `/user/ID`, so tests of calls that begin there go one level below the facade. Its issue search
is left out, because it answers in the shape of pull requests where GitHub answers in the shape of issues.
"""

import base64
import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace
from urllib.request import ProxyHandler, Request, build_opener

import aiohttp
import pytest

from bot.records import FileChange
from bot.sources.github import commits, repositories, search
from bot.sources.github.app import AppCredentials
from bot.sources.github.client import GitHub
from bot.sources.github.credentials import Anonymous, TokenCredentials
from bot.sources.github.errors import NotFound
from bot.sources.github.hosts import Host
from bot.sources.github.limits import SYSTEM_TIMER, MemoryRateLimits
from bot.sources.github.transport import Transport
from tests.unit.sources.github.builders import whole

pytestmark = pytest.mark.contract

TOKEN = "token-of-ada"
SEED = {
    "tokens": {TOKEN: {"login": "ada", "scopes": ["repo"]}},
    "github": {
        "users": [{"login": "ada", "name": "Ada Lindqvist", "email": "ada@acme.test", "company": "Acme"}],
        "orgs": [{"login": "acme"}],
        "repos": [
            {"owner": "ada", "name": "core", "auto_init": True},
            {"owner": "ada", "name": "long", "auto_init": True},
            {"owner": "ada", "name": "empty", "auto_init": False},
            {"owner": "ada", "name": "secret", "private": True},
        ],
        "apps": [
            {"app_id": 7, "slug": "card", "name": "Card", "installations": [{"installation_id": 70, "account": "ada"}]}
        ],
    },
}


@pytest.fixture(scope="module")
def emulator(node_modules):
    command = ["node", Path(__file__).with_name("emulator.js"), json.dumps(SEED)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env={"PATH": os.environ["PATH"]}, **pipes) as process:
        started = json.loads(process.stdout.readline())
        url = started["url"]
        yield SimpleNamespace(host=Host.of(url), private_key=started["privateKey"], sha=populate(url))


def populate(url):
    """Returns the hash of a commit that adds two lines to ada/core."""
    opener = build_opener(ProxyHandler({}))

    def send(method, path, **body):
        headers = {"authorization": f"Bearer {TOKEN}", "content-type": "application/json"}
        with opener.open(
            Request(f"{url}/repos/ada/{path}", json.dumps(body).encode(), headers, method=method)
        ) as reply:
            return json.load(reply)

    def commit(repository, path, **where):
        content = base64.b64encode(b"one\ntwo\n").decode()
        return send("PUT", f"{repository}/contents/{path}", message=f"Add {path}", content=content, **where)["commit"][
            "sha"
        ]

    for number in range(100):
        commit("long", f"{number}.txt")
    sha = commit("core", "notes.txt")
    send("POST", "core/git/refs", ref="refs/heads/fix", sha=sha)
    commit("core", "fix.txt", branch="fix")
    number = send("POST", "core/pulls", title="Fix it", body="Why", head="fix", base="main")["number"]
    send("POST", f"core/issues/{number}/labels", labels=["bug"])
    send("PUT", f"core/pulls/{number}/merge", merge_method="squash")
    return sha


@pytest.fixture
async def session():
    async with aiohttp.ClientSession() as session:
        yield session


@pytest.fixture
def connect(session, emulator):
    return lambda credentials: GitHub(session, emulator.host, credentials, MemoryRateLimits(), max_wait_seconds=0)


@pytest.fixture
def anonymous(connect):
    return connect(Anonymous())


@pytest.fixture
def transport(session, emulator):
    return Transport(
        session, emulator.host, TokenCredentials(TOKEN), MemoryRateLimits(), max_wait_seconds=0, clock=SYSTEM_TIMER
    )


async def test_accounts(anonymous):
    ada = await anonymous.account("ada")
    assert (ada.name, ada.company, ada.organization) == ("Ada Lindqvist", "Acme", False)
    assert await anonymous.account("nobody") is None


async def test_repositories(anonymous):
    core = await anonymous.repository("ada/core")
    assert (core.name, core.default_branch, core.private, core.fork) == ("ada/core", "main", False, False)
    assert await anonymous.public_repository(core.id) == core
    assert core in (await anonymous.repositories_of("ada")).items
    with pytest.raises(NotFound):
        await anonymous.repository("ada/missing")


async def test_history_across_pages(anonymous, transport):
    place, ada = await anonymous.repository("ada/long"), await anonymous.account("ada")
    history = await whole(commits.history_by_rest(transport, place, ada, None))
    assert len(history.items) == 101
    assert (history.items[0].message, history.items[0].author.email) == ("Add 99.txt", "ada@acme.test")


async def test_an_empty_history(anonymous, transport):
    place, ada = await anonymous.repository("ada/empty"), await anonymous.account("ada")
    history = await whole(commits.history_by_rest(transport, place, ada, None))
    assert (history.items, history.complete) == ((), True)


async def test_changes(anonymous, connect, emulator):
    changes = await connect(TokenCredentials(TOKEN)).changes(await anonymous.repository("ada/core"), emulator.sha)
    assert (changes.items, changes.complete) == ((FileChange("notes.txt", 2, 0),), True)


async def test_merged_pull_requests(anonymous):
    [page] = [page async for page in anonymous.pull_requests(await anonymous.repository("ada/core"))]
    [pull] = [each for each in page.items if each.merged_at]
    assert (pull.title, pull.body, pull.labels, pull.author.login) == ("Fix it", "Why", ("bug",), "ada")
    assert pull.merge_commit


async def test_commit_search(transport, emulator):
    found = await search.commits(transport, "ada", most_pages=5)
    assert (len(found.items) > 100, found.complete) == (True, True)
    [commit] = [commit for commit in found.items if commit.sha == emulator.sha]
    assert (commit.repository.full_name, commit.author.login, commit.email) == ("ada/core", "ada", "ada@acme.test")


async def test_an_app_signs_in_and_sees_what_is_private(session, emulator, connect, transport):
    secret = await repositories.named_by_rest(transport, "ada/secret")
    app = AppCredentials(session, emulator.host, app_id=7, private_key=emulator.private_key)
    assert (secret.name, secret.private) == ("ada/secret", True)
    assert await repositories.repository_by_id(connect(app)._transport, secret.id) == secret
