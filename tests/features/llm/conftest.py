import pytest

from tests.fakes.model import FakeModel


@pytest.fixture
async def model():
    pytest.importorskip("pydantic_ai", reason="needs the `model` extra")
    async with FakeModel() as model:
        yield model
