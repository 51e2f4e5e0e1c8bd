"""Corrections, from the Why view and the terminal."""

import json

from bot.access import OPERATOR
from bot.records import Kind
from tests.fakes.history import BORIS
from tests.steps import ask, choose, click


async def corrections_of(user, who="me"):
    return await click(user, await click(user, await ask(user, who), "Why these numbers"), "Correct")


async def test_a_kind_and_an_ai_mark_are_corrected_from_why_and_outlast_a_refetch(
    core, bot, ada, services, sync, profile
):
    commit = await choose(ada, await corrections_of(ada), "Add paging")
    commit = await choose(ada, commit, "refactor")
    assert "Its kind is refactor (corrected by hand)" in commit.plain
    assert "It carries an AI mark" in (await click(ada, commit, "Add an AI mark")).plain

    await services.tracking.untrack(OPERATOR, "acme/core")
    await sync(core)
    card = await profile("Ada Lindqvist")
    assert {each.sha: each.kind for each in card.commits}[core.paging] is Kind.REFACTOR
    assert card.quality.scores["ai_usage"].percent == 50


async def test_an_alias_is_disowned_and_taken_back(core, bot, ada, sync, profile):
    page = await corrections_of(ada)
    assert "@" not in page.plain
    await click(ada, page, "Not mine")
    core.commit("Add more", by=BORIS)
    await sync(core)
    assert (await profile("ada@acme.test")).tally.commits == 1
    assert "counted as yours now" in (await ask(ada, "mine lindqvist@home.test")).plain
    assert (await profile("ada@acme.test")).tally.commits == 2


async def test_claiming_another_record_waits_for_an_admin(core, bot, ada, admin, slack, profile):
    assert "waits for an admin" in (await ask(ada, "mine Boris Okafor")).plain
    assert (await profile("ada@acme.test")).tally.commits == 2
    await admin.open_home()
    await admin.click(await slack.wait_for_view(lambda view: "are theirs too" in view.plain), "Merge them")
    await slack.wait_for_view(lambda view: "one person now" in view.plain)
    assert (await profile("ada@acme.test")).tally.commits == 3


def test_the_terminal_merges_splits_and_corrects(history, commitcard):
    repository = history()
    sha = repository.commit("feat: add paging\n\nCo-authored-by: Claude <noreply@anthropic.com>")
    repository.commit("Add sorting", by="al <al@old.test>")
    commitcard("sync", repository.path)

    def card(who):
        return json.loads(commitcard("profile", who, "--json").stdout)

    ids = sorted(card(who)["person"]["id"] for who in ("al", "Ada Lindqvist"))
    commitcard("people", "merge", "Ada Lindqvist", "al")
    commitcard("correct", sha[:8], "--kind", "bug", "--no-ai")
    merged = card(f"person:{ids[1]}")
    assert (merged["person"]["id"], merged["totals"]["commits"], merged["totals"]["bugs"]) == (ids[0], 2, 1)
    assert merged["quality"]["ai_usage"]["score"] == 0
    assert "joined by an admin" in commitcard("people", "show", "al").stdout
    commitcard("people", "split", "al@old.test")
    assert card("Ada Lindqvist")["totals"]["commits"] == 1
    assert "not the hash" in commitcard("correct", "0000000", "--ai", status=1).stderr
