"""Lookups of accounts that are large, or that meet GitHub at its worst."""

import os
import shutil

import pytest

from bot.access import MEMBERS, OPERATOR
from bot.jobs.scheduler import Scheduler
from bot.services.health import write_sample_repository
from bot.sources.git.mirror import disk_usage
from bot.sources.github.errors import RateLimited
from handlers.pages.card import card_caveats
from handlers.pages.tracking import pattern_notice
from tests.fakes.history import BORIS, code
from tests.features.github.driving import card_of, json_of, track
from tests.unit.sources.github.builders import add_commits


async def caveats_of(services, login="adal"):
    notes = card_caveats(await card_of(services, login), lacks_token=False)
    return " ".join(span.text for note in notes for span in note.text)


def fetched(github):
    return {call.path.split(".git")[0][1:] for call in github.git_requests}


@pytest.mark.parametrize("token", [{}, {"github_token": None}])
async def test_a_refresh_fetches_only_what_has_moved(github, hosted, install, token):
    services = await install(**token)
    core, web = hosted("acme/core"), hosted("acme/web")
    core.commit("Add paging"), web.commit("Add a form")
    await json_of(services, "adal")
    github.git_requests.clear()
    github.clock.advance(2 * 3600)
    assert (await card_of(services, "adal")).fetched_at == github.clock.now()
    assert github.git_requests == []
    web.commit("Add a button")
    github.clock.advance(2 * 3600)
    os.utime(web.path / "refs/heads/main", (0, github.clock.now().timestamp()))
    assert (await json_of(services, "adal"))["totals"]["commits"] == 3
    assert fetched(github) == {"acme/web"}


async def test_news_of_a_pull_request_costs_a_tracked_repository_no_git_request(github, hosted, services):
    hosted().commit("Add paging")
    synced = await track(services)
    github.git_requests.clear()
    github.add_pull_request("acme/core", "Add sorting", author="adal", state="OPEN")
    await services.repository_sync.refresh(synced.repository.id)
    assert (len((await json_of(services, "adal"))["in_progress"]), github.git_requests) == (1, [])


async def test_a_partial_look_up_reads_only_what_it_lacks(github, hosted, services):
    hosted("acme/core").commit("Add paging")
    hosted("acme/web").commit("Add a form")
    github.faults.git_down = "acme/web"
    assert "Partial" in await caveats_of(services)
    github.faults.clear(), github.requests.clear(), github.git_requests.clear(), github.clock.advance(120)
    assert await caveats_of(services) == ""
    assert fetched(github) == {"acme/web"}
    assert not any(call.resource == "search" or call.operation == "Calendar" for call in github.requests)


async def test_without_a_token_a_long_history_goes_on_from_its_page_and_leaves_room_for_others(github, hosted, install):
    github.meter.limits["anonymous core"] = 16
    add_commits(hosted(size_kb=10**8), 750)
    hosted("acme/web").commit("Add a form", by=BORIS)
    services = await install(github_token=None)
    with pytest.raises(RateLimited):
        await json_of(services, "adal")
    assert (await json_of(services, "github:bokafor"))["totals"]["commits"] == 1
    github.clock.advance(3601)
    assert (await json_of(services, "adal"))["totals"]["commits"] == 750
    pages = [
        call.arguments["page"] for call in github.requests if call.path.endswith("/commits") and call.resource == "core"
    ]
    assert pages == list("12345678")


@pytest.mark.parametrize(("megabytes", "commits", "is_cloned"), [(300, 2, False), (900, 200, True), (90, 1, True)])
async def test_cloning_is_weighed_against_the_persons_commits(github, hosted, services, megabytes, commits, is_cloned):
    add_commits(hosted(size_kb=megabytes * 1024), commits)
    assert (await json_of(services, "adal"))["totals"]["commits"] == commits
    assert bool(github.git_requests) == is_cloned


async def test_room_is_made_on_disk_before_each_clone(github, hosted, install, monkeypatch):
    for number in range(4):
        hosted(f"acme/part{number}", size_kb=700).commit(f"Add part {number}", {"noise.bin": os.urandom(600 * 1024)})
    hosted("acme/huge", size_kb=2000).commit("Add paging")
    services, sizes = await install(look_up_disk_mb=1), []
    sync = services.commit_sync.sync

    async def measured(repository_id):
        await sync(repository_id)
        sizes.append(disk_usage(services.settings.data_dir / "mirrors")[1])

    monkeypatch.setattr(services.commit_sync, "sync", measured)
    assert (await json_of(services, "adal"))["totals"]["commits"] == 5
    assert len(sizes) == 4 and max(sizes) < 2**20


async def test_an_address_that_search_did_not_show_is_found_in_the_repository(github, hosted, services):
    for number in range(3):
        hosted(f"acme/main{number}").commits([{"message": f"Add part {number}"}] * 2)
    hosted("acme/old").commit("Add paging", by="A. L. <ada@home.test>")
    github.faults.server_error(on="/search/commits", times=None)
    assert (await json_of(services, "adal"))["totals"]["commits"] == 7


@pytest.mark.parametrize("way", ["look-up", "look-up without a token", "tracked"])
async def test_a_pull_request_that_a_bot_landed_counts_with_its_reviews(github, hosted, install, way):
    services = await install(**{"github_token": None} if "without" in way else {})
    core = hosted()
    core.commit("Speed up sums\n\nPull Request resolved: https://github.com/acme/core/pull/1", {"sum.py": code(40)})
    landed = {"state": "CLOSED", "labels": ["Merged"], "body": "Sums are 3x faster on large tensors."}
    github.add_pull_request("acme/core", "Speed up sums", author="adal", **landed)
    github.add_pull_request(
        "acme/core", "[Merged by Bors] - Add rings", author="bokafor", reviews=["adal"], state="CLOSED"
    )
    github.add_pull_request("acme/core", "Abandoned", author="adal", state="CLOSED")
    github.add_pull_request("acme/core", "Abandoned too", author="bokafor", reviews=["adal"], state="CLOSED")
    if way == "tracked":
        await track(services)
    card = await json_of(services, "adal")
    assert (card["totals"]["pull_requests"], card["totals"]["reviews"]) == (1, 1)
    assert [(each["pull_request"], each["detail"]) for each in card["highlights"]] == [(1, landed["body"])]


async def test_public_work_in_an_organisation_that_refuses_tokens_is_read_anonymously(github, hosted, services):
    hosted("acme/core").commit("Add paging")
    hosted("strict/scanner").commit("Add a scanner", by="Ada <ada@home.test>")
    github.add_pull_request("strict/scanner", "Add a scanner", author="adal")
    github.user("strict").refuses_tokens = True
    for _ in range(2):
        card = await json_of(services, "adal")
        assert (card["totals"]["commits"], card["totals"]["pull_requests"]) == (2, 1)
        assert await caveats_of(services) == ""
        github.clock.advance(2 * 3600)
        await services.poller.run()


async def test_a_tracked_repository_that_refuses_the_token_is_cloned_and_named(github, hosted, services):
    hosted().commit("Add paging")
    github.user("acme").refuses_tokens = True
    assert (await track(services)).repository.commits == 1
    assert "GitHub failed for acme/core" in await caveats_of(services, "Ada Lindqvist")


async def test_a_background_sync_leaves_part_of_the_budget_for_a_look_up(github, hosted, services):
    github.meter.limits["graphql"] = 20
    hosted().commit("Add paging", by=BORIS)
    for number in range(600):
        github.add_pull_request("acme/core", "Help", author="bokafor", number=number + 1)
    hosted("else/maps").commit("Add tiles")
    repository = await services.tracking.track(OPERATOR, "acme/core")
    await Scheduler(services, None, None, None).refresh(repository.id)
    notice = pattern_notice("acme/*", await services.tracking.repositories(MEMBERS))
    assert "Pull requests are still to be read for 1. GitHub's rate limit" in notice
    assert (await json_of(services, "github:adal"))["totals"]["commits"] == 1


async def test_git_need_not_find_a_bare_repository_by_itself(github, hosted, services, tmp_path, monkeypatch):
    """Git 3.0 makes `safe.bareRepository=explicit` the default."""
    remote, local = hosted(), hosted("acme/web")
    remote.commit("Add paging"), local.commit("Add a form")
    wrapper = tmp_path / "bin" / "git"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\nexec {shutil.which("git")} -c safe.bareRepository=explicit "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", f"{wrapper.parent}:{os.environ['PATH']}")
    for source in ("acme/core", str(local.path)):
        assert (await track(services, source)).repository.commits == 1
    await write_sample_repository(tmp_path / "bin")
