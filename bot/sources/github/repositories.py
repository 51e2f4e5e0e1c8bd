"""Repositories: one, an owner's, or the present state of many."""

import re
from collections.abc import Iterable

from bot.sources.github import nodes, resources
from bot.sources.github.accounts import LOGIN
from bot.sources.github.errors import NotFound
from bot.sources.github.graph import Graph
from bot.sources.github.records import Listing, RemoteRepository
from bot.sources.github.transport import Transport

_NAME = re.compile(rf"{LOGIN.pattern}/(?!\.\.?$)[A-Za-z0-9._-]+")


async def named_by_graph(graph: Graph, name: str) -> RemoteRepository | None:
    if not _NAME.fullmatch(name):
        return None
    owner, short_name = name.split("/")
    found = await graph.one("repository", nodes.Repository, owner=owner, name=short_name)
    return found.record() if found else None


async def named_by_rest(transport: Transport, name: str) -> RemoteRepository | None:
    return await _read(transport, f"/repos/{name}") if _NAME.fullmatch(name) else None


async def by_id(transport: Transport, repository_id: int) -> RemoteRepository | None:
    return await _read(transport, f"/repositories/{repository_id}")


async def owned_by_graph(graph: Graph, owner: str) -> Listing[RemoteRepository]:
    listing = await graph.every("repositories", nodes.Repository, owner=owner)
    return Listing(tuple(node.record() for node in listing.items), listing.complete)


async def owned_by_rest(transport: Transport, owner: str) -> Listing[RemoteRepository]:
    if not LOGIN.fullmatch(owner):
        raise NotFound
    # This path serves organisations too. Oldest first, so that a new repository cannot shift the pages.
    pages = transport.pages(f"/users/{owner}/repos", sort="created", direction="asc", per_page=100)
    found = [repository async for page in pages for repository in resources.Repository.parse_each(page.body)]
    return Listing(tuple(repository.record() for repository in found))


async def heads(graph: Graph, node_ids: Iterable[str]) -> dict[str, RemoteRepository | None]:
    found = await graph.batch("heads", nodes.Repository, {node_id: {"id": node_id} for node_id in node_ids}, size=100)
    return {node_id: node.record() if node else None for node_id, node in found.items()}


async def _read(transport: Transport, path: str) -> RemoteRepository | None:
    try:
        return resources.Repository.parse((await transport.get(path)).body).record()
    except NotFound:
        return None
