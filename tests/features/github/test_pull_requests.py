"""Accounts, merged pull requests and reviews on the card."""

from bot.access import OPERATOR
from bot.records import Kind
from handlers.commands.context import Context
from handlers.commands.dispatch import dispatch
from handlers.commands.parser import parse_command
from handlers.markdown import to_markdown
from tests.fakes.history import BORIS, code, git
from tests.features.github.driving import card_of, json_of, track, work_off


async def test_addresses_of_one_account_are_one_person(hosted, services):
    core = hosted()
    core.commit("Add paging")
    core.commit("Add sorting", by="al <ada@home.test>")
    await track(services)
    card = await json_of(services, "adal")
    assert (card["person"]["name"], card["person"]["company"], card["totals"]["commits"]) == (
        "Ada Lindqvist",
        "Acme",
        2,
    )


async def test_pull_requests_and_reviews_are_counted_and_told(github, hosted, services):
    core = hosted()
    github.add_pull_request("acme/core", "Add paging", author="adal", merge_commit=core.commit("Add paging"))
    github.add_pull_request("acme/core", "Unmerged", author="adal", state="OPEN")
    twice = [("adal", "CHANGES_REQUESTED", "2026-03-02T12:00Z"), ("adal", "APPROVED", "2026-03-09T12:00Z")]
    github.add_pull_request("acme/core", "Add sorting", author=None, reviews=twice)
    await track(services)
    march = await json_of(services, "adal 2026-03")
    assert (march["totals"]["pull_requests"], march["totals"]["reviews"]) == (1, 1)
    assert march["summary"].endswith("- Add paging (#1)\nReviewed one pull request: Add sorting (#3).")
    assert (await json_of(services, "adal 2026-04"))["totals"]["reviews"] == 0


async def test_someone_who_only_reviews_has_a_card(github, hosted, services):
    hosted().commit("Add paging")
    github.add_pull_request("acme/core", "Add paging", author="adal", reviews=["bokafor"])
    await track(services)
    card = await json_of(services, "Boris Okafor")
    assert (card["totals"]["commits"], card["totals"]["reviews"]) == (0, 1)
    assert card["summary"].splitlines() == [
        "Boris Okafor took part in one pull request in acme/core.",
        "Reviewed one pull request:",
        "- Add paging (#1)",
    ]
    review = to_markdown(await dispatch(parse_command("review Boris Okafor"), Context(services, OPERATOR)))
    assert "## Reviews given · 1\n\n- Add paging" in review and "## Impact" in review and "Main work" not in review


async def test_labels_decide_the_kind_of_all_that_a_merge_brought_unless_the_author_tagged_it(github, hosted, services):
    core = hosted()
    base = core.commit("Start", by=BORIS)
    core.commit("Add a guard to the parser", on="topic", after=base)
    tip = core.commit("docs: explain the guard", on="topic")
    merge = core.commit("Merge pull request #1", {}, by=BORIS, merge=tip)
    pull = github.add_pull_request("acme/core", "Guard the parser", author="adal", labels=["bug"], merge_commit=merge)
    await track(services)
    kinds = {(each.kind, each.kind_reason) for each in (await card_of(services, "adal")).profile.commits}
    assert kinds == {(Kind.BUG, "labelled “bug”"), (Kind.DOCS, "tagged “docs”")}

    github.clock.advance(3600)
    pull.labels, pull.updated_at = ["performance"], github.clock.now()
    await work_off(services)
    assert {each.kind for each in (await card_of(services, "adal")).profile.commits} == {Kind.PERFORMANCE, Kind.DOCS}


async def test_a_read_that_a_rate_limit_stopped_goes_on_from_its_page(github, hosted, services):
    hosted().commit("Add paging")
    for number in range(120):
        github.add_pull_request("acme/core", f"Add part {number}", author="adal")
    github.faults.primary_limit(600, on="PullsIn", after=2)
    assert "rate limit" in str((await track(services)).github_failure)
    github.clock.advance(3600)
    await work_off(services)
    assert (await json_of(services, "Ada Lindqvist"))["totals"]["pull_requests"] == 120
    assert sum(call.operation == "PullsIn" for call in github.requests) == 4


async def test_a_pull_request_that_github_left_out_is_asked_for_again(github, hosted, services):
    hosted().commit("Add paging")
    pulls = [github.add_pull_request("acme/core", "Add a part", author="adal") for _ in range(2)]
    github.faults.hole(pulls[0], "title")
    assert (await track(services)).github_failure
    github.faults.clear()
    github.clock.advance(3600)
    await work_off(services)
    assert (await json_of(services, "Ada Lindqvist"))["totals"]["pull_requests"] == 2


async def test_without_a_token_pull_requests_are_unknown_and_not_zero(github, hosted, install):
    hosted().commit("Add paging")
    services = await install(github_token=None)
    assert (await track(services)).repository.public
    totals = (await json_of(services, "Ada Lindqvist"))["totals"]
    assert (totals["commits"], totals["pull_requests"], totals["reviews"]) == (1, None, None)


async def test_a_review_makes_collaborators_of_both(github, hosted, services):
    hosted().commit("Add paging")
    github.add_pull_request("acme/core", "Add paging", author="adal", reviews=["bokafor"])
    await track(services)
    ada, boris = [(await json_of(services, login))["network"] for login in ("adal", "bokafor")]
    assert ada["collaborators"] == [{"name": "Boris Okafor", "reason": "reviewed 1 pull request (#1)"}]
    assert boris["collaborators"][0]["reason"] == "had 1 pull request reviewed by Boris Okafor (#1)"
    assert (ada["organization"], boris["shared_repositories"]) == ("Acme", 1)


async def test_github_titles_a_change_and_groups_a_rebased_pull_request(github, hosted, services):
    core = hosted()
    core.commit("Start", by=BORIS, at="2026-02-01T12:00Z")
    rebased = {"authored": "2026-03-01T12:00Z", "at": "2026-03-10T12:00Z"}
    core.commit("Add the exporter", {"export.py": code(40)}, **rebased)
    last = core.commit("Fix the header", {"export.py": code(41)}, **rebased)
    github.add_pull_request(
        "acme/core", "Add CSV export", author="adal", labels=["security"], merge_commit=last, merged_at=rebased["at"]
    )
    await track(services)
    ada = (await card_of(services, "adal")).profile
    assert {each.remarks for each in ada.commits} == {
        ("landed as “Add CSV export”", "security"),
        ("a follow-up in “Add CSV export”",),
    }
    assert (ada.tally.features, ada.tally.bugs) == (1, 0)


async def test_polling_finds_a_new_tag_and_work_on_a_followed_branch(github, hosted, services, exported):
    core = hosted()
    base = core.commit("Start")
    core.commit("Add paging", on="dev", after=base)
    await services.tracking.track(OPERATOR, "acme/core", "dev")
    await work_off(services)
    for push in (lambda: git(core.path, "tag", "v1.0", "dev"), lambda: core.commit("Add sorting", on="dev")):
        before = await exported()
        push()
        github.clock.advance(3600)
        await work_off(services)
        assert await exported() != before
    assert {row.subject: row.release for row in await exported()} == {
        "Start": "v1.0",
        "Add paging": "v1.0",
        "Add sorting": None,
    }
