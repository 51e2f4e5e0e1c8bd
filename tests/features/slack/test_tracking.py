"""Tracking from Slack, and the replies that wait for it."""

import asyncio
from contextlib import AsyncExitStack
from functools import partial

import pytest

from bot.access import MEMBERS
from tests.fakes.github import FakeGitHub
from tests.fakes.waiting import eventually
from tests.steps import ask


@pytest.fixture
async def online(history, serving):
    """Runs the bot beside a GitHub that has acme/core."""
    repository = history()
    repository.commit("feat: add paging (#7)")
    async with FakeGitHub() as github:
        github.add_repository("acme/core", repository.path)
        yield partial(serving, offline=False, github_url=github.url, github_api_url=github.api_url)


@pytest.fixture
async def release_sync(services):
    """The first repository's sync stalls until this is called."""
    async with AsyncExitStack() as held:
        await held.enter_async_context(services.mirrors.lock(1))
        yield held.aclose


async def promised_card(admin, user):
    await ask(admin, "track acme/core")
    turn = await user.command("/profile ada lindqvist")
    assert "Working on it" in (await turn.reply()).plain
    return turn


def is_card(message):
    return "#7" in message.plain


@pytest.mark.parametrize("http", [False, True])
async def test_track_says_when_it_is_ready_and_untrack_forgets(online, admin, slack, http):
    async with online(http=http):
        assert "/profile track owner/name" in (await ask(admin, "status")).plain
        await admin.command("/profile track acme/core")
        await slack.wait_for(lambda message: "acme/core is up to date: 1 commit on main" in message.plain)
        assert is_card(await ask(admin, "ada lindqvist"))
        assert "forgotten" in (await ask(admin, "untrack acme/core")).plain
        assert "No repository is tracked" in (await ask(admin, "ada lindqvist")).plain


async def test_a_repository_that_cannot_be_read_is_reported_with_a_way_out(online, admin, slack):
    async with online():
        await admin.command("/profile track acme/typo")
        report = await slack.wait_for(lambda message: "check its name" in message.plain)
    assert "/profile untrack acme/typo" in report.plain


async def test_nothing_is_tracked_for_a_member_or_from_this_machine(bot, history, admin, mira):
    repository = history()
    assert "Only admins" in (await ask(mira, "track acme/core")).plain
    for source in (repository.path, repository.url, "--help"):
        assert "Tracking" not in (await ask(admin, f"track {source}")).plain
    assert await bot.tracking.repositories(MEMBERS) == []


@pytest.mark.parametrize("expired", [False, True])
async def test_working_on_it_is_followed_by_the_card(online, release_sync, admin, mira, slack, expired):
    async with online():
        turn = await promised_card(admin, mira)
        if expired:
            turn.expire()
        await release_sync()
        card = await slack.wait_for(is_card)
    assert card.visible_to == mira.id
    assert bool(slack.calls_to("chat.postEphemeral")) == expired


async def test_the_promise_survives_a_restart(online, release_sync, services, admin, mira, slack):
    async def both_are_stored():
        tickets = []
        await services.pending_replies.deliver(
            lambda ticket, overdue: tickets.append(ticket) or asyncio.sleep(0, ticket)
        )
        return len(tickets) == 2

    async with online():
        await promised_card(admin, mira)
        await eventually(both_are_stored)
    await release_sync()
    async with online():
        assert (await slack.wait_for(is_card)).visible_to == mira.id


async def test_untrack_does_not_wait_for_a_sync(release_sync, online, admin, services):
    async with online():
        await ask(admin, "track acme/core")
        assert "forgotten" in (await ask(admin, "untrack acme/core")).plain
    assert await services.tracking.repositories(MEMBERS) == []
