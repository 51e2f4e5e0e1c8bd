"""A card, asked for in Slack, and everything that can be clicked on it."""

import json
import re

import pytest

from tests.steps import ask, click, everything_sent


def has_chart(message):
    return any(block["type"] == "data_visualization" for block in message.blocks)


async def test_a_command_gets_a_private_card_that_leads_to_its_commits(core, either_way, mira):
    core.commit("Not synced yet")
    card = await ask(mira, "ada lindqvist")
    assert card.visible_to == mira.id
    assert all(words in card.plain for words in ("Ada Lindqvist", "2 commits", "1 feature", "Add paging", "#7"))
    assert has_chart(card)
    assert set(card.links) == {f"https://github.com/acme/core/pull/{number}" for number in (7, 9)}


async def test_the_month_picker_changes_the_card_in_place(core, either_way, mira, slack):
    card = await ask(mira, "ada lindqvist")
    assert card.options == ["March 2026 · 1 commit", "February 2026 · 1 commit"]
    february = await (await mira.choose(card, card.options[1])).reply()
    assert "#7" in february.plain and "#9" not in february.plain
    assert february.blocks == (await ask(mira, "ada lindqvist feb")).blocks
    assert (february.ts, february.options) == (card.ts, card.options)
    assert (await click(mira, february, "Whole profile")).blocks == card.blocks


@pytest.mark.parametrize(
    ("button", "shown"), [("Full history", "February 2026 · 1 commit"), ("Why these numbers", "Added plus deleted")]
)
async def test_a_deeper_view_opens_and_leads_back(core, either_way, mira, button, shown):
    card = await ask(mira, "ada lindqvist")
    view = await click(mira, card, button)
    assert all(words in view.plain for words in (shown, "#7", "#9"))
    assert (await click(mira, view, "Back to the card")).blocks == card.blocks


async def test_a_long_history_is_paged_and_loses_no_commit(history, sync, bot, mira):
    repository = history()
    repository.commits([{"message": f"feat: add exporter {n} (#{n})"} for n in range(1, 81)])
    await sync(repository)
    pages = [await click(mira, await ask(mira, "ada lindqvist"), "Full history")]
    while "Next" in pages[-1].buttons:
        pages.append(await click(mira, pages[-1], "Next"))
    assert {int(n) for page in pages for n in re.findall(r"#(\d+)", page.plain)} == set(range(1, 81))
    assert (await click(mira, pages[-1], "Previous")).blocks == pages[-2].blocks


async def test_an_ambiguous_name_gives_a_choice_that_keeps_the_period(history, sync, either_way, mira):
    repository = history()
    repository.commit("feat: add search", by="Li Na <5+lina@users.noreply.github.com>")
    repository.commit("feat: add tabs", by="Li Na <6+nali@users.noreply.github.com>")
    await sync(repository)
    chooser = await ask(mira, "li na march")
    assert chooser.buttons[:2] == ["lina", "nali"] or chooser.buttons[:2] == ["nali", "lina"]
    card = await click(mira, chooser, "nali")
    assert "March 2026" in card.plain and "tabs" in card.plain and "search" not in card.plain


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("", "/profile track owner/name"),
        ("HELP", "/profile status"),
        ("status", "acme/core · public · 2 commits on main · fetched just now"),
        ("ada@acme.test", "2 commits"),
        ("ada lindkvist", "did you mean"),
        ("ada lindqvist 2026-14", "“2026-14” is not a date"),
        ("ada lindqvist 2019", "Ada Lindqvist · 2019"),
        ("<!channel> & @here", "“<!channel> & @here”"),
        ("track", "Name one repository"),
        pytest.param("x" * 600, "shorten it", id="too long"),
    ],
)
async def test_whatever_is_typed_gets_a_private_answer(core, bot, mira, words, answer):
    reply = await ask(mira, words)
    assert answer in reply.plain
    assert reply.visible_to == mira.id


async def test_export_sends_markdown_in_a_direct_message(core, either_way, mira, slack):
    card = await ask(mira, "ada lindqvist", slack.add_channel("team", [mira]))
    notice = await click(mira, card, "Export")
    [file] = slack.files
    assert (file.name, file.channel) == ("ada-lindqvist.md", slack.dm_with(mira).id)
    assert file.bytes.startswith(b"# Ada Lindqvist\n") and b"[#7](https://" in file.bytes
    assert "direct message" in notice.plain and notice.ts != card.ts


@pytest.mark.parametrize("bot_is_member", [True, False])
async def test_share_posts_a_new_card_whose_buttons_answer_privately(core, either_way, mira, slack, bot_is_member):
    noor = slack.add_user("noor")
    channel = slack.add_channel("team", [mira, noor], bot_is_member=bot_is_member)
    await mira.click(await ask(mira, "ada lindqvist", channel), "Share to channel")
    shared = await slack.wait_for(lambda message: message.visible_to is None)
    assert shared.channel == channel.id
    assert "2 commits" in shared.plain and "Share to channel" not in shared.buttons
    history = await click(noor, shared, "Full history")
    assert history.visible_to == noor.id and history.ts != shared.ts


async def test_a_share_whose_answer_was_lost_is_not_posted_twice(core, bot, mira, slack):
    card = await ask(mira, "ada lindqvist", slack.add_channel("team", [mira]))
    slack.fail("chat.postMessage", lose_connection="after")
    assert "check whether it arrived" in (await click(mira, card, "Share to channel")).plain
    assert [message.visible_to for message in slack.posted].count(None) == 1


async def test_a_refused_chart_becomes_a_sparkline(core, bot, mira, slack):
    slack.refuse_charts = True
    card = await ask(mira, "ada lindqvist")
    assert not has_chart(card)
    assert "Feb 2026 ██ Mar 2026" in card.plain


async def test_a_page_that_slack_finds_too_long_is_sent_shorter(history, sync, bot, mira, slack):
    repository = history()
    repository.commits([{"message": f"feat: add exporter {n} (#{n})"} for n in range(1, 81)])
    await sync(repository)
    card = await ask(mira, "ada lindqvist")
    slack.max_blocks_size = 5000
    page = await click(mira, card, "Why these numbers")
    assert "cut short" in page.plain and "Next" in page.buttons
    assert len(json.dumps(page.blocks)) <= 5000
    assert {slack.refusals.pop().error for _ in list(slack.refusals)} == {"msg_blocks_too_long"}


async def test_no_address_is_ever_shown(history, sync, bot, mira, slack):
    repository = history()
    trailer = "Co-authored-by: boris@private.test <boris@private.test>"
    subjects = ("feat: notify ops@private.test", f"fix: mail `root@private.test` once\n\n{trailer}")
    repository.commits([{"message": subject, "by": "Ada Lindqvist <ada@private.test>"} for subject in subjects])
    repository.commit("Add tabs", by="ada@private.test <ada@private.test>")
    for padding in range(40, 200, 3):
        repository.commit(f"feat: add {'x' * padding}/someone@private.test", by="Ada Lindqvist <ada@private.test>")
    await sync(repository)
    for who in ("ada@private.test", "boris@private.test"):
        for button in ("Why these numbers", "Export"):
            await click(mira, await ask(mira, who), button)
    await ask(mira, "nobody@private.test")
    assert re.findall(r".{20}@priv.{20}", everything_sent(slack)) == []
