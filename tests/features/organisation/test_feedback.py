"""Rating an answer, and what admins then see."""

import pytest

from bot.access import OPERATOR
from tests.steps import ask, click

pytestmark = pytest.mark.usefixtures("company", "bot")


async def send_as_wrong(user, question):
    thanks = await click(user, await ask(user, f"ask {question}"), "Wrong")
    return await click(user, thanks, "Send it to admins")


async def test_a_question_is_kept_only_while_its_asker_wants(mira, admin):
    await click(mira, await ask(mira, "ask who knows pinyin?"), "Helpful")
    await click(mira, await ask(mira, "ask who knows typos?"), "Wrong")
    sent = await send_as_wrong(mira, "who knows refunds?")
    report = (await ask(admin, "feedback")).plain
    assert "1 marked helpful, 2 marked wrong" in report
    assert "who knows refunds?" in report and "typos" not in report and mira.id not in report
    await click(mira, sent, "Take it back")
    assert "refunds" not in (await ask(admin, "feedback")).plain
    assert "Only admins" in (await ask(mira, "feedback")).plain


async def test_a_question_that_was_not_understood_can_be_sent_by_its_asker_alone(mira, admin, channel):
    answer = await (await mira.mention(channel, "who knows zeppelins?")).reply()
    assert (await click(admin, answer, "Send this question to admins")).visible_to == admin.id
    assert "zeppelins" not in (await ask(admin, "feedback")).plain
    await click(mira, answer, "Send this question to admins")
    assert "“who knows zeppelins?” · not understood" in (await ask(admin, "feedback")).plain


async def test_a_sent_question_obeys_hiding_erasure_restrictions_and_time(mira, admin, slack, bot, clock):
    async def report():
        return (await ask(admin, "feedback")).plain

    for question in ("what did Boris do?", "who knows refunds?"):
        await send_as_wrong(mira, question)
    await ask(admin, "hide Boris Okafor")
    assert "Boris" not in await report()
    await bot.privacy.erase(OPERATOR, "boris@acme.test")
    assert "Boris" not in await report()
    slack.add_group("finance", [mira])
    await ask(admin, "restrict acme/payroll @finance")
    await send_as_wrong(mira, "who knows bonuses?")
    assert "bonuses" not in await report() and "refunds" in await report()
    clock.advance(days=91)
    assert "refunds" not in await report()
