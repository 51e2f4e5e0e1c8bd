"""Answers a read from memory for as long as nobody, in any process, has written."""

from collections.abc import Awaitable, Callable, Hashable
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy.ext.asyncio import AsyncConnection

from bot.store.backend import Backend

T = TypeVar("T")
P = ParamSpec("P")

_MOST_ANSWERS = 256


class Recall:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self._state: Hashable = None
        self._answers: dict[Hashable, Any] = {}

    async def __call__(
        self, read: Callable[Concatenate[AsyncConnection, P], Awaitable[T]], *arguments: P.args, **options: P.kwargs
    ) -> T:
        """`read` may depend on nothing but the database and its arguments, and its result is shared."""
        # Asked before reading, so that a write in between outdates the answer.
        state = await self._backend.state()
        if state is None or state != self._state or len(self._answers) >= _MOST_ANSWERS:
            self._state, self._answers = state, {}
        answers, key = self._answers, (read, *arguments, *options.items())
        if key not in answers:
            async with self._backend.reading() as connection:
                answers[key] = await read(connection, *arguments, **options)
        answer: T = answers[key]
        return answer
