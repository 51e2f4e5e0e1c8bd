from types import SimpleNamespace

import pytest

from bot.access import MEMBERS, OPERATOR
from bot.services.sync.importer import no_progress
from tests.fakes.history import git


@pytest.fixture
def sync_from(services):
    """Syncs a path or a URL, as typed."""

    async def sync_from(source, name="acme/core", **options):
        return await services.tracking.sync_source(OPERATOR, str(source), no_progress, name=name, **options)

    return sync_from


@pytest.fixture(params=["path", "url"])
def tracked(request, history, sync_from):
    """A history, and a way to sync it: once in place and once through a mirror."""
    repository = history()
    source = getattr(repository, request.param)
    return SimpleNamespace(history=repository, source=source, sync=lambda: sync_from(source))


@pytest.fixture
def clone(tmp_path):
    def clone(repository, *options):
        git(repository.path, "config", "uploadpack.allowFilter", "true")
        git(tmp_path, "clone", "--quiet", *options, repository.url, "checkout")
        return tmp_path / "checkout"

    return clone


@pytest.fixture
def matches_a_cold_sync(services, install, tmp_path):
    """Checks that the store holds what a first sync of this source would give."""

    async def rows(installation):
        return [row._replace(person_id=None) async for row in installation.exports.rows(MEMBERS)]

    async def check(source):
        fresh = await install(data_dir=tmp_path / "cold")
        await fresh.tracking.sync_source(OPERATOR, str(source), no_progress, name="acme/core")
        assert await rows(services) == await rows(fresh)

    return check
