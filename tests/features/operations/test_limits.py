"""What is too large is cut or refused, and says so."""

import hashlib

import pytest

from bot.access import OPERATOR
from bot.services.sync import classify
from bot.services.sync.importer import no_progress
from bot.sources.git.mirror import TooLarge
from tests.fakes.history import code


def noise(length):
    """Text that does not compress."""
    return hashlib.shake_128().hexdigest(length // 2)


def test_a_long_line_in_the_terminal_is_refused(commitcard):
    assert "longer than the 500 characters" in commitcard("profile", *["ada"] * 20_000, status=1).stderr


def test_a_long_message_is_cut_with_a_notice(history, commitcard):
    repository = history()
    repository.commit("x" * 1_000 + "\n\n" + "y" * 20_000)
    assert "cut" not in commitcard("sync", repository.path).stderr.split()
    repository.commits([{"message": "x" * 1_001}, {"message": "Add logs\n\n" + "word " * 400_000}])
    assert "2 commits were cut to the limits" in commitcard("sync").stderr


async def test_files_beyond_the_limit_are_left_out(history, sync, exported, monkeypatch):
    monkeypatch.setattr(classify, "MAX_FILES", 3)
    repository = history()
    repository.commit("Import everything", {f"part{number}.py": code(2, f"v{number}") for number in range(5)})
    assert (await sync(repository)).oversized == 1
    assert [row.lines for row in await exported()] == [6]


async def test_paths_too_long_for_an_index_still_count(postgres, history, sync, exported):
    repository, folder = history(), noise(4_000)
    repository.commit("Nest deeply", {f"{folder}/{name}/{folder}.py": code(2, name) for name in "ab"})
    await sync(repository)
    assert [row.lines for row in await exported()] == [4]


async def test_a_repository_that_outgrows_the_limit_is_refused_and_keeps_its_figures(core, install, tmp_path):
    core.history.commit("Add a recording", {"recording.txt": noise(3_000_000)})
    with pytest.raises(TooLarge, match="over 1 MB; raise COMMITCARD_REPOSITORY_LIMIT_MB"):
        await (await install(repository_limit_mb=1)).repository_sync.refresh(1)
    assert not (tmp_path / "data/mirrors/1.git").exists()
    assert await core.stored() == sorted(core.shas)


async def test_one_that_github_says_is_too_large_is_never_cloned(github, history, services):
    github.add_repository("acme/core", history().path, size_kb=30_000_000)
    with pytest.raises(TooLarge):
        await services.tracking.sync_source(OPERATOR, "acme/core", no_progress)
    assert github.git_requests == []
