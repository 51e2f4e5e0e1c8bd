"""A sync can be killed, doubled or left a damaged mirror, and nothing is lost or counted twice."""

import asyncio
import shutil
import signal
import sys

import pytest

from bot.access import OPERATOR
from bot.services.sync.commits import NotTracked
from bot.services.sync.importer import CommitImporter
from tests.fakes.history import BORIS, git

KILLED_AFTER_ONE_BATCH = """
import asyncio, os, signal
from bot.services.container import open_services
from config.settings import Settings

def watch(step):
    if step.done and step.done < step.total:
        os.kill(os.getpid(), signal.SIGKILL)

async def main():
    async with open_services(Settings()) as services:
        await services.commit_sync.sync(1, watch)

asyncio.run(main())
"""


@pytest.fixture
async def killed_midway(history, sync_from, monkeypatch, tmp_path):
    """One commit was synced; the process that was reading 120 more is dead."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    repository = history()
    repository.commit("Begin")
    await sync_from(repository.url)
    repository.commits([{"message": f"Add part {number}", "by": BORIS} for number in range(120)])
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", KILLED_AFTER_ONE_BATCH)
    assert await process.wait() == -signal.SIGKILL
    return repository


async def test_a_killed_sync_counts_nothing_and_is_resumed(killed_midway, services, exported, matches_a_cold_sync):
    assert [row.subject for row in await exported()] == ["Begin"]
    steps = []
    assert (await services.commit_sync.sync(1, steps.append)).added == 120
    assert 0 < max(step.total or 0 for step in steps) < 120, "what was read before is not read again"
    await matches_a_cold_sync(killed_midway.url)


async def test_what_a_killed_sync_read_is_dropped_if_it_is_gone_since(killed_midway, services, exported):
    git(killed_midway.path, "update-ref", "refs/heads/main", "main~120")
    synced = await services.commit_sync.sync(1)
    assert [row.subject for row in await exported()] == ["Begin"]
    assert synced.repository.commits == 1


def leave_locks(mirror):
    for name in ("config.lock", "HEAD.lock", "refs/heads/default.lock", "objects/pack/tmp_pack_1"):
        (mirror / name).touch()


def spoil(pattern):
    def damage(mirror):
        for file in [path for path in mirror.glob(pattern) if path.is_file()]:
            file.unlink()
            file.write_text("not what git wrote")

    return damage


@pytest.mark.parametrize(
    "damage",
    [leave_locks, spoil("objects/**/*"), spoil("config"), spoil("HEAD"), spoil("refs/heads/*"), shutil.rmtree],
    ids=["stale locks", "objects", "config", "HEAD", "refs", "deleted"],
)
async def test_a_damaged_mirror_mends_itself(history, sync_from, services, exported, damage):
    repository = history()
    first = repository.commit("Begin")
    await sync_from(repository.url)
    damage(services.settings.data_dir / "mirrors/1.git")
    second = repository.commit("Add search")
    await sync_from(repository.url)
    assert {row.sha: row.lines for row in await exported()} == {first: 2, second: 2}


async def test_two_syncs_at_once_read_each_commit_once(tracked, exported):
    tracked.history.commits([{"message": "Add a part"}] * 5)
    both = await asyncio.gather(tracked.sync(), tracked.sync())
    assert sorted(synced.added for synced in both) == [0, 5]
    assert len(await exported()) == 5


@pytest.mark.parametrize("step", ["_stage", "_shape"])
async def test_a_sync_whose_repository_is_untracked_meanwhile_leaves_nothing(
    history, sync_from, services, exported, monkeypatch, step
):
    repository = history()
    repository.commit("Begin")
    await sync_from(repository.url)
    repository.commit("Go on")
    original = getattr(CommitImporter, step)

    async def untracked_meanwhile(*arguments):
        result = await original(*arguments)
        await services.tracking.untrack(OPERATOR, "acme/core")
        return result

    monkeypatch.setattr(CommitImporter, step, untracked_meanwhile)
    with pytest.raises(NotTracked):
        await services.commit_sync.sync(1)
    assert await exported() == []
    assert not services.mirrors.folder_of(1).exists()
