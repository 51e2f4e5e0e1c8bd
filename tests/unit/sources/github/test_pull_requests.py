import pytest

from bot.records import ReviewState
from tests.unit.sources.github.builders import add_pulls, hour, numbers, page_sizes, pages_of

pytestmark = pytest.mark.usefixtures("core")


async def only_pull(client):
    [page] = await pages_of(client)
    [pull] = page.items
    return pull


async def test_pull_requests_are_read_in_every_state(github, either, core):
    sha = core.commit("Fix")
    details = {"body": "Why", "labels": ["bug"], "merged_at": hour(1), "updated_at": hour(2), "merge_commit": sha}
    github.add_pull_request("acme/core", "Fix", author="ada", number=7, **details)
    github.add_pull_request("acme/core", "Draft", author="ada", state="OPEN", draft=True)
    github.add_pull_request("acme/core", "Abandoned", author="ada", state="CLOSED")
    [page] = await pages_of(either)
    pull, draft, abandoned = sorted(page.items, key=lambda each: each.number)
    assert (draft.review_state, draft.merged_at, abandoned.is_abandoned) == (ReviewState.DRAFT, None, True)
    assert (pull.number, pull.title, pull.body, pull.labels, pull.author.login) == (7, "Fix", "Why", ("bug",), "ada")
    assert (pull.merged_at, pull.updated_at, pull.merge_commit) == (hour(1), hour(2), sha)
    assert pull.repository_id == github.repository("acme/core").id
    assert pull.reviews == (() if either.has_token else None)


async def test_drafts_and_the_authors_replies_are_not_reviews(github, client):
    reviews = [
        ("boris", "CHANGES_REQUESTED", hour(1)),
        ("ada", "COMMENTED"),
        ("boris", "PENDING"),
        (None, "APPROVED", hour(2)),
    ]
    add_pulls(github, 1, reviews=reviews)
    assert [(r.reviewer and r.reviewer.login, r.submitted_at) for r in (await only_pull(client)).reviews] == [
        ("boris", hour(1)),
        (None, hour(2)),
    ]


async def test_a_deleted_author_is_nobody(github, either):
    add_pulls(github, 1, author="boris")
    github.delete_user("boris")
    assert (await only_pull(either)).author is None


async def test_a_bot_has_one_spelling(github, either):
    bot = github.add_user("renovate[bot]")
    add_pulls(github, 1, author="renovate[bot]")
    author = (await only_pull(either)).author
    assert (author.id, author.login, author.bot) == (bot.id, "renovate[bot]", True)


async def test_nested_lists_are_read_to_their_ends(github, client):
    labels = tuple(f"label {n}" for n in range(21))
    add_pulls(github, 1, labels=labels, reviews=[("boris", "COMMENTED", hour(n)) for n in range(131)])
    pull = await only_pull(client)
    assert (pull.labels, len(set(pull.reviews))) == (labels, 131)
    assert [call.operation for call in github.requests[1:]] == ["PullsIn", "MoreLabels", "MoreReviews", "MoreReviews"]


async def test_reading_stops_at_the_last_mark(github, either):
    add_pulls(github, 120)
    pages = await pages_of(either, since=hour(118))
    assert (numbers(pages), pages[-1].cursor, len(github.requests)) == ([120, 119, 118], None, 2)


async def test_a_read_resumes_from_its_cursor(github, either):
    add_pulls(github, 120)
    first = await anext(either.pull_requests(await either.repository("acme/core")))
    rest = await pages_of(either, cursor=first.cursor)
    assert numbers([first, *rest]) == list(range(120, 0, -1))
    assert rest[-1].cursor is None


async def test_a_cursor_from_the_other_api_starts_again(github, client, anonymous):
    add_pulls(github, 101)
    first, _ = await pages_of(anonymous)
    assert len(numbers(await pages_of(client, cursor=first.cursor))) == 101


@pytest.mark.parametrize("field", ["title", "author", "reviews"])
async def test_a_lasting_hole_is_reported(github, client, field):
    github.faults.hole(add_pulls(github, 3)[1], field)
    [page] = await pages_of(client)
    assert (numbers([page]), page.complete, page_sizes(github, "PullsIn")) == ([3, 1], False, [50, 25])


async def test_a_passing_hole_is_filled(github, client):
    github.faults.hole(add_pulls(github, 3)[1], "author", times=1)
    [page] = await pages_of(client)
    assert (numbers([page]), page.complete) == ([3, 2, 1], True)


async def test_a_hole_in_a_later_page_of_reviews_is_reported(github, client):
    [pull] = add_pulls(github, 1, reviews=["boris"] * 35)
    github.faults.hole(pull.reviews[-1], "state")
    [page] = await pages_of(client)
    assert (page.items, page.complete) == ((), False)


async def test_a_size_that_timed_out_is_not_tried_again_for_an_hour(github, client):
    add_pulls(github, 160)
    github.faults.overload_above = 30
    for _ in range(2):
        assert len(numbers(await pages_of(client))) == 160
    assert page_sizes(github, "PullsIn") == [50] + [25] * 14
    github.clock.advance(3601)
    await pages_of(client, since=hour(160))
    assert page_sizes(github, "PullsIn")[15:] == [50, 25]


@pytest.mark.parametrize(
    ("reviews", "state"),
    [
        ([], ReviewState.WAITING),
        ([("ada", "COMMENTED"), ("lint[bot]", "COMMENTED")], ReviewState.WAITING),
        ([("boris", "COMMENTED")], ReviewState.IN_REVIEW),
        ([("boris", "CHANGES_REQUESTED"), ("boris", "COMMENTED")], ReviewState.CHANGES_REQUESTED),
        ([("boris", "CHANGES_REQUESTED"), ("boris", "APPROVED")], ReviewState.APPROVED),
    ],
)
async def test_an_open_pull_request_stands_as_peoples_latest_reviews_leave_it(github, client, reviews, state):
    github.add_user("lint[bot]")
    add_pulls(github, 1, state="OPEN", reviews=reviews)
    assert (await only_pull(client)).review_state is state


async def test_only_the_repositorys_own_issues_are_kept_and_the_permission_for_them_is_optional(github, client, core):
    [pull] = add_pulls(github, 1)
    secret = github.add_repository("acme/secret", core.path, private=True)
    pull.issues += [(secret, 3, "Keys leak"), (pull.repository, 4, "Carts vanish")]
    assert (await only_pull(client)).issues == ((4, "Carts vanish"),)
    github.faults.hole(pull, "closingIssuesReferences", error_type="FORBIDDEN")
    assert (await only_pull(client)).issues == ()
