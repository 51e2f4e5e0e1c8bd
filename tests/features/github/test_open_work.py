"""What GitHub adds to the commits: open pull requests, the pace of review, issues and descriptions."""

from datetime import timedelta

import pytest

from bot.access import MEMBERS, OPERATOR
from bot.questions.query import ConversationState
from bot.services.questions.runner import Asker
from handlers.cli.json_output import answer_json
from tests.fakes.history import BORIS, code
from tests.features.github.driving import json_of, track


@pytest.fixture
async def at_work(github, hosted, services):
    core, now = hosted(), github.clock.now()
    core.commit("Start", {"app/main.py": code(20)})
    core.commit("Add sorting", by=BORIS)
    github.add_user("dependabot[bot]"), github.add_user("chen", name="Chen Wei")

    def opened(title, author, days, **details):
        at = now - timedelta(days=days)
        return github.add_pull_request(
            "acme/core", title, author=author, state="OPEN", opened_at=at, merged_at=at, **details
        )

    paging = opened("feat: add paging", "adal", 12)
    opened("Try a cache", "adal", 3, draft=True)
    opened("Add filters", "bokafor", 5, reviews=[("adal", "APPROVED")])
    opened("Add exports", "chen", 90)
    opened("Bump yaml", "dependabot[bot]", 1)
    for hours, reviewer in ((2, "bokafor"), (10, "bokafor"), (30, "chen")):
        merged = now.replace(year=2026, month=3, day=20)
        start = merged - timedelta(hours=hours)
        review = (reviewer, "APPROVED", start + timedelta(hours=hours / 2))
        github.add_pull_request(
            "acme/core", "Fix it", author="adal", opened_at=start, merged_at=merged, reviews=[review]
        )
    await track(services)
    return paging


@pytest.fixture
def ask(services):
    async def ask(*questions):
        state = ConversationState()
        for question in questions:
            answer, state = await services.questions.ask(question, state, Asker(MEMBERS))
        return answer_json(answer)["text"]

    return ask


async def test_open_pull_requests_are_on_the_private_card_alone_and_in_no_total(at_work, slack, serving):
    async with serving() as services:
        user = slack.add_user("mira")
        card = await (await user.command("/profile adal")).reply()
        assert "Add paging (#1) · opened 12 days ago · waiting for review" in card.plain
        assert "Try a cache (#2) · opened 3 days ago · draft" in card.plain
        await user.click(card, "Share to channel")
        shared = await slack.wait_for(lambda message: message.visible_to is None)
        assert "In progress" not in shared.plain
        found = await json_of(services, "adal")
        assert (found["totals"]["pull_requests"], found["totals"]["reviews"]) == (3, 0)
        assert [each["pull_request"] for each in found["in_progress"]] == [2, 1]
        assert (await json_of(services, "adal march 2026"))["in_progress"] == []


@pytest.mark.parametrize("merged", [True, False])
async def test_a_pull_request_that_closes_is_no_longer_in_progress(at_work, github, services, merged):
    github.close(at_work, github.clock.now(), merged=merged)
    await track(services)
    found = await json_of(services, "adal")
    assert ([each["title"] for each in found["in_progress"]], found["totals"]["pull_requests"]) == (
        ["Try a cache"],
        3 + merged,
    )


async def test_a_look_up_finds_open_work_where_they_have_no_commit(github, hosted, services):
    hosted().commit("Start", by=BORIS)
    pull = github.add_pull_request("acme/core", "Add paging", author="adal", state="OPEN")
    hosted("acme/web").commit("Add a form")
    assert [each["repository"] for each in (await json_of(services, "adal"))["in_progress"]] == ["acme/core"]
    github.close(pull, github.clock.now(), merged=False)
    github.clock.advance(2 * 3600)
    assert (await json_of(services, "adal"))["in_progress"] == []


WAITING = (
    "I see 2 pull requests waiting for a first review:\n"
    "- Add exports (#4) · Chen Wei · opened 3 months ago · waiting for review\n"
    "- Add paging (#1) · Ada Lindqvist · opened 12 days ago · waiting for review"
)
MERGING = "took a median of 10 hours from opening to merge.\nThe median wait for a first review was 5 hours."


CONVERSATIONS = [
    (["what is waiting for review?"], WAITING),
    (["what did Boris do in March?", "which PRs need a review?"], WAITING),
    (["what is Ada working on?"], "Ada Lindqvist has 2 pull requests open:\n- Try a cache (#2)"),
    (["what's Ada working on right now?"], "Ada Lindqvist has 2 pull requests open"),
    (["what is Ada working on?"], "Ada Lindqvist landed 1 commit"),
    (["what is Chen working on?"], "Chen Wei has 1 pull request open"),
    (["does Boris have any open PRs?"], "Add filters (#3) · opened 5 days ago · approved"),
    (["does Boris have any open PRs?", "and Ada?"], "Ada Lindqvist has 2 pull requests open"),
    (["how many open pull requests are there in core?"], "I see 4 pull requests open in acme/core"),
    (["any open PRs about paging?"], "I see 1 pull request open on paging"),
    (["how long do PRs take to merge in core?"], f"The 3 pull requests merged in acme/core {MERGING}"),
    (["what was our time to merge in March 2026?"], f"merged in March 2026 {MERGING}"),
    (["time to merge in April 2026"], "No pull request was merged in April 2026."),
    (["what is the review load in core?"], "2 people gave 3 reviews to 3 merged pull requests in acme/core."),
    (["how evenly are reviews spread?"], "Waiting for a first review now: 2 pull requests."),
    (["what is Ada's time to merge?"], "not for one person"),
    (["who has the highest review load?"], "not for one person"),
]


async def test_questions_about_pull_requests(at_work, ask):
    for questions, said in CONVERSATIONS:
        assert said in await ask(*questions), questions


async def test_a_teams_pace_is_that_of_its_own_pull_requests(at_work, services, ask):
    await services.teams.add(OPERATOR, "web", ["bokafor", "chen"])
    assert await ask("time to merge for team web?") == "No pull request by Team web was merged."
    assert "In Team web, 2 people gave 3 reviews" in await ask("review load of team web?")


@pytest.mark.parametrize("withdrawal", ["hide", "erase"])
async def test_nothing_open_is_told_of_someone_hidden_or_erased(at_work, services, ask, withdrawal):
    await getattr(services.privacy, withdrawal)(OPERATOR, "adal")
    await track(services)
    text = await ask("what is waiting for review?")
    assert "Add exports" in text and "paging" not in text


@pytest.mark.parametrize("question", ["what is waiting for review?", "what is our time to merge?", "review load?"])
async def test_without_github_nothing_is_said_to_be_none(history, sync, services, ask, question):
    repository = history()
    repository.commit("Start")
    await sync(repository)
    assert (await ask(question)).startswith("I cannot tell")
    assert (await json_of(services, "Ada Lindqvist"))["in_progress"] is None


async def test_an_issue_a_body_and_a_description_help_a_line_make_sense(github, hosted, services, ask):
    core = hosted()
    core.commit("Start", {"app/main.py": code(20)})
    vague, quick = core.commit("Fix issue (#1)"), core.commit("Cache lookups (#2)")
    github.repository("acme/core").description = "The checkout service"
    pull = github.add_pull_request("acme/core", "Fix issue", author="adal", merge_commit=vague)
    pull.issues.append((pull.repository, 40, "[Bug] Baskets vanish after signing in"))
    body = "Startup is 40% faster with a warm memo table."
    github.add_pull_request("acme/core", "Cache lookups", author="adal", merge_commit=quick, body=body)
    await track(services)
    summary = (await json_of(services, "adal"))["summary"]
    assert "Created acme/core (“The checkout service”)" in summary
    assert "Fix issue (#1): closes #40, “Baskets vanish after signing in”" in summary
    assert f"Cache lookups (#2): “{body}”" in summary
    assert "#1" in await ask("who fixed the vanishing baskets?")
    assert "#2" in await ask("who added the memo table?")
