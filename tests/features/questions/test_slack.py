"""Questions in Slack, through the real Bolt app."""

import asyncio
import json

import pytest

from bot.access import OPERATOR
from bot.analysis.periods import Period
from bot.analysis.scopes import Scope
from config.manifest import build_manifest
from tests.steps import ask, click, shared, thread_is_known


@pytest.fixture
def mira(slack):
    return slack.add_user("mira")


@pytest.fixture
def channel(slack, mira):
    return slack.add_channel("dev", [mira])


def answers_in(slack, channel):
    return [message for message in slack.messages(channel) if message.bot_id and message.thread_ts]


async def test_a_mention_is_answered_in_its_thread_and_followed_up_without_one(acme, bot, mira, channel):
    asked = await mira.mention(channel, "how many commits did Ada land in December 2025?")
    answer = await asked.reply()
    assert (answer.thread_ts, answer.visible_to) == (asked.message.ts, None)
    assert "Ada Lindqvist landed 3 commits in December 2025" in answer.plain
    assert "Read as: how many commits · Ada Lindqvist · all repositories · December 2025" in answer.plain
    follow_up = await (await mira.say(channel, "and the month before?", answer)).reply()
    assert "1 commit in November 2025" in follow_up.plain


async def test_a_shared_card_starts_its_thread_also_after_a_restart(acme, slack, serving, mira, channel):
    async with serving(http=True) as services:
        card = await shared(mira, await ask(mira, "Ada Lindqvist 2025-12", channel))
        await thread_is_known(services, card)
        await (await mira.say(channel, "only the fixes", card)).reply()
    async with serving(http=True):
        answer = await (await mira.say(channel, "and february 2026?", card)).reply()
    assert "Ada Lindqvist landed 1 fix in February 2026" in answer.plain


async def test_a_message_has_one_answer_however_often_it_arrives(acme, slack, bot, mira, channel):
    asked = await mira.mention(channel, "who knows docker?")
    await asked.retry()
    await asked.reply()
    await asked.retry()
    await (await mira.say(channel, "what about billing?", asked.message)).reply()
    assert [message.text.partition(".")[0] for message in answers_in(slack, channel)] == [
        "Ask Boris Okafor first",
        "Ask May Chen first",
    ]


async def test_a_retry_may_be_the_only_copy(acme, bot, mira, channel):
    asked = await mira.mention(channel, "who knows docker?", lost=True)
    await asked.retry()
    assert "Boris Okafor" in (await asked.reply()).plain


async def test_talk_that_is_not_for_the_bot_is_left_alone(acme, slack, bot, mira, channel):
    noor = slack.add_user("noor")
    await mira.say(channel, "how many commits did Ada land?")
    elsewhere = await mira.say(channel, "planning")
    await mira.say(channel, "what did Ada do?", elsewhere.message)
    root = await (await mira.mention(channel, "what did Ada do in March?")).reply()
    chatter = ("nice work Ada!", "thanks", "lunch anyone?", "Ada did a lot in March", "I think that is wrong", "+1")
    for text in (*chatter, f"<@{noor.id}> what did you do in March?", "can we talk about this tomorrow?"):
        await mira.say(channel, text, root, raw=True)
    last = await (await mira.say(channel, "only the fixes", root)).reply()
    assert "1 fix in March 2026" in last.plain
    assert len(answers_in(slack, channel)) == 2


async def test_edits_and_bots_are_ignored(acme, slack, bot, mira):
    for change in ({"subtype": "message_changed"}, {"bot_id": "B0OTHER"}):
        asked = await mira.dm("who knows billing?", lost=True)
        asked.envelopes[0]["event"] |= change
        await asked.send()
    assert "Boris Okafor" in (await (await mira.dm("who knows docker?")).reply()).plain
    assert len(answers_in(slack, slack.dm_with(mira))) == 1


async def test_direct_messages_carry_on_until_they_lapse(acme, slack, bot, clock, mira):
    asked = await mira.dm("what did Boris fix?")
    assert (await asked.reply()).thread_ts == asked.message.ts
    assert "Boris Okafor landed 1 fix in 2026" in (await (await mira.dm("in 2026?")).reply()).plain
    clock.advance(hours=1)
    assert "Who do you mean?" in (await (await mira.dm("what did they do?")).reply()).plain
    assert "Boris Okafor landed 1 fix in 2025" in (await (await mira.dm("in 2025?", asked.message)).reply()).plain


@pytest.mark.parametrize("is_agent", [True, False])
async def test_a_status_is_set_only_in_the_agent_view_and_may_be_refused(acme, slack, serving, mira, is_agent):
    slack.scopes = set(build_manifest("/profile", agent=is_agent)["oauth_config"]["scopes"]["bot"])
    slack.fail("agents.sessions.setStatus", error="feature_disabled")
    async with serving():
        assert "Boris Okafor" in (await (await mira.dm("who knows docker?")).reply()).plain
    assert bool(slack.calls_to("agents.sessions.setStatus")) == is_agent


@pytest.mark.parametrize("fault", [{"status": 429}, {"error": "rate_limited"}])
async def test_an_answer_waits_out_a_rate_limit(acme, slack, bot, mira, channel, fault):
    slack.fail("chat.postMessage", **fault)
    assert "Boris Okafor" in (await (await mira.mention(channel, "who knows docker?")).reply()).plain


async def test_an_answer_goes_where_it_can_be_read(acme, slack, bot, mira):
    flat = await (await mira.mention(slack.add_channel("flat", [mira], threads=False), "who knows docker?")).reply()
    assert "Boris Okafor" in flat.plain and flat.thread_ts is None
    await mira.mention(slack.add_channel("news", [mira], read_only=True), "who knows docker?")
    direct = await slack.wait_for(lambda message: message.channel == slack.dm_with(mira).id)
    assert "Boris Okafor" in direct.plain and "I could not answer in" in direct.plain


async def test_a_group_message_is_answered_for_its_members(acme, slack, bot, mira):
    group = slack.add_channel("mpdm", [mira, slack.add_user("noor")], private=True, group_message=True)
    answer = await (await mira.mention(group, "what did Boris do?")).reply()
    assert "Boris Okafor landed 2 fixes" in (await (await mira.say(group, "only the fixes", answer)).reply()).plain


async def test_the_ask_button_keeps_its_answer_private(acme, bot, mira, channel):
    card = await (await mira.command("/profile Ada Lindqvist 2026-03", channel)).reply()
    click = await mira.click(card, "Ask")
    await mira.submit(await click.modal(), {"question": "which bugs did they fix?"})
    answer = await click.reply()
    assert answer.visible_to == mira.id
    assert "Ada Lindqvist landed 1 fix in March 2026" in answer.plain
    earlier = await (await mira.click(answer, "The month before")).reply()
    assert (earlier.visible_to, "1 fix in February 2026" in earlier.plain) == (mira.id, True)


async def test_the_slash_command_asks_privately_and_offers_namesakes(acme, bot, mira, channel):
    choice = await (await mira.command("/profile ask how many commits did Sam land in 2026?", channel)).reply()
    assert (choice.visible_to, sorted(choice.buttons)) == (mira.id, ["Ask", "Sam Lee", "Sam Patel"])
    answer = await (await mira.click(choice, "Sam Patel")).reply()
    assert "Sam Patel landed 1 commit in 2026" in answer.plain


async def test_a_button_in_a_thread_answers_in_the_thread(acme, slack, bot, mira, channel):
    count = await (await mira.mention(channel, "how many fixes does Boris have?")).reply()
    await mira.click(count, "Which ones?")
    listed = await slack.wait_for(lambda message: message.bot_id and message.ts > count.ts)
    assert (listed.thread_ts, listed.visible_to) == (count.thread_ts, None)
    assert "#13" in listed.plain


async def test_a_thread_is_answered_for_its_least_trusted_reader(acme, slack, bot, mira):
    mixed = slack.add_channel("mixed", [mira, slack.add_user("gus", guest=True)])
    assert "landed 1 commit" in (await (await mira.mention(mixed, "how many commits has Ada landed?")).reply()).plain
    unknown = await (await mira.mention(mixed, "what did Boris Okafor do?")).reply()
    assert "I know nobody called" in unknown.plain
    assert "No commit or path" in (await (await mira.mention(mixed, "who knows billing?")).reply()).plain


async def test_a_remembered_person_is_checked_against_whoever_reads_now(acme, slack, bot, mira, channel):
    first = await (await mira.mention(channel, "what did Boris do in core?")).reply()
    channel.members.append(slack.add_user("gus", guest=True))
    answer = await (await mira.say(channel, "only the fixes", first)).reply()
    assert "not something that I can show here" in answer.plain
    assert "Boris" not in answer.plain and "core" not in answer.plain


async def test_quality_is_never_told_to_a_channel(acme, bot, mira, channel):
    public = await (await mira.mention(channel, "how is Ada's code quality?")).reply()
    assert "%" not in public.plain and "privately" in public.plain
    assert "Correctness" in (await (await mira.dm("how is Ada's code quality?")).reply()).plain


async def test_a_self_review_asks_who_and_comes_as_markdown(acme, slack, bot, mira):
    assert "which contributor you are" in (await (await mira.dm("write my self-review for 2025")).reply()).plain
    await mira.dm("I am Ada")
    text = (await slack.wait_for_file()).bytes.decode()
    assert text.startswith("# Ada Lindqvist · 2025 · Review\n\nAda Lindqvist landed four commits in acme/core")
    await click(mira, await ask(mira, "review Ada Lindqvist 2025"), "Export")
    assert [file.bytes.decode() for file in slack.files] == [text, text]


async def test_a_question_stays_text(acme, bot, mira, channel):
    answer = await (await mira.mention(channel, 'who knows "<!channel> *x*"?')).reply()
    assert "No commit or path" in answer.plain


async def test_a_digest_starts_its_thread_with_its_period_and_scope(acme, slack, bot, mira, channel):
    await bot.teams.add(OPERATOR, "platform", ["Ada Lindqvist", "May Chen"])
    await bot.digest_posts.open(OPERATOR, channel.id, Scope(("acme/core",), "platform"), Period.months(2026, 5))
    bot.work_is_due.set()
    digest = await slack.wait_for(lambda message: message.bot_id and message.channel == channel.id)
    async with asyncio.timeout(10):
        while not await bot.digest_posts.find(channel.id, digest.ts):
            pass
    await mira.say(channel, "how many commits?", digest)
    answer = await slack.wait_for(lambda message: "Read as" in message.plain)
    assert "Team platform landed 1 commit in acme/core in May 2026" in answer.plain


async def test_i_and_a_mention_mean_the_linked_person(acme, slack, bot, mira):
    boris = slack.add_user("boris", email="boris@acme.test")
    assert "Boris Okafor landed 2 fixes" in (await (await boris.dm("how many bugs did I fix?")).reply()).plain
    about_boris = await (await mira.dm(f"how many features does <@{boris.id}> have?", raw=True)).reply()
    assert "Boris Okafor landed 1 feature" in about_boris.plain


async def test_experts_are_shown_by_their_slack_names_without_a_mention(acme, slack, bot, mira, channel):
    slack.add_user("lindy", email="ada@acme.test")
    admin, boris, pretender = slack.add_user("root", admin=True), slack.add_user("b.ok"), slack.add_user("nobody")
    await ask(pretender, "link Boris Okafor", channel)
    answer = await (await mira.mention(channel, "who knows redis?")).reply()
    assert "In Slack, Ada Lindqvist is @lindy." in answer.plain
    await ask(admin, f"link Boris Okafor <@{boris.id}>", channel)
    answer = await (await mira.mention(channel, "who knows redis?")).reply()
    assert "Ada Lindqvist is @lindy and Boris Okafor is @b.ok" in answer.plain
    assert boris.id not in json.dumps([answer.text, answer.blocks])
    guests = slack.add_channel("guests", [mira, slack.add_user("gus", guest=True)])
    answer = await (await mira.mention(guests, "who knows login?")).reply()
    assert "Ada Lindqvist" in answer.plain
    assert "lindy" not in answer.plain


@pytest.mark.parametrize(
    "question", ["who wrote the MQTT broker?", "any idea why caching was added", "what about #99?"]
)
async def test_a_question_in_its_thread_gets_a_reply_even_where_nothing_matches(acme, bot, mira, channel, question):
    answer = await (await mira.mention(channel, "who knows docker?")).reply()
    reply = await (await mira.say(channel, question, answer)).reply()
    assert reply.thread_ts == answer.thread_ts
    assert "Ask Boris Okafor first" not in reply.plain
