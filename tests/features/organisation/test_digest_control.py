"""Posting a digest now, choosing when one comes, and stopping it."""

import pytest

from tests.steps import ask, click

pytestmark = pytest.mark.usefixtures("company", "bot")


async def test_a_folders_digest_is_posted_now_and_once(mira, channel, slack):
    await ask(mira, "digest post acme/mono:services/payments Q2", channel)
    await slack.wait_for(lambda message: "Posted the digest for Q2 2026" in message.plain)
    assert "already" in (await ask(mira, "digest post acme/mono:services/payments Q2", channel)).plain
    [digest] = [each for each in slack.messages(channel) if not (each.visible_to or each.thread_ts)]
    assert "refunds" in digest.plain and "typo" not in digest.plain


@pytest.mark.parametrize(
    ("words", "due"),
    [
        ("quarterly", "Q3 2026, comes on 1 Oct 2026 at 09:00 (UTC)"),
        ("monthly on tuesday at 4 pm Europe/Paris", "July 2026, comes on 4 Aug 2026 at 16:00 (Europe/Paris)"),
        ("weekly fridays 17:00", "comes on 17 Jul 2026 at 17:00 (UTC)"),
    ],
)
async def test_the_time_can_be_chosen(mira, channel, clock, words, due):
    clock.set("2026-07-15T12:00Z")
    assert due in (await ask(mira, f"digest subscribe {words}", channel)).plain


async def test_a_quarterly_digest_comes_at_its_hour(mira, channel, clock, bot, slack):
    clock.set("2026-06-20T12:00Z")
    await ask(mira, "digest subscribe quarterly friday 16", channel)
    clock.set("2026-07-03T16:00Z")
    bot.work_is_due.set()
    assert "Q2 2026" in (await slack.wait_for(lambda message: not message.visible_to)).text


async def test_only_its_maker_or_an_admin_stops_a_digest_which_is_logged_and_told(mira, ada, admin, channel, slack):
    await ask(mira, "digest subscribe", channel)
    for words in ("digest unsubscribe", "digest subscribe friday"):
        assert "Only whoever set that digest up" in (await ask(ada, words, channel)).plain
    assert "Only admins" in (await ask(ada, "digest list all")).plain
    everything = await ask(admin, "digest list all")
    assert f"In <#{channel.id}>, set up by <@{mira.id}>" in everything.plain
    assert "no longer gets" in (await click(admin, everything, "Unsubscribe")).plain
    assert "An admin has stopped" in slack.messages(slack.dm_with(mira))[-1].text
    assert f"stopped a monthly digest in <#{channel.id}>" in (await ask(admin, "log")).plain
