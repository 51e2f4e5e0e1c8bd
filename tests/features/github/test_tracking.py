"""Tracked repositories on GitHub: organisations, refreshes, credentials and webhooks."""

import asyncio
import base64

import pytest

from bot.access import MEMBERS, OPERATOR, PUBLIC
from bot.errors import CommitcardError
from handlers.serve import running_bot
from handlers.web import WEBHOOK_PATH
from tests.fakes.history import BORIS, git
from tests.features.github.driving import card_of, json_of, track, work_off
from tests.steps import ask

AN_INTERVAL = 16 * 60


async def names(services, audience=MEMBERS):
    return sorted(each.name for each in await services.tracking.repositories(audience))


@pytest.fixture
async def acme(hosted, services):
    repositories = {
        name: hosted(f"acme/{name}", private=name == "billing") for name in ("api-one", "api-two", "billing")
    }
    for repository in repositories.values():
        repository.commit("Add a part")
    await services.tracking.track(OPERATOR, "acme")
    await work_off(services)
    return repositories


async def test_an_organisation_is_tracked_from_slack_with_its_visibility(hosted, slack, serving):
    hosted("acme/core").commit("Add paging")
    hosted("acme/billing", private=True).commit("Add invoices")
    async with serving() as services:
        await slack.add_user("mira", admin=True).command("/profile track acme")
        await slack.wait_for(lambda message: "Tracking acme/*: 2 repositories." in message.plain, within=20)
        assert await names(services, PUBLIC) == ["acme/core"]


async def test_new_renamed_archived_and_deleted_repositories_are_picked_up(acme, github, hosted, services):
    github.rename_repository("acme/api-one", "acme/github_factory")
    github.archive_repository("acme/billing")
    github.delete_repository("acme/api-two")
    hosted("acme/new").commit("Start")
    github.clock.advance(AN_INTERVAL)
    await work_off(services)
    found = {
        each.name: (each.archived, each.gone, each.public) for each in await services.tracking.repositories(MEMBERS)
    }
    assert found == {
        "acme/github_factory": (False, False, True),
        "acme/api-two": (False, True, False),
        "acme/billing": (True, False, False),
        "acme/new": (False, False, True),
    }
    assert (await json_of(services, "adal"))["totals"]["commits"] == 4


async def test_a_name_that_passes_to_another_repository_takes_no_history_with_it(acme, github, history, services):
    github.rename_repository("acme/api-one", "acme/legacy")
    successor = history("successor")
    successor.commits([{"message": "Start again"}] * 2)
    github.add_repository("acme/api-one", successor.path)
    github.clock.advance(AN_INTERVAL)
    await work_off(services)
    commits = {each.name: each.commits for each in await services.tracking.repositories(MEMBERS)}
    assert (commits["acme/legacy"], commits["acme/api-one"]) == (1, 2)


async def test_a_former_name_does_not_track_a_repository_twice(acme, github, services):
    github.rename_repository("acme/api-one", "acme/github_factory")
    github.clock.advance(AN_INTERVAL)
    await work_off(services)
    assert (await track(services, "acme/api-one")).repository.name == "acme/github_factory"
    assert await names(services) == ["acme/api-two", "acme/billing", "acme/github_factory"]


async def test_untracking_outlasts_a_pattern_and_a_pattern_leaves_what_was_named(acme, github, services):
    await services.tracking.untrack(OPERATOR, "acme/api-two")
    await track(services, "acme/billing")
    github.clock.advance(AN_INTERVAL)
    await work_off(services)
    assert await names(services) == ["acme/api-one", "acme/billing"]
    await services.tracking.untrack(OPERATOR, "acme")
    assert await names(services) == ["acme/billing"]


async def test_the_terminal_tracks_a_pattern_and_keeps_no_unknown_organisation(hosted, commitcard):
    for name in ("api-one", "web"):
        hosted(f"acme/{name}").commit("Add a part")
    assert "nowhere" in (await asyncio.to_thread(commitcard, "sync", "nowhere", status=1)).stderr
    await asyncio.to_thread(commitcard, "sync", "acme/api-*")
    status = (await asyncio.to_thread(commitcard, "status")).stdout
    assert [word in status for word in ("acme/api-one", "acme/web", "nowhere")] == [True, False, False]


async def test_refreshing_100_unchanged_repositories_takes_at_most_3_requests_and_no_fetch(
    github, history, hosted, services
):
    same, empty = history(), history("empty")
    same.commit("Add a part")
    for number in range(99):
        github.add_repository(f"acme/part{number}", (empty if number % 20 else same).path)
    busy = hosted("acme/busy")
    busy.commit("Start")
    await services.tracking.track(OPERATOR, "acme")
    await work_off(services)

    github.requests.clear()
    github.git_requests.clear()
    github.clock.advance(AN_INTERVAL)
    await work_off(services)
    assert 0 < len(github.requests) <= 3
    assert github.git_requests == []
    assert {each.fetched_at for each in await services.tracking.repositories(MEMBERS)} == {github.clock.now()}

    busy.commit("Go on")
    github.clock.advance(AN_INTERVAL)
    await work_off(services)
    assert {call.path.split("/")[2] for call in github.git_requests} == {"busy.git"}


async def test_a_fork_credits_its_upstream_even_if_it_was_tracked_first(github, hosted, services, tmp_path):
    upstream = hosted("acme/core")
    upstream.commit("Add paging")
    git(tmp_path, "clone", "--quiet", "--bare", upstream.path, "fork.git")
    github.add_repository("stranger/core", tmp_path / "fork.git", fork_of="acme/core")
    await track(services, "stranger/core")
    await track(services, "acme/core")
    assert [(each["name"], each["commits"]) for each in (await json_of(services, "adal"))["repositories"]] == [
        ("acme/core", 1)
    ]


async def test_a_pattern_passes_over_forks_of_other_projects(github, hosted, services):
    theirs = hosted("else/kernel")
    theirs.commit("Add a driver")
    github.add_repository("acme/kernel", theirs.path, fork_of="else/kernel")
    assert await services.tracking.list_pattern(OPERATOR, "acme") == []


async def test_a_repository_made_private_is_lost_to_guests_at_the_next_refresh(acme, github, services):
    assert (await card_of(services, "adal", PUBLIC)).profile.tally.commits == 2
    github.make_private("acme/api-one")
    github.clock.advance(AN_INTERVAL)
    await work_off(services)
    assert (await card_of(services, "adal", PUBLIC)).profile.tally.commits == 1


async def test_an_outage_keeps_the_figures_and_marks_them_until_it_ends(acme, github, services):
    github.faults.server_error(times=None)
    github.clock.advance(AN_INTERVAL)
    await work_off(services)
    card = await card_of(services, "Ada Lindqvist")
    assert card.profile.tally.commits == 3
    assert all(each.error for each in card.repositories)
    github.faults.clear()
    github.clock.advance(AN_INTERVAL)
    await work_off(services)
    assert not any(each.error for each in await services.tracking.repositories(MEMBERS))


async def test_commits_are_read_even_when_the_api_is_down(github, hosted, services):
    hosted().commit("Add paging")
    github.faults.server_error(times=None)
    synced = await track(services)
    assert (synced.repository.commits, synced.repository.public) == (1, False)
    assert synced.github_failure
    assert (await json_of(services, "Ada Lindqvist"))["totals"]["pull_requests"] is None


async def test_one_rate_limit_holds_for_every_process(acme, github, install, services):
    github.faults.primary_limit(3600)
    with pytest.raises(CommitcardError, match="rate limit"):
        await services.poller.run()
    github.requests.clear()
    with pytest.raises(CommitcardError, match="rate limit"):
        await (await install()).poller.run()
    assert github.requests == []


@pytest.mark.parametrize("credential", ["token", "app"])
async def test_a_private_repository_is_read_and_the_credential_is_stored_nowhere(
    github, hosted, install, credential, caplog
):
    caplog.set_level("DEBUG")
    hosted(private=True).commit("Add paging")
    github.install_app("acme")
    app = {"github_token": None, "github_app_id": github.app_id, "github_app_private_key": github.app_private_key}
    services = await install(**app if credential == "app" else {})
    assert (await track(services)).repository.commits == 1
    basic = github.git_requests[-1].token.removeprefix("Basic ")
    token = base64.b64decode(basic).decode().partition(":")[2]
    written = b"".join(path.read_bytes() for path in services.settings.data_dir.rglob("*") if path.is_file())
    assert not any(
        secret in text for secret in (token.encode(), basic.encode()) for text in (written, caplog.text.encode())
    )


async def test_the_token_goes_to_no_other_host(github, history, services):
    async with type(github)() as elsewhere:
        repository = history()
        repository.commit("Add paging")
        elsewhere.add_repository("other/core", repository.path)
        await track(services, f"{elsewhere.url}/other/core.git")
    assert {call.token for call in elsewhere.git_requests} == {None}


async def test_a_wrong_token_is_named_and_nothing_is_kept(hosted, commitcard, monkeypatch):
    hosted(private=True).commit("Add paging")
    monkeypatch.setenv("GITHUB_TOKEN", "ghp_wrong")
    assert "token" in (await asyncio.to_thread(commitcard, "sync", "acme/core", status=1)).stderr
    assert "No repository is tracked" in (await asyncio.to_thread(commitcard, "status")).stderr


async def test_a_signed_webhook_makes_a_refresh_due_and_a_forged_one_does_not(
    acme, github, hosted, slack, install, monkeypatch
):
    slack_settings = {
        "slack_bot_token": slack.bot_token,
        "slack_app_token": slack.app_token,
        "slack_api_url": slack.api_url,
    }
    services = await install(github_webhook_secret=github.webhook_secret, port=0, **slack_settings)
    refreshed = asyncio.Queue()
    refresh = services.repository_sync.refresh

    async def watched(repository_id):
        refreshed.put_nowait((await refresh(repository_id)).repository)

    monkeypatch.setattr(services.repository_sync, "refresh", watched)
    async with running_bot(services) as address, asyncio.timeout(20):
        acme["api-one"].commit("Add more")
        assert (
            await github.deliver(address + WEBHOOK_PATH, github.webhook("push", "acme/api-two", secret="guess")) == 401
        )
        assert await github.deliver(address + WEBHOOK_PATH, github.webhook("push", "acme/api-one")) == 202
        first = await refreshed.get()
        hosted("acme/new").commit("Start")
        assert await github.deliver(address + WEBHOOK_PATH, github.webhook("push", "acme/new")) == 202
        second = await refreshed.get()
    assert [(each.name, each.commits) for each in (first, second)] == [("acme/api-one", 2), ("acme/new", 1)]


async def test_a_push_to_another_branch_matters_only_if_that_is_followed(github, hosted, services):
    core = hosted()
    core.commit("Add paging", on="dev", after=core.commit("Start"))
    await track(services)
    push = (github.webhook_secret, *github.webhook("push", "acme/core", branch="dev"))
    assert not await services.tracking.on_webhook(*push)
    await services.tracking.track(OPERATOR, "acme/core", "dev")
    await work_off(services)
    assert await services.tracking.on_webhook(*push)
    assert (await services.tracking.due()).repositories == [1]


async def test_a_team_follows_a_team_on_github(github, hosted, slack, serving):
    core, admin = hosted(), slack.add_user("olga", admin=True)
    core.commit("feat: add paging")
    core.commit("feat: add sorting", by=BORIS)
    github.teams["acme/web"] = ["adal", github.add_user("newcomer").login]
    async with serving() as services:
        await track(services)
        assert "no team acme/wbe" in (await ask(admin, "team import acme/wbe")).plain
        team = (await ask(admin, "team import https://github.com/orgs/acme/teams/web")).plain
        assert "1 person: Ada Lindqvist" in team and "Left out: 1 member" in team
        github.teams["acme/web"] = ["bokafor"]
        github.clock.advance(86_400)
        await services.team_sync.run(None)
        assert "1 person: Boris Okafor" in (await ask(admin, "team web")).plain
