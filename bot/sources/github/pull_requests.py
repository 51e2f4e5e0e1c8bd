"""Merged pull requests, with their labels and reviews."""

from collections.abc import AsyncGenerator, Iterable
from datetime import datetime

from bot.sources.github import graphql_types, rest_types
from bot.sources.github.graphql import GraphQL
from bot.sources.github.records import Account, Listing, PullRequest, PullRequestPage, RemoteRepository, Review
from bot.sources.github.transport import Transport

# A stored cursor names its API, because a token can come or go before the read resumes.
_GRAPH, _REST = "graph:", "rest:"
_SUBMITTED = frozenset({"APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED"})


async def merged_by_graphql(
    graphql: GraphQL, repository: RemoteRepository, since: datetime | None, cursor: str | None
) -> AsyncGenerator[PullRequestPage]:
    after = _position(cursor, _GRAPH)
    async for page in graphql.pages(
        "merged_in", graphql_types.PullRequestNode, size=50, after=after, id=repository.node_id
    ):
        recent = [node for node in page.items if since is None or node.updated_at >= since]
        listing = await completed(graphql, recent)
        onward = _GRAPH + page.cursor if page.cursor and len(recent) == len(page.items) else None
        yield PullRequestPage(listing.items, onward, page.complete and listing.complete)
        if onward is None:
            return


async def merged_by_rest(
    transport: Transport, repository: RemoteRepository, since: datetime | None, cursor: str | None
) -> AsyncGenerator[PullRequestPage]:
    number = int(_position(cursor, _REST) or 1)
    path = f"/repos/{repository.name}/pulls"
    async for page in transport.pages(
        path, state="closed", sort="updated", direction="desc", per_page=100, page=number
    ):
        closed = rest_types.RestPullRequest.parse_each(page.body)
        recent = [pull for pull in closed if since is None or pull.updated_at >= since]
        number += 1
        onward = f"{_REST}{number}" if page.next_url and len(recent) == len(closed) else None
        yield PullRequestPage(tuple(merged for pull in recent if (merged := pull.record(repository.id))), onward)
        if onward is None:
            return


async def completed(graphql: GraphQL, pulls: Iterable[graphql_types.PullRequestNode]) -> Listing[PullRequest]:
    """Read nested lists to their ends. A pull request with a hole in one is left out, not passed off as whole."""
    records = [await _record(graphql, pull) for pull in pulls]
    return Listing(tuple(record for record in records if record), complete=all(records))


async def _record(graphql: GraphQL, pull: graphql_types.PullRequestNode) -> PullRequest | None:
    labels = await graphql.finish(pull.labels, "more_labels", graphql_types.LabelNode, pull.id)
    reviews = await graphql.finish(pull.reviews, "more_reviews", graphql_types.ReviewNode, pull.id)
    if pull.merged_at is None or not labels.complete or not reviews.complete:
        return None
    author = pull.author.account() if pull.author else None
    return PullRequest(
        repository_id=pull.repository.database_id,
        number=pull.number,
        title=pull.title,
        body=pull.body,
        labels=tuple(label.name for label in labels.items),
        author=author,
        merged_at=pull.merged_at,
        updated_at=pull.updated_at,
        merge_commit=pull.merge_commit_oid,
        reviews=tuple(review for node in reviews.items if (review := _review(node, author))),
    )


def _review(node: graphql_types.ReviewNode, author: Account | None) -> Review | None:
    reviewer = node.author.account() if node.author else None
    # GitHub files an author's replies to comments as reviews.
    is_reply = reviewer and author and reviewer.id == author.id
    if is_reply or node.submitted_at is None or node.state not in _SUBMITTED:
        return None
    return Review(reviewer, node.submitted_at)


def _position(cursor: str | None, api: str) -> str | None:
    return cursor.removeprefix(api) if cursor and cursor.startswith(api) else None
