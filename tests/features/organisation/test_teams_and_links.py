"""Teams that follow a user group, and linking many people."""

import pytest

from bot.access import OPERATOR
from tests.fakes.waiting import eventually
from tests.steps import ask, click

pytestmark = pytest.mark.usefixtures("company", "bot")


@pytest.fixture
def boris(slack):
    """His address in Slack is not that of his commits."""
    return slack.add_user("bo", real_name="Boris Okafor", email="b.okafor@corp.test")


@pytest.fixture
def team_has(bot):
    async def team_has(*names):
        async def is_so():
            team = await bot.teams.members(OPERATOR, "platform")
            return sorted(person.name for person in team) == sorted(names)

        await eventually(is_so)

    return team_has


async def test_a_team_follows_its_user_group_and_the_links_of_its_members(admin, ada, boris, slack, team_has):
    group = slack.add_group("platform", [ada, boris])
    team = await ask(admin, "team import @platform")
    assert "1 person: Ada Lindqvist" in team.plain and "Left out: 1 member not linked" in team.plain
    await click(admin, await click(admin, team, "Link people"), "Link to Boris Okafor")
    await team_has("Ada Lindqvist", "Boris Okafor")
    await admin.edit_group(group, [boris])
    await team_has("Boris Okafor")
    assert "change its members there" in (await ask(admin, "team add platform Ada Lindqvist")).plain


async def test_a_team_whose_group_cannot_be_read_keeps_its_members_and_says_so(admin, ada, slack, bot, clock):
    slack.add_group("platform", [ada])
    await ask(admin, "team import @platform")
    slack.groups.clear()
    clock.advance(days=1)
    bot.work_is_due.set()

    async def has_failed():
        return (await bot.team_sync.source_of("platform")).error

    await eventually(has_failed)
    team = (await ask(admin, "team platform")).plain
    assert "Ada Lindqvist" in team and "no such user group" in team


async def test_home_offers_claims_and_likely_matches_to_an_admin(admin, ada, boris, mira, slack):
    slack.add_user("gus", real_name="王 小明", guest=True)
    await ask(mira, "link Siobhán O'Neill")
    await admin.open_home()
    home = await slack.wait_for_view(lambda view: "Linking people" in view.plain)
    assert [label for label in home.buttons if label.startswith("Link to")] == [
        "Link to Siobhán O'Neill",
        "Link to Boris Okafor",
    ]
    assert f"<@{mira.id}> says they are" in home.plain and f"<@{boris.id}> may be" in home.plain
    await admin.click(home, "Link to Boris Okafor")
    await slack.wait_for_view(lambda view: "Link to Boris Okafor" not in view.buttons)
    assert "is hidden" in (await ask(boris, "hide")).plain
    assert "Only admins" in (await ask(mira, "link list")).plain
