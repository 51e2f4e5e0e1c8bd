import asyncio
import logging
import subprocess
import sys
import traceback

import pytest

from bot.sources.github.credentials import Anonymous, TokenCredentials
from bot.sources.github.errors import BadCredentials, Forbidden, GitHubError, Unavailable
from bot.sources.github.hosts import Host
from tests.fakes.github import FakeGitHub
from tests.unit.sources.github.builders import add_pulls, names, pages_of


async def test_git_gets_the_token_or_none():
    assert (await TokenCredentials(" abc\n").token(), await Anonymous().token()) == ("abc", None)


@pytest.mark.parametrize("text", ["", "two\nlines", "curly’quote"])
def test_a_mangled_token_is_refused_at_once(text):
    with pytest.raises(BadCredentials, match="copy it again"):
        TokenCredentials(text)


async def test_a_bad_token_is_not_tried_twice(github):
    with pytest.raises(BadCredentials):
        await github.client(TokenCredentials("wrong")).account("ada")
    assert len(github.requests) == 1


async def test_an_app_finds_its_installation_and_shares_one_token(github, core):
    github.install_app("acme")
    github.make_private("acme/core")
    github.add_repository("ada/diary", core.path, private=True)
    client = github.client(github.app_credentials())
    inside, outside = await asyncio.gather(client.repositories_of("acme"), client.repositories_of("ada"))
    assert (names(inside.items), outside.items) == (["acme/core"], ())
    assert github.access.issued == [await client.credentials.token()]
    assert len(github.requests) == 4


async def test_an_apps_token_is_renewed_before_it_expires(github):
    app = github.app_credentials(installation_id=github.install_app("acme"))
    first = await app.token()
    github.clock.advance(50 * 60)
    assert await app.token() == first
    github.clock.advance(6 * 60)
    assert await app.token() != first
    assert len(github.requests) == 2


async def test_a_revoked_token_is_renewed_once_for_all_requests(github):
    app = github.app_credentials(installation_id=github.install_app("acme"))
    github.revoke(await app.token())
    assert all(await asyncio.gather(*map(github.client(app).account, ["ada", "boris", "acme"])))
    assert len(github.access.issued) == 2


async def test_a_second_rejection_is_final(github):
    app = github.app_credentials(installation_id=github.install_app("acme"))
    github.faults.reply(401, "{}", on="/users/", times=None)
    with pytest.raises(BadCredentials):
        await github.client(app).account("ada")
    assert len(github.access.issued) == 2


async def test_several_installations_need_a_choice(github):
    ids = github.install_app("acme"), github.install_app("ada")
    with pytest.raises(BadCredentials, match=f"one of {ids[0]}, {ids[1]}"):
        await github.app_credentials().token()
    assert github.access.caller(await github.app_credentials(installation_id=ids[1]).token()).owner.login == "ada"


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({}, "not installed"),
        ({"installation_id": 1}, "no such installation"),
        ({"app_id": 1}, "rejected the credentials"),
        ({"private_key": "not a key"}, "private key is unreadable"),
    ],
)
async def test_a_misconfigured_app_says_what_is_wrong(github, options, advice):
    with pytest.raises(BadCredentials, match=advice):
        await github.client(github.app_credentials(**options)).account("ada")


async def test_a_redirect_to_another_origin_is_not_followed(github, client):
    async with FakeGitHub() as elsewhere:
        github.faults.redirect(f"{elsewhere.api_url}/users/ada")
        with pytest.raises(Forbidden, match="another host"):
            await client.account("ada")
        assert elsewhere.requests == []


async def test_a_link_to_another_origin_is_not_followed(github, anonymous, core):
    add_pulls(github, 101)
    async with FakeGitHub() as elsewhere:
        github.faults.link_origin = elsewhere.url
        with pytest.raises(Forbidden, match="another host"):
            await pages_of(anonymous)
        assert elsewhere.requests == []


async def test_a_redirect_loop_ends(github, client):
    github.faults.redirect(f"{github.api_url}/users/ada", times=None)
    with pytest.raises(Unavailable):
        await client.account("ada")


@pytest.mark.parametrize("fault", ["drop_connection", "server_error", "forbid", "primary_limit"])
async def test_the_token_is_in_no_log_error_or_repr(github, client, caplog, fault):
    caplog.set_level(logging.DEBUG)
    getattr(github.faults, fault)(times=None)
    with pytest.raises(GitHubError) as raised:
        await client.account("ada")
    shown = [caplog.text, repr(raised.value), repr(vars(client)), *traceback.format_exception(raised.value)]
    assert github.token not in "".join(shown)


@pytest.mark.parametrize(
    ("web", "api", "graphql"),
    [
        ("https://github.com", "https://api.github.com", "https://api.github.com/graphql"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql"),
        ("https://git.acme.test:8443", "https://git.acme.test:8443/api/v3", "https://git.acme.test:8443/api/graphql"),
    ],
)
def test_either_url_implies_the_rest(web, api, graphql):
    assert Host.of(api_url=api + "/") == Host.of(web_url=web + "/") == Host(api, web)
    assert Host(api, web).graphql_url == graphql


def test_an_origin_is_a_scheme_a_host_and_a_port():
    host = Host.of("https://git.acme.test/api/v3")
    others = [
        "http://git.acme.test/",
        "https://git.acme.test:444/",
        "https://git.acme.test.else.test/",
        "https://git.acme.test@else.test/",
    ]
    assert host.serves("https://GIT.acme.test:443/api/graphql")
    assert [url for url in others if host.serves(url)] == []


@pytest.mark.parametrize("url", ["git.acme.test", "ftp://git.acme.test", "https://me:secret@git.acme.test"])
def test_an_unusable_url_is_refused(url):
    with pytest.raises(GitHubError, match="https://HOST"):
        Host.of(url)


def test_records_and_settings_need_no_heavy_imports():
    modules = ", ".join(
        f"bot.sources.github.{name}" for name in ("records", "errors", "hosts", "credentials", "limits")
    )
    script = f"import sys, {modules}; print(*{{'aiohttp', 'gidgethub'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
