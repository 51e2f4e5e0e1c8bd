"""Cards, reviews, digests and questions about a team, a repository or a folder."""

import pytest

from tests.steps import ask, click, shared, thread_is_known

pytestmark = pytest.mark.usefixtures("company", "bot")


def changes(message):
    return {number for number in (1, 2, 3, 4, 5, 9) if f"#{number}" in message.plain}


async def test_a_teams_card_can_be_reviewed_exported_shared_and_asked_about(admin, mira, channel, slack, bot):
    await ask(admin, "team add platform Boris Okafor")
    card = await ask(mira, "platform Q2", channel)
    assert card.plain.startswith("Team platform · Q2 2026") and changes(card) == {2, 3}
    await click(mira, card, "Export")
    assert slack.files[0].bytes.decode().startswith("# Team platform · Q2 2026")
    posted = await shared(mira, card)
    assert (changes(posted), posted.buttons) == ({2, 3}, ["Ask"])
    await thread_is_known(bot, posted)
    answer = await (await mira.mention(channel, "how many fixes?", posted)).reply()
    assert "Team platform landed 1 fix in Q2 2026" in answer.plain
    review = await ask(mira, "review platform")
    assert "· Review" in review.plain and changes(review) == {2, 3}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("acme/payroll", {9}),
        ("mono april", {1}),
        ("acme/mono:services/payments", {1, 3}),
        ("acme/mono:services/payments/ june", {3}),
        ("https://github.com/acme/mono/tree/main/services/search", {2, 5}),
        ("digest preview acme/mono:services/payments Q2", {1, 3}),
        ("digest preview acme/mono:services/search acme/payroll june", {5, 9}),
        ("ask what happened in acme/mono:services/payments?", {1, 3}),
    ],
)
async def test_a_scope_covers_its_own_changes_only(mira, words, expected):
    assert changes(await ask(mira, words)) == expected


async def test_a_thread_under_a_folders_card_stays_in_the_folder(mira, channel, bot):
    posted = await shared(mira, await ask(mira, "acme/mono:services/payments", channel))
    await thread_is_known(bot, posted)
    answer = await (await mira.mention(channel, "how many commits did Boris land?", posted)).reply()
    assert "1 commit" in answer.plain and "acme/mono:services/payments" in answer.plain


async def test_a_mistyped_folder_is_not_taken_for_an_idle_one(mira, channel):
    for words in ("{}", "digest preview {}", "digest subscribe {}", "ask how many commits in {}?"):
        assert "no folder “services/pay”" in (await ask(mira, words.format("acme/mono:services/pay"), channel)).plain


async def test_a_slip_is_told_what_would_work(admin):
    await ask(admin, "team add platform Boris Okafor")
    assert "Did you mean team platform?" in (await ask(admin, "platfrom Q2")).plain
    assert "a folder is written owner/name:path" in (await ask(admin, "services/payments")).plain
    assert changes(await ask(admin, "team platform Q2")) == {2, 3}
