import pytest

from tests.features.questions.acme import track_acme
from tests.templates import built_once


@pytest.fixture
@built_once
async def acme(history, sync):
    return await track_acme(history, sync)
