"""However far git got while the program started, the sync gives the same result."""

import asyncio

import pytest

from bot.sources.git.head_start import HeadStart, head_start_on
from bot.sources.git.reader import open_reader


@pytest.fixture
def core(history):
    repository = history()
    repository.shas = repository.commits([{"message": f"Add part {number}"} for number in range(60)])
    return repository


@pytest.fixture
def head_start(core, tmp_path):
    """One that was stopped when git had written this share of its output."""

    async def stopped_at(share):
        (folder := tmp_path / "head-start").mkdir()
        await (head_start := HeadStart(folder)).begin(core.path)
        await asyncio.to_thread(head_start._process.wait)
        output = (folder / "diffs").read_bytes()
        (folder / "diffs").write_bytes(output[: int(len(output) * share)])
        return head_start

    return stopped_at


@pytest.mark.parametrize("share", [0, 0.31, 0.999, 1])
async def test_commits_come_whole_and_in_the_order_asked(core, head_start, share):
    diffed = (await head_start(share)).finish()
    assert len(diffed) == pytest.approx(60 * share, abs=1)
    async with open_reader(core.path / "objects", core.shas[-1]) as reader:
        helped, alone = [[batch async for batch in reader.commits(core.shas, known)] for known in (diffed, {})]
    assert helped == alone


async def test_a_sync_uses_it_and_equals_one_without(core, head_start, services, sync, matches_a_cold_sync):
    services.syncer.head_start = await head_start(0.5)
    await sync(core)
    assert services.syncer.head_start.finish() == {}
    await matches_a_cold_sync(core.path)


async def test_another_repository_takes_nothing_from_it(head_start, history, services, sync, exported):
    services.syncer.head_start = await head_start(1)
    (other := history("other")).commit("Begin")
    await sync(other)
    assert [row.subject for row in await exported()] == ["Begin"]


@pytest.mark.parametrize("words", [[], ["acme/core"], ["--help"], ["."], ["./absent"], ["\0"]])
def test_words_that_name_no_clone_are_left_to_the_sync(words):
    with head_start_on(words) as head_start:
        assert head_start.finish() == {}
