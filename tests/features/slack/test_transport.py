"""Signing in, acknowledging, and getting a reply through."""

import socket

import pytest

from bot.errors import CommitcardError
from handlers.slack import app
from tests.fakes.slack.actor import EVENT_SCOPES
from tests.fakes.slack.courier import TICKET_SECONDS
from tests.steps import ask, click


async def test_commands_and_clicks_are_acknowledged_while_slack_keeps_the_bot_waiting(core, either_way, mira, slack):
    with slack.hold("users.info") as gate:
        turn = await mira.command("/profile ada lindqvist")
        await gate.reached()
        assert (turn.ack, turn.replies) == ({}, [])
    card = await turn.reply()
    with slack.hold("users.info") as gate:
        turn = await mira.click(card, "Full history")
        await gate.reached()
        assert (turn.ack, turn.replies) == ({}, [])
    assert "Full history" in (await turn.reply()).plain


async def test_a_request_with_a_wrong_signature_does_nothing(serving, admin, slack):
    async with serving(http=True, slack_signing_secret="another secret"):
        slack.calls.clear()
        with pytest.raises(AssertionError, match="answered 401"):
            await admin.command("/profile status")
    assert slack.calls == []


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"slack_bot_token": "xoxb-hunter2"}, "refused SLACK_BOT_TOKEN.*xoxb-"),
        ({"slack_bot_token": "xapp-fake"}, "refused SLACK_BOT_TOKEN.*xoxb-"),
        ({"slack_app_token": "xapp-hunter2"}, "refused SLACK_APP_TOKEN.*connections:write"),
        ({"slack_bot_token": None}, "SLACK_BOT_TOKEN is not set"),
        ({"slack_app_token": None}, "SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET"),
    ],
)
async def test_a_wrong_token_is_named_and_not_repeated(serving, settings, advice):
    with pytest.raises(CommitcardError, match=advice) as problem:
        await serving(**settings).__aenter__()
    assert "hunter2" not in str(problem.value)


async def test_a_port_in_use_is_explained(serving):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(CommitcardError, match="COMMITCARD_PORT"):
        await serving(http=True, port=taken.getsockname()[1]).__aenter__()


async def test_the_bot_reconnects_when_slack_recycles_its_socket(bot, mira, slack):
    await slack.drop_sockets()
    assert "Commitcard" in (await ask(mira, "help")).plain


async def test_after_an_outage_the_bot_asks_for_a_new_socket_address(serving, mira, slack, monkeypatch):
    monkeypatch.setattr(app, "_PING_SECONDS", 0.3)
    monkeypatch.setattr(app, "_WATCH_SECONDS", 0.05)
    async with serving():
        slack.courier.is_down = True
        await slack.drop_sockets()
        await slack.until(lambda: slack.calls_to("refused_socket"), "a refused connection")
        slack.advance(TICKET_SECONDS + 1)
        slack.courier.is_down = False
        assert "Commitcard" in (await ask(mira, "help")).plain


async def test_replies_go_through_the_proxy(serving, mira, slack, monkeypatch):
    """The fake is its own proxy, and the only way to reach a `response_url` on a port where nothing listens."""
    monkeypatch.setenv("HTTPS_PROXY", slack.url)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        async with serving(http=True):
            slack.url = f"http://127.0.0.1:{closed.getsockname()[1]}"
            assert "Commitcard" in (await ask(mira, "help")).plain


async def test_a_workspace_without_uploads_is_told_so(core, bot, mira, slack):
    slack.uploads_allowed = False
    assert "turned file uploads off" in (await click(mira, await ask(mira, "ada lindqvist"), "Export")).plain


async def test_a_reply_that_cannot_reach_the_channel_comes_as_a_direct_message(core, bot, mira, slack):
    slack.fail("response_url", error="expired_url")
    await mira.command("/profile ada lindqvist", slack.add_channel("team", [mira], bot_is_member=False))
    card = await slack.wait_for(lambda message: "2 commits" in message.plain)
    assert card.channel == slack.dm_with(mira).id


async def test_an_unexpected_failure_is_logged_and_not_shown(bugs, core, bot, mira, monkeypatch, caplog):
    monkeypatch.setattr(bot.profiles, "find", lambda *_: {}["internal detail"])
    reply = await ask(mira, "ada lindqvist")
    assert "went wrong on my side" in reply.plain
    assert "internal detail" in caplog.text and "internal detail" not in str(reply)
    assert isinstance(bugs.pop().exc_info[1], KeyError)


async def test_cards_still_come_while_redis_is_down(redis, core, serving, mira):
    async with serving(redis_url=redis.url):
        await redis.stop()
        assert "2 commits" in (await ask(mira, "ada lindqvist")).plain


async def test_every_scope_in_the_manifest_is_used(core, bot, mira, slack):
    """A feature that adds a scope adds its step here."""
    for traits in ({}, {"private": True}, {"private": True, "group_message": True}):
        channel = slack.add_channel("team", [mira], **traits)
        card = await ask(mira, "ada lindqvist", channel)
        await mira.click(card, "Share to channel")
        await slack.wait_for(lambda message, here=channel.id: message.channel == here and not message.visible_to)
    await click(mira, card, "Export")
    # These allow no call: they let Slack send commands, events and a field of users.info.
    passive = {"commands", "users:read.email"} | {EVENT_SCOPES[event] for event in slack.events}
    assert slack.scopes_used | (passive - {None}) == slack.scopes
