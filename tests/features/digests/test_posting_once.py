"""Whatever goes wrong, a channel gets one digest, and everyone is in its thread once."""

import asyncio
import re
from dataclasses import replace

import pytest

from bot.access import OPERATOR
from bot.analysis.periods import Period
from bot.analysis.scopes import Scope
from bot.services.digests.delivery import PostState

MARCH, DUE = Period.months(2026, 3), "2026-04-01T09:00Z"
# Enough for three replies.
CROWD = [f"Dev{number:02} Person{number:02}" for number in range(42)]
EVERYONE = ["Ada Lindqvist", "Boris Okafor", *CROWD]


class Crash(BaseException):
    """Nothing catches it, as nothing would catch the power going."""


def signed(name):
    return f"{name} <{name.split()[0].lower()}@acme.test>"


@pytest.fixture(autouse=True)
async def subscribed(core, say):
    core.commits([{"message": f"feat: add part {at}", "by": signed(name)} for at, name in enumerate(CROWD)])
    await say("digest subscribe")


@pytest.fixture
def told(slack, channel):
    def told():
        replies = "\n".join(message.plain for message in slack.messages(channel) if message.thread_ts)
        return re.findall(r"^(.+) · \d+ commits?\b", replies, re.MULTILINE)

    return told


@pytest.fixture
def assert_once(digests, told, slack, channel):
    def assert_once(everyone=EVERYONE):
        [digest] = digests()
        assert "March 2026" in digest.text
        assert told() == everyone
        assert {message.thread_ts for message in slack.messages(channel)} == {None, digest.ts}

    return assert_once


@pytest.fixture
def interrupt(poster, monkeypatch):
    """Runs `action` just before or after the message with this number is sent. The digest is number 0."""

    def interrupt(number, when, action):
        send, count = poster._post, iter(range(1000))

        async def post(*arguments):
            is_next = next(count) == number
            if is_next and when == "before":
                await action()
            ts = await send(*arguments)
            if is_next and when == "after":
                await action()
            return ts

        monkeypatch.setattr(poster, "_post", post)

    return interrupt


async def crash():
    raise Crash


async def test_it_comes_when_due_with_what_was_pushed_since_the_last_sync(jobs, digests, assert_once, slack):
    await jobs.run("2026-04-01T08:58Z", minutes=2)
    assert digests() == []
    await jobs.run()
    assert_once()
    assert len(slack.calls_to("chat.postMessage")) == 4


@pytest.mark.parametrize("number", [0, 1, 3])
@pytest.mark.parametrize("when", ["before", "after"])
async def test_a_crash_around_any_message(jobs, interrupt, assert_once, install, number, when):
    interrupt(number, when, crash)
    with pytest.raises(Crash):
        await jobs.run(DUE)
    await replace(jobs, services=await install()).run()
    assert_once()


async def test_a_crash_while_slack_is_taking_the_message(jobs, slack, clock, assert_once):
    clock.set(DUE)
    with slack.hold("chat.postMessage") as gate:
        ticking = asyncio.create_task(jobs.tick())
        await gate.reached()
        ticking.cancel()
        await asyncio.gather(ticking, return_exceptions=True)
    await slack.wait_for(lambda message: "digest" in message.text)
    await jobs.run()
    assert_once()


@pytest.mark.parametrize("number", [0, 2])
@pytest.mark.parametrize(
    "fault",
    [{"lose_connection": "after"}, {"lose_connection": "before"}, {"status": 500, "applied": True}, {"status": 429}],
    ids=str,
)
async def test_a_failure_of_any_message(jobs, slack, interrupt, assert_once, number, fault):
    async def fail():
        slack.fail("chat.postMessage", **fault)

    interrupt(number, "before", fail)
    await jobs.run(DUE)
    assert_once()


async def test_retry_after_is_respected(jobs, slack, assert_once):
    slack.fail("chat.postMessage", status=429, retry_after=200)
    await jobs.run(DUE, minutes=4)
    assert len(slack.calls_to("chat.postMessage")) == 1
    await jobs.run()
    assert_once()


async def test_a_message_is_found_behind_chatter_and_without_its_metadata(jobs, slack, channel, mira, digests, told):
    slack.fail("chat.postMessage", lose_connection="after")
    await jobs.run(DUE, minutes=1)
    digests()[0].metadata = None
    for _ in range(5):
        slack.post(channel.id, "Nice", user=mira.id)
    await jobs.run()
    assert [bool(message.bot_id) for message in digests()] == [True, *[False] * 5]
    assert told() == EVERYONE


async def test_nothing_is_resent_while_history_cannot_be_read(jobs, slack, mira, say, assert_once):
    slack.fail("chat.postMessage", lose_connection="after")
    await jobs.run(DUE, minutes=1)
    slack.scopes.remove("channels:history")
    await jobs.run()
    [notice] = slack.messages(slack.dm_with(mira))
    assert "cannot tell whether my last message arrived" in notice.text
    slack.scopes.add("channels:history")
    await say("digest subscribe")
    await jobs.run()
    assert_once()


async def test_two_schedulers_at_once(jobs, install, clock, assert_once):
    other = replace(jobs, services=await install())
    clock.set(DUE)
    await asyncio.gather(jobs.tick(), other.tick())
    assert_once()


async def test_a_scheduler_that_stalls_past_its_turn_stands_down(jobs, install, interrupt, assert_once):
    other = replace(jobs, services=await install())
    interrupt(1, "after", other.run)
    await jobs.run(DUE)
    assert_once()


async def test_downtime_over_the_due_time(jobs, assert_once):
    await jobs.run("2026-04-19T17:00Z")
    assert_once()


async def test_each_month_missed_comes_in_order_and_an_empty_one_not_at_all(jobs, core, digests, slack, mira):
    core.commit("feat: add sorting", at="2026-05-05T12:00Z")
    await jobs.run("2026-06-03T00:00Z")
    assert [re.search(r"\w+ 2026", digest.text)[0] for digest in digests()] == ["March 2026", "May 2026"]
    assert slack.messages(slack.dm_with(mira)) == []


@pytest.mark.parametrize("by_hand_first", [True, False])
async def test_posting_by_hand_and_a_subscription_share_one_post(jobs, channel, clock, assert_once, by_hand_first):
    posts = jobs.services.digest_posts

    async def by_hand():
        await posts.deliver((await posts.open(OPERATOR, channel.id, Scope(), MARCH)).id, jobs.poster)

    clock.set(DUE)
    for step in [by_hand, jobs.tick, by_hand] if by_hand_first else [jobs.tick, by_hand, jobs.tick]:
        await step()
        assert_once()


async def test_a_resumed_thread_follows_changed_data(jobs, core, sync, interrupt, told, assert_once):
    interrupt(1, "after", crash)
    with pytest.raises(Crash):
        await jobs.run(DUE)
    first = len(told())
    # One who has been told of moves to the end of the alphabet, and one who has not to the start.
    core.commit("chore: map names", {".mailmap": "Zoe Last <dev00@acme.test>\nAaron First <dev41@acme.test>\n"})
    await sync(core)
    await jobs.run()
    assert_once([*EVERYONE[:first], "Aaron First", *EVERYONE[first:-1]])


async def test_someone_unlisted_midway_is_left_out(jobs, install, interrupt, assert_once):
    interrupt(1, "after", crash)
    with pytest.raises(Crash):
        await jobs.run(DUE)
    await replace(jobs, services=await install(bots=[CROWD[-1]])).run()
    assert_once(EVERYONE[:-1])


async def test_a_posted_digest_can_be_found_from_its_thread_and_keeps_nothing_else(jobs, channel, digests):
    await jobs.run(DUE)
    post = await jobs.services.digest_posts.find(channel.id, digests()[0].ts)
    assert (post.scope, post.period, post.state, post.posted_aliases, post.sending) == (
        Scope(),
        MARCH,
        PostState.POSTED,
        [],
        [],
    )
    assert await jobs.services.digest_posts.find("C0OTHER", digests()[0].ts) is None


async def test_a_deleted_digest_ends_its_thread_but_not_the_subscription(jobs, slack, interrupt, say, told):
    async def delete():
        slack.fail("chat.postMessage", error="cannot_reply_to_message")

    interrupt(0, "after", delete)
    await jobs.run(DUE)
    assert told() == []
    assert "next on 1 May 2026" in await say("digest list")
