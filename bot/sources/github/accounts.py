"""Accounts, by login, by id and by the addresses in commits."""

import re
from collections.abc import Iterable

from pydantic import Field

from bot.sources.github import graphql_types, rest_types
from bot.sources.github.errors import NotFound
from bot.sources.github.graphql import GraphQL
from bot.sources.github.records import Account, RemoteRepository
from bot.sources.github.transport import Transport

# What people type ends up in paths and search queries, so it has to look like a login first.
LOGIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*(\[bot\])?")


class _Authored(graphql_types.Node):
    id: str
    authors: graphql_types.Connection[graphql_types.GitActor]


class _Sample(graphql_types.Node):
    commit: _Authored | None = Field(None, alias="object")


async def account_by_login(transport: Transport, login: str) -> Account | None:
    return await _read(transport, f"/users/{login}") if LOGIN.fullmatch(login) else None


async def account_by_id(transport: Transport, account_id: int) -> Account | None:
    return await _read(transport, f"/user/{account_id}")


async def team_members(transport: Transport, team: str) -> list[Account]:
    """List the members of `organisation/team`, those of the teams inside it included."""
    organization, _, slug = team.partition("/")
    if not (LOGIN.fullmatch(organization) and LOGIN.fullmatch(slug)):
        raise NotFound
    pages = transport.pages(f"/orgs/{organization}/teams/{slug}/members", per_page=100)
    users = [user async for page in pages for user in rest_types.RestUser.parse_each(page.body)]
    return [account for user in users if (account := user.account())]


async def commit_accounts(
    graphql: GraphQL, repository: RemoteRepository, shas: Iterable[str]
) -> dict[str, Account | None]:
    questions = {sha: {"repository": repository.node_id, "oid": sha} for sha in shas}
    accounts: dict[str, Account | None] = {}
    for sample in (await graphql.batch("samples", _Sample, questions, size=100)).values():
        if sample and sample.commit:
            authors = await graphql.finish(
                sample.commit.authors, "more_authors", graphql_types.GitActor, sample.commit.id
            )
            for author in authors.items:
                if author.email:
                    accounts[author.email.lower()] = author.user.account() if author.user else None
    return accounts


async def _read(transport: Transport, path: str) -> Account | None:
    try:
        return rest_types.RestUser.parse((await transport.get(path)).body).account()
    except NotFound:
        return None
