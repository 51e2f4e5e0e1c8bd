"""What a digest counts and says."""

import json
from datetime import UTC, datetime

import pytest

from bot.access import OPERATOR
from bot.analysis.periods import Period
from bot.analysis.scopes import Scope
from bot.writing.prose import plain
from handlers.pages.digest import digest_page
from handlers.slack.blocks import fit_message
from tests.fakes.github import FakeGitHub
from tests.fakes.history import ADA, BORIS

EMILE = "Émile Roux <emile@acme.test>"
DEPENDABOT = "dependabot[bot] <49699333+dependabot[bot]@users.noreply.github.com>"


@pytest.fixture(autouse=True)
def in_april(core, clock):
    clock.set("2026-04-02T12:00Z")


async def test_totals_newcomers_and_thanks(core, sync, compose, say):
    core.commit(f"docs: explain paging\n\nCo-authored-by: {EMILE}\nCo-authored-by: Claude <noreply@anthropic.com>")
    core.commit("Bump yaml", by=DEPENDABOT)
    core.commit("chore: tidy the pager", by="zed zimmer <zed@acme.test>")
    await sync(core)
    digest = await compose("march")
    assert digest.thanked == ["Ada Lindqvist", "Boris Okafor", "Émile Roux", "zed zimmer"]
    assert [credit.name for credit in digest.newcomers] == ["Boris Okafor", "zed zimmer"]
    text = await say("digest preview")
    assert "**4** commits, up from 1 · **3** contributors, up from 1 · **1** feature, as before" in text
    assert "Compared with February 2026" in text and "yaml" not in text


async def test_reviews_are_fetched_for_the_post_and_thanked(history, install, jobs, channel, slack):
    web = history("web")
    sha = web.commit("feat: add a home page (#4)")
    async with FakeGitHub() as github:
        github.add_organization("acme")
        github.add_user("ada", emails=["ada@acme.test"])
        github.add_user("rita", name="Rita Reviewer")
        github.add_repository("acme/web", web.path)
        services = await install(
            offline=False, github_api_url=github.api_url, github_url=github.url, github_token=github.token
        )
        await services.tracking.track(OPERATOR, "acme/web")
        at = datetime(2026, 3, 10, tzinfo=UTC)
        reviews = [("rita", "APPROVED", at)]
        github.add_pull_request(
            "acme/web", "Home", author="ada", number=4, merged_at=at, merge_commit=sha, reviews=reviews
        )
        post = await services.digest_posts.open(OPERATOR, channel.id, Scope(("acme/web",)), Period.months(2026, 3))
        await services.digest_posts.deliver(post.id, jobs.poster)
    digest, reply = slack.messages(channel)
    assert "thank you to ada lindqvist and rita" in digest.plain.lower()
    assert "Reviewed one pull request (#4)." in reply.plain


async def test_a_newcomer_is_new_to_the_scope(history, sync, compose):
    web = history("web")
    web.commit("feat: add a home page", by=BORIS, at="2025-01-10T12:00Z")
    await sync(web, "acme/web")
    assert [credit.name for credit in (await compose("core march")).newcomers] == ["Boris Okafor"]
    assert (await compose("acme/* march")).newcomers == []


async def test_only_a_finished_period_is_compared(say, clock):
    clock.set("2026-03-20T12:00Z")
    text = await say("digest preview this month")
    assert "March 2026 so far" in text and "from" not in text


async def test_a_week_is_not_called_a_month(core, sync, compose):
    core.commits([{"message": f"feat: add RDMA {part}"} for part in ("queues", "retries", "batching", "pinning")])
    await sync(core)
    summary = (await compose("2026-03-09..2026-03-15")).credits[0].summary
    assert "month" not in " ".join(map(plain, summary))


@pytest.mark.parametrize("period", ["2020", "2026-03-10", "Q1 2026", "1970..2999", "2025-03-11..2026-03-10"])
async def test_any_period_can_be_drawn(bot, mira, period):
    assert "digest" in (await (await mira.command(f"/profile digest preview {period}")).reply()).plain.lower()


async def test_a_crowded_month_fits_and_drops_nobody(core, sync, say, jobs, slack, channel, compose):
    names = [f"贡献者{number:03} Contributor{number:03}" for number in range(150)]
    helpers = [f"Helper{number:03} Assistant{number:03}" for number in range(150)]
    core.commits(
        [
            {
                "message": f"{kind}: handle <!channel> @here in Part{at % 9} {'at length ' * 9}(#{at + 10})\n\n"
                f"Co-authored-by: {helpers[at]} <helper{at}@acme.test>",
                "by": f"{name} <dev{at}@acme.test>",
            }
            for at, name in enumerate(names)
            for kind in ("feat", "fix")
        ]
    )
    await sync(core)
    jobs.clock.set("2026-03-31T12:00Z")
    await say("digest subscribe")
    await jobs.run("2026-04-01T09:00Z", minutes=1)
    digest, *replies = slack.messages(channel)
    assert "to 152 contributors, and to 150 more who co-authored. Everyone is named in the thread" in digest.plain
    thread = "\n".join(reply.plain for reply in replies)
    assert [name for name in (*names, *helpers) if thread.count(name) != 1] == []
    assert "cut short" not in digest.plain + thread
    assert "data_visualization" in json.dumps(fit_message(digest_page(await compose("march"))))


async def test_a_long_roll_of_names_is_whole(core, sync, bot, mira):
    names = [f"Dev{number:02} Person{number:02}" for number in range(60)]
    core.commits([{"message": "fix: mend it", "by": f"{name} <{name[:5]}@acme.test>"} for name in names])
    await sync(core)
    preview = await (await mira.command("/profile digest preview")).reply()
    assert preview.plain.count(", ".join(names)) == 2


async def test_a_team_digest_counts_its_members_through_a_regrouping(core, sync, say, compose):
    core.commit("fix: close the socket", by="B. O. <bo@elsewhere.test>")
    await sync(core)
    assert "has 1 person: B. O." in await say("team add Platform bo@elsewhere.test", OPERATOR)
    assert (await compose("platform march")).totals.tally.commits == 1
    core.commit("chore: map names", {".mailmap": f"{BORIS} <bo@elsewhere.test>\n"}, by=ADA)
    await sync(core)
    digest = await compose("platform march")
    assert (digest.totals.tally.commits, digest.thanked) == (2, ["Boris Okafor"])
    assert "has nobody" in await say("team remove platform boris okafor", OPERATOR)


async def test_only_admins_edit_teams_and_a_doubtful_name_changes_nothing(say):
    assert "Only admins" in await say("team add web ada lindqvist")
    assert "nobody called “Boris Okafr”" in await say("team add web ada lindqvist, Boris Okafr", OPERATOR)
    assert "cannot name a team" in await say("team add acme/core ada lindqvist", OPERATOR)
    assert "no team yet" in await say("team")
    await say("team add web boris@acme.test ada@acme.test", OPERATOR)
    assert "Only admins" in await say("team remove web ada lindqvist")
    assert "Only admins" in await say("team delete web")
    assert "Ada Lindqvist and Boris Okafor" in await say("team list")
