"""Who sees what, and who may change it."""

import pytest

from bot.access import MEMBERS
from bot.errors import CommitcardError
from tests.steps import ask, click, click_forged, everything_sent


def leaks(text):
    return [word for word in ("secret", "takeover", "Okafor") if word in text]


@pytest.fixture
def guest(slack):
    return slack.add_user("gus", guest=True)


async def test_a_guest_sees_only_public_work_even_after_a_member_saw_it_all(secret, either_way, mira, guest, slack):
    assert "3 commits" in (await ask(mira, "ada lindqvist")).plain
    slack.calls.clear()
    for button in ("Full history", "Why these numbers", "Export"):
        card = await ask(guest, "ada lindqvist")
        assert "2 commits" in card.plain
        await click(guest, card, button)
    for words in ("status", "boris okafor", "boris okafr", "boris@acme.test", "ada lindqvist april"):
        await ask(guest, words)
    assert leaks(everything_sent(slack)) == []


async def test_someone_whom_slack_cannot_place_counts_as_a_guest_for_that_reply(secret, bot, mira, slack):
    slack.fail("users.info", status=500)
    card = await ask(mira, "ada lindqvist")
    assert "public repositories only" in card.plain and not leaks(card.plain)
    assert "3 commits" in (await ask(mira, "ada lindqvist")).plain


async def test_a_member_who_became_a_guest_loses_access_through_old_buttons(secret, bot, mira):
    card = await ask(mira, "ada lindqvist")
    mira.guest = True
    page = await click(mira, card, "Full history")
    assert "#7" in page.plain and not leaks(page.plain)


@pytest.mark.parametrize(
    ("reader", "traits", "commits"),
    [
        ({}, {}, 3),
        ({}, {"private": True}, 3),
        ({"guest": True}, {}, 2),
        ({"external": True}, {}, 2),
        ({}, {"shared": True}, 2),
        ({}, {"pending_shared": True}, 2),
        ({}, {"private": True, "bot_is_member": False}, 2),
        ({}, {"private": True, "group_message": True}, 3),
        ({"guest": True}, {"private": True, "group_message": True}, 2),
        ({"workspaces": ("T0OTHER",)}, {}, 2),
    ],
    ids=[
        *("members", "private", "a guest", "an outsider", "shared", "about to be shared", "unseen"),
        *("a group message", "a group message with a guest", "someone from another workspace"),
    ],
)
async def test_a_share_is_for_the_channels_least_trusted_reader(secret, bot, mira, slack, reader, traits, commits):
    members = [mira, slack.add_user("noor"), slack.add_user("ivo"), slack.add_user("last", **reader)]
    await mira.click(await ask(mira, "ada lindqvist", slack.add_channel("team", members, **traits)), "Share to channel")
    shared = await slack.wait_for(lambda message: message.visible_to is None)
    assert f"{commits} commits" in shared.text
    assert bool(leaks(str(shared))) == (commits == 3)


async def test_a_share_in_the_bots_own_direct_message_is_for_the_asker(secret, bot, mira, slack):
    await mira.click(await ask(mira, "ada lindqvist"), "Share to channel")
    assert "3 commits" in (await slack.wait_for(lambda message: message.visible_to is None)).text


async def test_a_small_channel_in_a_large_workspace_is_read_without_listing_everyone(secret, bot, mira, slack):
    staff = [slack.add_user(f"user{number}") for number in range(300)]
    await mira.click(
        await ask(mira, "ada lindqvist", slack.add_channel("team", [mira, *staff[:30]])), "Share to channel"
    )
    assert "3 commits" in (await slack.wait_for(lambda message: message.visible_to is None)).text
    assert slack.calls_to("users.list") == []


async def test_on_enterprise_grid_membership_is_of_this_workspace(secret, serving, slack):
    slack.enterprise_id = "E0FAKE"
    ours = slack.add_user("olga", admin=True, workspaces=("T0OTHER", slack.team_id))
    theirs = slack.add_user("otto", admin=True, workspaces=("T0OTHER",))
    async with serving():
        assert not leaks((await ask(theirs, "ada lindqvist")).plain)
        assert "Only admins" in (await ask(theirs, "untrack acme/core")).plain
        assert "3 commits" in (await ask(ours, "ada lindqvist")).plain
        assert "no longer tracked" in (await ask(ours, "untrack acme/core")).plain


@pytest.mark.parametrize("words", ["boris okafor", "ada lindqvist april"])
async def test_a_card_with_nothing_public_is_not_shared_with_a_guest(secret, bot, mira, guest, slack, words):
    card = await ask(mira, words, slack.add_channel("team", [mira, guest]))
    assert "Nothing was shared" in (await click(mira, card, "Share to channel")).plain
    assert all(message.visible_to == mira.id for message in slack.posted)


async def test_an_outsider_who_clicks_a_shared_card_sees_only_public_work(secret, bot, mira, slack):
    outsider = slack.add_user("otto", external=True, admin=True)
    channel = slack.add_channel("partners", [mira, outsider], shared=True)
    await mira.click(await ask(mira, "ada lindqvist", channel), "Share to channel")
    shared = await slack.wait_for(lambda message: message.visible_to is None)
    page = await click(outsider, shared, "Why these numbers")
    assert "#7" in page.plain and not leaks(page.plain)
    assert "Only admins" in (await click_forged(outsider, shared, "untrack?source=acme/core")).plain


async def test_a_forged_button_gives_no_more_than_typing_would(secret, bot, guest, profile, slack):
    boris = (await profile("Boris Okafor")).person.id
    answers = {
        **{f"{verb}?person={boris}": "no card for that person" for verb in ("show", "export", "share")},
        f"show?person={10**30}": "no card for that person",
        "show?person=1&period=soon": "no longer works",
        "track?source=acme/other": "Only admins",
        "reportsync?repository=2": "Only admins",
        "status?page=-5": "acme/core",
        "show?person=boris": "no longer works",
        "nonsense": "no longer works",
    }
    message = await ask(guest, "help")
    for value, answer in answers.items():
        assert answer in (await click_forged(guest, message, value)).plain
    assert leaks(everything_sent(slack)) == []


@pytest.mark.parametrize(
    ("traits", "configured", "allowed"),
    [({}, False, False), ({"admin": True}, False, True), ({}, True, True), ({"guest": True}, True, False)],
    ids=["member", "workspace admin", "configured admin", "configured guest"],
)
async def test_only_admins_untrack(core, serving, slack, traits, configured, allowed):
    user = slack.add_user("someone", **traits)
    async with serving(admins=[user.id] * configured) as services:
        reply = await ask(user, "untrack acme/core")
        assert ("no longer tracked" if allowed else "Only admins") in reply.plain
        assert len(await services.tracking.repositories(MEMBERS)) == (not allowed)


async def test_only_admins_see_why_a_sync_failed(core, services, bot, mira, admin, tmp_path):
    core.path.rename(tmp_path / "away")
    with pytest.raises(CommitcardError):
        await services.commit_sync.sync(1)
    assert str(core.path) in (await ask(admin, "status")).plain
    status = (await ask(mira, "status")).plain
    assert "the last sync failed" in status and str(tmp_path) not in status
    assert "May be stale" in (await ask(mira, "ada lindqvist")).plain
