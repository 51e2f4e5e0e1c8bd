"""The Home tab."""

from bot.access import OPERATOR
from tests.fakes.waiting import eventually


async def at_home(slack, words):
    return await slack.wait_for_view(lambda view: view.type == "home" and words in view.plain)


async def fill_in(user, view, label, answer):
    form = await (await user.click(view, label)).modal()
    await user.submit(form, {"answer": answer})


async def test_a_new_install_walks_an_admin_to_a_first_card_and_a_first_digest(
    history, serving, slack, admin, tmp_path
):
    history("acme/core.git").commit("feat: add paging", at="2026-06-10T12:00Z")
    channel = slack.add_channel("team", [admin])
    async with serving(offline=False, github_url=(tmp_path / "repositories").as_uri()) as services:
        await admin.open_home()
        await fill_in(admin, await at_home(slack, "Get started"), "Track a repository", "acme/core")
        await admin.click(await at_home(slack, "acme/core is up to date"), "Home")
        await admin.click(await at_home(slack, "✓ 1."), "See a first card")
        card = await at_home(slack, "Why these numbers")
        assert "Share to channel" not in card.buttons
        await admin.click(card, "Home")
        await fill_in(admin, await at_home(slack, "✓ 1."), "Send a digest to a channel", channel)
        await admin.click(await at_home(slack, "1 Aug 2026"), "Home")
        done = await at_home(slack, "Your digests")
        assert "Get started" not in done.plain
        assert [each.channel for each in await services.subscriptions.everywhere(OPERATOR)] == [channel.id]


async def test_a_member_sees_their_card_and_hides_from_home(core, bot, slack, ada):
    await ada.open_home()
    home = await at_home(slack, "Ada Lindqvist landed two commits")
    assert "Repositories" not in home.plain
    await ada.click(home, "Hide me")
    await ada.click(await at_home(slack, "is hidden"), "Home")
    assert "Unhide me" in (await at_home(slack, "You are hidden")).buttons


async def test_someone_unknown_links_from_home(core, bot, slack, mallory):
    await mallory.open_home()
    await fill_in(mallory, await at_home(slack, "Tell me your GitHub login"), "Link my login", "Boris Okafor")
    await mallory.click(await at_home(slack, "You are linked"), "Home")
    assert "Hide me" not in (await at_home(slack, "not verified")).buttons


async def test_an_admin_sees_why_a_repository_is_stale(core, services, serving, slack, admin):
    core.path.rename(core.path.with_name("moved"))
    async with serving():
        await services.tracking.track(OPERATOR, "acme/core")
        await eventually(lambda: _failed(services))
        await admin.open_home()
        assert "is not a git repository" in (await at_home(slack, "the last sync failed")).plain


async def _failed(services):
    return (await services.tracking.repositories(OPERATOR.audience))[0].error
