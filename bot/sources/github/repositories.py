"""Repositories: one, an owner's, or the present state of many."""

import re
from collections.abc import Iterable

from bot.sources.github import graphql_types, rest_types
from bot.sources.github.accounts import LOGIN
from bot.sources.github.errors import NotFound
from bot.sources.github.graphql import GraphQL
from bot.sources.github.records import Listing, RemoteRepository
from bot.sources.github.transport import Transport

_NAME = re.compile(rf"{LOGIN.pattern}/(?!\.\.?$)[A-Za-z0-9._-]+")


async def named_by_graphql(graphql: GraphQL, name: str) -> RemoteRepository | None:
    if not _NAME.fullmatch(name):
        return None
    owner, short_name = name.split("/")
    found = await graphql.one("repository", graphql_types.RepositoryNode, owner=owner, name=short_name)
    return found.record() if found else None


async def named_by_rest(transport: Transport, name: str) -> RemoteRepository | None:
    return await _read(transport, f"/repos/{name}") if _NAME.fullmatch(name) else None


async def repository_by_id(transport: Transport, repository_id: int) -> RemoteRepository | None:
    return await _read(transport, f"/repositories/{repository_id}")


async def owned_by_graphql(graphql: GraphQL, owner: str) -> Listing[RemoteRepository]:
    listing = await graphql.all_items("repositories", graphql_types.RepositoryNode, owner=owner)
    return Listing(tuple(node.record() for node in listing.items), listing.complete)


async def owned_by_rest(transport: Transport, owner: str) -> Listing[RemoteRepository]:
    if not LOGIN.fullmatch(owner):
        raise NotFound
    # This path serves organisations too. Oldest first, so that a new repository cannot shift the pages.
    pages = transport.pages(f"/users/{owner}/repos", sort="created", direction="asc", per_page=100)
    found = [repository async for page in pages for repository in rest_types.RestRepository.parse_each(page.body)]
    return Listing(tuple(repository.record() for repository in found))


async def heads(graphql: GraphQL, node_ids: Iterable[str]) -> dict[str, RemoteRepository | None]:
    found = await graphql.batch(
        "heads", graphql_types.RepositoryNode, {node_id: {"id": node_id} for node_id in node_ids}, size=100
    )
    return {node_id: node.record() if node else None for node_id, node in found.items()}


async def _read(transport: Transport, path: str) -> RemoteRepository | None:
    try:
        return rest_types.RestRepository.parse((await transport.get(path)).body).record()
    except NotFound:
        return None
