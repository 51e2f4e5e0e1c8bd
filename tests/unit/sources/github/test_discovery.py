from datetime import timedelta
from types import SimpleNamespace

import pytest

from bot.sources.github.errors import NotFound, Unavailable
from tests.fakes.history import BORIS, History
from tests.unit.sources.github.builders import add_commits, add_pulls, hour, names


async def discover(client, account):
    """Joins the steps of a search."""
    discovery = client.discover(account)
    steps = [step async for step in discovery.steps()]
    commits = {key: count for step in steps for key, count in step.commits.items()}
    places = sorted({each.id: each for step in steps for each in step.repositories}.items())
    return SimpleNamespace(
        account=discovery.account,
        repositories=tuple(each for key, each in places if key in commits),
        only_reviewed_in=tuple(each for key, each in places if key not in commits),
        pull_requests=tuple(pull for step in steps for pull in step.pull_requests),
        reviewed=tuple(pull for step in steps for pull in step.reviewed),
        addresses={address for step in steps for address in step.addresses},
        hidden=discovery.hidden,
        incomplete=not discovery.complete,
        exhaustive=discovery.exhaustive,
    )


async def lookup(client, login="ada"):
    return await discover(client, await client.account(login))


def searches(github, path):
    return [call.arguments["q"] for call in github.requests if call.path == path]


@pytest.fixture
def busy_years(github, tmp_path):
    """300 commits in 5 repositories over 3 years, 100 merged pull requests and 100 reviewed."""
    for number in range(5):
        history = History(tmp_path / f"r{number}")
        add_commits(history, 60, hours_apart=400, first_hour=-17_000)
        github.add_repository(f"acme/r{number}", history.path)
    add_pulls(github, 100, repository="acme/r0", reviews=["boris"])
    add_pulls(github, 100, repository="acme/r1", author="boris", reviews=["ada"])


async def test_a_cold_profile_fits_its_budget(github, client, busy_years):
    found = await lookup(client)
    assert (len(found.repositories), len(found.pull_requests), len(found.reviewed)) == (5, 100, 100)
    assert (found.incomplete, found.hidden) == (False, False)
    assert len(github.requests) == 13


async def test_a_cold_profile_without_a_token_fits_its_budget(github, anonymous, busy_years):
    found = await lookup(anonymous)
    assert (len(found.repositories), len(found.pull_requests), len(found.reviewed)) == (5, 100, 100)
    assert not found.incomplete
    assert len(github.requests) == 12


async def test_only_public_work_outside_forks_is_found(github, either, core, tmp_path):
    core.commit("Public")
    secret = History(tmp_path / "secret")
    secret.commit("Private", by="Ada <ada@home.test>")
    github.add_repository("acme/secret", secret.path, private=True)
    github.add_repository("ada/core", core.path, fork_of="acme/core")
    for name in ("acme/core", "acme/secret", "ada/core"):
        github.add_pull_request(name, f"Hers in {name}", author="ada")
        github.add_pull_request(name, f"His in {name}", author="boris", reviews=["ada"])
    found = await lookup(either)
    assert (names(found.repositories), found.only_reviewed_in) == (["acme/core"], ())
    assert [pull.title for pull in found.pull_requests + found.reviewed] == ["Hers in acme/core", "His in acme/core"]
    assert (found.addresses, found.incomplete) == ({"ada@acme.test"}, False)


async def test_someone_who_only_reviews_is_found(github, either, core):
    core.commit("His", by=BORIS)
    add_pulls(github, 1, author="boris", reviews=["ada"])
    found = await lookup(either)
    assert (found.repositories, names(found.only_reviewed_in), len(found.reviewed)) == ((), ["acme/core"], 1)


async def test_search_adds_what_the_calendar_lacks_but_not_copies(github, either, core, tmp_path):
    core.commit("Original")
    github.add_repository("stranger/copy", core.path, on_calendars=False)
    patched = History(tmp_path / "patched")
    patched.commit("Sent by mail", by="Ada <ADA@home.test>")
    github.add_repository("kernel/patched", patched.path, on_calendars=False)
    found = await lookup(either)
    assert names(found.repositories) == ["acme/core", "kernel/patched"]
    assert set(found.addresses) == {"ada@acme.test", "ada@home.test"}


async def test_a_reused_login_does_not_lend_its_work(github, either, core):
    core.commit("Hers")
    ada = await either.account("ada")
    github.rename_user("ada", "lindqvist")
    github.add_user("ada")
    github.add_pull_request("acme/core", "The newcomer's", author="ada")
    github.add_pull_request("acme/core", "Reviewed by the newcomer", author="boris", reviews=["ada"])
    found = await discover(either, ada)
    assert (found.account.login, names(found.repositories)) == ("lindqvist", ["acme/core"])
    assert found.pull_requests == found.reviewed == ()


async def test_a_deleted_account_is_not_found(github, either):
    ada = await either.account("ada")
    github.delete_user("ada")
    with pytest.raises(NotFound, match="ada"):
        await discover(either, ada)


async def test_a_hidden_profile_is_not_an_idle_one(github, either, core):
    core.commit("Hers")
    github.user("ada").hidden = True
    hidden, idle = await lookup(either), await lookup(either, "boris")
    assert (hidden.hidden, hidden.repositories, idle.hidden, idle.repositories) == (True, (), False, ())


async def test_an_organisation_has_no_contributions(github, client):
    acme = await client.account("acme")
    assert [step async for step in client.discover(acme).steps()] == []
    assert len(github.requests) == 1


async def test_commit_search_goes_past_a_thousand_results(github, anonymous, core):
    core.commit("Long ago", by="Ada <ada@home.test>", at="2020-01-01T00:00Z")
    add_commits(core, 1010)
    found = await lookup(anonymous)
    assert (set(found.addresses), found.incomplete) == ({"ada@acme.test", "ada@home.test"}, False)
    assert searches(github, "/search/commits") == ["is:public author:ada"] * 10 + [
        "is:public author:ada author-date:<=2026-01-01T10:00:00Z"
    ]
    assert github.clock.sleeps == [60]


async def test_review_search_is_read_to_its_end(github, either, core):
    add_pulls(github, 2100, author="boris", reviews=["ada"])
    found = await lookup(either)
    assert ([pull.number for pull in found.reviewed], found.incomplete) == (list(range(2100, 0, -1)), False)


async def test_results_that_no_date_can_split_are_incomplete(github, anonymous, core):
    core.commit("Long ago", by="Ada <ada@home.test>", at="2020-01-01T00:00Z")
    add_commits(core, 1001, hours_apart=0)
    found = await lookup(anonymous)
    assert ("ada@home.test" in found.addresses, found.incomplete) == (True, True)


async def test_an_endless_cross_check_is_cut_short_and_leaves_the_result_complete(github, client, core):
    add_commits(core, 105)
    for number in range(40):
        github.add_repository(f"copier{number}/core", core.path, on_calendars=False)
    found = await lookup(client)
    assert (names(found.repositories), found.incomplete, found.exhaustive) == (["acme/core"], False, False)
    assert len(searches(github, "/search/commits")) == 42


async def test_a_search_that_times_out_is_split_by_date(github, anonymous, core):
    for year in (2012, 2018, 2024):
        core.commit(
            "Step", by=f"Ada <{github.user('ada').id}+ada{year}@users.noreply.github.com>", at=f"{year}-01-01T00:00Z"
        )
    github.faults.search_times_out_above = 1
    found = await lookup(anonymous)
    assert (len(found.addresses), found.incomplete) == (3, False)
    add_commits(core, 4)
    assert (await lookup(anonymous)).incomplete


async def test_an_upload_with_rewritten_hashes_is_no_work_of_theirs(github, either, core, tmp_path):
    copy = History(tmp_path / "copy")
    for number in range(3):
        for history in (core, copy):
            history.commit(f"Add part {number}", at=hour(number).isoformat())
    copy.commit("Add what the original has since dropped")
    github.add_repository("stranger/copy", copy.path, on_calendars=False)
    assert names((await lookup(either)).repositories) == ["acme/core"]


@pytest.mark.parametrize("operation", ["Person", "Calendar", "Heads", "PullsBy", "Search"])
async def test_an_internal_error_inside_a_200_is_tried_again(github, client, core, operation):
    core.commit("Hers")
    github.faults.internal_error(on=operation)
    found = await lookup(client)
    assert (names(found.repositories), found.incomplete) == (["acme/core"], False)
    assert sum(call.operation == operation for call in github.requests) == 2


@pytest.mark.parametrize("days", [100, 0.5])
async def test_a_costly_calendar_is_read_in_narrower_windows_or_done_without(github, client, core, days):
    core.commit("Hers")
    github.faults.costly_calendar_above = timedelta(days=days)
    found = await lookup(client)
    assert (names(found.repositories), found.incomplete) == (["acme/core"], False)


async def test_a_failed_search_is_survived_only_with_a_token(github, client, anonymous, core):
    core.commit("Hers")
    github.faults.server_error(on="/search/commits", times=None)
    found = await lookup(client)
    assert (names(found.repositories), found.incomplete) == (["acme/core"], True)
    with pytest.raises(Unavailable):
        await lookup(anonymous)


async def test_a_year_with_over_a_hundred_repositories_is_split(github, client, core, tmp_path):
    core.commit("Spring", at=hour(0).isoformat())
    autumn = History(tmp_path / "autumn")
    autumn.commit("Autumn", at=hour(7000).isoformat())
    for number in range(51):
        github.add_repository(f"acme/spring{number}", core.path)
        github.add_repository(f"acme/autumn{number}", autumn.path)
    found = await lookup(client)
    assert (len(found.repositories), found.incomplete) == (103, False)
    assert sum(call.operation == "Calendar" for call in github.requests) == 2


async def test_what_the_token_cannot_read_is_read_anonymously_or_reported(github, client, core):
    core.commit("Hers")
    github.faults.hole(github.repository("acme/core"), "diskUsage")
    found = await lookup(client)
    assert (names(found.repositories), found.incomplete) == (["acme/core"], False)
    github.faults.forbid(on="/repos/", times=None)
    found = await lookup(client)
    assert (found.repositories, found.incomplete) == ((), True)


async def test_without_a_token_a_look_up_leaves_half_the_hours_budget(github, anonymous, core):
    for number in range(35):
        github.add_repository(f"acme/r{number}", core.path)
        add_pulls(github, 1, repository=f"acme/r{number}")
    found = await lookup(anonymous)
    assert found.incomplete
    assert sum(call.resource == "core" for call in github.requests) == 30
