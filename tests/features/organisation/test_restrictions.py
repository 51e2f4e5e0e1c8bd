"""Limiting a repository to a user group or a channel's members."""

import pytest

from tests.steps import ask, shared

pytestmark = pytest.mark.usefixtures("company", "bot")


async def sees_payroll(user):
    return "bonuses" in (await ask(user, "ada lindqvist")).plain


@pytest.fixture
def finance(slack, mira):
    return slack.add_group("finance", [mira])


async def test_only_the_group_sees_it_until_the_restriction_is_lifted(admin, mira, ada, finance):
    assert "Only admins" in (await ask(mira, "restrict acme/payroll @finance")).plain
    assert "It matches 1 tracked repository" in (await ask(admin, "restrict acme/pay* @finance")).plain
    assert [await sees_payroll(user) for user in (mira, ada, admin)] == [True, False, False]
    assert "acme/pay*" in (await ask(admin, "restrict")).plain
    assert "as part of acme/pay*" in (await ask(admin, "unrestrict acme/payroll")).plain
    await ask(admin, "unrestrict acme/pay*")
    assert await sees_payroll(ada)
    assert "unrestricted acme/pay*" in (await ask(admin, "log")).plain


async def test_a_mistyped_name_does_not_pass_for_a_restriction(admin, finance):
    reply = (await ask(admin, "restrict acme/payrol @finance")).plain
    assert reply.startswith("No tracked repository matches") and "If you meant acme/payroll" in reply
    assert "matches no name" in (await ask(admin, "restrict")).plain


async def test_someone_who_leaves_the_group_loses_it_at_once(admin, mira, ada, finance):
    await ask(admin, "restrict acme/payroll @finance")
    assert await sees_payroll(mira)
    await admin.edit_group(finance, [ada])
    assert [await sees_payroll(user) for user in (mira, ada)] == [False, True]


async def test_a_pattern_covers_a_repository_that_is_tracked_later(admin, mira, ada, finance, history, sync):
    await ask(admin, "restrict acme/hr-* @finance")
    later = history("later")
    later.commit("feat: add severance")
    await sync(later, "acme/hr-tools")
    assert ["acme/hr-tools" in (await ask(user, "status")).plain for user in (mira, ada)] == [True, False]


async def test_a_post_shows_it_only_where_every_possible_reader_may_see_it(admin, mira, ada, finance, slack):
    await ask(admin, "restrict acme/payroll @finance")
    channels = [
        slack.add_channel("closed", [mira], private=True),
        slack.add_channel("mixed", [mira, ada], private=True),
        slack.add_channel("open", [mira]),
    ]
    posts = [await shared(mira, await ask(mira, "ada lindqvist", channel)) for channel in channels]
    answers = [await (await mira.mention(channel, "what did Ada do?")).reply() for channel in channels]
    assert ["bonuses" in message.plain for message in posts + answers] == [True, False, False] * 2


async def test_a_channel_can_be_the_group_and_gets_the_digest(admin, mira, ada, slack):
    channel = slack.add_channel("payroll", [mira], private=True)
    await ask(admin, "restrict acme/payroll to #payroll")
    assert [await sees_payroll(user) for user in (mira, ada)] == [True, False]
    await ask(mira, "digest post june", channel)
    assert "bonuses" in (await slack.wait_for(lambda message: not message.visible_to)).plain


async def test_when_slack_cannot_say_who_is_in_the_group_nobody_is(admin, mira, finance, slack, clock):
    await ask(admin, "restrict acme/payroll @finance")
    clock.advance(minutes=2)
    slack.fail("usergroups.list", status=500)
    assert [await sees_payroll(mira), await sees_payroll(mira)] == [False, True]


async def test_without_its_scope_only_user_groups_are_off(admin, ada, finance, slack):
    slack.scopes.remove("usergroups:read")
    for words in ("restrict acme/payroll @finance", "team import @finance"):
        assert "commitcard doctor names it" in (await ask(admin, words)).plain
    assert await sees_payroll(ada)
    slack.add_channel("payroll", [admin], private=True)
    await ask(admin, "restrict acme/payroll #payroll")
    assert not await sees_payroll(ada)
