"""Pull requests, with their labels, their reviews and the issues that they close."""

from collections.abc import AsyncGenerator, Iterable, Sequence
from datetime import datetime

from bot.records import ClosedIssue, ReviewState
from bot.sources.github import graphql_types, rest_types
from bot.sources.github.graphql import GraphQL
from bot.sources.github.records import (
    GRAPH_CURSOR,
    REST_CURSOR,
    Account,
    Listing,
    ListPage,
    PullRequest,
    RemoteRepository,
    Review,
    position,
    was_landed_by_a_bot,
)
from bot.sources.github.transport import Transport

_SUBMITTED = frozenset({"APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED"})


async def updated_by_graphql(
    graphql: GraphQL, repository: RemoteRepository, since: datetime | None, cursor: str | None
) -> AsyncGenerator[ListPage[PullRequest]]:
    after = position(cursor, GRAPH_CURSOR)
    async for page in graphql.pages(
        "pulls_in", graphql_types.PullRequestNode, size=50, after=after, id=repository.node_id
    ):
        recent = [node for node in page.items if since is None or node.updated_at >= since]
        listing = await completed(graphql, recent)
        onward = GRAPH_CURSOR + page.cursor if page.cursor and len(recent) == len(page.items) else None
        yield ListPage(listing.items, onward, page.complete and listing.complete)
        if onward is None:
            return


async def updated_by_rest(
    transport: Transport, repository: RemoteRepository, since: datetime | None, cursor: str | None
) -> AsyncGenerator[ListPage[PullRequest]]:
    number = int(position(cursor, REST_CURSOR) or 1)
    path = f"/repos/{repository.name}/pulls"
    async for page in transport.pages(path, state="all", sort="updated", direction="desc", per_page=100, page=number):
        listed = rest_types.RestPullRequest.parse_each(page.body)
        recent = [pull for pull in listed if since is None or pull.updated_at >= since]
        number += 1
        onward = f"{REST_CURSOR}{number}" if page.next_url and len(recent) == len(listed) else None
        yield ListPage(tuple(pull.record(repository.id) for pull in recent), onward)
        if onward is None:
            return


async def completed(graphql: GraphQL, pulls: Iterable[graphql_types.PullRequestNode]) -> Listing[PullRequest]:
    """Read nested lists to their ends. A pull request with a hole in one is left out, not passed off as whole."""
    records = [await _record(graphql, pull) for pull in pulls]
    return Listing(tuple(record for record in records if record), complete=all(records))


async def _record(graphql: GraphQL, pull: graphql_types.PullRequestNode) -> PullRequest | None:
    labels = await graphql.finish(pull.labels, "more_labels", graphql_types.LabelNode, pull.id)
    names = tuple(label.name for label in labels.items)
    merged_at = pull.merged_at or (pull.closed_at if was_landed_by_a_bot(pull.title, names) else None)
    reviews: Listing[graphql_types.ReviewNode] = Listing(())
    if merged_at or not pull.closed_at:
        reviews = await graphql.finish(pull.reviews, "more_reviews", graphql_types.ReviewNode, pull.id)
    if not labels.complete or not reviews.complete:
        return None
    author, home = pull.author.account() if pull.author else None, pull.repository.database_id
    verdicts = [(review, node.state) for node in reviews.items if (review := _review(node, author))]
    return PullRequest(
        repository_id=home,
        number=pull.number,
        title=pull.title,
        body=pull.body,
        labels=names,
        author=author,
        opened_at=pull.created_at,
        merged_at=merged_at,
        updated_at=pull.updated_at,
        merge_commit=pull.merge_commit_oid,
        reviews=tuple(review for review, _ in verdicts),
        review_state=None if pull.closed_at else ReviewState.DRAFT if pull.is_draft else _review_state(verdicts),
        # An issue elsewhere may be in a repository that the reader cannot see.
        issues=tuple(
            ClosedIssue(each.number, each.title) for each in pull.issues or () if each and each.repository_id == home
        ),
    )


def _review(node: graphql_types.ReviewNode, author: Account | None) -> Review | None:
    reviewer = node.author.account() if node.author else None
    # GitHub files an author's replies to comments as reviews.
    is_reply = reviewer and author and reviewer.id == author.id
    if is_reply or node.submitted_at is None or node.state not in _SUBMITTED:
        return None
    return Review(reviewer, node.submitted_at)


def _review_state(verdicts: Sequence[tuple[Review, str]]) -> ReviewState:
    """Sum up people's reviews, which come oldest first. A bot's comments leave a pull request waiting."""
    by_people = [(each.reviewer, state) for each, state in verdicts if not (each.reviewer and each.reviewer.bot)]
    standing = {reviewer: state for reviewer, state in by_people if state != "COMMENTED"}.values()
    if "CHANGES_REQUESTED" in standing:
        return ReviewState.CHANGES_REQUESTED
    return (
        ReviewState.APPROVED if "APPROVED" in standing else ReviewState.IN_REVIEW if by_people else ReviewState.WAITING
    )
