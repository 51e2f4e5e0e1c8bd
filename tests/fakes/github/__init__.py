"""A strict GitHub on loopback: REST, GraphQL and git over HTTP, all read from real repositories.

async with FakeGitHub() as github:
    github.add_user("ada", emails=["ada@acme.test"])
    github.add_repository("acme/core", history.path)
    github.faults.secondary_limit(retry_after=30)
    await github.client().account("ada")
    assert len(github.requests) == 2
"""

from tests.fakes.github.server import FakeGitHub

__all__ = ["FakeGitHub"]
