"""Ask the configured model, under a deadline and the daily budget."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from datetime import UTC
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from bot.clock import Clock
from bot.sources.llm.errors import LlmUnavailable, OverBudget
from bot.store.database import Database
from bot.store.llm import adjust_tokens, reserve_tokens
from config.settings import Settings, llm_address

if TYPE_CHECKING:
    from bot.sources.llm.endpoint import Endpoint

Shape = TypeVar("Shape", bound=BaseModel)


class Llm:
    def __init__(self, settings: Settings, database: Database, clock: Clock) -> None:
        assert settings.model
        self._address = llm_address(settings.model, settings.model_url)
        self._settings = settings
        self._database = database
        self._clock = clock
        self._endpoint: Endpoint | None = None
        self._opening = asyncio.Lock()

    async def ask(
        self, shape: type[Shape], instructions: str, data: str, tools: Sequence[Callable[..., Any]] = ()
    ) -> Shape:
        """Return a typed answer, or raise `LlmError`. Text that others wrote belongs in `data` alone."""
        endpoint, advice = await self._open(), "use a faster one or raise COMMITCARD_MODEL_TIMEOUT_SECONDS"
        async with deadline(self._settings.model_timeout_seconds, advice):
            return await endpoint.ask(shape, instructions, data, tools)

    async def close(self) -> None:
        if self._endpoint:
            await self._endpoint.close()

    async def _reserve(self, tokens: int) -> Callable[[int], Awaitable[None]]:
        day = self._clock().astimezone(UTC).date()
        async with self._database.writing() as connection:
            if not await reserve_tokens(connection, day, tokens, self._settings.model_daily_tokens):
                raise OverBudget

        async def settle(spent: int) -> None:
            async with self._database.writing() as connection:
                await adjust_tokens(connection, day, spent - tokens)

        return settle

    async def _open(self) -> "Endpoint":
        async with self._opening:
            self._endpoint = self._endpoint or await asyncio.to_thread(self._import_endpoint)
        return self._endpoint

    def _import_endpoint(self) -> "Endpoint":
        key, max_tokens = self._settings.model_api_key, self._settings.model_max_tokens
        try:
            from bot.sources.llm.endpoint import Endpoint

            return Endpoint(self._address, key.get_secret_value() if key else None, max_tokens, self._reserve)
        except ImportError:
            raise LlmUnavailable(
                "The model's libraries are missing; install Commitcard with its `model` extra."
            ) from None


@asynccontextmanager
async def deadline(seconds: float, advice: str = "use a faster one") -> AsyncIterator[None]:
    """Give up on the model after some time, by raising `LlmUnavailable`."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError:
        raise LlmUnavailable(f"The model did not answer in {seconds:g} seconds; {advice}.") from None
