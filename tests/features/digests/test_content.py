"""What a digest counts and says."""

import re
from datetime import UTC, datetime

import pytest

from bot.access import OPERATOR
from bot.analysis.periods import Period
from bot.analysis.scopes import Scope
from bot.services.questions.conversations import thread_key
from tests.fakes.github import FakeGitHub
from tests.fakes.history import ADA, BORIS, code, git
from tests.fakes.waiting import eventually
from tests.steps import ask, click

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
    assert "**4** commits (was 1) · **3** contributors (was 1) · **1** feature (was 1)" in text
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
    assert "March 2026 so far" in text and "(was" not in text


@pytest.mark.parametrize("period", ["2020", "2026-03-10", "Q1 2026", "1970..2999", "2025-03-11..2026-03-10"])
async def test_any_period_can_be_drawn(bot, mira, period):
    assert "digest" in (await (await mira.command(f"/profile digest preview {period}")).reply()).plain.lower()


async def test_a_crowded_month_fits_and_drops_nobody(core, sync, say, jobs, slack, channel):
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
    assert "cut short" not in digest.plain + thread and digest.buttons == ["Ask"]
    assert "Commits a month" in digest.plain


async def test_names_that_would_crowd_out_the_news_are_counted_and_stay_whole_in_the_newsletter(
    core, sync, bot, mira, slack
):
    names = [f"Dev{number:02} Person{number:02}" for number in range(60)]
    core.commits([{"message": "fix: close the pool", "by": f"{name} <{name[:5]}@acme.test>"} for name in names])
    await sync(core)
    preview = await ask(mira, "digest preview")
    assert "Welcome to 61 first-time contributors, each marked under Who did what" in preview.plain
    await click(mira, preview, "Export")
    newsletter = slack.files[-1].bytes.decode()
    assert f"{', '.join(names[:-1])} and {names[-1]}." in newsletter
    assert "## Fixes" in newsletter and not re.search("thread|Who did what|Commits a month", newsletter)


async def test_a_digest_leads_with_releases_and_marks_and_never_announces_what_was_reverted(core, sync, say, compose):
    work = {"src/zeppelin.py": code(900)}
    reverted = core.commit("feat: add zeppelins (#20)", work)
    core.commit(f'Revert "feat: add zeppelins (#20)"\n\nThis reverts commit {reverted}.', dict.fromkeys(work))
    core.commit("feat(api)!: drop the old endpoint (#21)", by=BORIS)
    core.commit("Merge commit from fork\n\nCheck the host of\nevery redirect. It was trusted.")
    core.commit("feat(export): add CSV (#22)", {"src/csv.py": code(300)}, by=BORIS)
    for tag in ("v2.0.0", "v2", "widgets@1.1.0"):
        git(core.path, "tag", tag, "main")
    await sync(core)
    digest = await compose("march")
    assert [(each.name, each.url) for each in digest.releases] == [
        ("v2.0.0", "https://github.com/acme/core/releases/tag/v2.0.0"),
        ("widgets@1.1.0", "https://github.com/acme/core/releases/tag/widgets%401.1.0"),
    ]
    assert [(each.label, each.highlights[0].title) for each in digest.sections[:3]] == [
        ("Security", "Check the host of every redirect"),
        ("Breaking", "drop the old endpoint"),
        ("Shipped", "add CSV"),
    ]
    text = await say("digest preview")
    assert "**export: Add CSV** ([#22](https://github.com/acme/core/pull/22)) · Boris Okafor" in text
    assert re.search(r"the old endpoint.* · Boris Okafor · in v2.0.0", text)
    assert text.index("Released") < text.index("Security") < text.index("commits")
    assert "zeppelin" not in text and re.search(r"lines changed\n", text)


async def test_with_several_repositories_each_line_names_its_own(history, sync, say):
    web = history("web")
    web.commit("feat: add a home page (#7)")
    await sync(web, "acme/web")
    lines = [line for line in (await say("digest preview")).splitlines() if line.startswith("- ")]
    assert len(lines) == 3
    assert all(re.search(r"github.com/(acme/\w+)/.* · \1 · ", line) for line in lines)


async def test_a_preview_can_be_shared_and_the_post_asked_about(bot, mira, channel, slack):
    preview = await ask(mira, "digest preview core", channel)
    assert preview.buttons == ["Who did what", "Ask", "Share to channel", "Export"]
    await mira.click(preview, "Share to channel")
    shared = await slack.wait_for(lambda each: each in slack.messages(channel) and not each.visible_to)
    assert "Add paging" in shared.plain and shared.buttons == ["Ask"]
    await eventually(lambda: bot.conversations.recall(thread_key(channel.id, shared.ts)))
    answer = await (await mira.mention(channel, "how many commits?", thread=shared.ts)).reply()
    assert "2 commits in acme/core in March 2026" in answer.plain


async def test_a_private_digest_is_not_shared_with_guests(core, sync, bot, mira, slack):
    await sync(core, public=False)
    channel = slack.add_channel("partners", [mira, slack.add_user("gus", guest=True)])
    refusal = await click(mira, await ask(mira, "digest preview", channel), "Share to channel")
    assert "Nothing was shared" in refusal.plain
    assert all(message.visible_to for message in slack.messages(channel))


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


async def test_patch_releases_do_not_crowd_out_a_feature_release(core, sync, say):
    for patch in range(7):
        sha = core.commit(f"fix: close pool {patch}", at=f"2026-03-2{patch}T12:00Z")
        git(core.path, "tag", f"v4.9.{patch}", sha)
    await sync(core)
    released = next(line for line in (await say("digest preview")).splitlines() if "Released" in line)
    assert re.findall(r"\[(v.*?)\]", released) == ["v4.9.6", "v4.9.5", "v4.9.4", "v4.9.3", "v4.9.0"]
    assert released.endswith("and 2 more.")
