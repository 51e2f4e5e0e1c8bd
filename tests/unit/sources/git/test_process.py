import os

import pytest

from bot.sources.git.process import Git, isolated_environment


@pytest.mark.parametrize("low_priority", [True, False])
async def test_git_can_be_stopped_as_a_group_and_only_yields_within_the_bots_session(tmp_path, low_priority):
    async with Git(tmp_path, isolated_environment(), low_priority=low_priority).running(
        "hash-object", "--stdin"
    ) as git:
        assert os.getpgid(git.pid) == git.pid
        assert (os.getsid(git.pid) == os.getsid(0)) is low_priority
        assert os.getpriority(os.PRIO_PROCESS, git.pid) == max(os.getpriority(os.PRIO_PROCESS, 0), 10 * low_priority)
    assert git.returncode is not None
