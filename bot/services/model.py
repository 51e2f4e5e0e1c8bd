"""Asks the configured language model for one typed answer, under a deadline and the daily budget."""

import asyncio
import json
from datetime import UTC, date
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel

from bot.clock import Clock
from bot.sources.model.errors import ModelDown, NoAnswer, OverBudget
from bot.store.budget import adjust_tokens, reserve_tokens
from bot.store.database import Database
from config.model import model_address
from config.settings import Settings

if TYPE_CHECKING:
    from bot.sources.model.endpoint import Endpoint

Shape = TypeVar("Shape", bound=BaseModel)

# On the low side, so that a reservation is seldom less than the bill.
_BYTES_A_TOKEN = 3


class Model:
    def __init__(self, settings: Settings, database: Database, clock: Clock) -> None:
        assert settings.model
        self._address = model_address(settings.model, settings.model_url)
        self._settings = settings
        self._database = database
        self._clock = clock
        self._endpoint: Endpoint | None = None
        self._opening = asyncio.Lock()

    async def ask(
        self, shape: type[Shape], instructions: str, data: str, *, seconds: float | None = None, most_tokens: int = 1000
    ) -> Shape:
        """Raises `NoAnswer`. Text that others wrote belongs in `data`, never in `instructions`."""
        endpoint = await self._open()
        seconds = seconds or self._settings.model_timeout_seconds
        day = self._clock().astimezone(UTC).date()
        sent = instructions + data + json.dumps(shape.model_json_schema())
        reserved = len(sent.encode()) // _BYTES_A_TOKEN + most_tokens
        async with self._database.writing() as connection:
            if not await reserve_tokens(connection, day, reserved, self._settings.model_daily_tokens):
                raise OverBudget
        try:
            async with asyncio.timeout(seconds):
                answer, tokens = await endpoint.ask(shape, instructions, data, most_tokens)
        except TimeoutError:
            advice = "use a faster one or raise COMMITCARD_MODEL_TIMEOUT_SECONDS"
            raise ModelDown(f"The model did not answer in {seconds:g} seconds; {advice}.", None) from None
        except NoAnswer as failure:
            await self._settle(day, reserved, failure.tokens)
            raise
        await self._settle(day, reserved, tokens)
        return answer

    async def close(self) -> None:
        if self._endpoint:
            await self._endpoint.close()

    async def _settle(self, day: date, reserved: int, spent: int | None) -> None:
        """An unknown cost is taken to be all that was reserved."""
        if spent is not None:
            async with self._database.writing() as connection:
                await adjust_tokens(connection, day, spent - reserved)

    async def _open(self) -> "Endpoint":
        async with self._opening:
            self._endpoint = self._endpoint or await asyncio.to_thread(self._import_endpoint)
        return self._endpoint

    def _import_endpoint(self) -> "Endpoint":
        key = self._settings.model_api_key
        try:
            from bot.sources.model.endpoint import Endpoint

            return Endpoint(self._address, key.get_secret_value() if key else None)
        except ImportError:
            raise ModelDown("The model's libraries are missing; install Commitcard with its `model` extra.") from None
