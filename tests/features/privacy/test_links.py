"""Links, and the power that they give or do not."""

from bot.access import OPERATOR
from handlers.commands.types import ShowProfile, View
from tests.steps import ask, click, click_forged


async def test_a_matching_address_links_by_itself(core, bot, ada, mallory):
    assert "Ada Lindqvist · March 2026" in (await ask(ada, "me march 2026")).plain
    assert "Ada Lindqvist" in (await ask(mallory, f"<@{ada.id}>")).plain
    assert "/profile link LOGIN" in (await ask(mallory, "me")).plain


async def test_claiming_someone_elses_login_gives_no_power_over_their_record(core, bot, ada, mallory, profile):
    assert "have an admin" in (await ask(mallory, "link Boris Okafor")).plain
    card = await ask(mallory, "me")
    assert "Boris Okafor" in card.plain
    for words in ("hide", "hide Boris Okafor", "erase", "mine Ada Lindqvist"):
        assert "only your own record" in (await ask(mallory, words)).plain
    assert "Correct" not in (await click(mallory, card, "Why these numbers")).buttons
    assert "no card for that Slack user" in (await ask(ada, f"<@{mallory.id}>")).plain
    assert (await profile("Boris Okafor")).tally.commits == 1


async def test_an_admins_link_is_verified_and_only_an_admin_links_others(core, bot, admin, mallory, ada):
    assert "Only admins" in (await ask(ada, f"link Boris Okafor <@{mallory.id}>")).plain
    await ask(admin, f"link Boris Okafor <@{mallory.id}>")
    assert "Boris Okafor is hidden" in (await ask(mallory, "hide")).plain
    await ask(admin, f"unlink <@{mallory.id}>")
    assert "only your own record" in (await ask(mallory, "unhide")).plain


async def test_a_verified_person_has_no_power_over_another(core, bot, ada):
    assert "only your own record" in (await ask(ada, "hide Boris Okafor")).plain
    assert (await ask(ada, "hide Nobody Atall")).plain == (await ask(ada, "hide Boris Okafor")).plain


async def test_hiding_oneself_leaves_an_alias_that_only_a_name_joined(core, bot, ada, profile):
    assert (await profile("Ada Lindqvist")).tally.commits == 2
    assert "one other signature" in (await ask(ada, "hide")).plain
    assert [commit.title[0].text for commit in (await profile("Ada Lindqvist")).commits] == ["Add sorting"]
    assert "Your record is hidden" in (await ask(ada, "me")).plain
    await ask(ada, "unhide")
    assert (await profile("Ada Lindqvist")).tally.commits == 2


async def test_quality_can_be_for_the_person_alone(core, serving, services, ada, mallory, admin):
    async with serving(quality="person"):
        await ask(mallory, "link Ada Lindqvist")
        seen = {user.name: "Quality" in (await ask(user, "Ada Lindqvist")).buttons for user in (ada, mallory, admin)}
        person = await services.privacy.permission(OPERATOR, "Ada Lindqvist", "see")
        button = ShowProfile(person.person.id, view=View.QUALITY).encode()
        forged = await click_forged(mallory, await ask(mallory, "help"), button)
    assert "Ada Lindqvist · Quality" in forged.plain and "Maintainability" not in forged.plain
    assert seen == {"ada": True, "mallory": False, "mira": False}


async def test_the_log_says_who_changed_what_and_is_for_admins(core, bot, admin, ada):
    for words in ("team add platform Boris Okafor", "hide Boris Okafor", "untrack acme/core"):
        await ask(admin, words)
    log = await ask(admin, "log")
    assert admin.id in str(log.blocks)
    for entry in ("The terminal tracked acme/core", "added to team platform", "hid", "untracked acme/core"):
        assert entry in log.plain
    assert "Only admins" in (await ask(ada, "log")).plain


async def test_an_admins_link_reaches_no_namesake_however_busy(core, bot, sync, admin, mallory, profile):
    core.commits([{"message": "Add a part"}] * 3)
    await sync(core)
    await ask(admin, f"link lindqvist@home.test <@{mallory.id}>")
    await ask(mallory, "hide")
    assert (await profile("ada@acme.test")).tally.commits == 4


async def test_disowning_a_namesake_leaves_their_record_whole(core, bot, sync, ada, profile):
    core.commit("Add a part", by="Ada B. Lindqvist <lindqvist@home.test>")
    await sync(core)
    why = await click(ada, await ask(ada, "me"), "Why these numbers")
    await click(ada, await click(ada, why, "Correct"), "Not mine")
    assert [(await profile(who)).tally.commits for who in ("ada@acme.test", "lindqvist@home.test")] == [1, 2]
