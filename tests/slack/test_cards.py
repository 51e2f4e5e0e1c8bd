"""A card, asked for in Slack, and everything that can be clicked on it."""

import pytest


@pytest.fixture
async def ada_at_work(history, sync):
    repository = history()
    repository.commit("feat: add paging (#7)", at="2026-02-10T12:00Z")
    repository.commit("fix: stop paging at the end (#9)", at="2026-03-10T12:00Z")
    await sync(repository)


@pytest.mark.parametrize("http", [False, True])
async def test_a_command_gets_a_private_card(ada_at_work, slack, serving, http):
    user = slack.add_user("mira")
    async with serving(http=http):
        card = await (await user.command("/profile ada lindqvist")).reply()
    assert card.visible_to == user.id
    assert "Added paging (#7). Stopped paging at the end (#9)." in card.plain
    assert card.options == ["March 2026 · 1 commit", "February 2026 · 1 commit"]
