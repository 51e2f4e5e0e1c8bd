import pytest

from tests.questions.acme import track_acme


@pytest.fixture
async def acme(history, sync):
    return await track_acme(history, sync)
