"""Accounts, by login, by id and by the addresses in commits."""

import re
from collections.abc import Iterable

from pydantic import Field

from bot.sources.github import nodes, resources
from bot.sources.github.errors import NotFound
from bot.sources.github.graph import Graph
from bot.sources.github.records import Account, RemoteRepository
from bot.sources.github.transport import Transport

# What people type ends up in paths and search queries, so it has to look like a login first.
LOGIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*(\[bot\])?")


class _Authored(nodes.Node):
    id: str
    authors: nodes.Connection[nodes.GitActor]


class _Sample(nodes.Node):
    commit: _Authored | None = Field(None, alias="object")


async def by_login(transport: Transport, login: str) -> Account | None:
    return await _read(transport, f"/users/{login}") if LOGIN.fullmatch(login) else None


async def by_id(transport: Transport, account_id: int) -> Account | None:
    return await _read(transport, f"/user/{account_id}")


async def behind(graph: Graph, repository: RemoteRepository, shas: Iterable[str]) -> dict[str, Account | None]:
    questions = {sha: {"repository": repository.node_id, "oid": sha} for sha in shas}
    accounts: dict[str, Account | None] = {}
    for sample in (await graph.batch("samples", _Sample, questions, size=100)).values():
        if sample and sample.commit:
            authors = await graph.finish(sample.commit.authors, "more_authors", nodes.GitActor, sample.commit.id)
            for author in authors.items:
                if author.email:
                    accounts[author.email.lower()] = author.user.account() if author.user else None
    return accounts


async def _read(transport: Transport, path: str) -> Account | None:
    try:
        return resources.User.parse((await transport.get(path)).body).account()
    except NotFound:
        return None
