"""One person's commits through the API, for repositories too large to clone."""

import re
from collections.abc import AsyncGenerator
from http import HTTPStatus
from typing import Any

from bot.records import ExclusionReason, FileChange, Signature
from bot.sources.github import graphql_types, rest_types
from bot.sources.github.errors import NotFound, RequestRejected
from bot.sources.github.graphql import GraphQL
from bot.sources.github.records import (
    GRAPH_CURSOR,
    REST_CURSOR,
    Account,
    Listing,
    ListPage,
    RemoteCommit,
    RemoteRepository,
    position,
)
from bot.sources.github.transport import Transport

_MAX_FILES = 3000
_EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
_SUBMODULE_PATCH = re.compile(r"@@ [^\n]*(\n[+-]Subproject commit [0-9a-f]{40,64}){1,2}\n?")


async def history_by_graphql(
    graphql: GraphQL, repository: RemoteRepository, account: Account, cursor: str | None
) -> AsyncGenerator[ListPage[RemoteCommit]]:
    if repository.empty:
        yield ListPage((), None)
        return
    head = repository.head or "HEAD"
    prefix = f"{GRAPH_CURSOR}{head}:"  # a cursor is good only from the commit that the list began at
    place: dict[str, Any] = {"repository": repository.node_id, "head": head, "author": account.node_id}
    async for page in graphql.pages("history", graphql_types.CommitNode, after=position(cursor, prefix), **place):
        commits = tuple(
            RemoteCommit(
                commit.oid,
                Signature(author.name or "", author.email or ""),
                commit.authored_date,
                commit.committed_date,
                commit.message,
            )
            for commit in page.items
            # GitHub does not say whether its filter lets co-authors through.
            if (author := commit.author) and author.user and author.user.database_id == account.id
            if commit.parent_count < 2
        )
        yield ListPage(commits, page.cursor and prefix + page.cursor, page.complete)


async def history_by_rest(
    transport: Transport, repository: RemoteRepository, account: Account, cursor: str | None
) -> AsyncGenerator[ListPage[RemoteCommit]]:
    """A push during the read shifts commits onto later pages, so one can come twice."""
    number = int(position(cursor, REST_CURSOR) or 1)
    pinned = {"sha": repository.head} if repository.head else {}
    path = f"/repos/{repository.name}/commits"
    try:
        async for page in transport.pages(path, author=account.login, per_page=100, page=number, **pinned):
            number += 1
            own = (each for each in rest_types.RestCommit.parse_each(page.body) if each.is_by(account))
            commits = tuple(each.record() for each in own if len(each.parents) < 2)
            yield ListPage(commits, page.next_url and f"{REST_CURSOR}{number}")
    except RequestRejected as error:
        if error.status != HTTPStatus.CONFLICT:  # An empty repository.
            raise
        yield ListPage((), None)


async def changes(transport: Transport, repository: RemoteRepository, sha: str) -> Listing[FileChange]:
    if not re.fullmatch(r"[0-9a-f]{7,64}", sha):
        raise NotFound
    try:
        diffs = [
            rest_types.RestDiff.parse(page.body)
            async for page in transport.pages(f"/repos/{repository.name}/commits/{sha}")
        ]
    except RequestRejected as error:
        if "no commit found" in error.reason:
            raise NotFound from None
        raise
    files = [file for diff in diffs for file in diff.files]
    # Files that fall short of the commit's own total mean that GitHub gave up on part of the diff.
    adds_up = sum(file.additions + file.deletions for file in files) >= diffs[0].lines
    return Listing(tuple(map(_change, files)), complete=adds_up and len(files) < _MAX_FILES)


def _change(file: rest_types.RestFile) -> FileChange:
    moved_from = file.previous_filename if file.status == "renamed" else None
    return FileChange(file.filename, file.additions, file.deletions, _left_out(file), moved_from=moved_from)


def _left_out(file: rest_types.RestFile) -> ExclusionReason | None:
    """Recognise a submodule or a binary by its patch, since the API marks neither."""
    if file.patch:
        return ExclusionReason.SUBMODULE if _SUBMODULE_PATCH.fullmatch(file.patch) else None
    no_lines = file.additions == file.deletions == 0
    new_content = file.status in {"added", "modified", "removed"} and file.sha != _EMPTY_BLOB
    return ExclusionReason.BINARY if no_lines and new_content else None
