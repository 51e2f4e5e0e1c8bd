"""Commands as people type them."""

import pytest

from tests.steps import ask

pytestmark = pytest.mark.usefixtures("company", "bot")

TYPED = {
    "Siobhán O’Neill": "Siobhán O'Neill",
    "“Ada Lindqvist”": "Ada Lindqvist",
    "ada lindqvist.": "Ada Lindqvist",
    "_Ada Lindqvist_ april": "Ada Lindqvist · April 2026",
    "`Ada Lindqvist`": "Ada Lindqvist",
    "@Boris Okafor": "Boris Okafor",
    "Ada\u200b Lindqvist\u200b": "Ada Lindqvist",
    "A. Lindqvist <ada@acme.test>": "Ada Lindqvist",
    "王小明": "王 小明",
    "ada lindqvist since 2026-06-01": "Ada Lindqvist · ",
    "review “Boris Okafor”.": "Boris Okafor · Review",
    "digest preview https://github.com/acme/payroll.": "June 2026",
    "_status_": "Tracking 2",
}


async def test_each_way_of_typing_gives_what_was_meant(mira):
    replies = {words: (await ask(mira, words)).plain for words in TYPED}
    assert {words: reply for words, reply in replies.items() if TYPED[words] not in reply.partition("\n")[0]} == {}


async def test_a_full_stop_is_no_part_of_a_repositorys_name(admin):
    assert "acme/payroll is no longer tracked" in (await ask(admin, "untrack `acme/payroll`.")).plain
