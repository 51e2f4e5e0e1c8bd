"""Subscribing, the calendar, and what happens when a digest cannot go out."""

import shutil

import pytest

from bot.access import OPERATOR

DUE = "2026-04-01T09:00Z"

pytestmark = pytest.mark.usefixtures("core")


@pytest.fixture
def notices(slack, mira):
    return lambda: [message.text for message in slack.messages(slack.dm_with(mira))]


async def test_the_running_bot_takes_a_subscription_and_posts_it(serving, slack, mira, channel, clock, digests):
    async with serving() as services:
        reply = await (await mira.command("/profile digest subscribe core", channel)).reply()
        assert "The next, for March 2026, comes on 1 Apr 2026 at 09:00 (UTC)." in reply.plain
        clock.set(DUE)
        services.work_is_due.set()
        thread = await slack.wait_for(lambda message: message.thread_ts, within=30)
        gone = await (await mira.click(reply, "Unsubscribe")).reply()
    assert [digest.ts for digest in digests()] == [thread.thread_ts]
    assert gone.plain == "This channel no longer gets the monthly digest of acme/core."


@pytest.mark.parametrize(
    ("start", "words", "work", "due", "title"),
    [
        pytest.param("2026-03-20", "europe/paris", "2026-03-21", "2026-04-01T07:00Z", "March 2026", id="summer time"),
        pytest.param(
            "2025-10-28", "weekly America/New_York", "2025-10-29", "2025-11-03T14:00Z", "27 Oct 2025", id="winter time"
        ),
        pytest.param("2025-12-15", "", "2025-12-31", "2026-01-01T09:00Z", "December 2025", id="new year"),
        pytest.param("2025-12-30", "weekly", "2026-01-02", "2026-01-05T09:00Z", "29 Dec 2025", id="new year's week"),
        pytest.param("2026-03-20", "Pacific/Auckland", "2026-03-31", "2026-04-01T00:00Z", "March 2026", id="far east"),
    ],
)
async def test_the_calendar(jobs, say, core, sync, clock, digests, start, words, work, due, title):
    clock.set(f"{start}T12:00Z")
    await sync(core)
    await say(f"digest subscribe {words}")
    core.commit("feat: add sorting (#12)", at=f"{work}T23:00Z")
    clock.set(due)
    clock.advance(seconds=-1)
    await jobs.tick()
    assert digests() == []
    await jobs.run(due, minutes=1)
    assert len(digests()) == 1
    clock.advance(hours=1)
    await jobs.run(minutes=1)
    [digest] = digests()
    assert title in digest.text and "#12" in digest.plain


async def test_subscribing_again_changes_the_zone_and_adds_nothing(say):
    await say("digest subscribe acme/core")
    await say("digest subscribe CORE Asia/Tokyo")
    await say("digest subscribe core")
    listing = await say("digest list")
    assert listing.count("monthly digest") == 1 and "(Asia/Tokyo)" in listing


async def test_unsubscribing_asks_which_and_calls_off_what_is_waiting(say, jobs, slack, digests):
    await say("digest subscribe")
    await say("digest subscribe weekly")
    assert "Which digest" in await say("digest unsubscribe")
    assert "no longer gets the weekly" in await say("digest unsubscribe weekly")
    slack.fail("chat.postMessage", status=429)
    await jobs.run(DUE, minutes=1)
    await say("digest unsubscribe")
    await jobs.run()
    assert digests() == []
    assert "gets no digest" in await say("digest list")


@pytest.mark.parametrize(
    ("traits", "words", "complaint"),
    [
        ({"bot_is_member": False}, "", "invite me"),
        ({"bot_is_member": False, "private": True}, "", "invite me"),
        ({"archived": True}, "", "archived"),
        ({}, "Mars/Olympus", "“Mars/Olympus” is no repository, team or time"),
    ],
)
async def test_a_subscription_that_could_not_work_is_refused(say, channel, traits, words, complaint):
    vars(channel).update(traits)
    assert complaint in await say(f"digest subscribe {words}")
    assert "gets no digest" in await say("digest list")


@pytest.mark.parametrize(
    ("trait", "broken", "reason"), [("archived", True, "archived"), ("bot_is_member", False, "invite")]
)
async def test_a_closed_channel_pauses_until_resubscribed(say, jobs, channel, notices, digests, trait, broken, reason):
    await say("digest subscribe")
    setattr(channel, trait, broken)
    await jobs.run(DUE)
    await jobs.run("2026-05-02T09:00Z")
    [notice] = notices()
    assert f"<#{channel.id}>" in notice and reason in notice
    assert "Paused" in await say("digest list")
    setattr(channel, trait, not broken)
    assert "1 Jun 2026" in await say("digest subscribe")
    await jobs.run()
    assert len(digests()) == 1


async def test_news_of_a_pause_outlasts_an_outage(say, jobs, slack, channel, notices):
    await say("digest subscribe")
    channel.archived = True
    slack.fail("conversations.open", status=503, times=3)
    await jobs.run(DUE)
    assert len(notices()) == 1


async def test_a_bad_token_pauses_nothing(say, jobs, slack, digests):
    await say("digest subscribe")
    slack.fail("conversations.info", error="invalid_auth", times=3)
    await jobs.run(DUE)
    assert len(digests()) == 1


async def test_a_deleted_team_pauses_its_subscription(say, jobs, notices):
    await say("team add web ada lindqvist", OPERATOR)
    await say("digest subscribe web")
    await say("team delete web", OPERATOR)
    await jobs.run(DUE)
    assert "team has been deleted" in notices()[0]


async def test_a_repository_that_comes_back_is_waited_for(say, jobs, core, digests):
    await say("digest subscribe")
    core.commit("feat: add sorting (#12)")
    away = core.path.rename(core.path.with_name("away"))
    await jobs.run(DUE)
    assert digests() == []
    away.rename(core.path)
    await jobs.run()
    assert "#12" in digests()[0].plain and "stale" not in digests()[0].plain


async def test_one_that_does_not_is_named_as_stale(say, jobs, core, digests, notices):
    await say("digest subscribe")
    shutil.rmtree(core.path)
    await jobs.run(DUE, minutes=31)
    assert "May be stale: acme/core (last fetched 20 Mar 2026)." in digests()[0].plain
    await jobs.run("2026-05-01T09:00Z", minutes=31)
    assert "Nothing was posted for April 2026. I found no work, but" in notices()[0]
