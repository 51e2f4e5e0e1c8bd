"""One person's commits through the API, for repositories too large to clone."""

import re
from http import HTTPStatus

from bot.records import Change, LeftOut, Signature
from bot.sources.github import nodes, resources
from bot.sources.github.errors import NotFound, Rejected
from bot.sources.github.graph import Graph
from bot.sources.github.records import Account, Listing, RemoteCommit, RemoteRepository
from bot.sources.github.transport import Transport

_MOST_FILES = 3000
_EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
_SUBMODULE_PATCH = re.compile(r"@@ [^\n]*(\n[+-]Subproject commit [0-9a-f]{40,64}){1,2}\n?")


async def history_by_graph(graph: Graph, repository: RemoteRepository, account: Account) -> Listing[RemoteCommit]:
    if repository.empty:
        return Listing(())
    head = repository.head or "HEAD"
    listing = await graph.every(
        "history", nodes.Commit, repository=repository.node_id, head=head, author=account.node_id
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
        found = {commit.sha: commit async for page in pages for commit in resources.Commit.parse_each(page.body)}
    except Rejected as error:
        if error.status == HTTPStatus.CONFLICT:  # An empty repository.
            return Listing(())
        raise
    return Listing(tuple(c.record() for c in found.values() if c.is_by(account) and len(c.parents) < 2))


async def changes(transport: Transport, repository: RemoteRepository, sha: str) -> Listing[Change]:
    if not re.fullmatch(r"[0-9a-f]{7,64}", sha):
        raise NotFound
    try:
        diffs = [
            resources.Diff.parse(page.body) async for page in transport.pages(f"/repos/{repository.name}/commits/{sha}")
        ]
    except Rejected as error:
        if "no commit found" in error.reason:
            raise NotFound from None
        raise
    files = [file for diff in diffs for file in diff.files]
    # Files that fall short of the commit's own total mean that GitHub gave up on part of the diff.
    adds_up = sum(file.additions + file.deletions for file in files) >= diffs[0].lines
    return Listing(tuple(map(_change, files)), complete=adds_up and len(files) < _MOST_FILES)


def _change(file: resources.File) -> Change:
    moved_from = file.previous_filename if file.status == "renamed" else None
    return Change(file.filename, file.additions, file.deletions, _left_out(file), moved_from=moved_from)


def _left_out(file: resources.File) -> LeftOut | None:
    """The API marks neither submodules nor binaries, so they are told by their patches."""
    if file.patch:
        return LeftOut.SUBMODULE if _SUBMODULE_PATCH.fullmatch(file.patch) else None
    no_lines = file.additions == file.deletions == 0
    new_content = file.status in {"added", "modified", "removed"} and file.sha != _EMPTY_BLOB
    return LeftOut.BINARY if no_lines and new_content else None
