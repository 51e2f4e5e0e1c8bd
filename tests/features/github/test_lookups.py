"""Any login, whether or not a tracked repository has it."""

import asyncio
import json

import pytest

from bot.access import MEMBERS, OPERATOR, PUBLIC, Viewer
from bot.analysis.directory import NoSinglePerson
from bot.errors import CommitcardError
from bot.sources.github.errors import RateLimited
from handlers.pages.card import card_caveats
from tests.fakes.history import ADA, BORIS, code
from tests.features.github.driving import card_of, json_of, track

COUNTS = ("commits", "features", "bugs", "lines", "active_months")


@pytest.fixture
def two_repositories(github, hosted):
    core, web = hosted("acme/core"), hosted("acme/web", size_kb=900)
    paging = core.commit(
        "feat: add paging (#1)", {"src/pages.py": code(30), "uv.lock": code(500)}, at="2026-01-10T12:00Z"
    )
    core.commit("fix: close the socket", by="ada <ada@home.test>", at="2026-02-10T12:00Z")
    sorting = core.commit(f"feat: add sorting (#2)\n\nCo-authored-by: {ADA}", by=BORIS, at="2026-02-11T12:00Z")
    web.commit("Add the sign-in page", {"app/SignIn.tsx": code(12)})
    github.add_pull_request(
        "acme/core", "Add paging", author="adal", merge_commit=paging, merged_at="2026-01-10T12:00Z"
    )
    github.add_pull_request("acme/core", "Add sorting", author="bokafor", merge_commit=sorting, reviews=["adal"])
    return core, web


def small_print(card):
    return " ".join(span.text for note in card_caveats(card, lacks_token=False) for span in note.text)


async def test_a_slack_command_for_an_untracked_login_ends_in_the_card_of_a_direct_sync(
    two_repositories, slack, serving, install, tmp_path
):
    async with serving() as services:
        turn = await slack.add_user("mira").command("/profile adal")
        assert "started to fetch adal" in (await turn.reply()).plain
        turn.expire()
        card = await slack.wait_for(
            lambda message: "3 commits" in message.plain and "Partial" not in message.plain, within=20
        )
        looked_up = await json_of(services, "adal")
    direct = await install(data_dir=tmp_path / "direct")
    await track(direct, "acme/core")
    await track(direct, "acme/web")
    synced = await json_of(direct, "adal")

    assert "Acme" in card.plain
    assert [looked_up["totals"][key] for key in ("lines", "co_authored", "pull_requests", "reviews")] == [44, 1, 1, 1]
    for key in ("totals", "months", "repositories", "languages", "summary"):
        assert looked_up[key] == synced[key]


async def test_a_first_card_has_the_main_repositories_and_the_next_is_the_whole_one(
    github, hosted, slack, serving, monkeypatch
):
    for commits in (1, 4, 2, 5, 3):
        hosted(f"acme/of{commits}", size_kb=commits * 1000).commits([{"message": f"Add one of {commits}"}] * commits)
    release = asyncio.Event()
    async with serving() as services:
        sync, deliver, shown = services.commit_sync.sync, services.pending_replies.deliver, asyncio.Event()

        async def the_least_wait(repository_id):
            if repository_id >= 4:
                await (release if repository_id == 4 else shown).wait()
            return await sync(repository_id)

        async def delivering(send):
            has_fourth = (await services.lookups.state("adal")).repositories_read == 4
            await deliver(send)
            if has_fourth:
                release.set()

        monkeypatch.setattr(services.commit_sync, "sync", the_least_wait)
        monkeypatch.setattr(services.pending_replies, "deliver", delivering)
        turn = await slack.add_user("mira").command("/profile adal")
        await slack.wait_for(lambda message: "commits" in message.plain)
        shown.set()
        await slack.wait_for(lambda message: "15 commits" in message.plain and "Partial" not in message.plain)
    # A slash command's replies cannot be replaced, so the card of four repositories was not sent.
    _, first, _ = turn.replies
    assert "12 commits" in first.plain and "Partial: 3 of 5" in first.plain


async def test_fifty_people_asking_cause_one_fetch(two_repositories, github, slack, serving):
    async with serving():
        users = [slack.add_user(f"user{number}") for number in range(50)]
        for user in users:
            await user.command("/profile adal")
        for user in users:
            await slack.wait_for(lambda m, user=user: m.visible_to == user.id and "3 commits" in m.plain, within=30)
    assert sum(call.path == "/users/adal" for call in github.requests) == 1


async def test_a_cold_profile_of_300_commits_in_five_repositories_takes_at_most_20_requests(github, hosted, services):
    for number in range(5):
        repository = hosted(f"acme/part{number}")
        shas = repository.commits([{"message": f"Add piece {piece}"} for piece in range(60)])
        repository.commits([{"message": "Help", "by": f"Helper {n} <h{n}@{number}.test>"} for n in range(120)])
        for sha in shas[:20]:
            github.add_pull_request(f"acme/part{number}", "Add a piece", author="adal", merge_commit=sha)
            github.add_pull_request(f"acme/part{number}", "Help", author="bokafor", reviews=["adal"])
    totals = (await json_of(services, "adal"))["totals"]
    assert (totals["commits"], totals["pull_requests"], totals["reviews"]) == (300, 100, 100)
    assert len(github.requests) <= 20


async def test_a_repository_too_large_to_clone_is_read_through_the_api(
    two_repositories, github, install, services, tmp_path
):
    cloned = await json_of(services, "adal")
    github.git_requests.clear()
    by_api = await install(data_dir=tmp_path / "api", clone_limit_mb=0)
    read = await json_of(by_api, "adal")
    assert github.git_requests == []
    assert [read["totals"][key] for key in COUNTS] == [cloned["totals"][key] for key in COUNTS]
    assert [(m["month"], m["shas"], m["lines"]) for m in read["months"]] == [
        (m["month"], m["shas"], m["lines"]) for m in cloned["months"]
    ]
    assert read["totals"]["co_authored"] is None
    assert "co-authored commits and attributes are unknown" in small_print(await card_of(by_api, "adal"))


async def test_tracking_a_repository_that_was_read_through_the_api_reads_all_of_it(two_repositories, install):
    services = await install(clone_limit_mb=0)
    await json_of(services, "adal")
    await track(services, "acme/core")
    assert (await json_of(services, "Boris Okafor"))["totals"]["commits"] == 1
    assert (await json_of(services, "adal"))["totals"]["commits"] == 3


async def test_a_rate_limited_look_up_goes_on_where_it_stopped(github, hosted, install):
    hosted().commits([{"message": f"Add piece {piece}"} for piece in range(6)])
    services = await install(clone_limit_mb=0)
    github.faults.primary_limit(1800, on="/commits/", after=4)
    with pytest.raises(RateLimited):
        await json_of(services, "adal")
    assert await services.lookups.due() == []
    github.clock.advance(1801)
    (lookup,) = await services.lookups.due()
    await services.lookup_runner.fetch(lookup)
    assert (await json_of(services, "adal"))["totals"]["commits"] == 6
    assert sum("/commits/" in call.path and call.status == 200 for call in github.requests) == 6


async def test_without_a_token_the_card_says_what_is_missing(two_repositories, install):
    services = await install(github_token=None, clone_limit_mb=0.5)
    totals = (await json_of(services, "adal"))["totals"]
    assert (totals["commits"], totals["lines"], totals["pull_requests"], totals["reviews"]) == (3, None, 1, 1)
    assert "without a GitHub token" in small_print(await card_of(services, "adal"))
    assert (await json_of(await install(clone_limit_mb=0.5), "adal"))["totals"]["lines"] == 44


async def test_what_a_look_up_finds_is_on_nobody_elses_card_and_is_not_tracked(two_repositories, hosted, services):
    hosted("acme/tools").commit("Add a linter", by=BORIS)
    await track(services, "acme/tools")
    await json_of(services, "adal")
    assert [each.name for each in await services.tracking.repositories(MEMBERS)] == ["acme/tools"]
    assert [each["name"] for each in (await json_of(services, "bokafor"))["repositories"]] == ["acme/tools"]
    assert [row.repository async for row in services.exports.rows(MEMBERS)] == ["acme/tools"]


async def test_a_look_up_reads_public_repositories_only(two_repositories, github, hosted, services):
    hosted("acme/secret", private=True).commit("Add the secret sauce")
    assert (await card_of(services, "adal", PUBLIC)).profile.repository_names == ["acme/core", "acme/web"]
    github.make_private("acme/web")
    github.clock.advance(2 * 3600)
    assert (await card_of(services, "adal")).profile.repository_names == ["acme/core"]


async def test_mirrors_of_look_ups_are_evicted_and_their_figures_stay(two_repositories, github, install):
    github.repository("acme/web").size_kb = 1
    services = await install(look_up_disk_mb=0.001)
    await track(services, "acme/core")
    assert (await json_of(services, "github:adal"))["totals"]["commits"] == 2
    await services.lookup_runner.fetch((await services.lookups.request("adal")).id)
    assert (await json_of(services, "adal"))["totals"]["commits"] == 3
    assert [folder.name for folder in (services.settings.data_dir / "mirrors").glob("*.git")] == ["1.git"]


async def test_a_failed_refresh_keeps_the_card_and_says_that_it_is_stale(two_repositories, github, services):
    await json_of(services, "adal")
    github.clock.advance(2 * 3600)
    github.faults.server_error(times=None)
    card = await card_of(services, "adal")
    assert card.profile.tally.commits == 3
    assert "May be stale" in small_print(card)


async def test_a_repository_that_cannot_be_cloned_makes_the_card_partial(two_repositories, github, services):
    github.faults.git_down = True
    assert "Not included: acme/core and acme/web could not be read" in small_print(await card_of(services, "adal"))


@pytest.mark.parametrize("tracked", [False, True])
async def test_a_reused_login_shows_its_new_owner_and_the_old_one_keeps_their_work(github, hosted, services, tracked):
    account = github.user("adal").id
    hosted().commit("Add paging", by=f"Ada Lindqvist <{account}+adal@users.noreply.github.com>")
    if tracked:
        await track(services)
    await json_of(services, "adal")
    github.rename_user("adal", "lindqvist")
    github.add_user("adal", name="Adal Berhane", emails=["adal@else.test"])
    hosted("else/maps").commits([{"message": "Add tiles", "by": "Adal Berhane <adal@else.test>"}] * 2)
    github.clock.advance(2 * 3600)
    now = await json_of(services, "github:adal")
    assert (now["person"]["name"], [each["name"] for each in now["repositories"]]) == ("Adal Berhane", ["else/maps"])
    before = await json_of(services, "github:lindqvist")
    assert (before["person"]["login"], before["totals"]["commits"]) == ("lindqvist", 1)


@pytest.mark.parametrize(
    ("login", "reason"),
    [
        ("nobody", "no person called “nobody”"),
        ("acme", "is an organisation"),
        ("shy", "hidden"),
        ("idle", "no public work"),
    ],
)
async def test_a_login_with_nothing_to_show_is_explained(github, services, login, reason):
    github.add_user("shy", hidden=True)
    github.add_user("idle")
    with pytest.raises(CommitcardError, match=reason):
        await json_of(services, login)


async def test_a_near_name_is_offered_beside_a_look_up_that_does_not_start_by_itself(
    two_repositories, github, hosted, slack, serving
):
    hosted("acme/tools").commit("Add a linter", by="Adal Berhane <adal@else.test>")
    async with serving() as services:
        await track(services, "acme/tools")
        user = slack.add_user("mira")
        choice = await (await user.command("/profile adal")).reply()
        assert choice.buttons == ["Adal Berhane", "Look up on GitHub"]
        assert await services.lookups.state("adal") is None
        await user.click(choice, "Look up on GitHub")
        await slack.wait_for(
            lambda message: "Ada Lindqvist" in message.plain and "3 commits" in message.plain, within=20
        )


async def test_a_full_name_that_nobody_has_is_not_looked_up(two_repositories, services):
    await track(services)
    with pytest.raises(NoSinglePerson):
        await json_of(services, "Grace Unknown")


async def test_the_terminal_looks_a_login_up_and_ends_at_a_long_rate_limit(two_repositories, github, commitcard):
    done = await asyncio.to_thread(commitcard, "profile", "adal", "2026", "--json")
    assert json.loads(done.stdout)["totals"]["commits"] == 3
    github.faults.primary_limit(3600)
    limited = await asyncio.to_thread(commitcard, "profile", "bokafor", status=1)
    assert "rate limit is used up: try again after" in limited.stderr


async def test_one_person_can_start_only_so_many_look_ups_an_hour(github, install):
    services = await install(look_ups_per_hour=2)
    eager, other = Viewer("U1", member=True), Viewer("U2", member=True)
    for login in ("one", "two", "one"):
        await services.lookups.start(eager, login)
    github.clock.advance(20 * 60)
    with pytest.raises(CommitcardError, match="limit of 2 new look-ups an hour; try again in 40 minutes"):
        await services.lookups.start(eager, "three")
    assert (await services.lookups.start(other, "three")).pending
    github.clock.advance(40 * 60)
    assert (await services.lookups.start(eager, "four")).pending


@pytest.mark.parametrize("withdrawal", ["hide", "erase"])
async def test_nothing_is_fetched_about_someone_hidden_or_erased(two_repositories, github, services, withdrawal):
    await track(services, "acme/core")
    await getattr(services.privacy, withdrawal)(OPERATOR, "adal")
    github.git_requests.clear()
    with pytest.raises(CommitcardError, match="no public work"):
        await json_of(services, "github:adal")
    assert github.git_requests == []
    await services.tracking.untrack(OPERATOR, "acme/core")
    await track(services, "acme/core")
    assert "Lindqvist" not in json.dumps(await json_of(services, "bokafor"))
