"""A digest is for its least trusted reader."""

import json

import pytest

from bot.access import OPERATOR, Viewer

DUE = "2026-04-01T09:00Z"
GUEST = Viewer("U0GUEST")


@pytest.fixture(autouse=True)
async def public_too(core, history, sync, say):
    site = history("site")
    site.commit("feat: add a sitemap (#3)")
    await sync(site, "acme/site", public=True)
    await say("team add skunkworks ada lindqvist, boris okafor", OPERATOR)


def assert_public_only(slack, channel):
    everything = json.dumps([message.to_json() for message in slack.messages(channel)])
    assert "sitemap" in everything
    assert [word for word in ("acme/core", "paging", "Boris", "skunkworks") if word in everything] == []


@pytest.mark.parametrize("scope", ["", "skunkworks", "core site"])
@pytest.mark.parametrize("trait", ["guest", "external"])
async def test_a_reader_who_joins_after_subscribing_narrows_it(say, jobs, slack, channel, scope, trait):
    await say(f"digest subscribe {scope}")
    channel.members.append(slack.add_user("visitor", **{trait: True}))
    await jobs.run(DUE, minutes=1)
    assert_public_only(slack, channel)


async def test_a_guest_who_joins_before_the_thread_resumes_narrows_the_rest(say, jobs, slack, channel):
    await say("digest subscribe")
    slack.fail("chat.postMessage", lose_connection="after")
    await jobs.run(DUE, minutes=1)
    channel.members.append(slack.add_user("visitor", guest=True))
    await jobs.run()
    digest, reply = slack.messages(channel)
    assert "paging" in digest.plain and "paging" not in reply.plain and "sitemap" in reply.plain


@pytest.mark.parametrize("method", ["conversations.members", "users.info"])
async def test_a_passing_doubt_about_readers_is_waited_out(say, jobs, slack, digests, method):
    await say("digest subscribe")
    slack.fail(method, status=503, times=5)
    await jobs.run(DUE)
    assert "paging" in digests()[0].plain


async def test_a_lasting_doubt_means_a_guest(say, jobs, slack, channel):
    await say("digest subscribe")
    slack.fail("conversations.members", status=503, times=None)
    await jobs.run(DUE, minutes=31)
    assert_public_only(slack, channel)


async def test_the_subscriber_hears_when_guests_leave_nothing_to_post(say, jobs, slack, channel, mira, digests):
    channel.shared = True
    assert "public repositories only" in await say("digest subscribe core")
    await jobs.run(DUE)
    [notice] = slack.messages(slack.dm_with(mira))
    assert digests() == [] and "private repositories" in notice.text


@pytest.mark.parametrize("line", ["digest preview {}", "digest subscribe {}", "digest unsubscribe {}", "team {}"])
@pytest.mark.parametrize("secret", ["acme/core", "core", "acme/co*", "skunkworks", "team:skunkworks"])
async def test_a_guest_cannot_tell_a_private_name_from_an_unknown_one(say, line, secret):
    real, unknown = await say(line.format(secret), GUEST), await say(line.format(secret.replace("o", "x")), GUEST)
    assert real.replace("o", "x") == unknown.replace("o", "x")


async def test_a_guest_lists_and_previews_only_what_is_public(say):
    for scope in ("core", "skunkworks", "core site"):
        await say(f"digest subscribe {scope}")
    shown = await say("digest list", GUEST) + await say("digest preview acme march", GUEST)
    assert "monthly digest of acme/site" in shown and "sitemap" in shown
    assert [word for word in ("core", "paging", "Boris", "skunkworks") if word in shown] == []


async def test_a_preview_is_private_and_pages_through_everyone(bot, mira, channel):
    preview = await (await mira.command("/profile digest preview skunkworks march", channel)).reply()
    assert preview.visible_to == mira.id and "Team skunkworks digest · March 2026 so far" in preview.plain
    thread = await (await mira.click(preview, "Who did what")).reply()
    assert "Boris Okafor · 1 commit · first contribution" in thread.plain
