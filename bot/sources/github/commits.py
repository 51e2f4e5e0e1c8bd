"""One person's commits through the API, for repositories too large to clone."""

import re
from http import HTTPStatus

from bot.records import ExclusionReason, FileChange, Signature
from bot.sources.github import graphql_types, rest_types
from bot.sources.github.errors import NotFound, RequestRejected
from bot.sources.github.graphql import GraphQL
from bot.sources.github.records import Account, Listing, RemoteCommit, RemoteRepository
from bot.sources.github.transport import Transport

_MAX_FILES = 3000
_EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
_SUBMODULE_PATCH = re.compile(r"@@ [^\n]*(\n[+-]Subproject commit [0-9a-f]{40,64}){1,2}\n?")


async def history_by_graphql(graphql: GraphQL, repository: RemoteRepository, account: Account) -> Listing[RemoteCommit]:
    if repository.empty:
        return Listing(())
    head = repository.head or "HEAD"
    listing = await graphql.all_items(
        "history", graphql_types.CommitNode, repository=repository.node_id, head=head, author=account.node_id
    )
    commits = tuple(
        RemoteCommit(
            commit.oid,
            Signature(author.name or "", author.email or ""),
            commit.authored_date,
            commit.committed_date,
            commit.message,
        )
        for commit in listing.items
        # GitHub does not say whether its filter lets co-authors through.
        if (author := commit.author) and author.user and author.user.database_id == account.id
        if commit.parent_count < 2
    )
    return Listing(commits, listing.complete)


async def history_by_rest(
    transport: Transport, repository: RemoteRepository, account: Account
) -> Listing[RemoteCommit]:
    pinned = {"sha": repository.head} if repository.head else {}
    pages = transport.pages(f"/repos/{repository.name}/commits", author=account.login, per_page=100, **pinned)
    try:
        # By hash, because a push during the read shifts commits onto the next page.
        found = {commit.sha: commit async for page in pages for commit in rest_types.RestCommit.parse_each(page.body)}
    except RequestRejected as error:
        if error.status == HTTPStatus.CONFLICT:  # An empty repository.
            return Listing(())
        raise
    return Listing(tuple(c.record() for c in found.values() if c.is_by(account) and len(c.parents) < 2))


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
